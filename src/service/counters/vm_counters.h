// vm_counters.h: the VM's own counters, under the names that HotSpot's tools look for.
//
// Nothing counts for their sake: each is read, from outside, from what its subsystem keeps anyway.
#pragma once

// Adds the counters at the first call, and renews their values. Waits for any pause to end, so that the figures agree
// with each other. The caller is not RUNNING.
void vm_counters_sample(void);
