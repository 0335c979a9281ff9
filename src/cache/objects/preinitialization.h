// preinitialization.h: runs ahead of need the library's initializers that must do the same in every run.
//
// This happens before System.initPhase1, while the library knows nothing of its surroundings. Each initializer is first
// tried in a forked process, and counts as pure only if it ends there without having
//  - thrown anything, or called a native method that is not known to depend on its arguments alone;
//  - read a static field that a later step of the boot may set, or a class's module.
// So no list of classes has to be kept in step with the JDK. The process must have no other thread that matters.
#pragma once

#include "cache/objects/core_plan.h"
#include "model/method.h"

MAY_THROW bool preinitialize_planned_classes(Thread *thread, const CorePlan *plan);

// Whether a process that restores the method's class as initialized must call it again, if it has been called. Such a
// method takes no arguments. It sets up native state, or draws what has to be this run's, and may run any number of
// times.
bool is_repeated_in_each_run(const Method *method);
