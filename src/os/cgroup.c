// Finding the hierarchies through /proc/self/mountinfo would cost more than all the rest, so we rely on the layout
// that systemd and every container runtime use.
#include "os/cgroup.h"

#include "base/memory.h"
#include "os/file.h"

#include <string.h>

typedef uint64_t LimitReader(const char *directory);

// The number at a position among a file's words. "max", -1 and a missing file all mean that there is no limit.
static uint64_t read_number(const char *directory, const char *name, int position) {
    AUTO_FREE char *path = checked_format("%s/%s", directory, name);
    AUTO_FREE char *contents = os_read_file(path, NULL);
    char *rest = contents;
    while (position-- > 0) strsep(&rest, " ");
    long long number = rest ? strtoll(rest, NULL, 10) : 0;
    return number > 0 ? (uint64_t)number : CGROUP_UNLIMITED;
}

static uint64_t read_quota(const char *directory, const char *quota_file, const char *period_file, int position) {
    uint64_t quota = read_number(directory, quota_file, 0);
    if (quota == CGROUP_UNLIMITED) return quota;
    uint64_t period = read_number(directory, period_file, position);
    return period == CGROUP_UNLIMITED ? period : (quota + period - 1) / period;
}

static uint64_t memory_v1(const char *directory) { return read_number(directory, "memory.limit_in_bytes", 0); }
static uint64_t memory_v2(const char *directory) { return read_number(directory, "memory.max", 0); }
static uint64_t quota_v1(const char *directory) {
    return read_quota(directory, "cpu.cfs_quota_us", "cpu.cfs_period_us", 0);
}
static uint64_t quota_v2(const char *directory) { return read_quota(directory, "cpu.max", "cpu.max", 1); }

// Lowers *limit to that of a group and its ancestors. A container may have its own group mounted as the root, in
// which case the longer paths do not exist.
static void tighten(uint64_t *limit, LimitReader *read, const char *mount, const char *hierarchy, const char *group) {
    AUTO_FREE char *directory = checked_format("%s%s%s", mount, hierarchy, strcmp(group, "/") == 0 ? "" : group);
    char *below_root = directory + strlen(mount) + strlen(hierarchy);
    for (;;) {
        uint64_t found = read(directory);
        *limit = MINIMUM(*limit, found);
        char *slash = strrchr(below_root, '/');
        if (!slash) return;
        *slash = '\0';
    }
}

CgroupLimits cgroup_limits(const char *membership, const char *mount) {
    CgroupLimits limits = {CGROUP_UNLIMITED, CGROUP_UNLIMITED};
    AUTO_FREE char *copy = checked_strdup(membership);
    // Each line is "id:controller,controller:/group"; that of version 2 names no controller.
    for (char *lines = copy; lines;) {
        char *group = strsep(&lines, "\n");
        strsep(&group, ":");
        char *controllers = strsep(&group, ":");
        if (!group) continue;
        if (!*controllers) {
            tighten(&limits.memory, memory_v2, mount, "", group);
            tighten(&limits.processors, quota_v2, mount, "", group);
        }
        while (controllers) {
            const char *controller = strsep(&controllers, ",");
            if (strcmp(controller, "memory") == 0) tighten(&limits.memory, memory_v1, mount, "/memory", group);
            if (strcmp(controller, "cpu") == 0) tighten(&limits.processors, quota_v1, mount, "/cpu", group);
        }
    }
    return limits;
}
