// compaction.h: slides the live objects of some spaces down, in order, on any number of workers.
#pragma once

#include "heap/space.h"

// Moves what pause_map holds so that the first spaces fill first, and corrects every reference to it, the start table
// and the tops of the spaces. Of their cards, only those that refer above `young_start` from below it are left dirty.
//
// The spaces are in address order, start at chunks of the live map, and hold every marked object. No object is left
// across the end of one. Returns how many of the live bytes were in the first.
size_t compact_live_objects(Space *const *spaces, size_t space_count, char *young_start, int workers);
