/* The CPU quota, read from imitations of the control groups' files. */
#include <limits.h>
#include <stdio.h>

#include "support/check.h"
#include "support/parallel.h"
#include "support/quota.h"

#if defined(__linux__)

#include <sys/stat.h>

static char root[] = "cgroup-XXXXXX";

static const char* path_of(const char* name) {
    static char path[64];
    snprintf(path, sizeof path, "%s/%s", root, name);
    return path;
}

static int quota_with(const char* name, const char* text) {
    FILE* file = fopen(path_of(name), "w");
    CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
    return nm_cpu_quota(root);
}

static void test_files(void) {
    CHECK(mkdtemp(root) && mkdir(path_of("cpu"), 0700) == 0);
    EQUAL(INT_MAX, nm_cpu_quota(root));
    EQUAL(INT_MAX, quota_with("cpu/cpu.cfs_quota_us", "250000\n"));
    EQUAL(3, quota_with("cpu/cpu.cfs_period_us", "100000\n"));
    EQUAL(INT_MAX, quota_with("cpu/cpu.cfs_quota_us", "-1\n"));
    EQUAL(4, quota_with("cpu/cpu.cfs_quota_us", "400000\n"));
    EQUAL(4, quota_with("cpu.max", ""));
    EQUAL(2, quota_with("cpu.max", "200000 100000\n"));
    EQUAL(1, quota_with("cpu.max", "1000 100000\n"));
    EQUAL(INT_MAX, quota_with("cpu.max", "max 100000\n"));
    const char* names[] = {"cpu.max", "cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us", "cpu", ""};
    for (int i = 0; i < LENGTH_OF(names); i++) EQUAL(0, remove(path_of(names[i])));
}

static void test_only_the_default_is_capped(void) {
    int quota = 1;
    Job job;
    job_start(&job, (Settings){.cpu_quota = &quota});
    EQUAL(1, nm_workers(&job, 1000, 1));
    job.settings.threads = 3;
    EQUAL(3, nm_workers(&job, 1000, 1));
}

int main(void) {
    test_files();
    test_only_the_default_is_capped();
    return 0;
}

#else

int main(void) { return SKIPPED; }

#endif
