// verify.h: checks the heap by a plain walk that shares no tracing with the collectors.
#pragma once

// Aborts, naming the object and the slot, unless every header is sound, every reference in the heap and the roots leads
// to the start of an object, and the collector's own tables agree with them. The world is stopped.
void heap_verify(const char *when);
