/* A row's key is its two offsets side by side. Each tile of rows is turned into keys, which are
 * counted by bucket and then moved to their places, all within the cache. Few rows make one bucket,
 * and are not moved at all. */
#include "count/buckets.h"

#include <string.h>

#include "count/hash.h"
#include "support/parallel.h"

/* The figures are from a Zen 3. */
enum {
    /* On one thread, one bucket is 1.4 times as quick at 2^16 rows, and even with several at 2^18.
     */
    ONE_BUCKET_ROWS = 1 << 17,
    /* About 2^14 rows a bucket; half or twice as many were up to 13% slower. */
    BUCKET_ROW_BITS = 14,
    MAX_BUCKET_BITS = 12, /* a cache line for each must fit the second cache */
    /* So must a tile's keys, unless its segments would be too short to read at speed. */
    MIN_TILE = 1 << 15,
    TILE_ROWS_PER_BUCKET = 64,
    BATCH = 4, /* 8 would not fit the registers */
};

/* Of the survey's concentration: about that of a cluster with a tenth of the items. */
static const double GIANT = 0.01;

typedef struct {
    Buckets* buckets;
    /* For each worker, room for a tile's keys and then its weights. */
    uint64_t* room;
    int64_t room_size;
} Filling;

/* Returns how many rows of the block are not strays. `weights` may be NULL if the rows have none.
 */
SPECIALISED int read_keys(Job* job, const Buckets* buckets, int64_t start, int count, void* keys,
                          int64_t* weights, bool narrow) {
    Block block;
    count = nm_read_block(job, buckets->pass, start, count, 0, &block);
    const uint32_t *high = block.offset[buckets->format.high],
                   *low = block.offset[!buckets->format.high];
    int low_bits = buckets->format.low_bits;
    if (narrow)
        for (int i = 0; i < count; i++) ((uint32_t*)keys)[i] = high[i] << low_bits | low[i];
    else
        for (int i = 0; i < count; i++)
            ((uint64_t*)keys)[i] = (uint64_t)high[i] << low_bits | low[i];
    if (weights) memcpy(weights, block.weight, (size_t)count * sizeof *weights);
    return count;
}

static void fill_one_bucket(Job* job, Buckets* buckets) {
    int64_t n = buckets->pass->rows->n, kept = 0;
    for (int64_t start = 0; start < n && !job->status; start += BLOCK) {
        int64_t* weights = buckets->weights ? buckets->weights + kept : NULL;
        int count = block_size(start, n);
        if (has_narrow_keys(buckets))
            kept += read_keys(job, buckets, start, count, (uint32_t*)buckets->keys + kept, weights,
                              true);
        else
            kept += read_keys(job, buckets, start, count, (uint64_t*)buckets->keys + kept, weights,
                              false);
    }
    buckets->bounds[0] = 0;
    buckets->bounds[1] = (uint32_t)kept;
}

/* Under many hypervisors a load waits until every earlier store's address is known. So all the
 * keys of a batch are loaded first, then all their places, and only then are they stored. */
SPECIALISED void scatter_batch(Buckets tile, int count, const uint64_t* keys,
                               const int64_t* weights, uint32_t* place, bool narrow) {
    uint64_t key[BATCH], mask = (UINT64_C(1) << tile.shift) - 1;
    uint32_t at[BATCH];
    for (int k = 0; k < count; k++) key[k] = keys[k];
    for (int k = 0; k < count; k++) at[k] = place[key[k] >> tile.shift]++;
    for (int k = 0; k < count; k++) {
        if (narrow)
            ((uint32_t*)tile.keys)[at[k]] = (uint32_t)(key[k] & mask);
        else
            ((uint64_t*)tile.keys)[at[k]] = key[k] & mask;
        if (weights) tile.weights[at[k]] = weights[k];
    }
}

SPECIALISED void scatter(const Buckets* buckets, int64_t first, int count, const uint64_t* keys,
                         const int64_t* weights, uint32_t* place, bool narrow) {
    Buckets tile = {.shift = buckets->shift,
                    .keys = (char*)buckets->keys + first * (narrow ? 4 : 8),
                    .weights = weights ? buckets->weights + first : NULL};
    int i = 0;
    for (; i + BATCH <= count; i += BATCH)
        scatter_batch(tile, BATCH, keys + i, weights ? weights + i : NULL, place, narrow);
    scatter_batch(tile, count - i, keys + i, weights ? weights + i : NULL, place, narrow);
}

/* Meanwhile it fetches the rows to come, and the memory that these keys will be moved to. */
static void count_by_bucket(const Buckets* buckets, const uint64_t* keys, int count, int64_t start,
                            uint32_t* sizes) {
    const Rows rows = *buckets->pass->rows;
    size_t key_size = has_narrow_keys(buckets) ? 4 : 8;
    const char* target = (const char*)buckets->keys + (size_t)start * key_size;
    int shift = buckets->shift, i = 0;
    for (; i + 8 <= count; i += 8) {
        prefetch_ahead(&rows, start + i);
        PREFETCH(target + (size_t)i * key_size);
        for (int k = 0; k < 8; k++) sizes[keys[i + k] >> shift]++;
    }
    for (; i < count; i++) sizes[keys[i] >> shift]++;
}

