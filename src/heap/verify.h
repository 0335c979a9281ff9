// verify.h: checks the heap by a plain walk that shares no tracing with the collectors.
#pragma once

#include "heap/space.h"

// Aborts, naming the object and the slot, unless every header is sound, every reference in the heap and the roots leads
// to the start of an object, and the collector's own tables agree with them. The world is stopped.
void heap_verify(const char *when);

// For Collector.check_object: a walk from whatever the start table gives for a card must come to each object on it.
const char *verify_start_table(const Space *space, Object *object);
