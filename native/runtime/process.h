// What the process's circumstances mean for threads.
#pragma once

#include <stdbool.h>

// How many cores' worth of time the process's control groups allow, rounded up; INT_MAX if they set no limit.
// `membership` is /proc/self/cgroup, and `mount` is /sys/fs/cgroup.
int memrefCpuQuota(const char *membership, const char *mount);

// Whether this process is a fork of another, and has not run a new program since.
bool memrefIsForked(void);
