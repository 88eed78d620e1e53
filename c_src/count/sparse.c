/* Sparse counting, for compact labels with too many possible pairs for a counter each.
 *
 * In clusterings that agree at all, most items of a cluster have the same partner. So within each
 * bucket of keys (buckets.h), the next bits of a key pick a slot, as a rule one for each cluster:
 *
 *   1. Every key writes itself into its slot, and the last to do so stays.
 *   2. A key that finds itself there is counted there. The others are left over.
 *   3. For a table, the leftovers are sorted and merged with the slots. For sums, they go through
 *      rounds of a hash table, in the same two steps: the key that stays at a place collects its
 *      equals, and the rest wait for the next round.
 *
 * No step branches on a key. */
#include <string.h>

#include "count/buckets.h"
#include "count/hash.h"
#include "support/assert.h"
#include "support/parallel.h"

/* The figures are from a Zen 3. */
enum {
    ROWS_PER_WORKER = 1 << 15,  /* 0.2 ms of work, twice what a thread takes to start and end */
    CACHED_SLOT_BITS = 14,      /* slots beyond one a cluster must fit the second cache */
    MAX_PLAIN_MARGIN = 1 << 16, /* and so must two margins; longer ones are kept in bytes */
    MARGIN_BYTES_PER_ROW = 16,  /* all the workers' margins take no more than a list of cells */
    PREFETCHED_TILES = 4,       /* the hardware does not foresee a jump to the next segment */
    PREFETCHED_KEYS = 256,
    LONG_SEGMENT = 1 << 13, /* worth a poll for cancellation */
    STACK_BYTES = 1 << 13,
};

typedef struct {
    char* memory;
    int64_t bytes;
} Workspace;

typedef struct {
    Buckets buckets;
    Workspace workspace[MAX_WORKERS];
    Sink sink;
    uint64_t unscramble;
    Table* table;
    Appender cells;
} Sparse;

/* One bucket while it is counted. */
typedef struct {
    int64_t number, size;
    int slot_shift; /* a key's slot is key >> slot_shift */
    int64_t slots;
    uint32_t* holders; /* the low bits of each slot's key */
    int64_t* counts;
    Entry* leftovers; /* with room after them for as many again, or for the slots */
    int64_t left;
} Bucket;

static int slot_shift_for(const Buckets* buckets, int64_t size) {
    int bits = buckets->shift - buckets->format.low_bits; /* a slot for each cluster */
    bits = MAX(bits, MIN(bit_width((uint64_t)size / 4), CACHED_SLOT_BITS));
    bits = MIN(bits, bit_width((uint64_t)size));
    return MIN(MAX(buckets->shift - bits, 0), 32);
}

/* Its arrays are NULL if the job fails. */
static Bucket open_bucket(Job* job, const Buckets* buckets, int64_t number, Workspace* workspace) {
    Bucket bucket = {.number = number};
    for (int64_t tile = 0; tile < buckets->tiles; tile++) {
        Segment segment = segment_of(buckets, tile, number);
        bucket.size += segment.end - segment.start;
    }
    uint64_t last_key = MIN(buckets->last_key, (UINT64_C(1) << buckets->shift) - 1);
    bucket.slot_shift = slot_shift_for(buckets, bucket.size);
    bucket.slots = bucket.size ? (int64_t)(last_key >> bucket.slot_shift) + 1 : 0;

    int64_t slot_words = bucket.slots + divide_up(bucket.slots, 2);
    int64_t bytes = 8 * slot_words + (int64_t)sizeof(Entry) * (2 * bucket.size + 2);
    if (bytes > workspace->bytes) {
        nm_free(workspace->memory);
        workspace->bytes = buckets->count > 1 ? bytes + bytes / 4 : bytes;
        workspace->memory = nm_allocate(job, workspace->bytes, 1);
    }
    if (job->status) return bucket;
    bucket.counts = memset(workspace->memory, 0, 8 * (size_t)slot_words);
    bucket.holders = (uint32_t*)(bucket.counts + bucket.slots);
    bucket.leftovers = (Entry*)(bucket.counts + slot_words);
    return bucket;
}

SPECIALISED uint64_t key_at(const void* keys, int64_t i, bool narrow) {
    return narrow ? ((const uint32_t*)keys)[i] : ((const uint64_t*)keys)[i];
}

SPECIALISED void choose_holders(Job* job, const Buckets* buckets, Bucket bucket, bool narrow) {
    const void* keys = buckets->keys;
    int64_t key_size = narrow ? 4 : 8;
    for (int64_t tile = 0; tile < buckets->tiles; tile++) {
        if (tile + PREFETCHED_TILES < buckets->tiles) {
            Segment ahead = segment_of(buckets, tile + PREFETCHED_TILES, bucket.number);
            int64_t end = MIN(ahead.end, ahead.start + PREFETCHED_KEYS) * key_size;
            for (int64_t at = ahead.start * key_size; at < end; at += CACHE_LINE)
                PREFETCH((const char*)keys + at);
        }
        Segment segment = segment_of(buckets, tile, bucket.number);
        if (segment.end - segment.start > LONG_SEGMENT && nm_should_stop(job)) return;
        for (int64_t i = segment.start; i < segment.end; i++) {
            uint64_t key = key_at(keys, i, narrow);
            bucket.holders[key >> bucket.slot_shift] = (uint32_t)key;
        }
    }
}

