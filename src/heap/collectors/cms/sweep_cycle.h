// sweep_cycle.h: CMS's cycle: initial mark, concurrent mark, preclean, abortable preclean, remark, concurrent sweep.
//
// Remark empties the free lists, and sweeping fills them again from the bottom of the old generation up. So nothing is
// allocated among the objects that are still to be swept, and what is allocated needs no mark.
#pragma once

#include "heap/heap.h"

// With the world stopped.

void sweep_cycle_begin(CollectionCause cause);  // The initial mark.
void sweep_cycle_abort(void);

// Sweeps, if that is what the cycle is doing, until the free lists hold so much.
void sweep_cycle_hasten(size_t bytes);

// For CycleStyle.run. Returns false if the cycle has been aborted.
bool sweep_cycle_run(void);

// What is free below the top of the old generation, as far as is known. Anyone may ask.
size_t old_free_bytes(void);

// The start table may name this address, so the top must not fall below it. NULL after a compaction.
const char *last_sweep_limit(void);
