/* Kruskal's algorithm: take the links from the highest score down, and keep each one that joins
 * two clusters. Those merges give the connected components at every threshold. */
#include "compare/sweep/links.h"

#include <inttypes.h>
#include <math.h>

#include "support/memory.h"
#include "support/sort.h"

/* Turns a double's bits into a key that rises as the double falls, and turns the key back. */
static uint64_t mirror(uint64_t bits) { return bits >> 63 ? bits : bits ^ (uint64_t)INT64_MAX; }

static uint64_t falling_key(Job* job, const Column* column, int64_t i) {
    double value = real_at(column, i) + 0.0; /* -0 becomes 0, with which it ties */
    if (RARELY(isnan(value)))
        nm_fail(job, N4M_ERR_INVALID_ARGUMENT,
                "%s holds NaN at position %" PRId64 "; leave that row out, or give it a number",
                column->name, i);
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return mirror(bits);
}

static double value_of_key(uint64_t key) {
    uint64_t bits = mirror(key);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static void read_positions(Job* job, const Column* column, int64_t n, int64_t start, int count,
                           int64_t* out) {
    nm_read_labels(job, column, start, count, out);
    for (int i = 0; i < count && !job->status; i++)
        if (RARELY(out[i] < 0 || out[i] >= n))
            nm_fail(job, N4M_ERR_INVALID_ARGUMENT,
                    "%s holds %" PRId64 ", which is not a position among the %" PRId64
                    " items of reference",
                    column->name, out[i], n);
}

/* An entry's value holds both ends, so that after the sort the links are read in order. */
static void read_links(Job* job, int64_t n, const Links* links, Entry* entries) {
    for (int64_t start = 0; start < links->count; start += BLOCK) {
        int64_t ends[2][BLOCK];
        int count = block_size(start, links->count);
        for (int side = 0; side < 2; side++)
            read_positions(job, &links->ends[side], n, start, count, ends[side]);
        if (job->status || should_stop_at(job, start + BLOCK - 1)) return;
        for (int i = 0; i < count; i++)
            entries[start + i] =
                (Entry){falling_key(job, &links->score, start + i), ends[0][i] << 32 | ends[1][i]};
    }
}

static int32_t end_of(Entry link, int side) {
    return (int32_t)(side == 0 ? link.value >> 32 : link.value & INT32_MAX);
}

/* An item in a union-find forest. */
typedef struct {
    int32_t parent; /* in a root: minus the size of its tree */
    uint32_t node;  /* in a root: its cluster's node in the hierarchy */
} Member;

static Member* find_root(Member* forest, int32_t item) {
    for (int32_t parent; (parent = forest[item].parent) >= 0; item = parent)
        if (forest[parent].parent >= 0) parent = forest[item].parent = forest[parent].parent;
    return &forest[item];
}

static void merge_in_order(Job* job, const Entry* links, int64_t count, Linking* linking) {
    Hierarchy* hierarchy = &linking->hierarchy;
    int64_t n = hierarchy->n, merged = 0;
    Member* forest = nm_allocate(job, n, sizeof *forest);
    if (!forest) return;
    for (int64_t i = 0; i < n; i++) forest[i] = (Member){-1, (uint32_t)i};
    for (int64_t i = 0; i < count && !should_stop_at(job, i); i++) {
        Entry later = links[MIN(i + PREFETCH_AHEAD, count - 1)];
        for (int side = 0; side < 2; side++) PREFETCH(&forest[end_of(later, side)]);
        Member* left = find_root(forest, end_of(links[i], 0));
        Member* right = find_root(forest, end_of(links[i], 1));
        if (left == right) continue;
        hierarchy->merges[merged] = (Merge){{left->node, right->node}};
        linking->scores[merged] = value_of_key(links[i].key);
        Member* larger = left->parent <= right->parent ? left : right;
        Member* smaller = larger == left ? right : left;
        *larger = (Member){left->parent + right->parent, (uint32_t)(n + merged++)};
        smaller->parent = (int32_t)(larger - forest);
    }
    hierarchy->given = merged;
    nm_free(forest);
}

Linking nm_link(Job* job, int64_t n, const Links* links) {
    nm_require_reals(job, &links->score);
    Linking linking = {nm_hierarchy_create(job, n), NULL};
    linking.scores = nm_allocate(job, MIN(n, links->count), sizeof(double));
    Entry* entries = nm_allocate(job, links->count, 2 * sizeof *entries);
    if (!entries) return linking;
    read_links(job, n, links, entries);
    nm_sort(job, entries, entries + links->count, links->count);
    merge_in_order(job, entries, links->count, &linking);
    nm_free(entries);
    nm_hierarchy_complete(job, &linking.hierarchy);
    return linking;
}

int64_t nm_distinct_scores(const Linking* linking, double* out) {
    int64_t count = 0;
    for (int64_t k = 0; k < linking->hierarchy.given; k++) {
        if (k > 0 && linking->scores[k] == linking->scores[k - 1]) continue;
        if (out) out[count] = linking->scores[k];
        count++;
    }
    return count;
}

void nm_sort_thresholds(Job* job, const Column* thresholds, int64_t count, double* out) {
    nm_require_reals(job, thresholds);
    Entry* entries = nm_allocate(job, count, 2 * sizeof *entries);
    if (!entries) return;
    for (int64_t i = 0; i < count; i++) entries[i] = (Entry){falling_key(job, thresholds, i), 0};
    nm_sort(job, entries, entries + count, count);
    for (int64_t i = 0; i < count; i++) out[i] = value_of_key(entries[i].key);
    nm_free(entries);
}

void nm_clusters_at(const Linking* linking, const double* thresholds, int64_t count, int64_t* out) {
    int64_t merged = 0;
    for (int64_t row = 0; row < count; row++) {
        while (merged < linking->hierarchy.given && linking->scores[merged] >= thresholds[row])
            merged++;
        out[row] = linking->hierarchy.n - merged;
    }
}
