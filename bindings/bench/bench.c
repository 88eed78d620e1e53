/* The plain C call. Like the other scripts here, it prints a line per case: caller, items, seconds.
 * All use the same labels: 20 scattered clusters, of which the prediction moves one item in five.
 */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include <n4m/metrics.h>

enum { MOST_ITEMS = 5000000, ROUNDS = 7 };

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static void report(const char* caller, int32_t threads, n4m_dtype_t dtype, void* reference,
                   void* predicted, int64_t n) {
    n4m_context_t* ctx;
    if (n4m_context_create(&ctx) || n4m_context_set_num_threads(ctx, threads)) exit(1);
    n4m_matrix_view_t a = {reference, n, 1, 1, 1, dtype, 0}, b = {predicted, n, 1, 1, 1, dtype, 0};
    int calls = n < MOST_ITEMS ? 1000 : 10;
    double best = 1e9, score;
    for (int round = 0; round < ROUNDS; round++) {
        double start = now();
        for (int i = 0; i < calls; i++)
            if (n4m_preflight_score(ctx, NULL, "adjusted_rand_index", &a, &b, NULL, &score))
                exit(1);
        double seconds = (now() - start) / calls;
        if (seconds < best) best = seconds;
    }
    printf("%s\t%lld\t%g\n", caller, (long long)n, best);
    n4m_context_destroy(ctx);
}

int main(void) {
    static int32_t integers[2][MOST_ITEMS];
    static double doubles[2][MOST_ITEMS];
    for (int64_t i = 0; i < MOST_ITEMS; i++) {
        int64_t scattered = i * i % 1000003;
        doubles[0][i] = integers[0][i] = (int32_t)(scattered % 20);
        doubles[1][i] = integers[1][i] = (int32_t)((i % 5 ? scattered : scattered / 20) % 20);
    }
    for (int64_t n = 1000; n <= MOST_ITEMS; n *= 5000) {
        report("C, int32", 0, N4M_DTYPE_I32, integers[0], integers[1], n);
        report("C, int32, one thread", 1, N4M_DTYPE_I32, integers[0], integers[1], n);
        report("C, double", 0, N4M_DTYPE_F64, doubles[0], doubles[1], n);
    }
    return 0;
}
