// janitor.h: a thread for what the heap is best off doing between collections. It starts with the first request.
#pragma once

#include "base/common.h"

// Has the pages of a range faulted in soon, if it is large enough to be worth a wake-up. Their contents are untouched.
void janitor_populate(const char *start, const char *end);

// Asks, during a pause, for one full collection with CAUSE_IDLE when the process has next been idle for
// IdleCollectionDelay, and for long enough that the collection is a small part of that time.
void janitor_watch_for_idleness(void);
