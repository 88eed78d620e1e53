/* The objects of one image, and how they match at a threshold of intersection over union. */
#ifndef NM_OBJECTS_H
#define NM_OBJECTS_H

#include "support/memory.h"
#include "table/roles.h"

/* The pixels that have one label on one side. */
typedef struct {
    int64_t label;
    int64_t size; /* without dropped pixels */
    double best_iou;
    /* ROLE_CLUSTER for an object, ROLE_NOISE for background, ROLE_DROPPED if no pixel is left. */
    Role role;
    uint32_t parts; /* how many objects of the other side lie mostly in this one */
} Region;

typedef struct {
    Cell cell; /* `at` indexes the regions */
    double iou;
    /* The highest IoU that either object has with a third, or -1. At any threshold above it, the
     * two objects have no other candidate. */
    double rival_iou;
} Overlap;

typedef struct {
    Scratch memory;
    Region* regions[2]; /* sorted by label */
    int64_t region_count[2];
    int64_t object_count[2];
    Overlap* overlaps; /* between objects only, sorted by row and then by column */
    int64_t overlap_count;
} Objects;

/* `background` has NULL for a side without one. The caller frees `memory`, even on failure. */
Objects nm_find_objects(Job* job, const Table* raw, const Roles* roles,
                        const int64_t* const background[2]);

static inline Region* overlap_region(const Objects* objects, const Overlap* overlap, int side) {
    return &objects->regions[side][overlap->cell.at[side]];
}

static inline int64_t overlap_union(const Objects* objects, const Overlap* overlap) {
    return overlap_region(objects, overlap, ROW)->size +
           overlap_region(objects, overlap, COL)->size - overlap->cell.count;
}

/* Whether more than half of the overlap's object on `side` lies in the other. */
static inline bool lies_mostly_in_other(const Objects* objects, const Overlap* overlap, int side) {
    return 2 * overlap->cell.count > overlap_region(objects, overlap, side)->size;
}

/* Whether the overlap's object on `side` holds most of the other one, and most of a third: a split
 * of a row, or a merge by a column. */
static inline bool is_one_of_its_parts(const Objects* objects, const Overlap* overlap, int side) {
    return overlap_region(objects, overlap, side)->parts > 1 &&
           lies_mostly_in_other(objects, overlap, !side);
}

typedef struct {
    const Overlap** pairs; /* the caller frees it */
    int64_t count;         /* 0 if the job has failed */
} Matches;

/* The most pairs with an IoU of `threshold` or more, and among those the largest total IoU. */
Matches nm_match_objects(Job* job, const Objects* objects, double threshold);

/* Whether each region of one side is in a pair, in an array that the caller frees. */
bool* nm_matched_regions(Job* job, const Objects* objects, Matches matches, int side);

#endif
