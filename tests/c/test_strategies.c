/* Every way of counting gives the naive table, and the same bits on any threads and kernels. */
#include "support/isa.h"
#include "support/shapes.h"

static const int32_t THREADS[] = {1, 2, 5};

static void test_shape(Shape shape, bool weighted) {
    Sample sample = sample_create(shape);
    Naive naive = sample_naive(&sample, weighted);
    n4m_config_t* cfg = weighted ? sample_config(&sample) : new_config();
    Vector reference = vector_create(sample.labels[0], shape.n, N4M_DTYPE_I64, PLAIN);
    Vector predicted = vector_create(sample.labels[1], shape.n, N4M_DTYPE_I64,
                                     weighted ? STRIDED | MISALIGNED : AFTER_GUARD);
    Vector counts = vector_create(sample.counts, shape.n, N4M_DTYPE_U8, PLAIN);
    uint64_t first_digest = 0;
    for (int isa = 0; isa < ISA_COUNT; isa++)
        for (int t = 0; t < LENGTH_OF(THREADS); t++) {
            describe("%s, weighted %d, instruction set %d, %d threads", shape.name, weighted, isa,
                     THREADS[t]);
            n4m_context_t* ctx = new_context_for_isa(isa, THREADS[t]);
            n4m_contingency_t* table = new_table();
            OK(n4m_contingency_update(ctx, table, &reference.view, &predicted.view,
                                      weighted ? &counts.view : NULL));
            check_cells(ctx, table, &naive);
            /* Reading is slow, so each instruction set does it with one thread count. */
            if (t == isa) {
                uint64_t digest = digest_readings(ctx, cfg, table);
                if (isa == 0) {
                    check_scores(ctx, cfg, table, &naive);
                    first_digest = digest;
                }
                CHECK(digest == first_digest);
            }
            n4m_contingency_destroy(table);
            n4m_context_destroy(ctx);
        }
    vector_destroy(&reference);
    vector_destroy(&predicted);
    vector_destroy(&counts);
    n4m_config_destroy(cfg);
    free(naive.cells);
    sample_destroy(&sample);
}

int main(void) {
    for (const Shape* shape = SHAPES; shape->name; shape++) {
        test_shape(*shape, false);
        test_shape(*shape, true);
    }
    return 0;
}
