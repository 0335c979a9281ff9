// link_cells.h: the words in which compiled code keeps what its sites have been linked to (compiler/links.h).
//
// They lie below 2 GB, and apart from the instructions, since a store near those would stall the processor.
#pragma once

#include "base/common.h"

// Zeroed. Never fails, and never reaches a safepoint.
LowAddress *link_cells_allocate(uint32_t count);
void link_cells_free(LowAddress *cells, uint32_t count);