/* Returns how many entries are left over. The loop over all keys does least if it counts each in
 * its slot, and only notes those that must be taken out again. */
SPECIALISED int64_t fill_slots(Job* job, const Buckets* buckets, Bucket bucket,
                               const int64_t* weights, bool narrow) {
    choose_holders(job, buckets, bucket, narrow);
    const void* keys = buckets->keys;
    int64_t* misplaced = (int64_t*)(bucket.leftovers + bucket.size);
    int64_t left = 0;
    for (int64_t tile = 0; tile < buckets->tiles && !job->status; tile++) {
        Segment segment = segment_of(buckets, tile, bucket.number);
        if (segment.end - segment.start > LONG_SEGMENT && nm_should_stop(job)) break;
        for (int64_t i = segment.start; i < segment.end; i++) {
            uint64_t key = key_at(keys, i, narrow), slot = key >> bucket.slot_shift;
            bucket.counts[slot] += weights ? weights[i] : 1;
            misplaced[left] = i;
            left += bucket.holders[slot] != (uint32_t)key;
        }
    }
    /* Equal neighbours, which sorted rows have, are joined at once. */
    Entry run = {UINT64_MAX, 0};
    int64_t runs = 0;
    for (int64_t k = 0; k < left; k++) {
        uint64_t key = key_at(keys, misplaced[k], narrow);
        int64_t count = weights ? weights[misplaced[k]] : 1, is_new = key != run.key;
        bucket.counts[key >> bucket.slot_shift] -= count;
        run = (Entry){key, count + (run.value & (is_new - 1))};
        runs += is_new;
        bucket.leftovers[runs - 1] = run;
    }
    return runs;
}

/* Lists the slots from `start` to `end` that hold an item, and may write one entry more. */
static int64_t list_slots(Bucket bucket, int64_t start, int64_t end, Entry* out) {
    int64_t filled = 0;
    for (int64_t slot = start; slot < end; slot++) {
        /* Where the slot's bits and the holder's overlap, they agree. */
        out[filled] = (Entry){(uint64_t)slot << bucket.slot_shift | bucket.holders[slot],
                              bucket.counts[slot]};
        filled += bucket.counts[slot] != 0;
    }
    return filled;
}

static void sink_keys(Job* job, Sparse* sparse, int worker, const Bucket* bucket, Entry* cells,
                      int64_t count) {
    const Buckets* buckets = &sparse->buckets;
    uint64_t top = (uint64_t)bucket->number << buckets->shift;
    uint64_t unscramble = sparse->unscramble, key_mask = buckets->key_mask;
    for (int64_t i = 0; buckets->count > 1 && i < count; i++)
        cells[i].key = (top | cells[i].key) * unscramble & key_mask;
    nm_sink_cells(job, &sparse->sink, worker, cells, count, buckets->format);
}

static inline uint64_t place_of(uint64_t key, uint64_t multiplier, uint64_t places) {
    return (key * multiplier >> 32) * places >> 32;
}

/* Moves the counts of equal keys to one of them, and returns how many entries are not then empty.
 * `room` has 3 numbers for each entry. With twice as many places as keys, a round settles about
 * four fifths of them. */
static int64_t gather_equals(Job* job, Entry* entries, int64_t count, uint32_t* room) {
    uint32_t *waiting = room, *holders = room + count;
    for (int64_t i = 0; i < count; i++) waiting[i] = (uint32_t)i;
    for (int64_t round = 0, left = count; left > 1; round++) {
        if (left > LONG_SEGMENT && nm_should_stop(job)) return 0;
        uint64_t multiplier = hash_integer(round, hash_seed(room)) | 1, places = 2 * (uint64_t)left;
        for (int64_t k = 0; k < left; k++)
            holders[place_of(entries[waiting[k]].key, multiplier, places)] = waiting[k];
        int64_t unplaced = 0;
        for (int64_t k = 0; k < left; k++) {
            uint32_t i = waiting[k];
            waiting[unplaced] = i;
            unplaced += holders[place_of(entries[i].key, multiplier, places)] != i;
        }
        ASSERT(unplaced < left);
        left = 0;
        for (int64_t k = 0; k < unplaced; k++) {
            uint32_t i = waiting[k];
            Entry entry = entries[i];
            Entry* holder = &entries[holders[place_of(entry.key, multiplier, places)]];
            int64_t differs = holder->key != entry.key, moved = entry.value & (differs - 1);
            holder->value += moved;
            entries[i].value = entry.value - moved;
            waiting[left] = i;
            left += differs;
        }
    }
    int64_t filled = 0;
    for (int64_t i = 0; i < count; i++) {
        Entry entry = entries[i];
        entries[filled] = entry;
        filled += entry.value != 0;
    }
    return filled;
}

