#include "os/clock.h"

#include <sys/resource.h>
#include <time.h>

static int64_t read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * NANOSECONDS_PER_SECOND + now.tv_nsec;
}

int64_t os_monotonic_nanoseconds(void) { return read_clock(CLOCK_MONOTONIC); }
int64_t os_wall_clock_nanoseconds(void) { return read_clock(CLOCK_REALTIME); }
int64_t os_thread_cpu_nanoseconds(void) { return read_clock(CLOCK_THREAD_CPUTIME_ID); }

static int64_t nanoseconds_of(struct timeval time) {
    return time.tv_sec * NANOSECONDS_PER_SECOND + time.tv_usec * 1000;
}

ProcessTimes os_process_times(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (ProcessTimes){nanoseconds_of(usage.ru_utime), nanoseconds_of(usage.ru_stime)};
}
