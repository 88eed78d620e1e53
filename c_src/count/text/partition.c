/* Numbering text that has many distinct labels, such as ids. One hash table of them all would miss
 * the cache at every item, and serve one thread. Instead:
 *
 *  1. Each slice of the column sorts its items into partitions, by the top bits of their hashes.
 *  2. Each partition, with a table that fits the cache, finds each item's leader: the first item
 *     whose hash has the same next 32 bits, its tag.
 *  3. Each slice compares its items with their leaders, which it fetches in batches.
 *  4. About one item in a million differs: an impostor. Equal strings share a leader, so impostors
 *     can equal only each other. They are numbered apart, as a column of their own.
 *  5. One pass turns leaders into codes.
 */
#include "count/text/key.h"
#include "support/assert.h"
#include "support/memory.h"
#include "support/parallel.h"

enum {
    SLICE = 1 << 15,
    PARTITION_SIZE_BITS = 13, /* the table then takes 256 KB, half of an L2 cache */
    MOST_PARTITION_BITS = 9,  /* with more, a slice's share of each is under eight cache lines */
    /* A table takes this share of an average partition; tags that find it full are impostors too,
     * which all but never happens. Development builds make both kinds common, for the tests. */
    ROOM_PERCENT = DEVELOPMENT ? 75 : 150,
    TAG_BITS = DEVELOPMENT ? 16 : 32,
    PREFETCH_AHEAD = 16,
    IMPOSTOR = -2,
};

typedef struct {
    union {
        uint32_t tag;
        int32_t leader; /* from step 2 on */
    };
    int32_t item;
} Entry;

typedef struct {
    const TextColumn* column;
    Salt salt;
    int bits;
    int64_t slices;
    Entry* entries; /* each slice sorts those of its own items */
    int32_t*
        bounds; /* for each slice, where each partition starts in it, and where the last ends */
    int32_t* leaders; /* of each item; they become the codes */
    uint64_t* hashes; /* a slice's worth for each worker */
    Entry* tables;    /* one for each worker; a free slot has a negative item */
    int table_bits;
    _Atomic int64_t impostors;
} Partitions;

static int32_t* bounds_of(const Partitions* p, int64_t slice) {
    return p->bounds + slice * (((int64_t)1 << p->bits) + 1);
}

static int slice_size(const Partitions* p, int64_t slice) {
    return (int)MIN(SLICE, p->column->n - slice * SLICE);
}

/* Also starts each item's leader as ABSENT or 0. */
static void hash_slice(Job* job, const Partitions* p, int64_t slice, uint64_t* restrict hashes) {
    const Salt salt = p->salt;
    int32_t* restrict leaders = p->leaders + slice * SLICE;
    for (int start = 0, size = slice_size(p, slice); start < size; start += BLOCK) {
        Text texts[BLOCK];
        int count = block_size(start, size);
        nm_read_text(job, p->column, slice * SLICE + start, count, texts);
        if (job->status) return;
        for (int i = 0; i < count; i++) {
            leaders[start + i] = texts[i].bytes ? 0 : ABSENT;
            if (RARELY(!texts[i].bytes)) continue;
            PREFETCH(texts[MIN(i + PREFETCH_AHEAD, count - 1)].bytes);
            Key key = key_of(texts[i]);
            hashes[start + i] = hash_text(texts[i], &key, &salt);
        }
    }
}

static void sort_slice(Job* job, void* shared, int worker, int64_t slice) {
    Partitions* p = shared;
    const int size = slice_size(p, slice), bits = p->bits, shift = 64 - bits;
    const int32_t* leaders = p->leaders + slice * SLICE;
    uint64_t* hashes = p->hashes + (int64_t)worker * SLICE;
    hash_slice(job, p, slice, hashes);
    if (job->status) return;
    int32_t next[1 << MOST_PARTITION_BITS] = {0};
    for (int i = 0; i < size; i++)
        if (!RARELY(leaders[i] == ABSENT)) next[hashes[i] >> shift]++;
    int32_t* bounds = bounds_of(p, slice);
    bounds[0] = 0;
    for (int k = 0; k < 1 << bits; k++) {
        bounds[k + 1] = bounds[k] + next[k];
        next[k] = bounds[k];
    }
    Entry* entries = p->entries + slice * SLICE;
    for (int i = 0; i < size; i++) {
        if (RARELY(leaders[i] == ABSENT)) continue;
        uint32_t tag = (uint32_t)(hashes[i] << bits >> (64 - TAG_BITS) << (32 - TAG_BITS));
        entries[next[hashes[i] >> shift]++] = (Entry){{tag}, (int32_t)(slice * SLICE + i)};
    }
}

static void find_leaders(Job* job, void* shared, int worker, int64_t partition) {
    Partitions* p = shared;
    const int shift = 32 - p->table_bits;
    const size_t slots = (size_t)1 << p->table_bits;
    Entry* table = memset(p->tables + (size_t)worker * slots, -1, slots * sizeof *table);
    int64_t room = (p->column->n >> p->bits) * ROOM_PERCENT / 100;
    for (int64_t slice = 0; slice < p->slices; slice++) {
        const int32_t* bounds = bounds_of(p, slice) + partition;
        Entry* entries = p->entries + slice * SLICE;
        if (slice % 64 == 63 && nm_should_stop(job)) return;
        for (int32_t i = bounds[0], end = bounds[1]; i < end; i++) {
            Entry entry = entries[i];
            size_t at = entry.tag >> shift;
            while (table[at].item >= 0 && table[at].tag != entry.tag) at = (at + 1) & (slots - 1);
            if (table[at].item < 0 && room-- > 0) table[at] = entry;
            entries[i].leader = table[at].item < 0 ? IMPOSTOR : table[at].item;
        }
    }
}

