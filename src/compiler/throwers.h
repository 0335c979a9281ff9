// throwers.h: how compiled code throws the exceptions of instructions that have failed before, and so may fail often.
//
// Each has the effect of its namesake in runtime/exceptions.h: a new exception with its message and stack trace.
#pragma once

#include "model/class.h"

void throw_hot_null_pointer(Thread *thread);
void throw_hot_division_by_zero(Thread *thread);
void throw_hot_array_index(Thread *thread, int32_t index, int32_t length);
void throw_hot_array_store(Thread *thread, const Class *value_class);
void throw_hot_class_cast(Thread *thread, const Class *actual, const Class *wanted);
