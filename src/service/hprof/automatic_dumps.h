// automatic_dumps.h: the dumps that options ask for, at an OutOfMemoryError and around full collections.
//
// The first goes to HeapDumpPath, and later ones have ".1", ".2" and so on added. Each is reported on standard output,
// whether it succeeds or not.
#pragma once

#include "thread/thread.h"

// Does nothing without HeapDumpOnOutOfMemoryError.
void dump_heap_for_error(Thread *thread, const char *message);
// The world is stopped.
void dump_heap_in_pause(void);
