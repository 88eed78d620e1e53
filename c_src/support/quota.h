/* A container's limit on CPU time. Threads beyond it only get the whole process throttled. */
#ifndef NM_QUOTA_H
#define NM_QUOTA_H

/* The quota in CPUs, rounded up, of the Linux control groups (version 2, or else 1) mounted at
 * `root`; INT_MAX without one. A container sees its own group at /sys/fs/cgroup. */
int nm_cpu_quota(const char* root);

#endif
