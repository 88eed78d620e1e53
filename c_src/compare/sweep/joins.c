/* Finding the joins in n log n, for a tree of any shape.
 *
 * Lay the items out as a dendrogram draws them, so that every cluster is an interval. Each gap
 * between neighbours then belongs to one merge, and two items meet at the latest merge of the gaps
 * between them. Two successive members of a class give one join, at the merge where they meet.
 * Its cells reach left and right over the class's members, up to the nearest later join.
 *
 * One pass from the left finds all that with two kinds of stack, both ordered latest merge first.
 * One holds the gaps that no later merge has hidden yet; a binary search there says where an item
 * meets its class's last member. And each class stacks the joins whose right cell is still growing.
 */
#include "compare/sweep/joins.h"

#include "count/encode.h"
#include "support/assert.h"

static void read_weights(Job* job, const Column* weights, int64_t n, int64_t* out) {
    if (!weights->data) {
        for (int64_t i = 0; i < n; i++) out[i] = 1;
        return;
    }
    _Atomic int64_t total = 0;
    for (int64_t start = 0; start < n; start += BLOCK) {
        nm_read_counts(job, weights, start, block_size(start, n), &total, out + start);
        if (job->status || should_stop_at(job, start + BLOCK - 1)) return;
    }
}

static void find_roles(Job* job, const Column* reference, const Encoding* classes,
                       const Roles* roles, uint8_t* out) {
    for (int64_t start = 0; start < classes->count; start += BLOCK) {
        int64_t labels[BLOCK];
        int count = block_size(start, classes->count);
        nm_gather_labels(job, reference, classes->values + start, count, labels);
        if (job->status || should_stop_at(job, start + BLOCK - 1)) return;
        for (int i = 0; i < count; i++) out[start + i] = (uint8_t)nm_role_of(roles, ROW, labels[i]);
    }
}

/* Gives each row its size and class, and each class its size. */
static void read_reference(Job* job, Scratch* scratch, const Column* reference,
                           const Column* weights, const Roles* roles, Joins* out) {
    int64_t n = out->hierarchy->n, scored = 0, noise = 0;
    Encoding classes = nm_encode(job, reference, n);
    out->class_count = classes.count;
    out->class_size = nm_scratch_zeroed(job, scratch, classes.count, sizeof(int64_t));
    out->class_of = nm_scratch(job, scratch, n, sizeof(int32_t));
    out->node_size = nm_scratch(job, scratch, 2 * n, sizeof(int64_t));
    uint8_t* role_of = nm_scratch_zeroed(job, scratch, classes.count, 1);
    if (role_of) read_weights(job, weights, n, out->node_size);
    if (role_of && !roles_are_empty(roles)) find_roles(job, reference, &classes, roles, role_of);

    for (int64_t i = 0; i < n && !job->status && !should_stop_at(job, i); i++) {
        int32_t code = classes.codes[i];
        if (role_of[code] == ROLE_DROPPED) out->node_size[i] = 0;
        int64_t size = out->node_size[i];
        scored += size;
        if (role_of[code] == ROLE_NOISE)
            noise += size;
        else
            out->class_size[code] += size;
        out->class_of[i] = role_of[code] == ROLE_CLUSTER && size > 0 ? code : NO_CLASS;
    }
    out->scored = scored;
    out->noise = noise;
    nm_free(classes.codes);
    nm_free(classes.values);
}

/* A place in the dendrogram's order. */
typedef struct {
    int64_t size;
    int32_t class_number;
    int32_t gap; /* the merge between this place and the one before */
} Leaf;

/* Fills in the sizes of the merged nodes too. */
static void lay_out(Job* job, Joins* joins, Leaf* leaves) {
    int64_t n = joins->hierarchy->n;
    const Merge* merges = joins->hierarchy->merges;
    /* On the way up, a node's number of rows. On the way down, its first place replaces that. */
    int32_t* span = nm_allocate(job, 2 * n, sizeof *span);
    if (!span) return;
    for (int64_t i = 0; i < n; i++) span[i] = 1;
    for (int64_t k = 0; k < n - 1 && !should_stop_at(job, k); k++) {
        span[n + k] = span[merges[k].child[0]] + span[merges[k].child[1]];
        joins->node_size[n + k] = child_size(joins, k, 0) + child_size(joins, k, 1);
    }
    span[2 * n - 2] = 0;
    leaves[0].gap = INT32_MAX;
    for (int64_t k = n - 2; k >= 0 && !job->status && !should_stop_at(job, k); k--) {
        int32_t start = span[n + k], middle = start + span[merges[k].child[0]];
        span[merges[k].child[0]] = start;
        span[merges[k].child[1]] = middle;
        leaves[middle].gap = (int32_t)k;
    }
    for (int64_t i = 0; i < n && !job->status && !should_stop_at(job, i); i++) {
        leaves[span[i]].size = joins->node_size[i];
        leaves[span[i]].class_number = joins->class_of[i];
    }
    nm_free(span);
}

