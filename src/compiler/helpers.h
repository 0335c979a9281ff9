// helpers.h: the C functions that the builder's code calls for what is rare or not yet resolved.
//
// Those that take `user` and `bci` do the work of the instruction there. All may be repeated after a deoptimization.
#pragma once

#include "model/field.h"
#include "model/method.h"

// Also initializes the holder of a static field.
Field *helper_resolve_field(Thread *thread, Method *user, int32_t bci);
// The method that the call runs, with all checks made and its class initialized. `receiver` is null if there is none.
Method *helper_resolve_call(Thread *thread, Method *user, int32_t bci, Object *receiver);
// The appendix, or null, of a call that is resolved.
Object *helper_call_appendix(Thread *thread, Method *user, int32_t bci);
// The class that the instruction names or, for anewarray, the class of the array.
Class *helper_resolve_class(Thread *thread, Method *user, int32_t bci);
// The bits of what an ldc pushes.
uint64_t helper_load_constant(Thread *thread, Method *user, int32_t bci);
Object *helper_new(Thread *thread, Method *user, int32_t bci);

// `counts` is an int array.
Object *helper_new_multiarray(Thread *thread, Class *array_class, Object *counts);
void helper_throw_negative_size(Thread *thread, int32_t length);

// Leaf functions.
float helper_float_remainder(float dividend, float divisor);
double helper_double_remainder(double dividend, double divisor);
int32_t helper_identity_hash(Object *object);

// Every function that a CALL_RUNTIME or CALL_LEAF may name, in an order that is fixed for a build of the VM.
extern const void *const helper_functions[];
extern const size_t helper_function_count;
