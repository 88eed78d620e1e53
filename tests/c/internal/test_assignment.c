/* The solver at the heaviest weights that it takes, which no table's counts reach. */
#include "measures/assignment/assignment.h"
#include "support/memory.h"
#include "support/wide.h"
#undef LENGTH_OF /* the tests have their own */
#include "support/check.h"
#include "support/random.h"

enum { ROWS = 600, LIGHT_BITS = 20, SCALING_BITS = 40 };

static U128 best_total(const Cell* cells, int64_t count, int64_t cols) {
    Job job;
    job_start(&job, (Settings){0});
    const Cell** chosen = nm_assign(&job, cells, count, ROWS, cols);
    CHECK(chosen);
    U128 total = wide(0);
    for (int row = 0; row < ROWS; row++)
        if (chosen[row]) total = wide_add(total, wide((uint64_t)chosen[row]->count));
    nm_free((void*)chosen);
    return total;
}

/* Scaling the weights scales the best total. `spread` is how far they fall below the heaviest. */
static void test_scaling(uint64_t* state, int64_t cols, int64_t per_row, int64_t spread) {
    describe("%d columns, %d a row, a spread of %d", (int)cols, (int)per_row, (int)spread);
    Cell* cells = allocate(ROWS * cols, sizeof *cells);
    int64_t count = 0;
    for (uint32_t row = 0; row < ROWS; row++)
        for (uint32_t col = 0; col < cols; col++)
            if (random_below(state, cols) < per_row)
                cells[count++] =
                    (Cell){{row, col}, (1 << LIGHT_BITS) - random_below(state, spread)};
    uint64_t light = best_total(cells, count, cols).low;
    for (int64_t k = 0; k < count; k++) cells[k].count <<= SCALING_BITS;
    CHECK(wide_equal(wide_product(light, UINT64_C(1) << SCALING_BITS),
                     best_total(cells, count, cols)));
    free(cells);
}

int main(void) {
    EQUAL(MAX_ASSIGNED_WEIGHT, INT64_C(1) << (LIGHT_BITS + SCALING_BITS));
    uint64_t state = 0;
    for (int64_t cols = 500; cols <= 700; cols += 100)
        for (int64_t per_row = 3; per_row < 100; per_row *= 4)
            for (int64_t spread = 1; spread <= 1 << LIGHT_BITS; spread *= 32)
                test_scaling(&state, cols, per_row, spread);
    return 0;
}
