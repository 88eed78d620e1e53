#include "count/counters.h"

#include <string.h>

#include "support/assert.h"
#include "support/memory.h"

/* The list is allocated twice as long, for the sort's spare room. */
static void sort_carries(Job* job, Counters* own) {
    if (!own->carries) return;
    nm_sort(job, own->carries, own->carries + own->carry_capacity, own->carry_count);
    own->carry_count = nm_add_equal_keys(own->carries, own->carry_count);
}

/* A full list is first shortened by sorting, and grows only if it is still over half full. */
void nm_reserve_carries(Job* job, Counters* own) {
    if (own->carry_count + BLOCK <= own->carry_capacity) return;
    sort_carries(job, own);
    int64_t wanted = 2 * own->carry_count + (int64_t)4 * BLOCK;
    if (wanted <= own->carry_capacity) return;
    own->carries = nm_resize(job, own->carries, own->carry_count, 4 * wanted, sizeof(Entry));
    if (!job->status) own->carry_capacity = 2 * wanted;
}

void nm_sort_carries(Job* job, const CounterSet* set) {
    for (int worker = 0; worker < set->workers; worker++)
        sort_carries(job, &set->of_worker[worker]);
}

void nm_free_carries(const CounterSet* set) {
    for (int worker = 0; worker < set->workers; worker++) nm_free(set->of_worker[worker].carries);
}

static void add_carries(const Counters* own, int64_t start, int count, uint32_t* sums) {
    int64_t low = 0, high = own->carry_count;
    while (low < high) {
        int64_t middle = (low + high) / 2;
        if ((int64_t)own->carries[middle].key < start)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < own->carry_count && (int64_t)own->carries[low].key < start + count; low++)
        sums[(int64_t)own->carries[low].key - start] += (uint32_t)own->carries[low].value;
}

uint32_t* nm_add_counters(Job* job, const CounterSet* set, int64_t start, int count,
                          uint32_t* room) {
    ASSERT(set->layout != WEIGHTED && count <= STRIPE && start + count <= set->slots);
    const Kernels* kernels = nm_kernels(job->settings.isa);
    uint32_t* sums = set->layout == BYTES ? memset(room, 0, (size_t)count * sizeof *room) : NULL;
    for (const Counters* own = set->of_worker; own < set->of_worker + set->workers; own++) {
        if (!own->counts) continue;
        if (set->layout == BYTES) {
            kernels->add_u8((const uint8_t*)own->counts + start, count, sums);
            add_carries(own, start, count, sums);
            continue;
        }
        for (int copy = 0; copy < (set->layout == COPIED ? COPIES : 1); copy++) {
            uint32_t* counts = (uint32_t*)own->counts + copy * set->slots + start;
            if (sums)
                kernels->add_u32(counts, count, sums);
            else
                sums = counts;
        }
    }
    return sums ? sums : memset(room, 0, (size_t)count * sizeof *room);
}
