/* Condensing, for labels of any size.
 *
 * Each worker counts pairs in a hash table that fits its cache, and empties it into a list when it
 * fills. So frequent pairs stay quick however many rare ones there are. The table starts small, and
 * grows each time that it fills too soon. Rows are hashed a block at a time, so that their slots
 * can be fetched ahead; but runs go in one by one, since neighbouring runs use the same few slots.
 */
#include "count/condense.h"

#include "count/hash.h"
#include "count/pass.h"
#include "count/runs.h"
#include "support/assert.h"
#include "support/memory.h"
#include "support/parallel.h"

/* The figures are from a Zen 3. */
enum {
    SLICE = 1 << 16,
    /* About 0.4 ms of work each, to repay a thread and a table of its own. */
    ROWS_PER_WORKER = 1 << 17,
    ROWS_IN_RUNS_PER_WORKER = 1 << 19,
    /* From 96 KB to 3 MB. */
    FIRST_BITS = 12,
    MAX_BITS = 17,
    /* A pair in the list costs about 60 ns in the end, which this many rows hardly feel. */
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

static Triple* find_slot(Cache* cache, uint32_t at, int64_t row, int64_t col, int64_t count) {
    Triple pair = {{row, col}, 0};
    uint32_t mask = ((uint32_t)1 << cache->bits) - 1;
    while (cache->slots[at].count && !holds(&cache->slots[at], pair)) at = (at + 1) & mask;
    Triple* slot = &cache->slots[at];
    if (slot->count == 0) {
        *slot = pair;
        cache->used += count != 0;
        ASSERT(cache->used <= mask); /* so that every search ends */
    }
    return slot;
}

SPECIALISED void insert(Cache* cache, Triple* slots, uint32_t home, Triple pair) {
    Triple* slot = &slots[home];
    if (RARELY(!holds(slot, pair) || slot->count == 0))
        slot = find_slot(cache, home, pair.label[ROW], pair.label[COL], pair.count);
    slot->count += pair.count;
}

SPECIALISED void insert_batch(Cache* cache, const Batch* batch, int count, bool has_counts,
                              Rows rows, int64_t start) {
    Triple* slots = cache->slots;
    for (int i = 0; i < count; i++) {
        if (i % 8 == 0) prefetch_ahead(&rows, start + i);
        PREFETCH(&slots[batch->home[i + PREFETCH_AHEAD]]);
        Triple pair = {{batch->label[ROW][i], batch->label[COL][i]},
                       has_counts ? batch->counts[i] : 1};
        insert(cache, slots, batch->home[i], pair);
    }
}

static void insert_rows(Job* job, Condenser* condenser, Cache* cache, int64_t start, int count) {
    const Rows* rows = condenser->rows;
    Batch batch;
    for (int side = ROW; side <= COL; side++)
        nm_read_labels(job, &rows->side[side], start, count, batch.label[side]);
    if (rows->counts.data)
        nm_read_counts(job, &rows->counts, start, count, &condenser->total, batch.counts);
    if (job->status) return;
    nm_kernels(job->settings.isa)
        ->hash_pairs(batch.label[ROW], batch.label[COL], count, condenser->seed, cache->bits,
                     batch.home);
    memset(batch.home + count, 0, PREFETCH_AHEAD * sizeof batch.home[0]);
    if (rows->counts.data)
        insert_batch(cache, &batch, count, true, *rows, start);
    else
        insert_batch(cache, &batch, count, false, *rows, start);
}

SPECIALISED void insert_runs(Cache* cache, const Runs* runs, uint64_t seed, size_t size) {
    RunLabels rows = run_labels(runs, ROW, size), cols = run_labels(runs, COL, size);
    Triple* slots = cache->slots;
    int shift = 64 - cache->bits;
    int64_t previous = -1;
    for (int word = 0; word < MARK_WORDS; word++) {
        prefetch_word(rows, cols, word);
        for (uint64_t bits = runs->ends[word]; bits; bits &= bits - 1) {
            int64_t last = (int64_t)word * 64 + lowest_bit(bits);
            Triple run = {{label_at(rows, last), label_at(cols, last)}, last - previous};
            insert(cache, slots,
                   (uint32_t)(hash_pair(run.label[ROW], run.label[COL], seed) >> shift), run);
            previous = last;
        }
    }
}

static void condense_slice(Job* job, void* shared, int worker, int64_t task) {
    Condenser* condenser = shared;
    Cache cache = condenser->caches[worker]; /* a copy, off the other workers' cache lines */
    int64_t end = MIN((task + 1) * SLICE, condenser->rows->n);
    for (int64_t start = task * SLICE; start < end && !atomic_load(&condenser->gave_up);
         start += BLOCK) {
        int count = block_size(start, end);
        make_room(job, condenser, &cache);
        if (job->status) break;
        cache.rows_read += count;
        if (condenser->has_runs) {
            Runs runs;
            nm_find_runs(job, condenser->rows, start, count, &runs);
            WITH_LABEL_SIZE(&runs, insert_runs, &cache, &runs, condenser->seed);
        } else {
            insert_rows(job, condenser, &cache, start, count);
        }
    }
    condenser->caches[worker] = cache;
}

Triple* nm_condense(Job* job, const Rows* rows, bool has_runs, int64_t* count) {
    ASSERT(!has_runs || !rows->counts.data);
    Condenser condenser = {rows, .has_runs = has_runs, .seed = hash_seed(rows)};
    int workers = nm_workers(job, rows->n, has_runs ? ROWS_IN_RUNS_PER_WORKER : ROWS_PER_WORKER);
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
