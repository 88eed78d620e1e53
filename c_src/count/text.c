/* The three layouts of text. */
#include <string.h>

#include "count/encode.h"

enum { VIEW_SIZE = 16, LONGEST_INLINE = 12 };

static void read_offset_text(Job* job, const Items* items, int64_t start, int count, Text* text) {
    int64_t offsets[BLOCK + 1];
    nm_read_labels(job, &items->column, start, count, offsets);
    nm_read_labels(job, &items->column, start + count, 1, offsets + count);
    bool valid = offsets[0] >= 0 && offsets[count] <= items->size;
    for (int i = 0; i < count; i++) valid &= offsets[i] <= offsets[i + 1];
    if (!valid)
        nm_fail(job, N4M_ERR_INVALID_ARGUMENT, "offsets must not decrease or leave [0, n_bytes]");
    for (int i = 0; i < count && valid; i++)
        text[i] = (Text){items->bytes + offsets[i], (size_t)(offsets[i + 1] - offsets[i])};
}

static void read_view_text(Job* job, const Items* items, int64_t start, int count, Text* text) {
    for (int i = 0; i < count; i++) {
        const uint8_t* bytes = items->bytes + (start + i) * VIEW_SIZE;
        struct {
            uint32_t size, prefix, buffer, offset;
        } view;
        memcpy(&view, bytes, sizeof view);
        if (view.size <= LONGEST_INLINE) {
            text[i] = (Text){bytes + sizeof view.size, view.size};
        } else if (view.buffer < items->size && items->buffers[view.buffer] &&
                   (int64_t)view.offset + view.size <= items->buffer_sizes[view.buffer]) {
            text[i] = (Text){(const uint8_t*)items->buffers[view.buffer] + view.offset, view.size};
        } else {
            nm_fail(job, N4M_ERR_INVALID_ARGUMENT, "a view lies outside its buffer");
            return;
        }
    }
}

void nm_read_text(Job* job, const Items* items, int64_t start, int count, Text* text) {
    if (items->kind == ITEMS_OFFSET_TEXT)
        read_offset_text(job, items, start, count, text);
    else if (items->kind == ITEMS_VIEW_TEXT)
        read_view_text(job, items, start, count, text);
    else
        for (int i = 0; i < count; i++)
            text[i] = (Text){items->bytes + (start + i) * items->size, (size_t)items->size};
}
