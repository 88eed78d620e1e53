#include "fuzz/input.h"

#include "support/random.h"

/* Shorter vectors are read from the input. Longer ones are drawn from a pattern. */
enum { SPELLED_OUT = 32 };

int choose(Input* input, int limit) {
    if (input->left == 0) return 0;
    input->left--;
    return *input->next++ % limit;
}

int64_t choose_length(Input* input) {
    int size_class = choose(input, 256), n = choose(input, 256);
    if (size_class == 201) return (1 << 14) - 8 + 16 * n; /* where the library starts to sample */
    return size_class > 240 ? 5 * n : n % SPELLED_OUT;
}

static Labels store(Input* input, int64_t* values, int64_t n, Type type) {
    return (Labels){values, vector_create(values, n, type.dtype, choose(input, LAYOUT_COUNT))};
}

static int64_t clamp(int64_t value, Type type) {
    return value < type.lowest ? type.lowest : value > type.highest ? type.highest : value;
}

Labels choose_labels(Input* input, int64_t n) {
    Type type = TYPES[choose(input, TYPE_COUNT)];
    const int64_t bases[] = {0, -2, type.lowest, type.highest - 9};
    uint64_t base = (uint64_t)bases[choose(input, LENGTH_OF(bases))],
             state = (uint64_t)choose(input, 256);
    int shift = choose(input, 128), clusters = 1 + choose(input, 256), run = 1 << choose(input, 8);
    if (clusters > 200) clusters = (clusters - 200) * 100;
    int64_t* values = allocate(n, sizeof *values);
    for (int64_t i = 0, cluster = 0; i < n; i++) {
        if (n < SPELLED_OUT)
            cluster = choose(input, clusters < 256 ? clusters : 256);
        else if (i % run == 0)
            cluster = random_below(&state, clusters);
        uint64_t offset = shift == 64 ? scramble((uint64_t)cluster)
                                      : (uint64_t)cluster << (shift < 64 ? shift : 0);
        values[i] = clamp((int64_t)(base + offset), type);
    }
    if (n > 0 && choose(input, 4) == 1)
        values[random_below(&state, n)] = clamp(INT64_C(1) << choose(input, 63), type);
    return store(input, values, n, type);
}

Labels choose_counts(Input* input, int64_t n) {
    Type type = TYPES[choose(input, TYPE_COUNT)];
    uint64_t state = 0;
    int shift = choose(input, 256) - 205;
    int64_t* values = allocate(n, sizeof *values);
    for (int64_t i = 0, room = INT64_C(1) << 53; i < n; room -= values[i++]) {
        int64_t count = n < SPELLED_OUT ? choose(input, 256) : random_below(&state, 4);
        count <<= shift > 0 && i < 4 ? shift : 0;
        values[i] = clamp(count < room ? count : room, type);
    }
    return store(input, values, n, type);
}

void labels_destroy(Labels* labels) {
    free(labels->values);
    vector_destroy(&labels->stored);
}
