// hierarchy.h: who extends, implements and overrides what, among the loaded classes.
//
// The lock guards Class.first_subclass, next_sibling and implementor, and Method.is_overridden. Whoever installs code
// that assumes something of them checks and installs under it. It may be held across a safepoint.
#pragma once

#include "model/method.h"

// The thread is RUNNING, and counts as stopped while it waits.
void hierarchy_lock(Thread *thread);
void hierarchy_unlock(void);

void hierarchy_add(Thread *thread, Class *class);
// Drops the classes that are about to be unloaded. Every thread is stopped.
void hierarchy_forget_dead(void);
