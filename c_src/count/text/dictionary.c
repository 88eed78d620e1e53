/* Numbering text that has few distinct labels.
 *
 * Each worker numbers the slices that it takes with a dictionary of its own, so threads share
 * nothing, and sorted labels are as quick as shuffled ones. The labels that each slice brought are
 * then merged in order, and the slices renumbered. So the codes do not depend on the threads.
 */
#include "count/text/key.h"
#include "count/text/short_cache.h"
#include "support/memory.h"
#include "support/parallel.h"

enum {
    FIRST_BITS = 11,
    MOST_BITS = 17,      /* for 16,384 labels, which take 0.9 MB and whose codes fit 16 bits */
    SLOTS_PER_LABEL = 8, /* or more: a label that is not in its own slot costs a missed branch */
    SLICE = 1 << 14,
    MOST_SHARED = SLICE / 16,    /* with more, later slices will bring new ones anyway */
    ITEMS_PER_WORKER = 1 << 16,  /* 0.2 ms, about what a thread and its dictionary take to start */
    FEWEST_TO_CACHE = 4 * BLOCK, /* preparing the cache takes as long as a thousand lookups */
    PREFETCH_BYTES = 2048,
    FULL = -2, /* as a code */
};

typedef struct {
    Key key;
    Text text;
    int32_t first;
} Label;

typedef struct {
    uint16_t* slots; /* a code plus 1, or 0 */
    int bits;
    Label* labels;
    int32_t count;
    ShortCache* cache; /* or NULL */
    int32_t cached;
} Dictionary;

typedef struct {
    _Alignas(64) Dictionary dictionary;
    int32_t* merged; /* the final codes of ABSENT and of the labels merged so far */
    int32_t merged_count;
    bool has_other_codes;
} Worker;

typedef struct {
    const TextColumn* column;
    Salt salt;
    int32_t* codes;
    Worker* workers;
    int* owners; /* the worker that took each slice */
    atomic_int is_full;
} Numbering;

static int64_t slice_end(const Numbering* numbering, int64_t slice) {
    return MIN((slice + 1) * SLICE, numbering->column->n);
}

/* The slot that holds the text, or the free one where it belongs. */
SPECIALISED uint16_t* find(const Dictionary* dictionary, const Salt* salt, Text text) {
    Key key = key_of(text);
    size_t at = (size_t)(hash_text(text, &key, salt) >> (64 - dictionary->bits));
    for (;; at = (at + 1) & (((size_t)1 << dictionary->bits) - 1)) {
        uint16_t* slot = &dictionary->slots[at];
        if (RARELY(*slot == 0)) return slot;
        const Label* label = &dictionary->labels[*slot - 1];
        if (is_same_text(text, &key, label->text, &label->key)) return slot;
    }
}

static int32_t capacity_of(int bits) { return (1 << bits) / SLOTS_PER_LABEL; }

static void grow(Job* job, Dictionary* dictionary, const Salt* salt, int bits) {
    dictionary->labels =
        nm_resize(job, dictionary->labels, dictionary->count, capacity_of(bits), sizeof(Label));
    nm_free(dictionary->slots);
    dictionary->slots = nm_allocate_zeroed(job, (int64_t)1 << bits, sizeof(uint16_t));
    dictionary->bits = bits;
    for (int32_t code = 0; dictionary->slots && code < dictionary->count; code++)
        *find(dictionary, salt, dictionary->labels[code].text) = (uint16_t)(code + 1);
}

/* The text's code, which is new if need be. FULL if there is no more room, or the job has failed.
 */
static int32_t add(Job* job, Dictionary* dictionary, const Salt* salt, Text text, int64_t item) {
    uint16_t* slot = find(dictionary, salt, text);
    if (*slot) return *slot - 1;
    int32_t code = dictionary->count++;
    dictionary->labels[code] = (Label){key_of(text), text, (int32_t)item};
    *slot = (uint16_t)(code + 1);
    if (dictionary->cache) dictionary->cached += nm_remember_short(dictionary->cache, text, code);
    if (dictionary->count < capacity_of(dictionary->bits)) return code;
    if (dictionary->bits == MOST_BITS) return FULL;
    grow(job, dictionary, salt, dictionary->bits + 2);
    return job->status ? FULL : code;
}