static void sum_bucket(Job* job, Sparse* sparse, int worker, Bucket* bucket) {
    for (int64_t start = 0; start < bucket->slots && !job->status; start += BLOCK) {
        Entry cells[BLOCK];
        int64_t count = list_slots(*bucket, start, MIN(start + BLOCK, bucket->slots), cells);
        sink_keys(job, sparse, worker, bucket, cells, count);
    }
    Entry* leftovers = bucket->leftovers;
    int64_t cells =
        gather_equals(job, leftovers, bucket->left, (uint32_t*)(leftovers + bucket->left));
    if (!job->status) sink_keys(job, sparse, worker, bucket, leftovers, cells);
}

/* Both lists end in a key above all others. */
static void merge_into_cells(const Entry* a, const Entry* b, int64_t count, uint64_t top,
                             int col_bits, Cell* cells) {
    uint64_t col_mask = (UINT64_C(1) << col_bits) - 1;
    for (int64_t k = 0; k < count; k++) {
        ASSERT(a->key != b->key);
        bool from_a = a->key < b->key;
        Entry entry = *(from_a ? a : b);
        a += from_a;
        b += !from_a;
        uint64_t key = top | entry.key;
        cells[k] = (Cell){{(uint32_t)(key >> col_bits), (uint32_t)(key & col_mask)}, entry.value};
    }
}

static void list_bucket(Job* job, Sparse* sparse, Bucket* bucket) {
    const Buckets* buckets = &sparse->buckets;
    Entry *leftovers = bucket->leftovers, *held = leftovers + bucket->left + 1;
    nm_sort(job, leftovers, held, bucket->left);
    if (job->status) return;
    int64_t left = nm_add_equal_keys(leftovers, bucket->left);
    int64_t filled = list_slots(*bucket, 0, bucket->slots, held);
    held[filled].key = leftovers[left].key = UINT64_MAX;
    int64_t place = nm_append_in_order(job, &sparse->cells, bucket->number, filled + left);
    if (place >= 0)
        merge_into_cells(held, leftovers, filled + left, (uint64_t)bucket->number << buckets->shift,
                         buckets->format.low_bits, sparse->table->cells + place);
}

static void count_bucket(Job* job, void* shared, int worker, int64_t number) {
    Sparse* sparse = shared;
    const Buckets* buckets = &sparse->buckets;
    Bucket bucket = open_bucket(job, buckets, number, &sparse->workspace[worker]);
    if (job->status) return;
    if (buckets->weights)
        bucket.left = fill_slots(job, buckets, bucket, buckets->weights, has_narrow_keys(buckets));
    else if (has_narrow_keys(buckets))
        bucket.left = fill_slots(job, buckets, bucket, NULL, true);
    else
        bucket.left = fill_slots(job, buckets, bucket, NULL, false);
    if (job->status) return;
    if (sparse->table)
        list_bucket(job, sparse, &bucket);
    else
        sum_bucket(job, sparse, worker, &bucket);
}

static void count_buckets(Job* job, Sparse* sparse, int workers) {
    for (int worker = 0; worker < workers; worker++) sparse->workspace[worker] = (Workspace){0};
    nm_parallel(job, workers, sparse->buckets.count, count_bucket, sparse);
    for (int worker = 0; worker < workers; worker++) nm_free(sparse->workspace[worker].memory);
}

/* Modulo 2^64, by Newton's method: each step doubles the bits that are right, from 3. */
static uint64_t inverse_of(uint64_t odd) {
    uint64_t inverse = odd;
    for (int step = 0; step < 5; step++) inverse *= 2 - odd * inverse;
    ASSERT(inverse * odd == 1);
    return inverse;
}

Table* nm_count_sparse(Job* job, Pass* pass) {
    int64_t n = pass->rows->n, rows = window_length(pass_window(pass, ROW));
    int64_t cols = window_length(pass_window(pass, COL));
    int workers = nm_workers(job, n, ROWS_PER_WORKER);
    STACK_SCRATCH(scratch, STACK_BYTES);
    Sparse sparse;
    sparse.buckets = nm_fill_buckets(job, &scratch, pass, workers);
    workers = (int)MIN(workers, sparse.buckets.count);
    sparse.table = NULL;
    if (pass->sums) {
        /* Each worker has margins of its own. */
        workers = (int)MIN(workers, MAX(MARGIN_BYTES_PER_ROW * n / (rows + cols), 1));
        sparse.unscramble = inverse_of(sparse.buckets.scramble);
        nm_sink_open(job, &sparse.sink, pass, workers,
                     MAX(rows, cols) <= MAX_PLAIN_MARGIN ? PLAIN : BYTES, n);
        count_buckets(job, &sparse, workers);
        nm_scratch_free(&scratch);
        nm_sink_close(job, &sparse.sink);
        return NULL;
    }
    sparse.table = nm_table_create(job, rows, cols, n);
    sparse.cells = (Appender){0};
    count_buckets(job, &sparse, workers);
    nm_scratch_free(&scratch);
    return nm_table_seal(job, sparse.table, sparse.cells.size, n);
}
