/* A counter for each possible triple of group, reference label and predicted label.
 *
 * Each worker counts into a cube of its own. No table of all groups is ever made: a group's
 * counters lie side by side, and are added up across the cubes just before that group is scored. On
 * 50,000 groups of 40 items this takes a third of the time of joined.c.
 */
#include <string.h>

#include "count/groups/ways.h"

enum {
    SLICE = 1 << 16,
    ROWS_PER_WORKER = 1 << 17,
    /* With more counters than this for each item, reading the empty ones costs more than sorting
     * the items would. */
    SLOTS_PER_ROW = 8,
    MAX_GROUP_SLOTS = 1 << 16, /* a group's table stays in the cache */
    MAX_WIDE_SLOTS = 1 << 14,  /* beyond it, bytes are what keeps a cube in the cache */
    MAX_BYTES = 1 << 26,       /* of one cube */
    MAX_TOTAL_BYTES = 1 << 28,
    CARRY = UINT8_MAX,
    SUMMED_SLOTS = 1 << 10, /* small groups are added up together, in loops worth vectorising */
};

static double slots_of(const GroupPass* pass, int kinds) {
    double slots = 1;
    for (int kind = 0; kind < kinds; kind++) slots *= (double)pass->window[kind].last + 1;
    return slots;
}

static bool is_wide(const GroupPass* pass) {
    return pass->counts.data || slots_of(pass, 3) <= MAX_WIDE_SLOTS;
}

static double bytes_of(const GroupPass* pass) {
    return slots_of(pass, 3) * (is_wide(pass) ? (double)sizeof(int64_t) : 1);
}

bool nm_suits_cubes(const GroupPass* pass) {
    return slots_of(pass, 2) <= MAX_GROUP_SLOTS && bytes_of(pass) <= MAX_BYTES &&
           slots_of(pass, 3) <= SLOTS_PER_ROW * (double)pass->n;
}

typedef struct {
    GroupPass* pass;
    Cube* cubes;
    _Atomic int64_t total; /* of the counts read so far */
} Counting;

static void start_cube(Job* job, const GroupPass* pass, Cube* cube) {
    int64_t slots = (int64_t)slots_of(pass, 3);
    if (is_wide(pass)) {
        cube->wide = nm_allocate_zeroed(job, slots, sizeof(int64_t));
        return;
    }
    cube->narrow = nm_allocate_zeroed(job, slots, 1);
    cube->carries = nm_allocate(job, 2 * (pass->n / CARRY), sizeof(Entry)); /* with room to sort */
}

/* The hardware stops fetching the items ahead while only counters are touched. */
SPECIALISED void prefetch_items(const Column labels[3], int64_t row) {
    uintptr_t ahead = (uintptr_t)row + (uintptr_t)2 * BLOCK;
    for (int kind = ROW; kind <= GROUP; kind++)
        PREFETCH_FAR((uintptr_t)labels[kind].data + ahead * (uintptr_t)labels[kind].step);
}

SPECIALISED void increment(Cube* cube, bool wide, uint32_t slot) {
    if (wide) {
        cube->wide[slot]++;
    } else if (RARELY(++cube->narrow[slot] == 0)) {
        cube->narrow[slot] = 1; /* so that only an empty slot is 0 */
        cube->carries[cube->carry_count++] = (Entry){slot, CARRY};
    }
}

SPECIALISED void increment_block(const GroupPass* pass, Cube* cube, bool wide, const uint32_t* slot,
                                 int64_t start, int count) {
    /* Copies, which stores to the counters cannot alias. */
    Cube own = *cube;
    const Column labels[3] = {pass->labels[ROW], pass->labels[COL], pass->labels[GROUP]};
    int i = 0;
    for (; i + 8 <= count; i += 8) {
        prefetch_items(labels, start + i);
        for (int k = 0; k < 8; k++) increment(&own, wide, slot[i + k]);
    }
    for (; i < count; i++) increment(&own, wide, slot[i]);
    cube->carry_count = own.carry_count;
}