/* Writes codes up to the first new label, and returns how many. The dictionary and the salt are
 * copies, which lets the compiler keep them in registers. */
static int look_up(Dictionary dictionary, Salt salt, const Text* texts, int count,
                   int32_t* restrict codes) {
    for (int i = 0; i < count; i++) {
        Text text = texts[i];
        if (RARELY(!text.bytes)) {
            codes[i] = ABSENT;
            continue;
        }
        PREFETCH((uintptr_t)text.bytes + PREFETCH_BYTES);
        PREFETCH((uintptr_t)text.bytes + PREFETCH_BYTES + text.size / 2);
        int32_t entry = *find(&dictionary, &salt, text);
        if (RARELY(entry == 0)) return i;
        codes[i] = entry - 1;
    }
    return count;
}

/* The texts are those of the listed items; without a list, of the items from `start` on. */
static bool number_texts(Job* job, Dictionary* dictionary, const Salt* salt, const Text* texts,
                         int count, int64_t start, const int64_t* items, int32_t* codes) {
    for (int i = 0; !job->status; i++) {
        i += look_up(*dictionary, *salt, texts + i, count - i, codes + i);
        if (i == count) return true;
        codes[i] = add(job, dictionary, salt, texts[i], items ? items[i] : start + i);
        if (codes[i] == FULL) break;
    }
    return false;
}

static bool number_block(Job* job, Numbering* numbering, Dictionary* dictionary, int64_t start,
                         int count) {
    const TextColumn* column = numbering->column;
    const Salt* salt = &numbering->salt;
    int32_t* codes = numbering->codes;
    Text texts[BLOCK];
    if (2 * dictionary->cached <= dictionary->count) {
        nm_read_text(job, column, start, count, texts);
        return number_texts(job, dictionary, salt, texts, count, start, NULL, codes + start);
    }
    int64_t missed[BLOCK];
    int32_t found[BLOCK];
    int misses = nm_look_up_short(dictionary->cache, column, start, count, codes + start, missed);
    nm_gather_text(job, column, missed, misses, texts);
    if (!number_texts(job, dictionary, salt, texts, misses, start, missed, found)) return false;
    for (int i = 0; i < misses; i++) codes[missed[i]] = found[i];
    return true;
}

static void close_dictionary(Dictionary* dictionary) {
    nm_free(dictionary->slots);
    nm_free(dictionary->labels);
    nm_free(dictionary->cache);
}

static void number_slice(Job* job, void* shared, int worker, int64_t slice) {
    Numbering* numbering = shared;
    if (atomic_load(&numbering->is_full)) return;
    numbering->owners[slice] = worker;
    Dictionary* dictionary = &numbering->workers[worker].dictionary;
    bool fits = true;
    for (int64_t start = slice * SLICE, end = slice_end(numbering, slice); fits && start < end;
         start += BLOCK)
        fits = number_block(job, numbering, dictionary, start, block_size(start, end));
    if (!fits) atomic_store(&numbering->is_full, 1);
}

static void number_later_slice(Job* job, void* shared, int worker, int64_t task) {
    number_slice(job, shared, worker, task + 1);
}

/* The first slice often holds every label. Workers that start with those need no renumbering. */
static void share_first_labels(Job* job, Numbering* numbering, int workers) {
    const Dictionary* first = &numbering->workers[0].dictionary;
    for (int worker = 1; worker < workers && first->count <= MOST_SHARED; worker++)
        for (int32_t code = 0; code < first->count && !job->status; code++)
            add(job, &numbering->workers[worker].dictionary, &numbering->salt,
                first->labels[code].text, first->labels[code].first);
}

