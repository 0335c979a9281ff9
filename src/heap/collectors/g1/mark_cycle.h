// mark_cycle.h: G1's concurrent cycle, which finds the candidates for mixed collections.
//
// It starts at the end of a pause that has promoted every young object. So the snapshot is the old regions up to their
// tops, none of which moves until marking is over, and later pauses need not wait for the marker or tell it anything.
// Remark frees the regions that are wholly dead. The others are then swept, and scanned to fill the remembered sets.
#pragma once

#include "heap/heap.h"

// With the world stopped.
void mark_cycle_begin(void);
void mark_cycle_abort(void);

// For CycleStyle.run.
void mark_cycle_run(void);
