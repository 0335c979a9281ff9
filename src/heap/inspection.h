// inspection.h: the heap as tools see it.
#pragma once

#include "heap/collector.h"

// Runs the operation with the world stopped and the heap fit to walk. It must not allocate in the heap. Returns false,
// without running it, for a thread in a JNI critical region.
bool heap_inspect(Thread *thread, void (*operation)(void *context), void *context);

// Within such an operation, or a pause: visits the objects that have not been collected, reachable or not.
void heap_for_each_object(ObjectVisitor visit, void *context);

// Appends a line for each generation and space, and one for metaspace, as in HotSpot's summary.
void heap_describe(Text *text);
