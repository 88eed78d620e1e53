/* A label's place is its slot in a hash set with linear probing. The set is sized beforehand from
 * an estimate, so it never grows, a place never changes, and threads can claim free slots at once.
 *
 * The estimate is HyperLogLog's: the top bits of a hash pick a register, which remembers the most
 * leading zeros among the other bits. */
#include "count/places.h"

#include "count/hash.h"
#include "support/memory.h"
#include "support/parallel.h"

enum {
    SLICE = 1 << 16,
    ROWS_PER_WORKER = 1 << 17, /* enough to repay a thread */
    REGISTER_BITS = 12,        /* the estimate's standard error is then 1.6% */
    REGISTERS = 1 << REGISTER_BITS,
    /* A large set is two thirds full. Small ones stay emptier, to spare mispredicted branches: on a
     * Zen 3, that is 1.3 times as quick at 10^5 labels. */
    SPARE_HOMES = 1 << 19,
    MAX_PROBES = 1 << 10, /* the longest search among 10^9 labels is expected to take under 300 */
    PREFETCH_AHEAD = 32,
    /* Two places lie before the searched ones. */
    PLACE_OF_ZERO = 0, /* for the one label whose hash would mark its place as free */
    NO_PLACE = 1,
    FIRST_HOME = 2,
};

static const double HYPERLOGLOG_BIAS = 0.7213;

typedef struct {
    const Column* column;
    int64_t n;
    uint64_t seed;
    _Atomic uint8_t ranks[REGISTERS];
} Sketch;

static void sketch_slice(Job* job, void* shared, int worker, int64_t task) {
    (void)worker;
    Sketch* sketch = shared;
    const uint64_t seed = sketch->seed;
    int64_t end = MIN((task + 1) * SLICE, sketch->n);
    for (int64_t start = task * SLICE; start < end; start += BLOCK) {
        int64_t labels[BLOCK];
        int count = block_size(start, end);
        nm_read_labels(job, sketch->column, start, count, labels);
        if (job->status) return;
        for (int i = 0; i < count; i++) {
            uint64_t hash = hash_integer(labels[i], seed);
            _Atomic uint8_t* known = &sketch->ranks[hash >> (64 - REGISTER_BITS)];
            uint64_t rest = hash << REGISTER_BITS | REGISTERS / 2; /* never 0 */
            int rank = atomic_load_explicit(known, memory_order_relaxed);
            /* A rank is the leading zeros plus 1. A race may lose one, too rarely to matter. */
            if (RARELY(rest <= UINT64_MAX >> rank))
                atomic_store_explicit(known, (uint8_t)(65 - bit_width(rest)), memory_order_relaxed);
        }
    }
}

int64_t nm_guess_distinct(Job* job, const Column* column, int64_t n) {
    Sketch sketch = {column, n, .seed = hash_seed(job)};
    nm_parallel(job, nm_workers(job, n, ROWS_PER_WORKER), divide_up(n, SLICE), sketch_slice,
                &sketch);
    double sum = 0;
    for (int i = 0; i < REGISTERS; i++) sum += 1 / (double)(UINT64_C(1) << sketch.ranks[i]);
    return (int64_t)MIN(HYPERLOGLOG_BIAS * REGISTERS * REGISTERS / sum, (double)n);
}

void nm_places_open(Job* job, Places* places, int64_t distinct) {
    int64_t homes = distinct + MAX(distinct / 2, SPARE_HOMES);
    int64_t length = FIRST_HOME + homes + MAX_PROBES;
    *places = (Places){.hashes = nm_allocate_zeroed(job, length, sizeof *places->hashes),
                       .homes = (uint64_t)homes,
                       .seed = hash_seed(places),
                       .window = {0, (uint64_t)length - 1}};
}

static inline uint32_t home_of(const Places* places, uint64_t hash) {
    return FIRST_HOME + (uint32_t)((hash >> 32) * places->homes >> 32);
}

SPECIALISED uint32_t search(_Atomic uint64_t* hashes, uint32_t home, uint64_t hash,
                            bool may_claim) {
    if (RARELY(hash == 0)) return PLACE_OF_ZERO;
    for (uint32_t at = home; at < home + MAX_PROBES; at++) {
        uint64_t held = atomic_load_explicit(&hashes[at], memory_order_relaxed);
        if (held == hash) return at;
        if (held != 0) continue;
        if (!may_claim) break;
        if (atomic_compare_exchange_strong(&hashes[at], &held, hash) || held == hash) return at;
    }
    return NO_PLACE;
}

void nm_place_labels(Job* job, Places* places, const Column* column, int64_t start, int count,
                     uint32_t* out) {
    int64_t labels[BLOCK];
    nm_read_labels(job, column, start, count, labels);
    if (job->status || atomic_load(&places->overflowed)) {
        memset(out, 0, (size_t)count * sizeof *out);
        return;
    }
    uint64_t hashes[BLOCK];
    _Atomic uint64_t* set = places->hashes;
    for (int i = 0; i < count; i++) {
        hashes[i] = hash_integer(labels[i], places->seed);
        out[i] = home_of(places, hashes[i]);
        if (i < PREFETCH_AHEAD) PREFETCH(&set[out[i]]);
    }
    for (int i = 0; i < count; i++) {
        PREFETCH(&set[out[MIN(i + PREFETCH_AHEAD, count - 1)]]);
        out[i] = search(set, out[i], hashes[i], true);
        if (RARELY(out[i] == NO_PLACE)) atomic_store(&places->overflowed, true);
    }
}

uint32_t nm_find_place(const Places* places, int64_t label) {
    uint64_t hash = hash_integer(label, places->seed);
    return search(places->hashes, home_of(places, hash), hash, false);
}
