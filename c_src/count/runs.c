#include "count/runs.h"

void nm_find_runs(Job* job, const Rows* rows, int64_t start, int count, Runs* runs) {
    const Kernels* kernels = nm_kernels(job->settings.isa);
    for (int word = 0; word < MARK_WORDS; word++) runs->ends[word] = 0;
    runs->ends[(count - 1) / 64] = UINT64_C(1) << (count - 1) % 64;
    for (int side = 0; side < 2; side++) {
        Column block = nm_stage_labels(job, &rows->side[side], start, count, &runs->room[side]);
        bool is_signed = block.dtype == N4M_DTYPE_I8 || block.dtype == N4M_DTYPE_I16 ||
                         block.dtype == N4M_DTYPE_I32;
        runs->labels[side] = block.data;
        runs->size[side] = (size_t)block.step;
        runs->sign[side] = is_signed ? UINT64_C(1) << (8 * block.step - 1) : 0;
        runs->count = kernels->mark_changes(block.data, runs->size[side], count, runs->ends);
    }
}

double nm_change_rate(Job* job, const Rows* rows, int64_t start, int count) {
    Runs runs;
    nm_find_runs(job, rows, start, count, &runs);
    return (runs.count - 1) / (count - 1.0);
}

int nm_read_runs(Job* job, const Rows* rows, int64_t start, int count, int64_t labels[2][BLOCK],
                 int64_t* lengths) {
    Runs runs;
    nm_find_runs(job, rows, start, count, &runs);
    int64_t previous = -1;
    for (int word = 0, run = 0; word < MARK_WORDS; word++)
        for (uint64_t bits = runs.ends[word]; bits; bits &= bits - 1, run++) {
            int64_t last = (int64_t)word * 64 + lowest_bit(bits);
            for (int side = 0; side < 2; side++)
                labels[side][run] = label_at(run_labels(&runs, side, 0), last);
            lengths[run] = last - previous;
            previous = last;
        }
    return runs.count;
}
