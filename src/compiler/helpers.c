#include "compiler/helpers.h"

#include "classfile/bytecode.h"
#include "compiler/leaves/leaves.h"
#include "compiler/leaves/x86_64/moves.h"
#include "compiler/throwers.h"
#include "heap/access.h"
#include "heap/heap.h"
#include "runtime/allocation.h"
#include "runtime/array_copy.h"
#include "runtime/exceptions.h"
#include "runtime/identity_hash.h"
#include "runtime/linking.h"
#include "runtime/lookup.h"
#include "runtime/resolve.h"

#include <math.h>

uint64_t helper_load_constant(Thread *thread, Method *user, int32_t bci) {
    int index = bytecode_constant_index(method_info_code(user->holder->file, user->info), bci);
    Value value = {.bits = 0};
    return load_constant(thread, user->holder, (uint16_t)index, &value) ? value.bits : 0;
}

Object *helper_new_multiarray(Thread *thread, Class *array_class, Object *counts) {
    int32_t unmoving_counts[MAX_ARRAY_DIMENSIONS];
    int dimensions = array_length(counts);
    memcpy(unmoving_counts, ARRAY_ELEMENTS(int32_t, counts), (size_t)dimensions * sizeof(int32_t));
    return new_multiarray(thread, array_class, unmoving_counts, dimensions);
}

void helper_throw_negative_size(Thread *thread, int32_t length) {
    throw_new(thread, NEGATIVE_ARRAY_SIZE_EXCEPTION, "%d", length);
}

float helper_float_remainder(float dividend, float divisor) { return fmodf(dividend, divisor); }
double helper_double_remainder(double dividend, double divisor) { return fmod(dividend, divisor); }
int32_t helper_identity_hash(Object *object) { return identity_hash(object); }

bool has_plain_instances(const Class *class) {
    return class->kind == KIND_INSTANCE && !class_is_abstract(class) && !class_is_interface(class);
}

Object *helper_try_new_instance(Thread *thread, Class *class) {
    if (!has_plain_instances(class) || !class_is_initialized(class)) return NULL;
    Object *object = heap_try_allocate(thread, class->instance_size);
    if (object) object->class_address = low_address(class);
    return object;
}

#define AS_FUNCTIONS(intrinsic, measure, fill, type) measure, fill,
#define AS_FUNCTION(intrinsic, function, ...) function,
const void *const helper_functions[] = {helper_load_constant,
                                        new_object,
                                        helper_new_multiarray,
                                        helper_throw_negative_size,
                                        helper_float_remainder,
                                        helper_double_remainder,
                                        helper_identity_hash,
                                        helper_try_new_instance,
                                        initialize_class_slowly,
                                        throw_object,
                                        throw_hot_null_pointer,
                                        throw_hot_division_by_zero,
                                        throw_hot_array_index,
                                        throw_hot_array_store,
                                        throw_hot_class_cast,
                                        throw_not_implementing,
                                        throw_foreign_receiver,
                                        array_copy_references,
                                        leaf_clone,
                                        move_elements,
                                        move_wide_elements,
                                        move_to_blank_bytes,
                                        LEAF_INTRINSICS(AS_FUNCTION) PRODUCERS(AS_FUNCTIONS)};
const size_t helper_function_count = COUNT_OF(helper_functions);
