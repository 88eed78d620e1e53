/* Numbering text that has few distinct labels.
 *
 * The column is cut into parts, and each is numbered with a dictionary of its own, so threads share
 * nothing and sorted labels are as quick as shuffled ones. The later dictionaries are then looked
 * up in the first, in order, and their parts renumbered. So the codes do not depend on the threads.
 */
#include "count/text/key.h"
#include "count/text/short_cache.h"
#include "support/memory.h"
#include "support/parallel.h"

enum {
    MOST_LABELS = 1 << 14, /* their entries take 0.9 MB; beyond that, partitions are as quick */
    FIRST_BITS = 12,
    SLOTS_PER_LABEL = 8, /* or more: a label that is not in its own slot costs a missed branch */
    ITEMS_PER_WORKER = 1 << 15, /* about 0.1 ms, twice a thread's start */
    PARTS_PER_WORKER = 2,
    FEWEST_TO_CACHE = 4 * BLOCK, /* preparing the cache takes as long as a thousand lookups */
    PREFETCH_BYTES = 2048,
    FULL = -2, /* as a code */
};

typedef struct {
    Key key;
    Text text;
    int32_t first;
    int32_t merged; /* its code in the first dictionary */
} Label;

typedef struct {
    uint16_t* slots; /* a code plus 1, or 0 */
    int bits;
    Label* labels;
    int32_t count, capacity;
    ShortCache* cache; /* or NULL */
    int32_t cached;
} Dictionary;

typedef struct {
    const TextColumn* column;
    Salt salt;
    int64_t parts;
    int32_t* codes;
    Dictionary* dictionaries;
    atomic_int is_full;
} Numbering;

static int64_t part_start(const Numbering* numbering, int64_t part) {
    return numbering->column->n * part / numbering->parts;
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

static void make_slots(Job* job, Dictionary* dictionary, const Salt* salt, int bits) {
    nm_free(dictionary->slots);
    dictionary->slots = nm_allocate_zeroed(job, (int64_t)1 << bits, sizeof(uint16_t));
    dictionary->bits = bits;
    for (int32_t code = 0; dictionary->slots && code < dictionary->count; code++)
        *find(dictionary, salt, dictionary->labels[code].text) = (uint16_t)(code + 1);
}

/* The text's code, which is new if need be. FULL if there is no room, or the job has failed. */
static int32_t add(Job* job, Dictionary* dictionary, const Salt* salt, Text text, int64_t item) {
    uint16_t* slot = find(dictionary, salt, text);
    if (*slot) return *slot - 1;
    if (dictionary->count == dictionary->capacity) return FULL;
    int32_t code = dictionary->count++;
    dictionary->labels[code] = (Label){key_of(text), text, (int32_t)item, code};
    *slot = (uint16_t)(code + 1);
    if (dictionary->cache) dictionary->cached += nm_remember_short(dictionary->cache, text, code);
    if (dictionary->count * SLOTS_PER_LABEL > 1 << dictionary->bits)
        make_slots(job, dictionary, salt, dictionary->bits + 2);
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

static void number_part(Job* job, void* shared, int worker, int64_t part) {
    (void)worker;
    Numbering* numbering = shared;
    Dictionary dictionary = {.capacity = (int32_t)MIN(numbering->column->n, MOST_LABELS)};
    dictionary.labels = nm_allocate(job, dictionary.capacity, sizeof(Label));
    make_slots(job, &dictionary, &numbering->salt, FIRST_BITS);
    int64_t begin = part_start(numbering, part), end = part_start(numbering, part + 1);
    if (end - begin >= FEWEST_TO_CACHE && numbering->column->chunks[0].layout != N4M_TEXT_STRINGS)
        dictionary.cache = nm_short_cache(job, dictionary.capacity);
    for (int64_t start = begin; start < end && !atomic_load(&numbering->is_full); start += BLOCK)
        if (should_stop_at(job, start - begin + BLOCK - 1) ||
            !number_block(job, numbering, &dictionary, start, block_size(start, end)))
            atomic_store(&numbering->is_full, 1);
    numbering->dictionaries[part] = dictionary;
}

static bool merge_dictionaries(Job* job, Numbering* numbering) {
    for (int64_t part = 1; part < numbering->parts; part++)
        for (int32_t code = 0; code < numbering->dictionaries[part].count; code++) {
            Label* label = &numbering->dictionaries[part].labels[code];
            label->merged =
                add(job, &numbering->dictionaries[0], &numbering->salt, label->text, label->first);
            if (label->merged == FULL) return false;
        }
    return true;
}

static void renumber_part(Job* job, void* shared, int worker, int64_t task) {
    (void)worker;
    Numbering* numbering = shared;
    int64_t part = task + 1;
    const Label* labels = numbering->dictionaries[part].labels;
    int32_t* codes = numbering->codes;
    for (int64_t i = part_start(numbering, part), end = part_start(numbering, part + 1);
         i < end && !should_stop_at(job, i); i++)
        if (codes[i] != ABSENT) codes[i] = labels[codes[i]].merged;
}

bool nm_encode_by_dictionary(Job* job, const TextColumn* column, Encoding* out) {
    int workers = nm_workers(job, column->n, ITEMS_PER_WORKER);
    int64_t parts = workers > 1 ? workers * PARTS_PER_WORKER : 1;
    Dictionary dictionaries[MAX_WORKERS * PARTS_PER_WORKER];
    memset(dictionaries, 0, (size_t)parts * sizeof *dictionaries);
    Numbering numbering = {column, salt_from(hash_seed(column)), parts, out->codes, dictionaries,
                           0};
    nm_parallel(job, workers, parts, number_part, &numbering);
    bool fits =
        !job->status && !atomic_load(&numbering.is_full) && merge_dictionaries(job, &numbering);
    if (fits) {
        nm_parallel(job, workers, parts - 1, renumber_part, &numbering);
        out->count = dictionaries[0].count;
        out->values = nm_allocate(job, out->count, sizeof(int64_t));
        for (int64_t code = 0; out->values && code < out->count; code++)
            out->values[code] = dictionaries[0].labels[code].first;
    }
    for (int64_t part = 0; part < parts; part++) {
        nm_free(dictionaries[part].slots);
        nm_free(dictionaries[part].labels);
        nm_free(dictionaries[part].cache);
    }
    return fits;
}