/* Marks the block's impostors, and returns how many it has. */
static int verify_block(Job* job, const Partitions* p, int64_t start, int count) {
    int32_t* leaders = p->leaders + start;
    int64_t wanted[BLOCK];
    int follower[BLOCK] = {0}, followers = 0, impostors = 0;
    for (int i = 0; i < count; i++) {
        follower[followers] = i;
        wanted[followers] = leaders[i];
        followers += leaders[i] >= 0 && leaders[i] != start + i;
        impostors += leaders[i] == IMPOSTOR;
    }
    if (followers == 0) return impostors;
    Text own[BLOCK], leading[BLOCK];
    nm_gather_text(job, p->column, wanted, followers, leading);
    nm_read_text(job, p->column, start, count, own);
    for (int k = 0; k < followers && !job->status; k++) {
        Text text = own[follower[k]];
        Key key = key_of(text), leading_key = key_of(leading[k]);
        if (is_same_text(text, &key, leading[k], &leading_key)) continue;
        leaders[follower[k]] = IMPOSTOR;
        impostors++;
    }
    return impostors;
}

static void verify_slice(Job* job, void* shared, int worker, int64_t slice) {
    (void)worker;
    Partitions* p = shared;
    const int64_t begin = slice * SLICE, end = begin + slice_size(p, slice);
    const Entry* entries = p->entries + begin;
    for (int32_t i = 0, present = bounds_of(p, slice)[1 << p->bits]; i < present; i++)
        p->leaders[entries[i].item] = entries[i].leader;
    int64_t impostors = 0;
    for (int64_t start = begin; start < end && !job->status; start += BLOCK)
        impostors += verify_block(job, p, start, block_size(start, end));
    atomic_fetch_add(&p->impostors, impostors);
}

static void lead_impostors(Job* job, const Partitions* p, int64_t count) {
    int64_t* items = nm_allocate(job, count, sizeof *items);
    Text* texts = nm_allocate(job, count, sizeof *texts);
    for (int64_t i = 0, found = 0; texts && found < count && !should_stop_at(job, i); i++)
        if (RARELY(p->leaders[i] == IMPOSTOR)) items[found++] = i;
    for (int64_t start = 0; start < count && !job->status; start += BLOCK)
        nm_gather_text(job, p->column, items + start, block_size(start, count), texts + start);
    n4m_text_chunk_t chunk = {.layout = N4M_TEXT_STRINGS, .n = count, .items = texts};
    Encoding apart = nm_encode_text(job, &(TextColumn){&chunk, 1, (int64_t[]){0}, count});
    for (int64_t k = 0; k < count && !job->status; k++) {
        int32_t code = apart.codes[k];
        p->leaders[items[k]] = code == ABSENT ? ABSENT : (int32_t)items[apart.values[code]];
    }
    nm_free(apart.codes);
    nm_free(apart.values);
    nm_free(texts);
    nm_free(items);
}

/* Returns how many codes there are. A leader comes before its followers, so it has its code. */
static int64_t number_leaders(Job* job, int32_t* codes, int64_t n, int64_t* first) {
    int32_t count = 0;
    for (int64_t i = 0; i < n && !should_stop_at(job, i); i++) {
        int32_t leader = codes[i];
        if (RARELY(leader == ABSENT)) continue;
        first[count] = i;
        codes[i] = count;
        count += leader == i;
        codes[i] = codes[leader];
    }
    return count;
}

void nm_encode_by_partition(Job* job, const TextColumn* column, Encoding* out) {
    const int64_t n = column->n;
    Partitions p = {column, salt_from(hash_seed(column)), .leaders = out->codes};
    p.bits = MIN(MAX(bit_width((uint64_t)n) - PARTITION_SIZE_BITS, 1), MOST_PARTITION_BITS);
    p.table_bits = bit_width((uint64_t)n) - p.bits + 2;
    p.slices = divide_up(n, SLICE);
    int workers = nm_workers(job, n, SLICE);
    Scratch scratch = {0};
    p.entries = nm_allocate(job, n, sizeof *p.entries);
    p.bounds = nm_scratch(job, &scratch, p.slices * ((1 << p.bits) + 1), sizeof *p.bounds);
    p.hashes = nm_scratch(job, &scratch, (int64_t)workers * SLICE, sizeof *p.hashes);
    p.tables = nm_scratch(job, &scratch, (int64_t)workers << p.table_bits, sizeof *p.tables);
    nm_parallel(job, workers, p.slices, sort_slice, &p);
    nm_parallel(job, workers, 1 << p.bits, find_leaders, &p);
    nm_parallel(job, workers, p.slices, verify_slice, &p);
    nm_scratch_free(&scratch);
    if (p.impostors > 0) lead_impostors(job, &p, p.impostors);

    /* The entries' memory is already paged in, so it takes the first items. */
    out->values = (int64_t*)p.entries;
    if (!job->status) out->count = number_leaders(job, out->codes, n, out->values);
    if (out->count < n / 4)
        out->values = nm_resize(job, out->values, out->count, out->count, sizeof *out->values);
}