static void fill_tile(Job* job, void* shared, int worker, int64_t tile) {
    const Filling* filling = shared;
    const Buckets* buckets = filling->buckets;
    int64_t first = tile * buckets->tile_size;
    int64_t end = MIN(first + buckets->tile_size, buckets->pass->rows->n);
    uint64_t* keys = filling->room + worker * filling->room_size;
    int64_t* weights = buckets->weights ? (int64_t*)keys + buckets->tile_size : NULL;

    uint32_t place[1 << MAX_BUCKET_BITS];
    memset(place, 0, (size_t)buckets->count * sizeof place[0]);
    uint64_t scramble = buckets->scramble, key_mask = buckets->key_mask;
    int kept = 0;
    for (int64_t start = first; start < end && !job->status; start += BLOCK) {
        uint64_t* block = keys + kept;
        int count = read_keys(job, buckets, start, block_size(start, end), block,
                              weights ? weights + kept : NULL, false);
        if (scramble != 1)
            for (int i = 0; i < count; i++) block[i] = block[i] * scramble & key_mask;
        count_by_bucket(buckets, block, count, start, place);
        kept += count;
    }

    uint32_t* bounds = buckets->bounds + tile * (buckets->count + 1);
    bounds[0] = 0;
    for (int64_t bucket = 0; bucket < buckets->count; bucket++) {
        bounds[bucket + 1] = bounds[bucket] + place[bucket];
        place[bucket] = bounds[bucket];
    }
    if (weights)
        scatter(buckets, first, kept, keys, weights, place, has_narrow_keys(buckets));
    else if (has_narrow_keys(buckets))
        scatter(buckets, first, kept, keys, NULL, place, true);
    else
        scatter(buckets, first, kept, keys, NULL, place, false);
}

/* Sums do not depend on the order of the keys. So there the side with more labels goes on top,
 * since it more often decides the other; and a giant, which would overfill its bucket, is spread
 * out. */
static Buckets lay_out(Pass* pass) {
    int64_t n = pass->rows->n;
    int high = pass->sums && pass_window(pass, COL).last > pass_window(pass, ROW).last ? COL : ROW;
    uint64_t last_high = pass_window(pass, high).last, last_low = pass_window(pass, !high).last;
    Buckets buckets = {pass, {high, bit_width(last_low)}, .scramble = 1};
    buckets.last_key = last_high << buckets.format.low_bits | last_low;
    int key_bits = bit_width(buckets.last_key);
    buckets.key_mask = (UINT64_C(1) << key_bits) - 1;

    int bucket_bits =
        n <= ONE_BUCKET_ROWS ? 0 : MIN(bit_width((uint64_t)n >> BUCKET_ROW_BITS), MAX_BUCKET_BITS);
    /* Up to four times the buckets are worth keys of half the size. */
    if (bucket_bits && key_bits - 32 <= MIN(bucket_bits + 2, MAX_BUCKET_BITS))
        bucket_bits = MAX(bucket_bits, key_bits - 32);
    if (bucket_bits && key_bits && pass->sums && pass->survey->concentration[high] > GIANT) {
        buckets.scramble = GOLDEN >> (64 - key_bits) | 1;
        buckets.last_key = buckets.key_mask;
    }
    buckets.shift = MAX(key_bits - bucket_bits, 0);
    buckets.count = (int64_t)(buckets.last_key >> buckets.shift) + 1;
    bool is_one_bucket = n <= ONE_BUCKET_ROWS;
    buckets.tile_size = is_one_bucket ? n : MAX(MIN_TILE, TILE_ROWS_PER_BUCKET * buckets.count);
    buckets.tiles = is_one_bucket ? 1 : divide_up(n, buckets.tile_size);
    return buckets;
}

Buckets nm_fill_buckets(Job* job, Scratch* scratch, Pass* pass, int workers) {
    Buckets buckets = lay_out(pass);
    int64_t n = pass->rows->n;
    buckets.bounds =
        nm_scratch(job, scratch, buckets.tiles * (buckets.count + 1), sizeof(uint32_t));
    buckets.keys = nm_scratch(job, scratch, n, has_narrow_keys(&buckets) ? 4 : 8);
    if (pass->rows->counts.data) buckets.weights = nm_scratch(job, scratch, n, sizeof(int64_t));
    if (buckets.tiles == 1) {
        if (!job->status) fill_one_bucket(job, &buckets);
        return buckets;
    }
    Filling filling = {&buckets, .room_size = buckets.tile_size * (buckets.weights ? 2 : 1)};
    filling.room = nm_allocate(job, workers * filling.room_size, sizeof *filling.room);
    nm_parallel(job, workers, buckets.tiles, fill_tile, &filling);
    nm_free(filling.room);
    return buckets;
}
