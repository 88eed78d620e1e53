/* Assertions that stay on in every build. The first failure ends the program. */
#ifndef TEST_CHECK_H
#define TEST_CHECK_H

#include <n4m/metrics.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define LENGTH_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* The exit status of a test that cannot run on this machine. */
enum { SKIPPED = 77 };

#define CHECK(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, "%s", #condition))
#define EQUAL(expected, actual) check_equal(__FILE__, __LINE__, #actual, expected, actual)
#define CLOSE(expected, actual) check_close(__FILE__, __LINE__, #actual, expected, actual)
#define OK(call) EQUAL(N4M_OK, call)
#define INVALID(call) EQUAL(N4M_ERR_INVALID_ARGUMENT, call)
#define NULL_REFUSED(call) EQUAL(N4M_ERR_NULL_POINTER, call)

_Noreturn void fail(const char* file, int line, const char* format, ...);
void check_equal(const char* file, int line, const char* text, int64_t expected, int64_t actual);
/* Within 1e-9, or both NaN. */
void check_close(const char* file, int line, const char* text, double expected, double actual);

/* Names the case that this thread is running, for the message of a failure. */
void describe(const char* format, ...);

/* Zeroed, never NULL, and outside the reach of injected faults. */
void* allocate(int64_t count, size_t size);

#endif
