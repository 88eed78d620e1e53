/* Colouring pixels by what became of their objects. Label images have long runs, so a label is
 * looked up only where it changes. */
#include "compare/error_map.h"

#include <inttypes.h>
#include <n4m/objects.h>
#include <string.h>

#include "support/parallel.h"

/* A worker needs about a millisecond of pixels: on a busy machine, a thread can take that long to
 * start. */
enum { PIXELS_PER_TASK = 1 << 17, PIXELS_PER_WORKER = 1 << 20 };

typedef struct {
    const Objects* objects;
    const Rows* rows;
    bool* is_matched[2];
    uint8_t* map;
} Painting;

static int64_t find_region(Job* job, const Painting* painting, int side, int64_t label) {
    const Region* regions = painting->objects->regions[side];
    int64_t first = 0, count = painting->objects->region_count[side];
    for (; count > 1; count -= count / 2)
        if (regions[first + count / 2].label <= label) first += count / 2;
    if (count == 1 && regions[first].label == label) return first;
    nm_fail(job, N4M_ERR_INVALID_ARGUMENT,
            "%s has the label %" PRId64 ", which the image of these objects lacks",
            painting->rows->side[side].name, label);
    return -1;
}

/* What one side alone says of the pixels with this label. */
static n4m_pixel_t kind_of(Job* job, const Painting* painting, int side, int64_t label) {
    int64_t region = find_region(job, painting, side, label);
    Role role = region < 0 ? ROLE_DROPPED : painting->objects->regions[side][region].role;
    if (role != ROLE_CLUSTER) return role == ROLE_NOISE ? N4M_PIXEL_BACKGROUND : N4M_PIXEL_DROPPED;
    if (painting->is_matched[side][region]) return N4M_PIXEL_MATCHED;
    return side == ROW ? N4M_PIXEL_MISSED : N4M_PIXEL_SPURIOUS;
}

static n4m_pixel_t combine(n4m_pixel_t reference, n4m_pixel_t predicted) {
    if (reference == N4M_PIXEL_MISSED && predicted == N4M_PIXEL_SPURIOUS) return reference;
    return MAX(reference, predicted);
}

static void paint_block(Job* job, const Painting* painting, int64_t start, int count) {
    int64_t labels[2][BLOCK], lengths[BLOCK];
    int runs = nm_read_runs(job, painting->rows, start, count, labels, lengths);
    n4m_pixel_t kind[2] = {N4M_PIXEL_BACKGROUND, N4M_PIXEL_BACKGROUND};
    for (int run = 0; run < runs && !job->status; start += lengths[run++]) {
        for (int side = ROW; side <= COL; side++)
            if (run == 0 || labels[side][run] != labels[side][run - 1])
                kind[side] = kind_of(job, painting, side, labels[side][run]);
        memset(painting->map + start, combine(kind[ROW], kind[COL]), (size_t)lengths[run]);
    }
}

static void paint_part(Job* job, void* shared, int worker, int64_t task) {
    (void)worker;
    const Painting* painting = shared;
    int64_t end = MIN((task + 1) * PIXELS_PER_TASK, painting->rows->n);
    for (int64_t start = task * PIXELS_PER_TASK; start < end && !job->status; start += BLOCK)
        paint_block(job, painting, start, block_size(start, end));
}

void nm_paint_errors(Job* job, const Objects* objects, Matches matches, const Rows* rows,
                     uint8_t* map) {
    Painting painting = {objects, rows, .map = map};
    for (int side = ROW; side <= COL; side++)
        painting.is_matched[side] = nm_matched_regions(job, objects, matches, side);
    nm_parallel(job, nm_workers(job, rows->n, PIXELS_PER_WORKER),
                divide_up(rows->n, PIXELS_PER_TASK), paint_part, &painting);
    for (int side = ROW; side <= COL; side++) nm_free(painting.is_matched[side]);
}
