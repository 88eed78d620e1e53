/* A row's key is its two offsets side by side, and its bucket is the key's top bits.
 *
 * First each tile of rows is reordered by bucket, within the cache. Then each bucket is read from
 * all the tiles. The next bits of a key pick a slot, which counts the first key that reaches it:
 * in similar clusterings that is most rows, so few are left over to be sorted.
 */
#include <string.h>

#include "count/strategy.h"
#include "support/memory.h"
#include "support/parallel.h"
#include "support/sort.h"

enum {
    ROWS_PER_WORKER = 1 << 15,
    BUCKET_ROW_BITS = 13,
    MAX_BUCKET_BITS = 12,
    MAX_SLOT_BITS = 13,
    MIN_TILE = 1 << 15,
    TILE_ROWS_PER_BUCKET = 64,
    BATCH = 8,
};

typedef struct {
    Entry* entries;
    int64_t capacity;
} Workspace;

typedef struct {
    Pass* pass;
    int col_bits, shift; /* a key's bucket is key >> shift */
    int64_t buckets, tile_size, tiles;
    void* keys;       /* without their bucket; uint32_t if that fits, else uint64_t */
    int64_t* counts;  /* beside the keys, or NULL */
    uint32_t* bounds; /* for each tile, where each bucket starts, and the end */
    Workspace workspace[MAX_WORKERS];
    Table* table;
    Appender cells;
} Partition;

static bool has_narrow_keys(const Partition* partition) { return partition->shift <= 32; }

static Entry* reserve(Job* job, Workspace* workspace, int64_t entries) {
    if (entries > workspace->capacity) {
        nm_free(workspace->entries);
        workspace->capacity = entries + entries / 4;
        workspace->entries = nm_allocate(job, workspace->capacity, sizeof(Entry));
    }
    return workspace->entries;
}

/* Under many hypervisors a load waits until every earlier store's address is known. So all the
 * keys of a batch are loaded first, then all their places, and only then are they stored. */
SPECIALISED void scatter_batch(const Partition* partition, int64_t first, int count,
                               const uint64_t* keys, const int64_t* counts, uint32_t* place,
                               bool narrow) {
    int shift = partition->shift;
    uint64_t key[BATCH], mask = ((uint64_t)1 << shift) - 1;
    int64_t at[BATCH];
    void* out = partition->keys;
    for (int k = 0; k < count; k++) key[k] = keys[k];
    for (int k = 0; k < count; k++) at[k] = first + place[key[k] >> shift]++;
    for (int k = 0; k < count; k++) {
        if (narrow)
            ((uint32_t*)out)[at[k]] = (uint32_t)(key[k] & mask);
        else
            ((uint64_t*)out)[at[k]] = key[k] & mask;
        if (counts) partition->counts[at[k]] = counts[k];
    }
}

SPECIALISED void scatter(const Partition* partition, int64_t first, int count, const uint64_t* keys,
                         const int64_t* counts, uint32_t* place, bool narrow) {
    int i = 0;
    for (; i + BATCH <= count; i += BATCH)
        scatter_batch(partition, first, BATCH, keys + i, counts ? counts + i : NULL, place, narrow);
    scatter_batch(partition, first, count - i, keys + i, counts ? counts + i : NULL, place, narrow);
}

