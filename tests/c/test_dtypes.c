/* Every dtype and layout is read exactly, and nothing beside it is touched. */
#include "support/isa.h"
#include "support/naive.h"
#include "support/random.h"
#include "support/vector.h"

typedef enum { LOWEST, HIGHEST, BOTH_ENDS, PLACE_COUNT } Place;

static n4m_context_t* ctx;
static uint64_t state;

static int64_t* draw_labels(Type type, Place place, int64_t n) {
    int64_t* labels = allocate(n, sizeof *labels);
    for (int64_t i = 0; i < n; i++) {
        int64_t offset = random_below(&state, type.dtype == N4M_DTYPE_BOOL ? 2 : 7);
        bool is_high = place == BOTH_ENDS ? random_below(&state, 2) : place == HIGHEST;
        labels[i] = is_high ? type.highest - offset : type.lowest + offset;
    }
    return labels;
}

static void check_range(const Vector* vector, const int64_t* labels, int64_t n) {
    int64_t lowest, highest, low = n ? labels[0] : 0, high = low;
    for (int64_t i = 0; i < n; i++) {
        if (labels[i] < low) low = labels[i];
        if (labels[i] > high) high = labels[i];
    }
    OK(n4m_labels_range(ctx, &vector->view, &lowest, &highest));
    EQUAL(low, lowest);
    EQUAL(high, highest);
}

static void test_case(Type type, Place place, int layout, int64_t n) {
    Type other = TYPES[random_below(&state, TYPE_COUNT)];
    describe("%s with %s, place %d, layout %d, %d rows", n4m_dtype_to_string(type.dtype),
             n4m_dtype_to_string(other.dtype), place, layout, (int)n);
    int64_t* values[] = {draw_labels(type, place, n), draw_labels(other, HIGHEST, n),
                         draw_labels((Type){type.dtype, 0, 0}, LOWEST, n)};
    Vector vectors[3];
    for (int i = 0; i < 3; i++)
        vectors[i] = vector_create(values[i], n, (i == 1 ? other : type).dtype, layout);

    Naive naive = {0};
    naive_add(&naive, values[0], values[1], NULL, n);
    Naive swapped = {0};
    naive_add(&swapped, values[1], values[0], values[2], n);
    n4m_contingency_t *plain = new_table(), *weighted = new_table();
    OK(n4m_contingency_update(ctx, plain, &vectors[0].view, &vectors[1].view, NULL));
    OK(n4m_contingency_update(ctx, weighted, &vectors[1].view, &vectors[0].view, &vectors[2].view));
    check_cells(ctx, plain, &naive);
    check_cells(ctx, weighted, &swapped);
    check_range(&vectors[0], values[0], n);
    n4m_contingency_destroy(plain);
    n4m_contingency_destroy(weighted);
    for (int i = 0; i < 3; i++) {
        vector_destroy(&vectors[i]);
        free(values[i]);
    }
    free(naive.cells);
    free(swapped.cells);
}

int main(int argc, char** argv) {
    use_instruction_set(argc, argv);
    /* Around the widths of vector registers and of the library's blocks. */
    const int64_t lengths[] = {0, 1, 2, 7, 8, 9, 31, 33, 63, 64, 65, 255, 256, 257, 513, 1025};
    const int64_t sampled_length = 32771;
    ctx = new_context(1);
    for (int t = 0; t < TYPE_COUNT; t++)
        for (Place place = LOWEST; place < PLACE_COUNT; place++) {
            for (int i = 0; i < LENGTH_OF(lengths); i++)
                test_case(TYPES[t], place, PLAIN, lengths[i]);
            for (int layout = 0; layout < LAYOUT_COUNT; layout++)
                test_case(TYPES[t], place, layout, 600);
            test_case(TYPES[t], place, PLAIN, sampled_length);
            test_case(TYPES[t], place, STRIDED | MISALIGNED, sampled_length);
        }
    n4m_context_destroy(ctx);
    return 0;
}
