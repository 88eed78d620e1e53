/* Each worker counts pairs in a hash table that fits its cache, and empties it into a list when
 * it fills. So frequent pairs stay quick however many rare ones there are. */
#include "count/condense.h"

#include "count/hash.h"
#include "count/pass.h"
#include "support/memory.h"
#include "support/parallel.h"

enum {
    SLICE = 1 << 16,
    ROWS_PER_WORKER = 1 << 17,
    FIRST_BITS = 12,
    MAX_BITS = 17,
    ROWS_PER_SPILLED_PAIR = 256,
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
    const Rows* rows;
    _Atomic int64_t total; /* of the weights read so far */
    atomic_bool gave_up;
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

static void make_room(Job* job, Condenser* condenser, Cache* cache) {
    /* Small tables stay sparse, since each collision is a mispredicted branch. */
    int64_t limit = ((int64_t)1 << cache->bits) / (cache->bits < MAX_BITS ? 8 : 2);
    if (cache->slots && cache->used <= limit) return;
    if (cache->bits == MAX_BITS && cache->used > cache->rows_read / 2)
        atomic_store(&condenser->gave_up, true);
    bool is_large_enough = cache->slots && cache->rows_read > ROWS_PER_SPILLED_PAIR * cache->used;
    spill(job, cache, cache);
    cache->rows_read = 0;
    if (is_large_enough || cache->bits == MAX_BITS) return;
    nm_free(cache->slots);
    cache->bits = cache->bits ? MIN(cache->bits + 2, MAX_BITS) : FIRST_BITS;
    cache->slots = nm_allocate_zeroed(job, (int64_t)1 << cache->bits, sizeof(Triple));
}

typedef struct {
    _Alignas(64) int64_t label[2][BLOCK];
    int64_t counts[BLOCK];
    uint32_t home[BLOCK + PREFETCH_AHEAD]; /* the first slot to try */
} Batch;

static inline bool holds(const Triple* slot, Triple pair) {
    return ((slot->label[ROW] ^ pair.label[ROW]) | (slot->label[COL] ^ pair.label[COL])) == 0;
}

static Triple* find_slot(Cache* cache, uint32_t at, Triple pair) {
    uint32_t mask = ((uint32_t)1 << cache->bits) - 1;
    while (cache->slots[at].count && !holds(&cache->slots[at], pair)) at = (at + 1) & mask;
    Triple* slot = &cache->slots[at];
    if (slot->count == 0) {
        *slot = (Triple){{pair.label[ROW], pair.label[COL]}, 0};
        cache->used += pair.count != 0;
    }
    return slot;
}

/* Meanwhile it fetches the rows to come, at the pace at which pairs use them up. */
SPECIALISED void insert(Cache* cache, const Batch* batch, int count, bool has_counts, bool are_runs,
                        Rows rows, int64_t start) {
    Triple* slots = cache->slots;
    int64_t widest = MAX(rows.side[ROW].step, rows.side[COL].step);
    int64_t rows_per_run = MAX(CACHE_LINE / 2 / widest, 8), row = 0;
    for (int i = 0; i < count; i++) {
        if (are_runs ? row < BLOCK : i % 8 == 0) {
            prefetch_ahead(&rows, start + row);
            row += are_runs ? rows_per_run : 8;
        }
        PREFETCH(&slots[batch->home[i + PREFETCH_AHEAD]]);
        Triple pair = {{batch->label[ROW][i], batch->label[COL][i]}, has_counts ? batch->counts[i] : 1};
        Triple* slot = &slots[batch->home[i]];
        if (RARELY(!holds(slot, pair) || slot->count == 0)) slot = find_slot(cache, batch->home[i], pair);
        slot->count += pair.count;
    }
    for (; row < BLOCK; row += rows_per_run) prefetch_ahead(&rows, start + row);
}

static void condense_slice(Job* job, void* shared, int worker, int64_t task) {
    Condenser* condenser = shared;
    const Rows* rows = condenser->rows;
    const Kernels* kernels = nm_kernels(job->settings.isa);
    Cache cache = condenser->caches[worker]; /* a copy, off the other workers' cache lines */
    Batch batch;
    memset(batch.home, 0, sizeof batch.home);
    int64_t end = MIN((task + 1) * SLICE, rows->n);
    for (int64_t start = task * SLICE; start < end && !atomic_load(&condenser->gave_up);
         start += BLOCK) {
        int count = block_size(start, end);
        make_room(job, condenser, &cache);
        cache.rows_read += count;
        if (condenser->has_runs) {
            count = nm_read_runs(job, rows, start, count, batch.label, batch.counts);
        } else {
            for (int side = ROW; side <= COL; side++)
                nm_read_labels(job, &rows->side[side], start, count, batch.label[side]);
            if (rows->counts.data)
                nm_read_counts(job, &rows->counts, start, count, &condenser->total, batch.counts);
        }
        if (job->status) break;
        kernels->hash_pairs(batch.label[ROW], batch.label[COL], count, condenser->seed, cache.bits,
                            batch.home);
        if (condenser->has_runs)
            insert(&cache, &batch, count, true, true, *rows, start);
        else if (rows->counts.data)
            insert(&cache, &batch, count, true, false, *rows, start);
        else
            insert(&cache, &batch, count, false, false, *rows, start);
    }
    condenser->caches[worker] = cache;
}

Triple* nm_condense(Job* job, const Rows* rows, bool has_runs, int64_t* count) {
    Condenser condenser = {rows, .has_runs = has_runs, .seed = hash_seed(rows)};
    int workers = nm_workers(job, rows->n, ROWS_PER_WORKER);
    nm_parallel(job, workers, divide_up(rows->n, SLICE), condense_slice, &condenser);

    /* The first worker's list takes in the others'. */
    Cache* all = condenser.caches;
    int64_t more = all->used;
    for (int worker = 1; worker < workers; worker++)
        more += condenser.caches[worker].length + condenser.caches[worker].used;
    bool is_wanted = !atomic_load(&condenser.gave_up);
    if (is_wanted) reserve(job, all, more);
    for (int worker = 0; worker < workers; worker++) {
        Cache* cache = &condenser.caches[worker];
        if (is_wanted && !job->status) {
            for (int64_t i = 0; worker > 0 && i < cache->length; i++)
                all->list[all->length++] = cache->list[i];
            spill(job, cache, all);
        }
        nm_free(cache->slots);
        if (worker > 0) nm_free(cache->list);
    }
    *count = all->length;
    if (is_wanted && !job->status) return all->list;
    nm_free(all->list);
    return NULL;
}
