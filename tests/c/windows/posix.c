#include "posix.h"

#include <stdlib.h>
#include <windows.h>

static DWORD page_mode(int protection) {
    if (protection & PROT_WRITE) return PAGE_READWRITE;
    return protection & PROT_READ ? PAGE_READONLY : PAGE_NOACCESS;
}

void* mmap(void* address, size_t size, int protection, int flags, int file, long offset) {
    (void)flags, (void)file, (void)offset;
    return VirtualAlloc(address, size, MEM_RESERVE | MEM_COMMIT, page_mode(protection));
}

int mprotect(void* address, size_t size, int protection) {
    DWORD before;
    return VirtualProtect(address, size, page_mode(protection), &before) ? 0 : -1;
}

int munmap(void* address, size_t size) {
    (void)size;
    return VirtualFree(address, 0, MEM_RELEASE) ? 0 : -1;
}

long sysconf(int name) {
    (void)name;
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return (long)system.dwPageSize;
}

int setenv(const char* name, const char* value, int overwrites) {
    return overwrites || !getenv(name) ? _putenv_s(name, value) : 0;
}

int unsetenv(const char* name) { return _putenv_s(name, ""); }
