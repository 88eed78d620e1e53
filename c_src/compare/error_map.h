#ifndef NM_ERROR_MAP_H
#define NM_ERROR_MAP_H

#include "count/column.h"
#include "measures/objects/objects.h"

/* Writes an n4m_pixel_t for each of the rows. Fails the job at a label that has no region. */
void nm_paint_errors(Job* job, const Objects* objects, Matches matches, const Rows* rows,
                     uint8_t* map);

#endif
