/* Items are taken in rounds of growing length. While most labels are already known, all threads
 * look them up; then one thread adds the new ones, so the codes do not depend on the threads.
 *
 * If the first round shows that most items are distinct, as ids are, a hash table would outgrow
 * the cache and serve one thread. Such labels index a plain table if they lie close together, and
 * are otherwise partitioned like text. */
#include "count/encode.h"

#include "count/hash.h"
#include "count/text/text.h"
#include "support/memory.h"
#include "support/parallel.h"
#include "support/sort.h"

enum {
    SLICE = 1 << 14,
    FIRST_ROUND = 1 << 13,
    ROUND_GROWTH = 32,
    ITEMS_PER_WORKER = 1 << 15,
    SPARSE_BITS = 15, /* smaller tables stay nearly empty, to spare mispredicted branches */
    PREFETCH_AHEAD = 16,
    SPAN_PER_ITEM = 2, /* a plain table then takes no more memory than partitions do */
    UNKNOWN = -1,
};

typedef struct {
    uint64_t hash;
    int32_t code; /* UNKNOWN in a free slot */
} Slot;

typedef struct {
    const Column* column;
    uint64_t seed;
    Slot* slots;
    int bits;
    int64_t capacity; /* in codes */
    Encoding out;
    int64_t round_start, round_end;
    bool* has_unknown; /* for each block, after the lookups */
} Dictionary;

static void hash_block(Job* job, const Dictionary* dictionary, int64_t start, int count,
                       uint64_t* hashes) {
    int64_t labels[BLOCK];
    const uint64_t seed = dictionary->seed, step = (uint64_t)dictionary->column->step;
    uintptr_t ahead =
        (uintptr_t)dictionary->column->data + (uint64_t)(start + BLOCK + BLOCK) * step;
    nm_read_labels(job, dictionary->column, start, count, labels);
    for (int i = 0; i < count; i++, ahead += step) {
        PREFETCH(ahead);
        hashes[i] = hash_integer(labels[i], seed);
    }
}

/* Writes the block's codes, and returns whether one is UNKNOWN. */
SPECIALISED bool code_block_of(Dictionary* dictionary, const uint64_t* hashes, int64_t start,
                               int count, bool may_add, bool is_large) {
    int32_t* restrict codes = dictionary->out.codes + start;
    Slot* const slots = dictionary->slots;
    const int shift = 64 - dictionary->bits;
    const uint64_t mask = UINT64_MAX >> shift;
    int32_t all = 0;
    for (int i = 0; i < count; i++) {
        if (is_large) PREFETCH(&slots[hashes[MIN(i + PREFETCH_AHEAD, count - 1)] >> shift]);
        uint64_t hash = hashes[i], at = hash >> shift;
        while (RARELY(slots[at].hash != hash) && slots[at].code != UNKNOWN) at = (at + 1) & mask;
        if (may_add && RARELY(slots[at].code == UNKNOWN)) {
            slots[at] = (Slot){hash, (int32_t)dictionary->out.count++};
            dictionary->out.values[slots[at].code] = start + i;
        }
        all |= codes[i] = slots[at].code;
    }
    return all < 0;
}

SPECIALISED bool code_block(Dictionary* dictionary, const uint64_t* hashes, int64_t start,
                            int count, bool may_add) {
    return dictionary->bits > SPARSE_BITS
               ? code_block_of(dictionary, hashes, start, count, may_add, true)
               : code_block_of(dictionary, hashes, start, count, may_add, false);
}

static void look_up_slice(Job* job, void* shared, int worker, int64_t task) {
    (void)worker;
    Dictionary* dictionary = shared;
    int64_t start = dictionary->round_start + task * SLICE;
    for (int64_t end = MIN(start + SLICE, dictionary->round_end); start < end; start += BLOCK) {
        uint64_t hashes[BLOCK];
        int count = block_size(start, end);
        hash_block(job, dictionary, start, count, hashes);
        if (job->status) return;
        dictionary->has_unknown[start / BLOCK] =
            code_block(dictionary, hashes, start, count, false);
    }
}

