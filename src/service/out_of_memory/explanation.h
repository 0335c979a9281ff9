// explanation.h: the lines that follow an uncaught OutOfMemoryError: what holds the memory, and which flag limits it.
//
// The frames that hold it are gone by the time that the error is known to be uncaught. So the first error that no frame
// expects is explained as it is thrown, and the text waits. A process prints at most one, of names and sizes only.
#pragma once

#include "thread/thread.h"

// The two OutOfMemoryHooks.
void prepare_explanation(Thread *thread, const char *message);
void print_explanation(Thread *thread);
