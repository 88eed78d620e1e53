/* The estimate that sizes a set of places, and the cases that no caller can bring about at will. */
#include "count/count.h"
#include "count/places.h"
#include "support/check.h"
#include "support/memory.h"
#include "support/random.h"

enum { N = 600000 };
static int64_t labels[2][N];

static Column column_at(int side) { return column_of(labels[side], N4M_DTYPE_I64, ""); }

static void test_estimate(Job* job, int64_t distinct, int shift) {
    describe("%d labels, shifted by %d", (int)distinct, shift);
    for (int i = 0; i < N; i++) labels[ROW][i] = i % distinct << shift;
    Column column = column_at(ROW);
    int64_t guess = nm_guess_distinct(job, &column, N);
    CHECK(guess > distinct - distinct / 5 && guess < distinct + distinct / 5);
}

/* Returns whether the set overflowed. If not, each label must have kept a place of its own. */
static bool overflows(Job* job, int64_t expected, int distinct) {
    describe("%d labels where %d were expected", distinct, (int)expected);
    Places places;
    nm_places_open(job, &places, expected);
    /* The first of these hashes to 0. */
    for (int i = 0; i < distinct; i++) labels[ROW][i] = (int64_t)(places.seed + (uint64_t)i);
    Column column = column_at(ROW);
    uint32_t* given = allocate(distinct, sizeof *given);
    for (int start = 0; start < distinct; start += BLOCK)
        nm_place_labels(job, &places, &column, start, block_size(start, distinct), given + start);

    bool* is_taken = allocate(window_length(places.window), sizeof *is_taken);
    is_taken[nm_find_place(&places, (int64_t)(places.seed - 1))] = true;
    for (int i = 0; i < distinct; i++) {
        CHECK(given[i] <= places.window.last);
        if (places.overflowed) continue;
        EQUAL(given[i], nm_find_place(&places, labels[ROW][i]));
        CHECK(!is_taken[given[i]]);
        is_taken[given[i]] = true;
    }
    free(is_taken);
    free(given);
    nm_free((void*)places.hashes);
    return places.overflowed;
}

/* Spreading a side's labels out changes no sum, whichever side it is. */
static void test_one_scattered_side(Job* job, int side) {
    describe("side %d is scattered", side);
    uint64_t state = 0;
    for (int i = 0; i < N; i++) {
        labels[side][i] = random_below(&state, N);
        labels[!side][i] = i % 2 ? labels[side][i] % 50 : random_below(&state, 50);
    }
    static const Roles none;
    Scratch scratch = {0};
    Sums close = {&none, .scratch = &scratch}, scattered = close;
    Rows rows = {N, .side = {column_at(ROW), column_at(COL)}};
    CHECK(!nm_count_or_sum(job, &rows, &close));
    for (int i = 0; i < N; i++) labels[side][i] <<= 40;
    CHECK(!nm_count_or_sum(job, &rows, &scattered));
    EQUAL(N, scattered.n);
    for (int list = ROW; list <= CELLS; list++) EQUAL(close.pairs[list], scattered.pairs[list]);
    nm_scratch_free(&scratch);
}

int main(void) {
    Job job;
    job_start(&job, (Settings){.threads = 2});
    for (int shift = 0; shift <= 40; shift += 20) {
        test_estimate(&job, 20000, shift);
        test_estimate(&job, 300000, shift);
    }
    CHECK(!overflows(&job, N, N));
    CHECK(overflows(&job, 1000, N));
    test_one_scattered_side(&job, ROW);
    test_one_scattered_side(&job, COL);
    OK(job.status);
    return 0;
}
