#include "support/quota.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

/* The first two numbers in the file. One that is missing or a word, such as "max", reads as 0. */
static bool read_numbers(const char* root, const char* name, long long numbers[2]) {
    char path[256], line[64], *rest;
    (void)snprintf(path, sizeof path, "%s/%s", root, name);
    FILE* file = fopen(path, "re"); /* "e": a program that another thread starts must not get it */
    if (!file) return false;
    bool was_read = fgets(line, sizeof line, file) != NULL;
    (void)fclose(file);
    if (!was_read) return false;
    numbers[0] = strtoll(line, &rest, 10);
    numbers[1] = strtoll(rest, NULL, 10);
    return true;
}

static int in_cpus(long long quota, long long period) {
    if (quota <= 0 || period <= 0) return INT_MAX;
    long long cpus = (quota - 1) / period + 1;
    return cpus < INT_MAX ? (int)cpus : INT_MAX;
}

int nm_cpu_quota(const char* root) {
    long long quota[2], period[2];
    if (read_numbers(root, "cpu.max", quota)) return in_cpus(quota[0], quota[1]);
    if (read_numbers(root, "cpu/cpu.cfs_quota_us", quota) &&
        read_numbers(root, "cpu/cpu.cfs_period_us", period))
        return in_cpus(quota[0], period[0]);
    return INT_MAX;
}
