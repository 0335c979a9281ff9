#include "os/machine.h"

#include "base/memory.h"
#include "base/options.h"
#include "os/cgroup.h"
#include "os/file.h"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

static pthread_once_t is_measured = PTHREAD_ONCE_INIT;
static int processor_count;
static size_t memory_size;

static void measure(void) {
    AUTO_FREE char *membership = options.use_container_support ? os_read_file("/proc/self/cgroup", NULL) : NULL;
    CgroupLimits limits = cgroup_limits(membership ? membership : "", "/sys/fs/cgroup");

    cpu_set_t allowed;
    long processors =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN);
    processor_count = (int)MINIMUM((uint64_t)processors, limits.processors);

    size_t physical = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    memory_size = MINIMUM(physical, limits.memory);
}

int os_processor_count(void) {
    if (options.active_processor_count) return options.active_processor_count;
    pthread_once(&is_measured, measure);
    return processor_count;
}

size_t os_memory_size(void) {
    if (options.max_ram) return options.max_ram;
    pthread_once(&is_measured, measure);
    return memory_size;
}
