// working_memory.h: keeps a compilation within 32 MB.
//
// The allocation that would exceed the limit does not return: it abandons the whole attempt. That spares thousands of
// allocations a check each, and is safe because a pass holds no lock while it allocates, and owns nothing but what the
// Compilation can reach.
#pragma once

#include "compiler/compile.h"

enum {
    MAX_WORKING_MEMORY = 32 * MB,
    // Optimizing a larger graph would leave the back end no room.
    MAX_OPTIMIZED_SIZE = 12 * MB,
};

// Runs `attempt` with the compilation's arenas limited. If it is abandoned, the bailout is BAILOUT_TOO_LARGE.
void run_within_working_memory(Compilation *compilation, void (*attempt)(Compilation *compilation));
