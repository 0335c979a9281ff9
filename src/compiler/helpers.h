// helpers.h: the C functions that the builder's code calls for what is rare.
//
// All may be repeated after a deoptimization.
#pragma once

#include "model/method.h"

// The bits of the primitive that the ldc at `bci` pushes.
uint64_t helper_load_constant(Thread *thread, Method *user, int32_t bci);

// `counts` is an int array.
Object *helper_new_multiarray(Thread *thread, Class *array_class, Object *counts);
void helper_throw_negative_size(Thread *thread, int32_t length);

// Leaf functions.
float helper_float_remainder(float dividend, float divisor);
double helper_double_remainder(double dividend, double divisor);
int32_t helper_identity_hash(Object *object);
// For Unsafe.allocateInstance. NULL if that must throw, initialize the class or collect.
Object *helper_try_new_instance(Thread *thread, Class *class);
bool has_plain_instances(const Class *class);

// Every function that a CALL_RUNTIME or CALL_LEAF may name, in an order that is fixed for a build of the VM.
extern const void *const helper_functions[];
extern const size_t helper_function_count;
