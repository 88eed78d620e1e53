/* The two ways to count groups. grouped.c chooses between them. */
#ifndef NM_GROUP_WAYS_H
#define NM_GROUP_WAYS_H

#include "count/grouped.h"

/* One reading of the items, shared by its workers. A label less its window's base is its number. */
typedef struct {
    int64_t n;
    Column labels[3], counts;
    Window window[3];
    atomic_uchar* has_item; /* for each group's number */
    atomic_bool gave_up;    /* a label lay outside its window */
} GroupPass;

/* out = out * multiplier + the labels' numbers; even after giving up they lie in the window. */
static inline void fold_numbers(Job* job, GroupPass* pass, int kind, int64_t start, int count,
                                uint32_t multiplier, uint32_t* out) {
    if (!nm_fold_labels(job, &pass->labels[kind], start, count, pass->window[kind], multiplier,
                        out))
        atomic_store(&pass->gave_up, true);
}

static inline void note_groups(const GroupPass* pass, const uint32_t* numbers, int count) {
    atomic_uchar* has_item = pass->has_item;
    /* Writing only once keeps the workers from taking the cache line from each other. */
    for (int i = 0; i < count; i++)
        if (RARELY(!atomic_load_explicit(&has_item[numbers[i]], memory_order_relaxed)))
            atomic_store_explicit(&has_item[numbers[i]], 1, memory_order_relaxed);
}

static inline int64_t numbers_in(const GroupPass* pass, int kind) {
    return (int64_t)pass->window[kind].last + 1;
}

bool nm_suits_cubes(const GroupPass* pass);
void nm_count_cubes(Job* job, GroupPass* pass, Grouped* grouped);
void nm_read_cubes(Job* job, const Grouped* grouped, int64_t group, GroupReader* reader);

/* Needs no window for the predicted labels. */
void nm_count_joined(Job* job, GroupPass* pass, Grouped* grouped);
void nm_read_joined(Job* job, const Grouped* grouped, int64_t group, GroupReader* reader);

/* The joined keys in order, where each reference label has only one. */
typedef struct {
    int64_t count;  /* 0 if some label occurs in two groups */
    uint32_t* rank; /* of each reference label's key */
    int64_t* key;   /* at each rank */
} Nesting;

/* If it finds one, it has also noted the groups. */
Nesting nm_find_nesting(Job* job, Scratch* scratch, GroupPass* pass);

#endif
