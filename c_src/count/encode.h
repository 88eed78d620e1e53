/* Numbering distinct integers. */
#ifndef NM_ENCODE_H
#define NM_ENCODE_H

#include "count/column.h"

/* The caller frees both arrays, also after a failure. */
typedef struct {
    int32_t* codes;
    int64_t count;
    int64_t* values; /* one for each code */
} Encoding;

/* Fails the job if there are too many items for 32-bit codes. */
void nm_check_encodable(Job* job, uint64_t n);

/* Codes in order of first appearance. A code's value is the index of its first item. */
Encoding nm_encode(Job* job, const Column* column, int64_t n);

/* Codes in order of label. A code's value is its label. */
Encoding nm_encode_sorted(Job* job, const Column* column, int64_t n);

#endif
