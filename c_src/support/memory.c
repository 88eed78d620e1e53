#define _GNU_SOURCE
#include "support/memory.h"

#include <stdlib.h>
#include <string.h>

#if defined(__linux__)
#include <sys/mman.h>
#endif

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
#endif
#endif
/* Padding, and blocks that share a Scratch's room, would hide overruns from AddressSanitizer. */
#if defined(ASAN_POISON_MEMORY_REGION)
enum { USES_ROOM = false };
#else
enum { USES_ROOM = true };
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)(start))
#endif

enum { HUGE_PAGE = 2 << 20 };

/* Lies just before the memory that callers see. */
typedef struct {
    void* block;
    void* older; /* in a Scratch */
} Header;

static Header* header_of(void* memory) { return (Header*)memory - 1; }

/* Faulting in 4 KB pages costs more than most passes over them, so large blocks ask for huge
 * ones. Small blocks start a cache line, which keeps workers' blocks apart. */
static size_t alignment_for(size_t bytes) {
#if defined(MADV_HUGEPAGE)
    if (bytes >= HUGE_PAGE / 2) return HUGE_PAGE;
#endif
    (void)bytes;
    return CACHE_LINE;
}

void* nm_allocate(Job* job, int64_t count, size_t size) {
    if (job->status) return NULL;
    double wanted = (double)count * (double)size;
    if (count >= 0 && wanted < (double)(PTRDIFF_MAX - (ptrdiff_t)4 * HUGE_PAGE)) {
        size_t bytes = (size_t)count * size, alignment = alignment_for(bytes);
        bytes = (bytes + alignment - 1) & ~(alignment - 1);
        char* block = malloc(sizeof(Header) + alignment + bytes);
        if (block) {
            char* memory = block + sizeof(Header);
            memory += (0 - (uintptr_t)memory) & (alignment - 1);
#if defined(MADV_HUGEPAGE)
            if (alignment == HUGE_PAGE) madvise(memory, bytes, MADV_HUGEPAGE);
#endif
            header_of(memory)->block = block;
            char* end = memory + (size_t)count * size;
            ASAN_POISON_MEMORY_REGION(end,
                                      (size_t)(block + sizeof(Header) + alignment + bytes - end));
            return memory;
        }
    }
    nm_fail(job, N4M_ERR_OUT_OF_MEMORY, "could not allocate %.0f bytes", wanted);
    return NULL;
}

void* nm_allocate_zeroed(Job* job, int64_t count, size_t size) {
    void* memory = nm_allocate(job, count, size);
    return memory ? memset(memory, 0, (size_t)count * size) : NULL;
}

void nm_free(void* memory) {
    if (memory) free(header_of(memory)->block);
}

void* nm_resize(Job* job, void* memory, int64_t kept, int64_t count, size_t size) {
    void* resized = nm_allocate(job, count, size);
    if (!resized) return memory;
    if (kept) memcpy(resized, memory, (size_t)kept * size);
    nm_free(memory);
    return resized;
}

void* nm_scratch(Job* job, Scratch* scratch, int64_t count, size_t size) {
    if (USES_ROOM && !job->status && (uint64_t)count < scratch->room_left) {
        uint64_t bytes = ((uint64_t)count * size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
        if (bytes <= scratch->room_left) {
            void* memory = scratch->room;
            scratch->room += bytes;
            scratch->room_left -= (size_t)bytes;
            return memory;
        }
    }
    void* memory = nm_allocate(job, count, size);
    if (memory) {
        header_of(memory)->older = scratch->newest;
        scratch->newest = memory;
    }
    return memory;
}

void* nm_scratch_zeroed(Job* job, Scratch* scratch, int64_t count, size_t size) {
    void* memory = nm_scratch(job, scratch, count, size);
    return memory ? memset(memory, 0, (size_t)count * size) : NULL;
}

void nm_scratch_free(Scratch* scratch) {
    while (scratch->newest) {
        void* memory = scratch->newest;
        scratch->newest = header_of(memory)->older;
        nm_free(memory);
    }
}
