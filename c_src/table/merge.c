/* Adding two tables. Labels are sorted in both, so each step is a linear merge. */
#include "support/memory.h"
#include "table/table.h"

typedef struct {
    int64_t length;
    int64_t* labels;
    uint32_t* place[2]; /* where each entry of the two tables goes */
} JoinedAxis;

static int64_t skip_empty(const Axis* axis, int64_t i) {
    while (i < axis->length && axis->size[i] == 0) i++;
    return i;
}

static bool has_negative_label(const Axis* axis) {
    int64_t first = skip_empty(axis, 0);
    return first < axis->length && axis_label(axis, first) < 0;
}

void nm_check_signs(Job* job, const Table* first, const Table* second) {
    for (int side = ROW; side <= COL; side++) {
        const Axis *a = &first->axis[side], *b = &second->axis[side];
        if (a->is_unsigned != b->is_unsigned && has_negative_label(a) && has_negative_label(b))
            nm_fail(job, N4M_ERR_DTYPE_MISMATCH,
                    "one side cannot hold both negative labels and unsigned ones of 2^63 or more");
    }
}

static JoinedAxis join_axes(Job* job, Scratch* scratch, const Axis* a, const Axis* b) {
    JoinedAxis joined = {.labels = nm_allocate(job, a->clusters + b->clusters, sizeof(int64_t))};
    joined.place[0] = nm_scratch(job, scratch, a->length, sizeof(uint32_t));
    joined.place[1] = nm_scratch(job, scratch, b->length, sizeof(uint32_t));
    if (job->status) return joined;

    int64_t i = skip_empty(a, 0), j = skip_empty(b, 0);
    for (; (i < a->length || j < b->length) && !should_stop_at(job, joined.length);
         joined.length++) {
        bool from_a = j == b->length || (i < a->length && axis_label(a, i) <= axis_label(b, j));
        int64_t label = from_a ? axis_label(a, i) : axis_label(b, j);
        joined.labels[joined.length] = label;
        if (from_a) {
            joined.place[0][i] = (uint32_t)joined.length;
            i = skip_empty(a, i + 1);
        }
        if (j < b->length && axis_label(b, j) == label) {
            joined.place[1][j] = (uint32_t)joined.length;
            j = skip_empty(b, j + 1);
        }
    }
    return joined;
}

/* Row and column in one number; past the last cell, the largest. */
static inline uint64_t position(const JoinedAxis joined[2], const Table* table, int which,
                                int64_t k) {
    if (k == table->cell_count) return UINT64_MAX;
    Cell cell = table->cells[k];
    return (uint64_t)joined[ROW].place[which][cell.at[ROW]] << 32 |
           joined[COL].place[which][cell.at[COL]];
}

static int64_t merge_cells(Job* job, const JoinedAxis joined[2], const Table* a, const Table* b,
                           Cell* merged) {
    int64_t i = 0, j = 0, count = 0;
    for (; (i < a->cell_count || j < b->cell_count) && !should_stop_at(job, count); count++) {
        uint64_t in_a = position(joined, a, 0, i), in_b = position(joined, b, 1, j);
        uint64_t next = MIN(in_a, in_b);
        merged[count] = (Cell){{(uint32_t)(next >> 32), (uint32_t)next}, 0};
        if (in_a == next) merged[count].count += a->cells[i++].count;
        if (in_b == next) merged[count].count += b->cells[j++].count;
    }
    return count;
}

Table* nm_table_merge(Job* job, const Table* first, const Table* second) {
    if (first->n + second->n > MAX_ITEMS) nm_fail_too_many_items(job);
    Scratch scratch = {0};
    JoinedAxis joined[2];
    for (int side = ROW; side <= COL; side++)
        joined[side] = join_axes(job, &scratch, &first->axis[side], &second->axis[side]);

    int64_t capacity = first->cell_count + second->cell_count;
    Table* sum = nm_table_create(job, joined[ROW].length, joined[COL].length, capacity);
    for (int side = ROW; side <= COL; side++) {
        if (!sum) {
            nm_free(joined[side].labels);
            continue;
        }
        const Table* deciding = has_negative_label(&first->axis[side]) ? first : second;
        sum->axis[side].labels = joined[side].labels;
        sum->axis[side].is_unsigned = deciding->axis[side].is_unsigned;
    }
    int64_t count = sum ? merge_cells(job, joined, first, second, sum->cells) : 0;
    nm_scratch_free(&scratch);
    return nm_table_seal(job, sum, count, capacity);
}
