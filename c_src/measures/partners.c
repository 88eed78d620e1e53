/* Each cluster's partner on the other side.
 *
 * Two clusters that share more than half of their union are partners in every best matching: their
 * cell outweighs the rest of its row and column together. Among many small clusters that mostly
 * agree, one pass finds nearly all the partners so, and the solver gets only the cells of the
 * clusters that are left, under new numbers. */
#include "measures/partners.h"

#include "measures/assignment/assignment.h"

enum {
    /* At 50,000 clusters the solver's arrays fit the cache, and it was as quick by itself. At
     * 250,000 it took twice as long. */
    MANY_CLUSTERS = 1 << 16,
    SAMPLED_CELLS = 256,
    BLOCK = 256,
};

static inline bool is_evident(const Table* table, Cell cell) {
    return 3 * cell.count > cell_margin(table, cell, ROW) + cell_margin(table, cell, COL);
}

/* Whether, by a sample, more than half of many rows have an evident partner. */
static bool are_mostly_evident(const Table* table, const Cell* cells, int64_t count) {
    int64_t rows = table->axis[ROW].clusters, step = divide_up(count, SAMPLED_CELLS), evident = 0;
    if (rows < MANY_CLUSTERS) return false;
    for (int64_t k = 0; k < count; k += step) evident += step * is_evident(table, cells[k]);
    return evident > rows / 2;
}

static void pair_by_solver(Job* job, const Cell* cells, int64_t count, int64_t rows, int64_t cols,
                           Cell* partners) {
    const Cell** chosen = nm_assign(job, cells, count, rows, cols);
    for (int64_t row = 0; chosen && row < rows; row++)
        if (chosen[row]) partners[row] = *chosen[row];
    nm_free((void*)chosen);
}

/* Which cells qualify is too hard to predict for a branch. So a block of cells is first tested,
 * and then copied by writing every cell and keeping some. In one loop, that took 1.5 times as long.
 * Returns how many were kept. */
static int keep_chosen(const Cell* cells, const bool* is_chosen, int count, Cell* kept) {
    int place = 0;
    for (int i = 0; i < count; i++) {
        kept[place] = cells[i];
        place += is_chosen[i];
    }
    return place;
}

static void pair_evident(Job* job, const Table* table, const Cell* cells, int64_t count,
                         Cell* partners, bool* const is_paired[2]) {
    for (int64_t start = 0; start < count && !should_stop_at(job, start + BLOCK - 1);
         start += BLOCK) {
        int size = (int)MIN(BLOCK, count - start);
        bool is_chosen[BLOCK];
        for (int i = 0; i < size; i++) is_chosen[i] = is_evident(table, cells[start + i]);
        Cell found[BLOCK];
        int kept = keep_chosen(cells + start, is_chosen, size, found);
        for (const Cell* cell = found; cell < found + kept; cell++) {
            partners[cell->at[ROW]] = *cell;
            is_paired[ROW][cell->at[ROW]] = is_paired[COL][cell->at[COL]] = true;
        }
    }
}

static int64_t list_open_cells(Job* job, const Cell* cells, int64_t count, bool* const is_paired[2],
                               Cell* open) {
    int64_t kept = 0;
    for (int64_t start = 0; start < count && !should_stop_at(job, start + BLOCK - 1);
         start += BLOCK) {
        int size = (int)MIN(BLOCK, count - start);
        bool is_open[BLOCK];
        for (int i = 0; i < size; i++) {
            Cell cell = cells[start + i];
            is_open[i] = !(is_paired[ROW][cell.at[ROW]] | is_paired[COL][cell.at[COL]]);
        }
        kept += keep_chosen(cells + start, is_open, size, open + kept);
    }
    return kept;
}

/* Rows and columns are numbered in order of first appearance. */
static void pair_open_cells(Job* job, Scratch* scratch, const Cell* open, int64_t count,
                            int64_t cols, Cell* partners) {
    Cell* renumbered = nm_scratch(job, scratch, count, sizeof *renumbered);
    uint32_t* number_from_1 = nm_scratch_zeroed(job, scratch, cols, sizeof(uint32_t));
    uint32_t open_rows = 0, open_cols = 0;
    for (int64_t k = 0; number_from_1 && k < count && !should_stop_at(job, k); k++) {
        uint32_t* col = &number_from_1[open[k].at[COL]];
        if (*col == 0) *col = ++open_cols;
        open_rows += k == 0 || open[k].at[ROW] != open[k - 1].at[ROW];
        renumbered[k] = (Cell){{open_rows - 1, *col - 1}, open[k].count};
    }
    const Cell** chosen = nm_assign(job, renumbered, count, open_rows, open_cols);
    for (uint32_t row = 0; chosen && row < open_rows; row++) {
        if (!chosen[row]) continue;
        Cell cell = open[chosen[row] - renumbered];
        partners[cell.at[ROW]] = cell;
    }
    nm_free((void*)chosen);
}

static void pair_evident_first(Job* job, const Table* table, const Cell* cells, int64_t count,
                               Cell* partners) {
    Scratch scratch = {0};
    bool* is_paired[2];
    for (int side = ROW; side <= COL; side++)
        is_paired[side] = nm_scratch_zeroed(job, &scratch, table->axis[side].named, sizeof(bool));
    Cell* open = nm_scratch(job, &scratch, count, sizeof *open);
    if (open) {
        pair_evident(job, table, cells, count, partners, is_paired);
        count = list_open_cells(job, cells, count, is_paired, open);
        pair_open_cells(job, &scratch, open, count, table->axis[COL].named, partners);
    }
    nm_scratch_free(&scratch);
}

const Cell* nm_partners(Scoring* s) {
    if (s->partners) return s->partners;
    const Table* table = s->table;
    int64_t rows = table->axis[ROW].named, count = table->cell_count;
    const Cell* cells = table->cells;
    if (table_has_noise(table)) { /* a cluster must not lose its partner to a noise item */
        Cell* named = nm_scratch(s->job, &s->scratch, count, sizeof *named);
        count = 0;
        for (int64_t k = 0; named && k < table->cell_count; k++)
            if (!cell_is_noise(table, cells[k])) named[count++] = cells[k];
        cells = named;
    }
    Cell* partners = nm_scratch_zeroed(s->job, &s->scratch, rows, sizeof *partners);
    if (!partners) return NULL;
    if (are_mostly_evident(table, cells, count))
        pair_evident_first(s->job, table, cells, count, partners);
    else
        pair_by_solver(s->job, cells, count, rows, table->axis[COL].named, partners);
    return s->job->status ? NULL : (s->partners = partners);
}

const Cell* nm_match_columns(Scoring* s, n4m_matching_t method) {
    const Table* table = s->table;
    int64_t cols = table->axis[COL].named;
    const Cell* partners = method == N4M_MATCHING_MAJORITY ? NULL : nm_partners(s);
    Cell* matched = nm_scratch_zeroed(s->job, &s->scratch, cols, sizeof *matched);
    if (!matched) return NULL;
    if (partners) {
        for (int64_t row = 0; row < table->axis[ROW].named; row++)
            if (partners[row].count) matched[partners[row].at[COL]] = partners[row];
        return matched;
    }
    for (int64_t k = 0; k < table->cell_count && !should_stop_at(s->job, k); k++) {
        Cell cell = table->cells[k];
        if (!cell_is_noise(table, cell) && cell.count > matched[cell.at[COL]].count)
            matched[cell.at[COL]] = cell;
    }
    return s->job->status ? NULL : matched;
}