typedef struct {
    int32_t place, merge;
} Gap;

/* The latest merge among the gaps after `place`. The top of the stack is one of them. */
static int32_t latest_merge_after(const Gap* stack, int64_t depth, int32_t place) {
    for (; depth > 1; depth -= depth / 2)
        stack += stack[depth / 2 - 1].place <= place ? depth / 2 : 0;
    return stack->merge;
}

/* The members of a class that the pass has met. */
typedef struct {
    int64_t open_size; /* of the cell that ends in the last of them; 0 before the first */
    int32_t last_place;
    int32_t top; /* its stack of open joins, which runs through their `next` */
} Trail;

/* Closes a class's open joins that come before this merge, and files each under its own. */
static inline void close_joins(Joins* joins, Trail* trail, int32_t merge) {
    while (trail->top != NO_JOIN && joins->joins[trail->top].merge < merge) {
        int32_t closed = trail->top;
        Join* join = &joins->joins[closed];
        join->size[1] = trail->open_size;
        trail->open_size += join->size[0];
        trail->top = join->next;
        join->next = joins->first_join[join->merge];
        joins->first_join[join->merge] = closed;
    }
}

static void pass_over_leaves(Job* job, const Leaf* leaves, Gap* gaps, Trail* trails, Joins* joins) {
    int64_t n = joins->hierarchy->n, depth = 1;
    int32_t count = 0;
    gaps[0] = (Gap){-1, INT32_MAX};
    for (int32_t place = 0; place < n && !should_stop_at(job, place); place++) {
        Leaf leaf = leaves[place];
        int32_t later_class = leaves[MIN((int64_t)place + PREFETCH_AHEAD, n - 1)].class_number;
        PREFETCH(&trails[MAX(later_class, 0)]);
        while (gaps[depth - 1].merge < leaf.gap) depth--;
        gaps[depth++] = (Gap){place, leaf.gap};
        if (leaf.class_number == NO_CLASS) continue;

        Trail trail = trails[leaf.class_number];
        int32_t top = NO_JOIN;
        if (trail.open_size) {
            int32_t merge = latest_merge_after(gaps, depth, trail.last_place);
            close_joins(joins, &trail, merge);
            ASSERT(trail.top == NO_JOIN || joins->joins[trail.top].merge > merge);
            top = count++;
            joins->joins[top] = (Join){{trail.open_size}, merge, leaf.class_number, trail.top};
        }
        trails[leaf.class_number] = (Trail){leaf.size, place, top};
    }
    joins->join_count = count;
    for (int64_t i = 0; i < joins->class_count && !job->status && !should_stop_at(job, i); i++) {
        if (trails[i].open_size) close_joins(joins, &trails[i], INT32_MAX);
        ASSERT(trails[i].open_size == joins->class_size[i]);
    }
}

Joins nm_find_joins(Job* job, Scratch* scratch, const Hierarchy* hierarchy, const Column* reference,
                    const Column* weights, const Roles* roles) {
    Joins joins = {.hierarchy = hierarchy};
    int64_t n = hierarchy->n;
    nm_check_roles(job, roles);
    read_reference(job, scratch, reference, weights, roles, &joins);
    if (joins.scored == 0) return joins;
    joins.joins = nm_scratch(job, scratch, n - joins.class_count, sizeof(Join));
    joins.first_join = nm_scratch(job, scratch, n, sizeof(int32_t));

    Scratch pass = {0};
    Leaf* leaves = nm_scratch(job, &pass, n, sizeof *leaves);
    Gap* gaps = nm_scratch(job, &pass, n + 1, sizeof *gaps);
    Trail* trails = nm_scratch_zeroed(job, &pass, joins.class_count, sizeof *trails);
    lay_out(job, &joins, leaves);
    if (!job->status) {
        for (int64_t k = 0; k < n; k++) joins.first_join[k] = NO_JOIN;
        pass_over_leaves(job, leaves, gaps, trails, &joins);
    }
    nm_scratch_free(&pass);
    return joins;
}
