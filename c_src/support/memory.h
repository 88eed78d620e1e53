/* All allocation. Each function fails the job and returns NULL if memory runs out. */
#ifndef NM_MEMORY_H
#define NM_MEMORY_H

#include "support/job.h"

void* nm_allocate(Job* job, int64_t count, size_t size);
void* nm_allocate_zeroed(Job* job, int64_t count, size_t size);
void nm_free(void* memory);

/* Moves the first `kept` elements to a block of `count`. On failure, returns `memory` as it was. */
void* nm_resize(Job* job, void* memory, int64_t kept, int64_t count, size_t size);

/* Blocks that are freed together. */
typedef struct {
    void* newest;
    char* room; /* the owner's own memory, which serves the blocks that fit in it */
    size_t room_left;
} Scratch;

enum { CACHE_LINE = 64 };

static inline size_t whole_lines(size_t bytes) {
    return (bytes + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
}

/* Declares a Scratch that starts on the stack, so that a small job calls no allocator. */
#define STACK_SCRATCH(name, bytes)                                                                 \
    _Alignas(CACHE_LINE) char name##_room[bytes];                                                  \
    Scratch name = {NULL, name##_room, sizeof name##_room}

void* nm_scratch(Job* job, Scratch* scratch, int64_t count, size_t size);
void* nm_scratch_zeroed(Job* job, Scratch* scratch, int64_t count, size_t size);
void nm_scratch_free(Scratch* scratch);

#endif
