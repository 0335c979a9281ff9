// uptime.h: when the VM began.
#pragma once

#include "os/clock.h"

// When its creation began, by the monotonic clock, and when that ended, by the wall clock; in nanoseconds.
extern int64_t vm_start_time, vm_live_time;

static inline int64_t uptime_nanoseconds(void) { return os_monotonic_nanoseconds() - vm_start_time; }
