// production.h: gets a method code of one level, from the compiler or from an earlier run, and installs it.
//
// The thread is RUNNING. But for restore_starter, the caller keeps the method from being unloaded, and may reach a
// safepoint.
#pragma once

#include "compiler/hooks.h"

// These count as done if the method or loop has code of that level or a higher one already.
Restoration restore_method(Thread *thread, Method *method, CodeLevel level, int32_t osr_bci);
// Compiles if nothing can be restored. Returns false if the same should not be tried again.
bool produce_code(Thread *thread, Method *method, CodeLevel level, int32_t osr_bci);

// Starter code reports first after this much heat: FIRST_REVIEW_HEAT if its method has saved full code.
enum { FIRST_REVIEW_HEAT = 4 * ENTRY_COST };
uint32_t first_starter_interval(const Method *method);

// Returns whether the method has code now. Never reaches a safepoint.
bool restore_starter(Thread *thread, Method *method);

// The time that all compilations have taken so far.
int64_t compilation_nanoseconds(void);
