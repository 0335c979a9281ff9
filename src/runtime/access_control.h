// access_control.h: access control across packages, nests and modules (JVMS 5.4.4).
#pragma once

#include "model/class.h"

static inline bool in_same_package(const Class *left, const Class *right) { return left->package == right->package; }

bool can_access_class(const Class *current, const Class *class);
// Throws IllegalAccessError, with the reason.
MAY_THROW bool check_class_access(Thread *thread, const Class *current, const Class *class);

// A class whose claim to a nest fails is its own host; only errors of the VM itself are thrown.
MAY_THROW Class *class_nest_host(Thread *thread, Class *class);
// Why its claim failed; NULL if it has not.
const char *class_nest_fault(const Class *class);

// For a member of `holder` that was named through `referenced`.
MAY_THROW bool can_access_member(Thread *thread, Class *current, Class *referenced, Class *holder,
                                 uint16_t access_flags, bool *allowed);
// Never reaches a safepoint, so it is also false while a nest host that it needs is undetermined.
bool can_surely_access_member(const Class *current, const Class *referenced, const Class *holder,
                              uint16_t access_flags);
