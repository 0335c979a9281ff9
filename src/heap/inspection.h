// inspection.h: a walk over every object, for tools.
#pragma once

#include "thread/thread.h"

// Stops the world, and visits the objects that have not been collected, reachable or not. The visitor must not allocate
// in the heap. A thread in a JNI critical region sees none.
void heap_visit_objects(Thread *thread, void (*visit)(Object *object, void *context), void *context);
