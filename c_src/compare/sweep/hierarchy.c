#include "compare/sweep/hierarchy.h"

#include <inttypes.h>

#include "support/memory.h"

void nm_require_reals(Job* job, const Column* column) {
    if (!job->status && column->dtype != N4M_DTYPE_F64 && column->dtype != N4M_DTYPE_F32)
        nm_fail(job, N4M_ERR_DTYPE_MISMATCH, "%s must be of type f64 or f32", column->name);
}

Hierarchy nm_hierarchy_create(Job* job, int64_t n) {
    if (n > MAX_HIERARCHY_ITEMS)
        nm_fail(job, N4M_ERR_UNSUPPORTED, "reference has over 2^31 - 1 items, the most in a sweep");
    return (Hierarchy){n, 0, nm_allocate(job, n, sizeof(Merge))};
}

void nm_hierarchy_complete(Job* job, Hierarchy* hierarchy) {
    int64_t n = hierarchy->n, given = hierarchy->given;
    if (given >= n - 1) return;
    bool* is_merged = nm_allocate_zeroed(job, n + given, sizeof *is_merged);
    if (!is_merged) return;
    for (int64_t k = 0; k < given; k++)
        for (int side = 0; side < 2; side++) is_merged[hierarchy->merges[k].child[side]] = true;

    int64_t chain = 0, count = given;
    while (is_merged[chain]) chain++;
    for (int64_t node = chain + 1; node < n + given && !should_stop_at(job, node); node++) {
        if (is_merged[node]) continue;
        hierarchy->merges[count] = (Merge){{(uint32_t)chain, (uint32_t)node}};
        chain = n + count++;
    }
    nm_free(is_merged);
}

/* ---- Linkage matrices ---- */

enum { CHILD_COLUMNS = 2, HEIGHT_COLUMN = 2, SIZE_COLUMN = 3, SCIPY_COLUMNS = 4 };

#define FAIL_AT_ROW(job, row, format, ...)                                                         \
    nm_fail(job, N4M_ERR_INVALID_ARGUMENT, "linkage is not valid: row %" PRId64 " " format, row,   \
            __VA_ARGS__)

static void check_shape(Job* job, int64_t n, const Matrix* linkage) {
    int64_t all = MAX(n - 1, 0);
    if (linkage->cols != CHILD_COLUMNS && linkage->cols != SCIPY_COLUMNS)
        nm_fail(job, N4M_ERR_SHAPE_MISMATCH, "linkage has %" PRId64 " columns; expected 4 or 2",
                linkage->cols);
    if (linkage->rows > all || (linkage->cols == SCIPY_COLUMNS && linkage->rows < all))
        nm_fail(job, N4M_ERR_SHAPE_MISMATCH,
                "linkage merges %" PRId64 " items, but reference has %" PRId64, linkage->rows + 1,
                n);
    if (linkage->rows) nm_require_reals(job, &linkage->first_row);
}

/* `items` holds the size of each node that has been formed, and 0 once it has been merged. */
static void read_merge(Job* job, const Column* row, bool has_figures, int32_t* items,
                       Hierarchy* hierarchy) {
    int64_t k = hierarchy->given++, formed = hierarchy->n + k;
    items[formed] = 0;
    for (int side = 0; side < 2; side++) {
        double node = real_at(row, side);
        if (!(node >= 0 && node < (double)formed && node == (double)(int64_t)node)) {
            FAIL_AT_ROW(job, k, "merges %.17g; expected a whole number from 0 to %" PRId64, node,
                        formed - 1);
            return;
        }
        uint32_t child = hierarchy->merges[k].child[side] = (uint32_t)node;
        if (!items[child]) FAIL_AT_ROW(job, k, "merges %" PRIu32 " for a second time", child);
        items[formed] += items[child];
        items[child] = 0;
    }
    if (!has_figures) return;
    double height = real_at(row, HEIGHT_COLUMN), size = real_at(row, SIZE_COLUMN);
    if (!(height >= 0)) FAIL_AT_ROW(job, k, "has the height %g; expected 0 or more", height);
    if (size != items[formed])
        FAIL_AT_ROW(job, k, "gives the size %.17g to a cluster of %" PRId32 " items", size,
                    items[formed]);
}

Hierarchy nm_hierarchy_of_linkage(Job* job, int64_t n, const Matrix* linkage) {
    check_shape(job, n, linkage);
    Hierarchy hierarchy = nm_hierarchy_create(job, n);
    int32_t* items = nm_allocate(job, n + linkage->rows, sizeof *items);
    if (!items) return hierarchy;
    for (int64_t i = 0; i < n; i++) items[i] = 1;
    for (int64_t k = 0; k < linkage->rows && !job->status && !should_stop_at(job, k); k++) {
        Column row = linkage->first_row;
        row.data += k * linkage->row_step;
        read_merge(job, &row, linkage->cols == SCIPY_COLUMNS, items, &hierarchy);
    }
    nm_free(items);
    nm_hierarchy_complete(job, &hierarchy);
    return hierarchy;
}
