#include "runtime/uptime.h"

int64_t vm_start_time, vm_live_time;