static void reorder_tile(Job* job, void* shared, int worker, int64_t tile) {
    Partition* partition = shared;
    Pass* pass = partition->pass;
    const Rows* rows = &pass->rows;
    if (atomic_load(&pass->gave_up)) return;
    int64_t first = tile * partition->tile_size;
    int size = (int)MIN(partition->tile_size, rows->n - first);
    uint64_t* keys = (uint64_t*)reserve(job, &partition->workspace[worker], size);
    if (!keys) return;
    int64_t* counts = rows->counts.data ? (int64_t*)keys + size : NULL;

    uint32_t place[1 << MAX_BUCKET_BITS];
    _Alignas(64) uint32_t offset[2][BLOCK] = {{0}};
    memset(place, 0, (size_t)partition->buckets * sizeof place[0]);
    int col_bits = partition->col_bits, shift = partition->shift;
    size_t key_size = has_narrow_keys(partition) ? 4 : 8;
    for (int start = 0; start < size && !job->status; start += BLOCK) {
        int count = block_size(start, size);
        for (int side = ROW; side <= COL; side++)
            if (!nm_fold_labels(job, &rows->side[side], first + start, count, pass->window[side], 0,
                                offset[side])) {
                atomic_store(&pass->gave_up, true);
                return;
            }
        if (counts)
            nm_read_counts(job, &rows->counts, first + start, count, &pass->total, counts + start);
        uint64_t* block = keys + start;
        for (int i = 0; i < count; i++)
            block[i] = (uint64_t)offset[ROW][i] << col_bits | offset[COL][i];
        int i = 0;
        for (; i + BATCH <= count; i += BATCH) {
            prefetch_ahead(rows, first + start + i);
            PREFETCH((char*)partition->keys + (size_t)(first + start + i) * key_size);
            for (int k = 0; k < BATCH; k++) place[block[i + k] >> shift]++;
        }
        for (; i < count; i++) place[block[i] >> shift]++;
    }
    if (job->status) return;

    uint32_t* bounds = partition->bounds + tile * (partition->buckets + 1);
    bounds[0] = 0;
    for (int64_t bucket = 0; bucket < partition->buckets; bucket++) {
        bounds[bucket + 1] = bounds[bucket] + place[bucket];
        place[bucket] = bounds[bucket];
    }
    if (has_narrow_keys(partition) && !counts)
        scatter(partition, first, size, keys, NULL, place, true);
    else
        scatter(partition, first, size, keys, counts, place, has_narrow_keys(partition));
}

static const uint32_t* bounds_of(const Partition* partition, int64_t tile, int64_t bucket) {
    return partition->bounds + tile * (partition->buckets + 1) + bucket;
}

/* Returns how many rows are left over. No branch depends on the keys. */
SPECIALISED int64_t fill_slots(Job* job, const Partition* partition, int64_t bucket, Entry* slots,
                               int slot_shift, Entry* leftovers, const int64_t* counts,
                               bool narrow) {
    const uint32_t* narrow_keys = partition->keys;
    const uint64_t* wide_keys = partition->keys;
    size_t key_size = narrow ? 4 : 8;
    int64_t left = 0;
    for (int64_t tile = 0; tile < partition->tiles; tile++) {
        const uint32_t* bounds = bounds_of(partition, tile, bucket);
        if (tile + 2 < partition->tiles) {
            const uint32_t* ahead = bounds_of(partition, tile + 2, bucket);
            const char* keys =
                (char*)partition->keys + (size_t)((tile + 2) * partition->tile_size) * key_size;
            for (size_t at = ahead[0] * key_size; at < MIN(ahead[1], ahead[0] + 256) * key_size;
                 at += 64)
                PREFETCH(keys + at);
        }
        if (bounds[1] - bounds[0] > MIN_TILE / 4 && nm_should_stop(job)) break;
        int64_t first = tile * partition->tile_size;
        for (int64_t i = first + bounds[0], end = first + bounds[1]; i < end; i++) {
            uint64_t key = narrow ? narrow_keys[i] : wide_keys[i];
            int64_t count = counts ? counts[i] : 1;
            Entry* slot = &slots[key >> slot_shift];
            int64_t held = slot->value;
            uint64_t clash = (slot->key ^ key) & -(uint64_t)(held != 0);
            int64_t missed = clash != 0;
            *slot = (Entry){key ^ clash, held + (count & (missed - 1))};
            leftovers[left] = (Entry){key, count};
            left += missed;
        }
    }
    return left;
}

/* Both lists end in a key above all others. */
static void merge_into_cells(const Entry* a, const Entry* b, int64_t count, uint64_t bucket_key,
                             int col_bits, Cell* cells) {
    uint64_t col_mask = ((uint64_t)1 << col_bits) - 1;
    for (int64_t k = 0; k < count; k++) {
        bool from_a = a->key < b->key;
        Entry entry = *(from_a ? a : b);
        a += from_a;
        b += !from_a;
        uint64_t key = bucket_key | entry.key;
        cells[k] = (Cell){{(uint32_t)(key >> col_bits), (uint32_t)(key & col_mask)}, entry.value};
    }
}

