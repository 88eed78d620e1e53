/* A string in Apache Arrow's binary view layout. */
#ifndef TEST_TEXT_VIEW_H
#define TEST_TEXT_VIEW_H

#include <stdint.h>
#include <string.h>

typedef struct {
    int32_t size, prefix, buffer, offset;
} TextView;

/* `bytes` is the start of the buffer. Up to 12 bytes are held in the view itself. */
static inline TextView text_view(const void* bytes, int32_t buffer, int64_t offset, int64_t size) {
    TextView view = {(int32_t)size, 0, size > 12 ? buffer : 0, size > 12 ? (int32_t)offset : 0};
    memcpy((char*)&view + sizeof view.size, (const char*)bytes + offset,
           size > 12 ? 4 : (size_t)size);
    return view;
}

#endif
