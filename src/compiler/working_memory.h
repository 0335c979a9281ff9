// working_memory.h: keeps a compilation within 32 MB. An arena cannot fail, so each stage asks before it goes on.
#pragma once

#include "compiler/ir/ir.h"

enum {
    MAX_WORKING_MEMORY = 32 * MB,
    MAX_BUILT_SIZE = 24 * MB,
    // A pass may double the graph, and takes some scratch memory besides.
    MAX_OPTIMIZED_SIZE = 12 * MB,
};

// Whether the back end, by an estimate, can finish within MAX_WORKING_MEMORY.
bool has_room_for_back_end(Graph *graph);