static void grow(Job* job, Dictionary* dictionary, int64_t codes) {
    int bits = bit_width((uint64_t)codes) + 2;
    int64_t slot_count = (int64_t)1 << bits, known = dictionary->out.count;
    int64_t capacity = slot_count / (bits < SPARSE_BITS ? 4 : 2);
    dictionary->out.values =
        nm_resize(job, dictionary->out.values, known, capacity, sizeof(int64_t));
    Slot* slots = nm_allocate(job, slot_count, sizeof *slots);
    if (!slots) return;
    for (int64_t i = 0; i < slot_count && !should_stop_at(job, i); i++)
        slots[i] = (Slot){0, UNKNOWN};
    for (int64_t i = 0; known && i < (int64_t)1 << dictionary->bits; i++) {
        if (job->status || should_stop_at(job, i)) break;
        Slot slot = dictionary->slots[i];
        if (slot.code == UNKNOWN) continue;
        int64_t at = (int64_t)(slot.hash >> (64 - bits));
        while (slots[at].code != UNKNOWN) at = (at + 1) & (slot_count - 1);
        slots[at] = slot;
    }
    nm_free(dictionary->slots);
    dictionary->slots = slots;
    dictionary->bits = bits;
    dictionary->capacity = capacity;
}

/* Returns how many blocks in the second half of the round held a new label. */
static int64_t add_new_labels(Job* job, Dictionary* dictionary, bool looked_up) {
    int64_t blocks = 0, end = dictionary->round_end;
    for (int64_t start = dictionary->round_start; start < end; start += BLOCK) {
        if (looked_up && !dictionary->has_unknown[start / BLOCK]) continue;
        uint64_t hashes[BLOCK];
        int count = block_size(start, end);
        int64_t known = dictionary->out.count;
        if (known + count > dictionary->capacity) grow(job, dictionary, known + count);
        hash_block(job, dictionary, start, count, hashes);
        if (job->status || should_stop_at(job, start + BLOCK - 1)) break;
        code_block(dictionary, hashes, start, count, true);
        blocks += dictionary->out.count > known && start >= (dictionary->round_start + end) / 2;
    }
    return blocks;
}

void nm_check_encodable(Job* job, uint64_t n) {
    if (n > INT32_MAX)
        nm_fail(job, N4M_ERR_UNSUPPORTED,
                "more than 2^31 - 1 labels to encode; pass them in batches");
}

/* A sample of m items from k labels has about m^2 / 2k repeats. From n / 4 labels on, the table
 * would take more memory than the other ways do. */
static bool are_mostly_distinct(int64_t distinct, int64_t sampled, int64_t n) {
    return n > 4 * sampled && (sampled - distinct) * n < 2 * sampled * sampled;
}

/* These two fill in an encoding whose codes are allocated, or return false if they do not apply. */

static bool encode_by_offset(Job* job, const Column* column, int64_t n, Encoding* out) {
    if (n == 0 || is_float(column)) return false;
    Window window = nm_exact_window(job, column, n);
    if (window.last >= (uint64_t)MIN(SPAN_PER_ITEM * n, INT32_MAX)) return false;
    int32_t* known =
        nm_allocate_zeroed(job, (int64_t)window.last + 1, sizeof *known); /* code + 1 */
    int64_t* first = out->values =
        nm_allocate(job, MIN((int64_t)window.last + 1, n), sizeof *first);
    int32_t count = 0;
    for (int64_t start = 0; start < n && !should_stop_at(job, start + BLOCK - 1); start += BLOCK) {
        uint32_t offsets[BLOCK] = {0};
        int size = block_size(start, n);
        nm_fold_labels(job, column, start, size, window, 0, offsets);
        if (job->status) break;
        for (int i = 0; i < size; i++) PREFETCH(&known[offsets[i]]);
        for (int i = 0; i < size; i++) {
            if (!known[offsets[i]]) {
                first[count] = start + i;
                known[offsets[i]] = ++count;
            }
            out->codes[start + i] = known[offsets[i]] - 1;
        }
    }
    out->count = count;
    nm_free(known);
    return true;
}

