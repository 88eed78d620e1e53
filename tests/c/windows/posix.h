/* The POSIX calls that the tests make and MinGW lacks. Every test includes this first on Windows.
 */
#ifndef TEST_POSIX_H
#define TEST_POSIX_H

#include <stddef.h>

enum { PROT_NONE = 0, PROT_READ = 1, PROT_WRITE = 2, MAP_PRIVATE = 1, MAP_ANONYMOUS = 2 };
enum { _SC_PAGESIZE };
#define MAP_FAILED NULL

/* Anonymous memory only. */
void* mmap(void* address, size_t size, int protection, int flags, int file, long offset);
int mprotect(void* address, size_t size, int protection);
int munmap(void* address, size_t size);
/* _SC_PAGESIZE only. */
long sysconf(int name);
int setenv(const char* name, const char* value, int overwrites);
int unsetenv(const char* name);

#endif
