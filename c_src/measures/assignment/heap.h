/* Rows by rising distance, for Dijkstra's algorithm. */
#ifndef NM_HEAP_H
#define NM_HEAP_H

#include "support/compiler.h"

typedef struct {
    int64_t distance;
    int32_t row;
} Reached;

typedef struct {
    Reached* entries;
    int32_t* place; /* of each row that is in the heap */
    int64_t size;
} Heap;

/* Four entries fill a cache line. */
enum { HEAP_ARITY = 4 };

static inline void heap_put(Heap* heap, int64_t at, Reached entry) {
    heap->entries[at] = entry;
    heap->place[entry.row] = (int32_t)at;
}

/* Adds a row, or lowers the distance of one that is there. */
static inline void heap_offer(Heap* heap, Reached entry, bool is_new) {
    int64_t at = is_new ? heap->size++ : heap->place[entry.row];
    for (; at > 0 && heap->entries[(at - 1) / HEAP_ARITY].distance > entry.distance;
         at = (at - 1) / HEAP_ARITY)
        heap_put(heap, at, heap->entries[(at - 1) / HEAP_ARITY]);
    heap_put(heap, at, entry);
}

static inline Reached heap_pop(Heap* heap) {
    Reached nearest = heap->entries[0], last = heap->entries[--heap->size];
    int64_t at = 0;
    for (int64_t child = 1; child < heap->size; child = at * HEAP_ARITY + 1) {
        int64_t least = child;
        for (int64_t other = child + 1; other < MIN(child + HEAP_ARITY, heap->size); other++)
            least = heap->entries[other].distance < heap->entries[least].distance ? other : least;
        if (heap->entries[least].distance >= last.distance) break;
        heap_put(heap, at, heap->entries[least]);
        at = least;
    }
    heap_put(heap, at, last);
    return nearest;
}

static inline void heap_remove(Heap* heap, int32_t row) {
    heap_offer(heap, (Reached){INT64_MIN, row}, false);
    heap_pop(heap);
}

#endif
