// backtrace.h: the record of a thread's frames that a Throwable keeps.
#pragma once

#include "thread/handle.h"

// Sets the throwable's backtrace and depth from the thread's stack, and clears its stackTrace. Runs no Java code and
// never throws: if the heap has no room, there is no backtrace. May reach a safepoint.
void backtrace_fill(Thread *thread, Handle throwable);

// The same in two steps, for errors that are thrown when the heap is full: room for some frames is set aside first.
MAY_THROW bool backtrace_reserve(Thread *thread, Handle throwable);
void backtrace_fill_reserved(Thread *thread, Object *throwable);  // Never reaches a safepoint.
