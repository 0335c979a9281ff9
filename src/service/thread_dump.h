// thread_dump.h: every thread's stack and any deadlocks, as text in the format that HotSpot's dump analysers read.
#pragma once

#include "base/text.h"
#include "runtime/java_thread.h"

// Stops the world, but runs no Java code and allocates nothing in the heap. Finding the java.util.concurrent locks that
// threads own takes a walk over the heap.
void thread_dump(Thread *self, bool with_synchronizers, Text *text);

// "WAITING (parking)"
const char *thread_state_text(ThreadStatus status);
