// out_of_memory.h: what happens, beside the error itself, when the heap or metaspace runs out.
#pragma once

#include "thread/thread.h"

// Called before the error is thrown. The options' actions are taken only the first time, and may not return.
void report_out_of_memory(Thread *thread, const char *message);

// What service/ does about it. They may reach a safepoint, but do not allocate on the heap.
typedef struct {
    void (*raised)(Thread *thread, const char *message);
    void (*first_raised)(Thread *thread, const char *message);  // Before the options' other actions.
    void (*exiting)(void);             // Under ExitOnOutOfMemoryError, which takes no lock and runs no exit handler.
    void (*uncaught)(Thread *thread);  // The error has ended the thread, and has been printed.
} OutOfMemoryHooks;

extern OutOfMemoryHooks out_of_memory_hooks;
