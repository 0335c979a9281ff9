// overflow_guard.h: makes the overflow of a native stack a fault, and one that a signal handler can report.
#pragma once

#include "base/common.h"

// For the calling thread. Handlers run on `signal_stack`, unless the thread has a stack for them already.
// `unguarded_page` is the lowest page of its own stack if nothing below that would fault, and otherwise NULL.
void os_guard_overflow(void *signal_stack, size_t size, void *unguarded_page);

// Leaves the calling thread's stacks as they were before.
void os_unguard_overflow(void);
