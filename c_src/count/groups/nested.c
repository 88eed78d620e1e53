/* Reference labels that each occur in one group only, as the ids of entities in blocks do.
 *
 * Their joined keys would be scattered over groups * labels numbers, and would have to be hashed
 * and sorted. But here the label alone tells the key, so one lookup gives the key's rank. On 50,000
 * groups of 5 ids each, that halves the time.
 */
#include "count/groups/ways.h"

enum { SLICE = 1 << 14, ROWS_PER_WORKER = 1 << 17 };

typedef struct {
    GroupPass* pass;
    _Atomic uint32_t* owner; /* of each reference label: its group's number plus 1, or 0 */
    atomic_bool is_any_shared;
} Search;

static void find_owners(Job* job, void* shared, int worker, int64_t task) {
    (void)worker;
    Search* search = shared;
    if (atomic_load(&search->is_any_shared)) return;
    uint32_t group[BLOCK] = {0}, reference[BLOCK] = {0};
    int64_t end = MIN((task + 1) * SLICE, search->pass->n);
    for (int64_t start = task * SLICE; start < end && !job->status; start += BLOCK) {
        int count = block_size(start, end);
        fold_numbers(job, search->pass, GROUP, start, count, 0, group);
        fold_numbers(job, search->pass, ROW, start, count, 0, reference);
        note_groups(search->pass, group, count);
        for (int i = 0; i < count; i++) {
            _Atomic uint32_t* owner = &search->owner[reference[i]];
            uint32_t found = atomic_load_explicit(owner, memory_order_relaxed);
            if (found == 0 && atomic_compare_exchange_strong(owner, &found, group[i] + 1)) continue;
            if (found == group[i] + 1) continue;
            atomic_store(&search->is_any_shared, true);
            return;
        }
    }
}

/* A counting sort of the labels by their owners. */
static Nesting rank_by_owner(Job* job, Scratch* scratch, const Search* search) {
    int64_t groups = numbers_in(search->pass, GROUP), references = numbers_in(search->pass, ROW);
    uint32_t* next_rank = nm_scratch_zeroed(job, scratch, groups + 1, sizeof *next_rank);
    Nesting nesting = {.rank = nm_scratch_zeroed(job, scratch, references, sizeof(uint32_t)),
                       .key = nm_scratch(job, scratch, references, sizeof(int64_t))};
    if (job->status) return (Nesting){0};
    for (int64_t label = 0; label < references && !should_stop_at(job, label); label++)
        next_rank[atomic_load_explicit(&search->owner[label], memory_order_relaxed)]++;
    next_rank[0] = 0; /* the labels that no item has */
    for (int64_t group = 1; group <= groups; group++) next_rank[group] += next_rank[group - 1];
    nesting.count = next_rank[groups];
    for (int64_t label = 0; label < references && !should_stop_at(job, label); label++) {
        int64_t owner = atomic_load_explicit(&search->owner[label], memory_order_relaxed);
        if (owner == 0) continue;
        uint32_t rank = nesting.rank[label] = next_rank[owner - 1]++;
        nesting.key[rank] = (owner - 1) * references + label;
    }
    return nesting;
}

Nesting nm_find_nesting(Job* job, Scratch* scratch, GroupPass* pass) {
    Search search = {
        .pass = pass,
        .owner = nm_scratch_zeroed(job, scratch, numbers_in(pass, ROW), sizeof *search.owner)};
    nm_parallel(job, nm_workers(job, pass->n, ROWS_PER_WORKER), divide_up(pass->n, SLICE),
                find_owners, &search);
    if (job->status || atomic_load(&search.is_any_shared)) return (Nesting){0};
    return rank_by_owner(job, scratch, &search);
}
