// out_of_memory.h: what happens, beside the error itself, when the heap or metaspace runs out.
#pragma once

#include "thread/thread.h"

// Called before the error is thrown. The options' actions are taken only the first time, and may not return.
void report_out_of_memory(Thread *thread, const char *message);

// What service/ does about it. Both may reach a safepoint, and neither allocates on the heap.
typedef struct {
    void (*raised)(Thread *thread, const char *message);
    void (*uncaught)(Thread *thread);  // The error has ended the thread, and has been printed.
} OutOfMemoryHooks;

extern OutOfMemoryHooks out_of_memory_hooks;
