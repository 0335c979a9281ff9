// class_extras.h: what few classes need remembered: their failures, and their linked invokedynamic instructions.
//
// Nothing here reaches a safepoint.
#pragma once

#include "model/method.h"

typedef enum ExtraKind {
    EXTRA_INITIALIZATION_ERROR = 1,  // A root.
    EXTRA_RESOLUTION_ERROR,          // A LinkFailure, by the index of an entry of the constant pool.
    EXTRA_NEST_FAULT,                // Text.
    EXTRA_DYNAMIC_CALL,              // By the method's index and the bci.
} ExtraKind;

void *class_extra(const Class *class, ExtraKind kind, uint32_t key);

// The first value stays. Returns it.
void *class_extra_add(Class *class, ExtraKind kind, uint32_t key, void *value);

void class_extras_free(Class *class);
