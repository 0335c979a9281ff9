// compaction.h: slides the live objects of every space down, in order, so that the old generation fills first.
#pragma once

#include "base/common.h"

// Moves what the live map holds, and corrects every reference to it, the cards, the start table and the tops of the
// spaces. Returns the live bytes that were young.
size_t compact_live_objects(void);
