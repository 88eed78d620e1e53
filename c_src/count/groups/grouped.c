/* Choosing how to count groups.
 *
 *   few possible triples of group, reference and prediction   cubes.c: a counter for each
 *   anything else                                             joined.c: one sparse table
 */
#include "count/encode.h"
#include "count/groups/ways.h"

enum {
    SHORT_WINDOW = 1 << 16, /* so short that gaps in it cost less than encoding would */
    /* Finding the exact windows takes a third of the time of counting, so long inputs first try
     * windows from a sample. Their margin is for the extreme groups, which a sample misses. */
    SAMPLED_ROWS = 1 << 11,
    MIN_GUESSED_ROWS = 1 << 16,
    SPANS_PER_MARGIN = 64,
};

static void guess_windows(Job* job, GroupPass* pass) {
    for (int kind = ROW; kind <= GROUP; kind++) {
        Column sample = pass->labels[kind];
        int64_t stride = pass->n / SAMPLED_ROWS | 1; /* odd, to cross an image's columns */
        sample.step *= stride;
        Window seen = nm_exact_window(job, &sample, divide_up(pass->n, stride));
        int64_t highest = (int64_t)((uint64_t)seen.base + seen.last);
        pass->window[kind] =
            nm_padded_window(&sample, seen.base, highest, (int64_t)(seen.last / SPANS_PER_MARGIN));
    }
}

/* Finds the exact window, and encodes labels that lie too far apart. Returns the codes, if any. */
static int32_t* number_exactly(Job* job, GroupPass* pass, int kind, Numbering* numbering) {
    Column* column = &pass->labels[kind];
    pass->window[kind] = nm_exact_window(job, column, pass->n);
    bool is_compact =
        pass->window[kind].last < (uint64_t)MIN(MAX(pass->n, SHORT_WINDOW), MAX_CLUSTERS);
    if (is_compact || kind == COL) return NULL;
    Encoding encoding = nm_encode_sorted(job, column, pass->n);
    *column = column_of(encoding.codes, N4M_DTYPE_I32, column->name);
    pass->window[kind] = (Window){0, (uint64_t)encoding.count - 1};
    numbering->labels = encoding.values;
    return encoding.codes;
}

static void list_groups(Job* job, const GroupPass* pass, Grouped* grouped) {
    int64_t numbers = numbers_in(pass, GROUP), count = 0;
    int64_t* listed = grouped->group_number =
        nm_allocate(job, MIN(numbers, pass->n) + 1, sizeof *listed);
    for (int64_t number = 0; listed && number < numbers && !should_stop_at(job, number); number++) {
        listed[count] = number;
        count += atomic_load_explicit(&pass->has_item[number], memory_order_relaxed);
    }
    grouped->group_count = count;
}

/* Whether the windows held every label. */
static bool count_within_windows(Job* job, GroupPass* pass, Grouped* grouped) {
    if (job->status) return false;
    bool suits_cubes = nm_suits_cubes(pass);
    for (int kind = ROW; kind <= GROUP; kind++) {
        if (kind == COL && !suits_cubes) continue;
        grouped->numbering[kind].length = numbers_in(pass, kind);
        grouped->numbering[kind].base = pass->window[kind].base;
    }
    atomic_init(&pass->gave_up, false);
    pass->has_item = nm_allocate_zeroed(job, numbers_in(pass, GROUP), sizeof *pass->has_item);
    (suits_cubes ? nm_count_cubes : nm_count_joined)(job, pass, grouped);
    bool held = !atomic_load(&pass->gave_up);
    if (held) list_groups(job, pass, grouped);
    nm_free(pass->has_item);
    return held;
}

void nm_count_grouped(Job* job, const Rows* rows, const Column* groups, Grouped* grouped) {
    *grouped = (Grouped){0};
    if (rows->n > MAX_ITEMS) nm_fail_too_many_items(job);
    if (job->status) return;
    GroupPass pass = {.n = rows->n,
                      .labels = {rows->side[ROW], rows->side[COL], *groups},
                      .counts = rows->counts};
    if (pass.n >= MIN_GUESSED_ROWS) {
        guess_windows(job, &pass);
        if (nm_suits_cubes(&pass) && count_within_windows(job, &pass, grouped)) return;
        nm_grouped_free(grouped);
        *grouped = (Grouped){0};
    }
    int32_t* codes[3];
    for (int kind = ROW; kind <= GROUP; kind++)
        codes[kind] = number_exactly(job, &pass, kind, &grouped->numbering[kind]);
    if (!count_within_windows(job, &pass, grouped))
        nm_fail(job, N4M_ERR_INVALID_ARGUMENT, "the labels changed while they were being counted");
    for (int kind = ROW; kind <= GROUP; kind++) nm_free(codes[kind]);
}

void nm_grouped_free(Grouped* grouped) {
    for (int kind = ROW; kind <= GROUP; kind++) nm_free(grouped->numbering[kind].labels);
    nm_free(grouped->group_number);
    for (int i = 0; i < grouped->cube_count; i++) {
        nm_free(grouped->cubes[i].wide);
        nm_free(grouped->cubes[i].narrow);
        nm_free(grouped->cubes[i].carries);
    }
    nm_table_release(grouped->joined);
}

Table* nm_read_group(Job* job, const Grouped* grouped, int64_t group, GroupReader* reader) {
    atomic_init(&reader->table.owners, 1); /* the reader's own share, which it never releases */
    (grouped->joined ? nm_read_joined : nm_read_cubes)(job, grouped, group, reader);
    return job->status ? NULL : &reader->table;
}