static bool encode_as_bytes(Job* job, const Column* column, int64_t n, Encoding* out) {
    if (is_float(column) || column->step != dtype_size(column->dtype)) return false;
    n4m_text_chunk_t bytes = {
        .layout = N4M_TEXT_FIXED, .n = n, .items = column->data, .width = column->step};
    nm_encode_by_partition(job, &(TextColumn){&bytes, 1, (int64_t[]){0}, n}, out);
    return true;
}

/* Returns whether few blocks held a new label, so that the next round can use threads. */
static bool run_round(Job* job, Dictionary* dictionary, int64_t n, bool is_settled) {
    int64_t start = dictionary->round_start = dictionary->round_end;
    int64_t end = MAX(start * (is_settled ? ROUND_GROWTH : 2), FIRST_ROUND);
    dictionary->round_end = MIN(end, n);
    int64_t length = dictionary->round_end - start;
    int workers = is_settled ? nm_workers(job, length, ITEMS_PER_WORKER) : 1;
    if (workers > 1) nm_parallel(job, workers, divide_up(length, SLICE), look_up_slice, dictionary);
    return !job->status && add_new_labels(job, dictionary, workers > 1) <= length / BLOCK / 8;
}

Encoding nm_encode(Job* job, const Column* column, int64_t n) {
    if (!job->status) nm_check_encodable(job, (uint64_t)n);
    Encoding out = {.codes = nm_allocate(job, n, sizeof(int32_t))};
    /* Without threads, a plain table is quicker for few labels too. */
    bool is_short = n < (int64_t)2 * ITEMS_PER_WORKER;
    if (job->status || (is_short && encode_by_offset(job, column, n, &out))) return out;

    Dictionary dictionary = {column, .seed = hash_seed(job), .out = out};
    dictionary.has_unknown = nm_allocate(job, divide_up(n, BLOCK), sizeof(bool));
    bool is_settled = !job->status && run_round(job, &dictionary, n, false);
    if (!job->status && are_mostly_distinct(dictionary.out.count, dictionary.round_end, n) &&
        (encode_by_offset(job, column, n, &out) || encode_as_bytes(job, column, n, &out))) {
        nm_free(dictionary.out.values);
    } else {
        while (dictionary.round_end < n && !job->status)
            is_settled = run_round(job, &dictionary, n, is_settled);
        out = dictionary.out;
    }
    nm_free(dictionary.slots);
    nm_free(dictionary.has_unknown);
    return out;
}

Encoding nm_encode_sorted(Job* job, const Column* column, int64_t n) {
    const uint64_t sign = (uint64_t)1 << 63;
    Encoding encoding = nm_encode(job, column, n);
    int64_t distinct = encoding.count;
    Entry* order = nm_allocate(job, 2 * distinct, sizeof *order);
    for (int64_t start = 0; order && start < distinct; start += BLOCK) {
        int64_t labels[BLOCK];
        int count = block_size(start, distinct);
        nm_gather_labels(job, column, encoding.values + start, count, labels);
        for (int i = 0; i < count; i++)
            order[start + i] = (Entry){(uint64_t)labels[i] ^ sign, start + i};
    }
    if (order) nm_sort(job, order, order + distinct, distinct);
    if (!job->status) {
        int32_t* rank = (int32_t*)(order + distinct);
        for (int64_t k = 0; k < distinct; k++) {
            rank[order[k].value] = (int32_t)k;
            encoding.values[k] = (int64_t)(order[k].key ^ sign);
        }
        for (int64_t i = 0; i < n && !should_stop_at(job, i); i++)
            encoding.codes[i] = rank[encoding.codes[i]];
    }
    nm_free(order);
    return encoding;
}