static void count_slice(Job* job, void* shared, int worker, int64_t task) {
    Counting* counting = shared;
    GroupPass* pass = counting->pass;
    if (atomic_load(&pass->gave_up)) return;
    Cube cube = counting->cubes[worker];
    if (!cube.wide && !cube.narrow) start_cube(job, pass, &cube);

    _Alignas(64) uint32_t slot[BLOCK] = {0};
    int64_t counts[BLOCK], end = MIN((task + 1) * SLICE, pass->n);
    for (int64_t start = task * SLICE; start < end && !job->status; start += BLOCK) {
        int count = block_size(start, end);
        fold_numbers(job, pass, GROUP, start, count, 0, slot);
        if (pass->counts.data) note_groups(pass, slot, count);
        for (int side = ROW; side <= COL; side++)
            fold_numbers(job, pass, side, start, count, (uint32_t)numbers_in(pass, side), slot);
        if (pass->counts.data) {
            nm_read_counts(job, &pass->counts, start, count, &counting->total, counts);
            for (int i = 0; i < count && !job->status; i++) cube.wide[slot[i]] += counts[i];
        } else if (cube.wide) {
            increment_block(pass, &cube, true, slot, start, count);
        } else {
            increment_block(pass, &cube, false, slot, start, count);
        }
    }
    counting->cubes[worker] = cube;
}

static bool is_zero(const uint8_t* bytes, size_t count) {
    return memcmp(bytes, bytes + 1, count - 1) == 0 && bytes[0] == 0;
}

/* Without counts, a group has an item if it has a counter that is not 0. Looking afterwards is
 * cheaper than noting each item's group, which took a third of the counting. */
static void note_counted_groups(Job* job, const GroupPass* pass, const Cube* cube) {
    const uint8_t* counters = cube->wide ? (const uint8_t*)cube->wide : cube->narrow;
    size_t bytes = (size_t)slots_of(pass, 2) * (cube->wide ? sizeof(int64_t) : 1);
    int64_t groups = counters ? numbers_in(pass, GROUP) : 0;
    for (int64_t group = 0; group < groups && !should_stop_at(job, group); group++) {
        atomic_uchar* has_item = &pass->has_item[group];
        if (!atomic_load_explicit(has_item, memory_order_relaxed))
            atomic_store_explicit(has_item, !is_zero(counters + (size_t)group * bytes, bytes),
                                  memory_order_relaxed);
    }
}

void nm_count_cubes(Job* job, GroupPass* pass, Grouped* grouped) {
    int64_t bytes = (int64_t)bytes_of(pass);
    int workers = nm_workers(job, pass->n, MAX(ROWS_PER_WORKER, bytes / 16));
    grouped->cube_count = (int)MIN(workers, MAX_TOTAL_BYTES / bytes);
    grouped->most_cells = MIN((int64_t)slots_of(pass, 3), pass->n);
    nm_parallel(job, grouped->cube_count, divide_up(pass->n, SLICE), count_slice,
                &(Counting){.pass = pass, .cubes = grouped->cubes});
    for (Cube* cube = grouped->cubes; cube < grouped->cubes + grouped->cube_count; cube++) {
        if (job->status) return;
        if (!pass->counts.data) note_counted_groups(job, pass, cube);
        if (cube->carry_count == 0) continue;
        nm_sort(job, cube->carries, cube->carries + cube->carry_count, cube->carry_count);
        cube->carry_count = nm_add_equal_keys(cube->carries, cube->carry_count);
    }
}

/* Adds the counters from `first` on to the sums. A worker that got no task has none. */
static void add_cube(const Cube* cube, int64_t first, int64_t count, int64_t* restrict sums) {
    if (cube->wide)
        for (int64_t i = 0; i < count; i++) sums[i] += cube->wide[first + i];
    if (cube->narrow)
        for (int64_t i = 0; i < count; i++) sums[i] += cube->narrow[first + i];
    int64_t low = 0, high = cube->carry_count;
    while (low < high) {
        int64_t middle = (low + high) / 2;
        if ((int64_t)cube->carries[middle].key < first)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < cube->carry_count && (int64_t)cube->carries[low].key < first + count; low++)
        sums[(int64_t)cube->carries[low].key - first] += cube->carries[low].value;
}

