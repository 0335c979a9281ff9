// dump.h: -XX:+HeapDumpOnOutOfMemoryError.
#pragma once

#include "thread/thread.h"

// If the option is on, dumps the heap to HeapDumpPath and reports on standard output, whether it succeeds or not.
void dump_heap_for_error(Thread *thread, const char *message);
