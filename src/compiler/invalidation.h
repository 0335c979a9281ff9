// invalidation.h: keeps the dependencies of installed code, and stops the code whose dependencies have failed.
//
// Invariant: once one of the two events below returns, no frame of code that it has falsified executes another
// instruction. Such frames are deoptimized as their calls return.
#pragma once

#include "code/dependency.h"
#include "model/class.h"

// The caller holds the hierarchy's lock, and the class has no instance yet.
void invalidate_for_new_class(Thread *thread, Class *class);
// The target has been stored.
void invalidate_for_call_site(Thread *thread, Object *call_site);

// The world is stopped.
void invalidate_code_where(bool (*is_affected)(const Code *code, void *context), void *context);

// Has every compiled frame deoptimized, and leaves the code in use. May reach a safepoint.
void deoptimize_all_frames(Thread *thread);

// These are called with compiler_lock held.
void add_dependency(Code *code, Dependency dependency);
void forget_dependencies_where(bool (*is_dead)(const Code *code));