/* Adds the labels that the slice was the first to bring to its worker. */
static bool merge_slice(Job* job, Numbering* numbering, int64_t slice, Dictionary* all) {
    Worker* worker = &numbering->workers[numbering->owners[slice]];
    const Dictionary* own = &worker->dictionary;
    if (!worker->merged) worker->merged = nm_allocate(job, own->count + 1, sizeof(int32_t));
    if (job->status) return false;
    worker->merged[0] = ABSENT;
    for (; worker->merged_count < own->count; worker->merged_count++) {
        const Label* label = &own->labels[worker->merged_count];
        if (label->first >= slice_end(numbering, slice)) break;
        int32_t code = add(job, all, &numbering->salt, label->text, label->first);
        if (code == FULL) return false;
        worker->merged[worker->merged_count + 1] = code;
        worker->has_other_codes |= code != worker->merged_count;
    }
    return true;
}

static void renumber_slice(Job* job, void* shared, int worker, int64_t slice) {
    (void)job, (void)worker;
    const Numbering* numbering = shared;
    const Worker* owner = &numbering->workers[numbering->owners[slice]];
    if (!owner->has_other_codes) return;
    const int32_t* restrict merged = owner->merged + 1;
    int32_t* restrict codes = numbering->codes;
    for (int64_t i = slice * SLICE, end = slice_end(numbering, slice); i < end; i++)
        codes[i] = merged[codes[i]];
}

static void list_first_items(Job* job, const Dictionary* dictionary, Encoding* out) {
    out->count = dictionary->count;
    out->values = nm_allocate(job, out->count, sizeof *out->values);
    for (int64_t code = 0; out->values && code < out->count; code++)
        out->values[code] = dictionary->labels[code].first;
}

static bool merge_workers(Job* job, Numbering* numbering, int64_t slices, Encoding* out) {
    Dictionary all = {0};
    grow(job, &all, &numbering->salt, FIRST_BITS);
    bool fits = true;
    for (int64_t slice = 0; fits && slice < slices; slice++)
        fits = merge_slice(job, numbering, slice, &all);
    int64_t items = 0;
    for (int64_t slice = 0; fits && slice < slices; slice++)
        items += numbering->workers[numbering->owners[slice]].has_other_codes ? SLICE : 0;
    if (fits) {
        /* Renumbering an item takes an eighth of the time that numbering it did. */
        int workers = nm_workers(job, items / 8, ITEMS_PER_WORKER);
        nm_parallel(job, workers, slices, renumber_slice, numbering);
        list_first_items(job, &all, out);
    }
    close_dictionary(&all);
    return fits;
}

bool nm_encode_by_dictionary(Job* job, const TextColumn* column, Encoding* out) {
    int workers = nm_workers(job, column->n, ITEMS_PER_WORKER);
    int64_t slices = divide_up(column->n, SLICE);
    Numbering numbering = {column, salt_from(hash_seed(column)), .codes = out->codes};
    numbering.workers = nm_allocate_zeroed(job, workers, sizeof *numbering.workers);
    numbering.owners = nm_allocate(job, slices, sizeof *numbering.owners);
    /* Allocated here, since a new thread's own heap would have to be paged in. */
    for (int worker = 0; worker < workers && !job->status; worker++) {
        Dictionary* dictionary = &numbering.workers[worker].dictionary;
        grow(job, dictionary, &numbering.salt, FIRST_BITS);
        if (column->n >= FEWEST_TO_CACHE && column->chunks[0].layout != N4M_TEXT_STRINGS)
            dictionary->cache = nm_short_cache(job);
    }
    if (slices > 0 && !job->status) {
        number_slice(job, &numbering, 0, 0);
        share_first_labels(job, &numbering, workers);
        nm_parallel(job, workers, slices - 1, number_later_slice, &numbering);
    }
    bool fits = !job->status && !atomic_load(&numbering.is_full);
    if (fits && workers > 1)
        fits = merge_workers(job, &numbering, slices, out);
    else if (fits)
        list_first_items(job, &numbering.workers[0].dictionary, out);
    for (int worker = 0; numbering.workers && worker < workers; worker++) {
        close_dictionary(&numbering.workers[worker].dictionary);
        nm_free(numbering.workers[worker].merged);
    }
    nm_free(numbering.workers);
    nm_free(numbering.owners);
    return fits;
}
