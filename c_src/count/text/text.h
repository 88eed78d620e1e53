/* Numbering distinct strings. */
#ifndef NM_TEXT_H
#define NM_TEXT_H

#include <n4m/text.h>

#include "count/encode.h"

enum { ABSENT = -1 }; /* as a code */

typedef n4m_string_t Text;

/* Checked chunks, read as one column. */
typedef struct {
    const n4m_text_chunk_t* chunks;
    int64_t chunk_count;
    int64_t* starts; /* each chunk's first item; the caller frees this */
    int64_t n;
} TextColumn;

TextColumn nm_text_column(Job* job, const n4m_text_chunk_t* chunks, int64_t chunk_count);

/* The readers take up to BLOCK items, and fail the job at one that lies outside its buffer. */
void nm_read_text(Job* job, const TextColumn* column, int64_t start, int count, Text* out);
void nm_gather_text(Job* job, const TextColumn* column, const int64_t* positions, int count,
                    Text* out);

/* As nm_encode. */
Encoding nm_encode_text(Job* job, const TextColumn* column);

/* Its two ways. Each fills in an encoding whose codes are allocated. The first returns false, and
 * allocates nothing more, if there are too many distinct strings for it. */
bool nm_encode_by_dictionary(Job* job, const TextColumn* column, Encoding* out);
void nm_encode_by_partition(Job* job, const TextColumn* column, Encoding* out);

#endif
