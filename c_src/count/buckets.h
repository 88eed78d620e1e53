/* A pass's rows as keys, grouped by their top bits into buckets that fit the cache. */
#ifndef NM_BUCKETS_H
#define NM_BUCKETS_H

#include "count/sink.h"

typedef struct {
    Pass* pass;
    KeyFormat format;
    /* Keys are multiplied by this odd number, modulo key_mask + 1. It is 1 to keep their order. */
    uint64_t scramble, key_mask;
    uint64_t last_key;
    int shift; /* a key's bucket is key >> shift */
    int64_t count;

    /* Each tile of rows is grouped on its own, so a bucket has a segment in each. */
    int64_t tile_size, tiles;
    void* keys;       /* without their bucket; uint32_t if that fits, else uint64_t */
    int64_t* weights; /* beside the keys, or NULL */
    uint32_t* bounds; /* for each tile, where each bucket starts, and the end */
} Buckets;

static inline bool has_narrow_keys(const Buckets* buckets) { return buckets->shift <= 32; }

/* Positions in `keys`. */
typedef struct {
    int64_t start, end;
} Segment;

static inline Segment segment_of(const Buckets* buckets, int64_t tile, int64_t bucket) {
    const uint32_t* bounds = buckets->bounds + tile * (buckets->count + 1) + bucket;
    int64_t first = tile * buckets->tile_size;
    return (Segment){first + bounds[0], first + bounds[1]};
}

/* For a pass that wants a table, keys rise as its cells do. */
Buckets nm_fill_buckets(Job* job, Scratch* scratch, Pass* pass, int workers);

#endif
