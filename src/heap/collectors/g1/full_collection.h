// full_collection.h: G1's last resort, which marks and compacts the whole heap on all workers.
#pragma once

#include "heap/pause.h"

// Leaves only old and humongous regions. Humongous objects stay where they are, unless soft references are cleared: the
// heap is then about to be declared exhausted, which their gaps alone must not bring about.
void compact_regions(Pause *pause, bool clear_soft_references);
