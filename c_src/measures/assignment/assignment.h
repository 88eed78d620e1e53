#ifndef NM_ASSIGNMENT_H
#define NM_ASSIGNMENT_H

#include "table/table.h"

/* A search adds up three weights, which must fit 63 bits. */
#define MAX_ASSIGNED_WEIGHT ((int64_t)1 << 60)

/* The one-to-one pairing of rows and columns with the largest total, in which either may stay
 * unpaired. The cells are sorted by row, and their counts are weights from 0 to
 * MAX_ASSIGNED_WEIGHT. Returns each row's cell or NULL, in an array that the caller frees. */
const Cell** nm_assign(Job* job, const Cell* cells, int64_t count, int64_t rows, int64_t cols);

#endif
