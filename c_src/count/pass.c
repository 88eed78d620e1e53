/* Turning labels into offsets in their windows.
 *
 * A far label that the survey saw trades places with the one at its window's end. Any other label
 * outside makes its row a stray: the row is copied aside, and all such are counted apart at the
 * end. So an odd label costs the time of its own block, not a slower strategy for all the rows. */
#include "count/pass.h"

#include <string.h>

#include "support/memory.h"

/* The strays of one block. */
struct Strays {
    Strays* next;
    int count;
    Triple rows[];
};

/* Doing this twice changes nothing. */
static void swap_far_labels(Job* job, const Span* span, int64_t* labels, int count) {
    const int64_t own[2] = {span->window.base, window_highest(span->window)};
    for (int end = 0; end < 2; end++)
        if (span->ends[end] != own[end])
            nm_kernels(job->settings.isa)->swap(labels, count, span->ends[end], own[end]);
}

static void read_side(Job* job, const Pass* pass, int side, int64_t start, int count,
                      int64_t* out) {
    nm_read_labels(job, &pass->rows->side[side], start, count, out);
    swap_far_labels(job, &pass->survey->span[side], out, count);
}

static bool fold_side(Job* job, const Pass* pass, int side, int64_t start, int count,
                      uint32_t multiplier, uint32_t* out) {
    const Span* span = &pass->survey->span[side];
    if (pass->places[side]) {
        nm_place_labels(job, pass->places[side], &pass->rows->side[side], start, count, out);
        return true;
    }
    if (!has_far_label(span))
        return nm_fold_labels(job, &pass->rows->side[side], start, count, span->window, multiplier,
                              out);
    _Alignas(64) int64_t labels[BLOCK];
    read_side(job, pass, side, start, count, labels);
    return nm_kernels(job->settings.isa)
        ->integers[INT_I64]
        .fold(labels, count, span->window, multiplier, out);
}

static void keep_strays(Job* job, Pass* pass, int64_t labels[2][BLOCK], const int64_t* weights,
                        const uint16_t* positions, int count) {
    Strays* strays = nm_allocate(job, 1, sizeof *strays + (size_t)count * sizeof(Triple));
    if (!strays) return;
    strays->count = count;
    for (int i = 0; i < count; i++) {
        Triple* row = &strays->rows[i];
        for (int side = ROW; side <= COL; side++) {
            row->label[side] = labels[side][positions[i]];
            swap_far_labels(job, &pass->survey->span[side], &row->label[side], 1);
        }
        row->count = weights ? weights[positions[i]] : 1;
    }
    strays->next = atomic_exchange(&pass->strays, strays); /* read only once all workers are done */
}

static int read_among_strays(Job* job, Pass* pass, int64_t start, int count, uint32_t width,
                             Block* block) {
    int64_t labels[2][BLOCK];
    for (int side = ROW; side <= COL; side++)
        read_side(job, pass, side, start, count, labels[side]);
    Window rows = pass_window(pass, ROW), cols = pass_window(pass, COL);
    uint16_t strays[BLOCK];
    int kept = 0;
    for (int i = 0; i < count; i++) {
        uint64_t row = (uint64_t)labels[ROW][i] - (uint64_t)rows.base;
        uint64_t col = (uint64_t)labels[COL][i] - (uint64_t)cols.base;
        if (RARELY(row > rows.last || col > cols.last)) {
            strays[i - kept] = (uint16_t)i;
        } else {
            block->offset[ROW][kept] = (uint32_t)(width ? row * width + col : row);
            block->offset[COL][kept++] = (uint32_t)col;
        }
    }
    bool is_weighted = pass->rows->counts.data != NULL;
    if (kept < count)
        keep_strays(job, pass, labels, is_weighted ? block->weight : NULL, strays, count - kept);
    for (int i = 0, gone = 0; is_weighted && i < count; i++) {
        if (gone < count - kept && strays[gone] == i)
            gone++;
        else
            block->weight[i - gone] = block->weight[i];
    }
    return kept;
}

int nm_read_block(Job* job, Pass* pass, int64_t start, int count, uint32_t width, Block* block) {
    if (pass->rows->counts.data)
        nm_read_counts(job, &pass->rows->counts, start, count, &pass->total, block->weight);
    if (!fold_side(job, pass, ROW, start, count, 0, block->offset[ROW]) ||
        !fold_side(job, pass, COL, start, count, width, block->offset[width ? ROW : COL]))
        count = read_among_strays(job, pass, start, count, width, block);
    return job->status ? 0 : count;
}

Table* nm_take_strays(Job* job, Pass* pass) {
    Strays* strays = atomic_load(&pass->strays);
    if (!strays) return NULL;
    atomic_store(&pass->strays, NULL);
    int64_t count = 0;
    for (const Strays* block = strays; block; block = block->next) count += block->count;
    Triple* triples = nm_allocate(job, count, sizeof *triples);
    for (int64_t done = 0; strays;) {
        Strays* next = strays->next;
        if (triples) memcpy(triples + done, strays->rows, (size_t)strays->count * sizeof *triples);
        done += strays->count;
        nm_free(strays);
        strays = next;
    }
    Table* table = triples ? nm_count_triples(job, triples, count) : NULL;
    nm_free(triples);
    return table;
}