static void count_bucket(Job* job, void* shared, int worker, int64_t bucket) {
    Partition* partition = shared;
    int64_t size = 0;
    for (int64_t tile = 0; tile < partition->tiles; tile++) {
        const uint32_t* bounds = bounds_of(partition, tile, bucket);
        size += bounds[1] - bounds[0];
    }
    int slot_bits = MIN(MIN(bit_width((uint64_t)size / 2), MAX_SLOT_BITS), partition->shift);
    int64_t slot_count = (int64_t)1 << slot_bits, filled = 0;
    Entry* slots = reserve(job, &partition->workspace[worker], slot_count + 2 * size + 2);
    if (!slots) return;
    Entry* leftovers = slots + slot_count + 1;
    memset(slots, 0, (size_t)slot_count * sizeof *slots);

    int slot_shift = partition->shift - slot_bits;
    bool narrow = has_narrow_keys(partition);
    int64_t left =
        narrow && !partition->counts
            ? fill_slots(job, partition, bucket, slots, slot_shift, leftovers, NULL, true)
            : fill_slots(job, partition, bucket, slots, slot_shift, leftovers, partition->counts,
                         narrow);
    for (int64_t i = 0; i < slot_count; i++) {
        Entry slot = slots[i];
        slots[filled] = slot;
        filled += slot.value != 0;
    }
    nm_sort(job, leftovers, leftovers + left + 1, left);
    if (job->status) return;
    left = nm_add_equal_keys(leftovers, left);
    slots[filled].key = leftovers[left].key = UINT64_MAX;

    int64_t place = nm_append_in_order(job, &partition->cells, bucket, filled + left);
    if (place >= 0)
        merge_into_cells(slots, leftovers, filled + left, (uint64_t)bucket << partition->shift,
                         partition->col_bits, partition->table->cells + place);
}

Table* nm_count_partitioned(Job* job, Pass* pass) {
    int64_t n = pass->rows.n;
    Partition partition = {.pass = pass, .col_bits = bit_width(pass->window[COL].last)};
    uint64_t last_key = pass->window[ROW].last << partition.col_bits | pass->window[COL].last;
    int bucket_bits =
        n < MIN_TILE / 2 ? 0 : MIN(bit_width((uint64_t)n >> BUCKET_ROW_BITS), MAX_BUCKET_BITS);
    partition.shift = MAX(bit_width(last_key) - bucket_bits, 0);
    partition.buckets = (int64_t)(last_key >> partition.shift) + 1;
    partition.tile_size = MAX(MIN_TILE, (int64_t)TILE_ROWS_PER_BUCKET << bucket_bits);
    partition.tiles = divide_up(n, partition.tile_size);

    Scratch scratch = {0};
    partition.keys = nm_scratch(job, &scratch, n, has_narrow_keys(&partition) ? 4 : 8);
    if (pass->rows.counts.data) partition.counts = nm_scratch(job, &scratch, n, sizeof(int64_t));
    partition.bounds =
        nm_scratch(job, &scratch, partition.tiles * (partition.buckets + 1), sizeof(uint32_t));
    int workers = nm_workers(job, n, ROWS_PER_WORKER);
    nm_parallel(job, workers, partition.tiles, reorder_tile, &partition);
    if (!atomic_load(&pass->gave_up)) {
        partition.table = named_by_windows(nm_table_create(job, window_length(pass->window[ROW]),
                                                           window_length(pass->window[COL]), n),
                                           pass);
        nm_parallel(job, workers, partition.buckets, count_bucket, &partition);
    }
    for (int worker = 0; worker < workers; worker++) nm_free(partition.workspace[worker].entries);
    nm_scratch_free(&scratch);
    return partition.table ? nm_table_seal(job, partition.table, partition.cells.size, n) : NULL;
}
