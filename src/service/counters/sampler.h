// sampler.h: the thread that keeps the VM's counters, and their file, up to date.
#pragma once

// Returns once the counters have their first values and are published. Only the first call does anything. The caller is
// not RUNNING.
void sampler_start(void);

// Removes the file, even one that is being created just now.
void sampler_stop(void);
