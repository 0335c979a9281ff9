#include "compiler/helpers.h"

#include "classfile/bytecode.h"
#include "compiler/leaves/leaves.h"
#include "compiler/throwers.h"
#include "heap/access.h"
#include "runtime/allocation.h"
#include "runtime/array_copy.h"
#include "runtime/exceptions.h"
#include "runtime/linking.h"
#include "runtime/loading.h"
#include "runtime/lookup.h"
#include "runtime/monitor.h"
#include "runtime/resolve.h"

#include <math.h>

static const uint8_t *code_of(const Method *method) { return method_info_code(method->holder->file, method->info); }
static uint16_t index_at(const Method *user, int32_t bci) {
    return (uint16_t)bytecode_constant_index(code_of(user), bci);
}

Field *helper_resolve_field(Thread *thread, Method *user, int32_t bci) {
    Field *field = resolve_field(thread, user, index_at(user, bci), code_of(user)[bci]);
    if (field && field_is_static(field) && !initialize_class(thread, field_holder(field))) return NULL;
    return field;
}

MAY_THROW static bool resolve_call_at(Thread *thread, Method *user, int32_t bci, LinkedCall *call) {
    uint8_t opcode = code_of(user)[bci];
    if (opcode == OP_INVOKEDYNAMIC) return resolve_dynamic_call(thread, user, (uint32_t)bci, index_at(user, bci), call);
    return resolve_call(thread, user->holder, index_at(user, bci), opcode, call);
}

Method *helper_resolve_call(Thread *thread, Method *user, int32_t bci, Object *receiver) {
    Class *receiver_class = receiver ? class_of(receiver) : NULL;
    Opcode opcode = code_of(user)[bci];
    LinkedCall call;
    if (!resolve_call_at(thread, user, bci, &call)) return NULL;
    if (opcode == OP_INVOKESTATIC || opcode == OP_INVOKEDYNAMIC)
        return initialize_class(thread, call.method->holder) ? call.method : NULL;
    if (!receiver_class) return throw_null_pointer(thread);

    if (opcode == OP_INVOKEINTERFACE) {
        int class_index = constant_member_class_index(user->holder->file, index_at(user, bci));
        Class *interface = resolve_class(thread, user->holder, (uint16_t)class_index);
        if (!interface) return NULL;
        if (!is_subtype(receiver_class, interface)) return throw_not_implementing(thread, receiver_class, interface);
    }
    if (checks_special_receiver(user->holder, opcode, call.method) && !is_subtype(receiver_class, user->holder))
        return throw_foreign_receiver(thread, receiver_class, user->holder);
    if (opcode == OP_INVOKESPECIAL || method_is_static(call.method) || method_is_statically_bound(call.method))
        return call.method;
    return select_method(thread, receiver_class, call.method);
}

Object *helper_call_appendix(Thread *thread, Method *user, int32_t bci) {
    LinkedCall call;
    return resolve_call_at(thread, user, bci, &call) && call.appendix ? *call.appendix : NULL;
}

Class *helper_resolve_class(Thread *thread, Method *user, int32_t bci) {
    Class *class = resolve_class(thread, user->holder, index_at(user, bci));
    return class && code_of(user)[bci] == OP_ANEWARRAY ? array_class_of(thread, class) : class;
}

uint64_t helper_load_constant(Thread *thread, Method *user, int32_t bci) {
    Value value = {.bits = 0};
    return load_constant(thread, user->holder, index_at(user, bci), &value) ? value.bits : 0;
}

Object *helper_new(Thread *thread, Method *user, int32_t bci) {
    Class *class = helper_resolve_class(thread, user, bci);
    return class && prepare_instantiation(thread, class) ? new_object(thread, class) : NULL;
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

#define AS_FUNCTION(intrinsic, function, ...) function,
const void *const helper_functions[] = {helper_resolve_field,
                                        helper_resolve_call,
                                        helper_call_appendix,
                                        helper_resolve_class,
                                        helper_load_constant,
                                        helper_new,
                                        helper_new_multiarray,
                                        helper_throw_negative_size,
                                        helper_float_remainder,
                                        helper_double_remainder,
                                        helper_identity_hash,
                                        initialize_class_slowly,
                                        throw_object,
                                        throw_hot_null_pointer,
                                        throw_hot_division_by_zero,
                                        throw_hot_array_index,
                                        throw_hot_array_store,
                                        throw_hot_class_cast,
                                        throw_not_implementing,
                                        throw_foreign_receiver,
                                        object_copy_contents,
                                        array_copy_references,
                                        LEAF_INTRINSICS(AS_FUNCTION)};
const size_t helper_function_count = COUNT_OF(helper_functions);
