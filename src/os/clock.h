// clock.h: the system's clocks, all in nanoseconds.
#pragma once

#include "base/common.h"

#define NANOSECONDS_PER_MILLISECOND INT64_C(1000000)
#define NANOSECONDS_PER_SECOND INT64_C(1000000000)

int64_t os_monotonic_nanoseconds(void);
int64_t os_wall_clock_nanoseconds(void);  // Since 1970.
int64_t os_thread_cpu_nanoseconds(void);  // Of the calling thread.

// The processor time of all threads together.
typedef struct ProcessTimes {
    int64_t user, system;
} ProcessTimes;

ProcessTimes os_process_times(void);
