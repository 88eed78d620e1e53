/* Each worker counts pairs in a hash table that fits its cache, and empties it into a list when
 * it fills. So frequent pairs stay quick however many rare ones there are. */
#include "count/hash.h"
#include "count/strategy.h"
#include "support/memory.h"
#include "support/parallel.h"

enum {
    SLICE = 1 << 16,
    ROWS_PER_WORKER = 1 << 17,
    FIRST_BITS = 12,
    MAX_BITS = 17,
    PREFETCH_AHEAD = 32,
};

typedef struct {
    Triple* slots; /* open addressing; a count of 0 marks a free one */
    int bits;
    int64_t used, rows_read;
    Triple* list;
    int64_t length, capacity;
} Cache;

typedef struct {
    Pass* pass;
    bool has_runs;
    uint64_t seed;
    Cache caches[MAX_WORKERS];
} Condenser;

static void reserve(Job* job, Cache* cache, int64_t more) {
    if (cache->length + more < cache->capacity) return;
    cache->capacity = 2 * (cache->length + more) + 1;
    cache->list = nm_resize(job, cache->list, cache->length, cache->capacity, sizeof(Triple));
}

/* Moves the pairs of `from` to the list of `to`. */
static void spill(Job* job, Cache* from, Cache* to) {
    reserve(job, to, from->used);
    if (job->status || !from->slots) return;
    Triple* out = to->list + to->length;
    for (int64_t i = 0; i < (int64_t)1 << from->bits; i++) {
        *out = from->slots[i];
        out += from->slots[i].count != 0;
        from->slots[i].count = 0;
    }
    to->length += from->used;
    from->used = 0;
}

static void make_room(Job* job, Pass* pass, Cache* cache) {
    /* Small tables stay sparse, since each collision is a mispredicted branch. */
    int64_t limit = ((int64_t)1 << cache->bits) / (cache->bits < MAX_BITS ? 8 : 2);
    if (cache->slots && cache->used <= limit) return;
    if (cache->bits == MAX_BITS && cache->used > cache->rows_read / 2)
        atomic_store(&pass->gave_up, true);
    spill(job, cache, cache);
    cache->rows_read = 0;
    if (cache->bits == MAX_BITS) return;
    nm_free(cache->slots);
    cache->bits = cache->bits ? MIN(cache->bits + 2, MAX_BITS) : FIRST_BITS;
    cache->slots = nm_allocate_zeroed(job, (int64_t)1 << cache->bits, sizeof(Triple));
}

typedef struct {
    _Alignas(64) int64_t label[2][BLOCK];
    int64_t counts[BLOCK];
    uint32_t home[BLOCK + PREFETCH_AHEAD]; /* the first slot to try */
} Block;

/* `rows_per_pair` paces the prefetching of the rows after `start`. */
SPECIALISED void insert(Cache* cache, const Block* block, int count, bool has_counts, Rows rows,
                        int64_t start, int rows_per_pair) {
    Triple* slots = cache->slots;
    uint32_t mask = ((uint32_t)1 << cache->bits) - 1;
    for (int i = 0; i < count; i++) {
        if (i * rows_per_pair % 8 == 0) prefetch_ahead(&rows, start + (int64_t)i * rows_per_pair);
        PREFETCH(&slots[block->home[i + PREFETCH_AHEAD]]);
        Triple pair = {{block->label[ROW][i], block->label[COL][i]},
                       has_counts ? block->counts[i] : 1};
        Triple* slot = &slots[block->home[i]];
        for (uint32_t at = block->home[i];
             RARELY((slot->label[ROW] ^ pair.label[ROW]) | (slot->label[COL] ^ pair.label[COL])) &&
             slot->count;) {
            at = (at + 1) & mask;
            slot = &slots[at];
        }
        if (RARELY(slot->count == 0)) {
            *slot = pair;
            cache->used += pair.count != 0;
        } else {
            slot->count += pair.count;
        }
    }
    for (int row = count * rows_per_pair; row < BLOCK; row += 8) prefetch_ahead(&rows, start + row);
}

static void condense_slice(Job* job, void* shared, int worker, int64_t task) {
    Condenser* condenser = shared;
    Pass* pass = condenser->pass;
    const Rows* rows = &pass->rows;
    const Kernels* kernels = nm_kernels(job->settings.isa);
    Cache cache = condenser->caches[worker]; /* a copy, off the other workers' cache lines */
    Block block;
    memset(block.home, 0, sizeof block.home);
    int64_t end = MIN((task + 1) * SLICE, rows->n);
    for (int64_t start = task * SLICE; start < end && !atomic_load(&pass->gave_up);
         start += BLOCK) {
        int count = block_size(start, end);
        make_room(job, pass, &cache);
        cache.rows_read += count;
        if (condenser->has_runs) {
            count = nm_read_runs(job, rows, start, count, block.label, block.counts);
        } else {
            for (int side = ROW; side <= COL; side++)
                nm_read_labels(job, &rows->side[side], start, count, block.label[side]);
            if (rows->counts.data)
                nm_read_counts(job, &rows->counts, start, count, &pass->total, block.counts);
        }
        if (job->status) break;
        kernels->hash_pairs(block.label[ROW], block.label[COL], count, condenser->seed, cache.bits,
                            block.home);
        if (condenser->has_runs)
            insert(&cache, &block, count, true, *rows, start, 8);
        else if (rows->counts.data)
            insert(&cache, &block, count, true, *rows, start, 1);
        else
            insert(&cache, &block, count, false, *rows, start, 1);
    }
    condenser->caches[worker] = cache;
}

Triple* nm_condense(Job* job, Pass* pass, bool has_runs, int64_t* count) {
    Condenser condenser = {pass, has_runs && !pass->rows.counts.data, .seed = hash_seed(pass)};
    int workers = nm_workers(job, pass->rows.n, ROWS_PER_WORKER);
    nm_parallel(job, workers, divide_up(pass->rows.n, SLICE), condense_slice, &condenser);

    bool wanted = !atomic_load(&pass->gave_up);
    Cache all = {.capacity = 1};
    for (int worker = 0; worker < workers; worker++)
        all.capacity += condenser.caches[worker].length + condenser.caches[worker].used;
    if (wanted) all.list = nm_allocate(job, all.capacity, sizeof(Triple));
    for (int worker = 0; worker < workers; worker++) {
        Cache* cache = &condenser.caches[worker];
        if (all.list) {
            for (int64_t i = 0; i < cache->length; i++) all.list[all.length++] = cache->list[i];
            spill(job, cache, &all);
        }
        nm_free(cache->slots);
        nm_free(cache->list);
    }
    *count = all.length;
    return all.list;
}
