/* Numbering distinct labels, whether integers or text. */
#ifndef NM_ENCODE_H
#define NM_ENCODE_H

#include "count/column.h"

typedef enum { ITEMS_INTEGER, ITEMS_FIXED_TEXT, ITEMS_OFFSET_TEXT, ITEMS_VIEW_TEXT } ItemKind;

typedef struct {
    ItemKind kind;
    int64_t n;
    Column column;        /* the integers, or the n + 1 offsets */
    const uint8_t* bytes; /* the text, or the views */
    int64_t size; /* the width of fixed text, the bytes of offset text, or the number of buffers */
    const void* const* buffers;
    const int64_t* buffer_sizes;
} Items;

typedef struct {
    const uint8_t* bytes;
    size_t size;
} Text;

/* Finds a block of strings. Fails the job if one lies outside its buffer. */
void nm_read_text(Job* job, const Items* items, int64_t start, int count, Text* text);

/* The caller frees both arrays, also after a failure. */
typedef struct {
    int32_t* codes;
    int64_t count;
    int64_t* values; /* one for each code */
} Encoding;

/* Codes in order of first appearance. A code's value is the index of its first item. */
Encoding nm_encode(Job* job, const Items* items);

/* Codes in order of label. A code's value is its label. */
Encoding nm_encode_sorted(Job* job, const Column* column, int64_t n);

#endif