static void start_reader(Job* job, const Grouped* grouped, GroupReader* reader) {
    reader->capacity = grouped->numbering[ROW].length * grouped->numbering[COL].length;
    reader->sums =
        nm_scratch(job, &reader->memory, MAX(reader->capacity, SUMMED_SLOTS), sizeof(int64_t));
    reader->table.cells = nm_scratch(job, &reader->memory, reader->capacity, sizeof(Cell));
    for (int side = ROW; side <= COL; side++) {
        const Numbering* numbering = &grouped->numbering[side];
        Axis* axis = &reader->table.axis[side];
        axis->length = axis->named = numbering->length;
        axis->base = numbering->base;
        axis->labels = numbering->labels;
        axis->size = nm_scratch(job, &reader->memory, axis->length, sizeof(int64_t));
        int64_t* is_kept = reader->is_kept[side] =
            nm_scratch(job, &reader->memory, axis->length, sizeof(int64_t));
        for (int64_t i = 0; is_kept && i < axis->length; i++)
            is_kept[i] =
                nm_role_of(reader->roles, side, axis_label(axis, i)) == ROLE_DROPPED ? 0 : -1;
    }
}

/* The group's counters, added up across the cubes. */
static const int64_t* sums_of(const Grouped* grouped, int64_t group, GroupReader* reader) {
    int64_t slots = reader->capacity, first = grouped->group_number[group] * slots;
    if (first < reader->first_summed || first + slots > reader->end_summed) {
        int64_t count =
            MIN(MAX(slots, SUMMED_SLOTS), grouped->numbering[GROUP].length * slots - first);
        memset(reader->sums, 0, (size_t)count * sizeof(int64_t));
        for (int i = 0; i < grouped->cube_count; i++)
            add_cube(&grouped->cubes[i], first, count, reader->sums);
        reader->first_summed = first;
        reader->end_summed = first + count;
    }
    return reader->sums + (first - reader->first_summed);
}

/* Fills the reader's table, with or without its cells. Returns the sum of their squared counts,
 * which is right for fewer than 2^32 items. */
SPECIALISED uint64_t read_sums(const int64_t* restrict sums, bool lists_cells,
                               GroupReader* reader) {
    Table* table = &reader->table;
    const int64_t* restrict row_is_kept = reader->is_kept[ROW], * restrict col_is_kept =
                                                                    reader->is_kept[COL];
    uint32_t rows = (uint32_t)table->axis[ROW].length, cols = (uint32_t)table->axis[COL].length;
    int64_t* restrict row_size = table->axis[ROW].size, * restrict col_size = table->axis[COL].size;
    memset(col_size, 0, cols * sizeof *col_size);
    Cell* restrict cells = table->cells;
    int64_t n = 0, cell_count = 0, clusters[2] = {0, 0};
    uint64_t squares = 0;
    for (uint32_t row = 0; row < rows; row++, sums += cols) {
        int64_t size = 0;
        for (uint32_t col = 0; col < cols; col++) {
            int64_t count = sums[col] & row_is_kept[row] & col_is_kept[col];
            /* An empty cell is overwritten by the next, since a branch could not be predicted. */
            if (lists_cells) cells[cell_count] = (Cell){{row, col}, count};
            cell_count += count != 0;
            squares += (uint64_t)count * (uint64_t)count;
            size += count;
            col_size[col] += count;
        }
        row_size[row] = size;
        n += size;
        clusters[ROW] += size != 0;
    }
    for (uint32_t col = 0; col < cols; col++) clusters[COL] += col_size[col] != 0;
    table->n = n;
    table->cell_count = cell_count;
    for (int side = ROW; side <= COL; side++) table->axis[side].clusters = clusters[side];
    return squares;
}

void nm_read_cubes(Job* job, const Grouped* grouped, int64_t group, GroupReader* reader) {
    if (reader->capacity == 0) start_reader(job, grouped, reader);
    if (!job->status) read_sums(sums_of(grouped, group, reader), true, reader);
}

bool nm_read_group_pairs(Job* job, const Grouped* grouped, int64_t group, GroupReader* reader,
                         GroupPairs* pairs) {
    if (grouped->joined) return false;
    if (reader->capacity == 0) start_reader(job, grouped, reader);
    if (job->status) return false;
    const Table* table = &reader->table;
    uint64_t squares = read_sums(sums_of(grouped, group, reader), false, reader);
    uint64_t n = (uint64_t)table->n;
    *pairs = (GroupPairs){.n = table->n, .together = (squares - n) / 2};
    for (int side = ROW; side <= COL; side++) {
        const Axis* axis = &table->axis[side];
        squares = 0;
        for (int64_t i = 0; i < axis->length; i++)
            squares += (uint64_t)axis->size[i] * (uint64_t)axis->size[i];
        pairs->within[side] = (squares - n) / 2;
        pairs->clusters[side] = axis->clusters;
    }
    return n <= UINT32_MAX;
}
