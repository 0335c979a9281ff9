// heap_limits.h: the heap's options that mean the same under every collector.
#pragma once

// Replaces the defaults of the heap's limits, and of the number of workers, by what the machine allows. The command
// line has checked their ranges. Returns NULL, or why they make no sense.
const char *heap_limits_complete(void);
