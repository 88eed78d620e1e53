#include "support/check.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

static _Thread_local char description[256];

void describe(const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(description, sizeof description, format, arguments);
    va_end(arguments);
}

void fail(const char* file, int line, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s:%d: ", file, line);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fprintf(stderr, "\n%s\n", description);
    abort();
}

void check_equal(const char* file, int line, const char* text, int64_t expected, int64_t actual) {
    if (expected != actual)
        fail(file, line, "%s is %" PRId64 ", not %" PRId64, text, actual, expected);
}

void check_close(const char* file, int line, const char* text, double expected, double actual) {
    if (isnan(expected) ? !isnan(actual) : !(fabs(expected - actual) <= 1e-9))
        fail(file, line, "%s is %.17g, not %.17g", text, actual, expected);
}

void* allocate(int64_t count, size_t size) {
    void* memory = calloc(count ? (size_t)count : 1, size);
    CHECK(memory);
    return memory;
}
