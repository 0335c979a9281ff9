// cgroup.h: the limits that a control group, version 1 or 2, and its ancestors put on a process.
#pragma once

#include "base/common.h"

#define CGROUP_UNLIMITED UINT64_MAX

typedef struct {
    uint64_t memory;      // In bytes.
    uint64_t processors;  // The CPU quota, rounded up.
} CgroupLimits;

// `membership` is the text of /proc/self/cgroup, and `mount` is where the hierarchies are: /sys/fs/cgroup.
CgroupLimits cgroup_limits(const char *membership, const char *mount);
