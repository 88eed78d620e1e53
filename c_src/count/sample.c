#include "count/sample.h"

#include "count/hash.h"
#include "support/memory.h"
#include "support/sort.h"

enum { RUN_PROBES = 16, PROBE_LENGTH = 64 };

/* A row in the i-th of `parts` equal stretches, at a varying place so that no period hides. */
static int64_t position(int64_t n, int64_t parts, int64_t i) {
    uint64_t stretch = (uint64_t)(n / parts);
    return i * (int64_t)stretch + (int64_t)wide_product(hash_integer(i, GOLDEN), stretch).high;
}

static void sample_block(Job* job, const Rows* rows, int64_t parts, int64_t first, int count,
                         int64_t labels[2][BLOCK]) {
    int64_t positions[BLOCK];
    for (int i = 0; i < count; i++) positions[i] = position(rows->n, parts, first + i);
    /* Sorted labels have their extremes at the ends. */
    if (first == 0) positions[0] = 0;
    if (first + count == parts) positions[count - 1] = rows->n - 1;
    for (int side = 0; side < 2; side++)
        nm_gather_labels(job, &rows->side[side], positions, count, labels[side]);
}

void nm_guess_windows(Job* job, const Rows* rows, Window window[2]) {
    int64_t parts = MIN(MAX(rows->n / 256, 256), 2048), labels[2][BLOCK];
    int64_t range[2][2] = {{INT64_MAX, INT64_MIN}, {INT64_MAX, INT64_MIN}};
    const IntegerKernels* kernels = &nm_kernels(job->settings.isa)->integers[INT_I64];
    for (int64_t first = 0; first < parts; first += BLOCK) {
        int count = block_size(first, parts);
        sample_block(job, rows, parts, first, count, labels);
        for (int side = 0; side < 2; side++) kernels->stretch(labels[side], count, range[side]);
    }
    for (int side = 0; side < 2; side++) {
        uint64_t span = (uint64_t)range[side][1] - (uint64_t)range[side][0];
        int64_t margin = (int64_t)((double)span * 14 / (double)parts) + 2;
        window[side] = nm_padded_window(&rows->side[side], range[side][0], range[side][1], margin);
    }
}

double nm_guess_change_rate(Job* job, const Rows* rows) {
    if (rows->n < (int64_t)4 * RUN_PROBES * PROBE_LENGTH) return 1;
    int changes = 0;
    for (int probe = 0; probe < RUN_PROBES; probe++) {
        int64_t start = position(rows->n - PROBE_LENGTH, RUN_PROBES, probe);
        int64_t labels[2][BLOCK], lengths[BLOCK];
        changes += nm_read_runs(job, rows, start, PROBE_LENGTH, labels, lengths) - 1;
    }
    return changes / (RUN_PROBES * (PROBE_LENGTH - 1.0));
}

/* Chao's estimate (1984), from the pairs seen once and twice. */
int64_t nm_guess_cells(Job* job, const Rows* rows) {
    int64_t parts = MIN(rows->n / 256, 4096), labels[2][BLOCK];
    if (parts < BLOCK) return rows->n;
    Entry* seen = nm_allocate(job, 2 * parts, sizeof *seen);
    if (!seen) return 0;
    for (int64_t first = 0; first < parts; first += BLOCK) {
        int count = block_size(first, parts);
        sample_block(job, rows, parts, first, count, labels);
        for (int i = 0; i < count; i++)
            seen[first + i] = (Entry){hash_pair(labels[0][i], labels[1][i], 0), 1};
    }
    nm_sort(job, seen, seen + parts, parts);
    int64_t distinct = nm_add_equal_keys(seen, parts), once = 0, twice = 0;
    for (int64_t i = 0; i < distinct; i++) {
        once += seen[i].value == 1;
        twice += seen[i].value == 2;
    }
    nm_free(seen);
    if (twice == 0 && once > parts / 4) return rows->n;
    return distinct + once * once / (2 * twice + 2);
}
