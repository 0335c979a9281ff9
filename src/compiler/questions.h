// questions.h: the builder's one way to learn what may differ between runs, or change during one.
//
// Each answer is recorded (compiler/facts.h). NULL or false means that the VM cannot say, and commits the code to
// nothing. Beyond these the builder reads only profiles, and metadata that is fixed when a class is defined.
#pragma once

#include "compiler/facts.h"
#include "runtime/resolve.h"

static inline void *ask_for_member(Compilation *compilation, Question question) {
    const Answer *answer = ask(compilation, question);
    return answer ? answer->member : NULL;
}

static inline KnownObject *ask_for_object(Compilation *compilation, Question question) {
    const Answer *answer = ask(compilation, question);
    return answer ? answer->object : NULL;
}

// ---- The constant pool ----

static inline Class *ask_class(Compilation *compilation, Class *holder, uint32_t index) {
    return ask_for_member(compilation, (Question){FACT_POOL_CLASS, index, .subject = holder});
}

static inline Field *ask_field(Compilation *compilation, Method *user, uint32_t index, uint32_t opcode) {
    return ask_for_member(compilation, (Question){FACT_POOL_FIELD, index, opcode, .subject = user});
}

static inline const Answer *ask_call(Compilation *compilation, Class *holder, uint32_t index, uint32_t opcode) {
    return ask(compilation, (Question){FACT_POOL_CALL, index, opcode, .subject = holder});
}

static inline const Answer *ask_dynamic_call(Compilation *compilation, Method *user, uint32_t bci) {
    return ask(compilation, (Question){FACT_DYNAMIC_CALL, bci, .subject = user});
}

static inline const Answer *ask_constant(Compilation *compilation, Class *holder, uint32_t index) {
    return ask(compilation, (Question){FACT_POOL_OBJECT, index, .subject = holder});
}

// What an entry is now, if that can be had. This records nothing, so it may decide only how fast the code is.

static inline const Class *guess_class(Class *holder, uint32_t index) { return peek_class(holder, (uint16_t)index); }

static inline const Field *guess_field(Method *user, uint32_t index, uint32_t opcode) {
    return peek_field(user, (uint16_t)index, (uint8_t)opcode);
}

static inline const Method *guess_call(Class *holder, uint32_t index, uint32_t opcode) {
    LinkedCall call;
    return peek_call(holder, (uint16_t)index, (uint8_t)opcode, &call) ? call.method : NULL;
}

// ---- Classes ----

// `descriptor` points into the text that is entry `index` of the holder's pool.
static inline Class *ask_declared_class(Compilation *compilation, Class *holder, uint32_t index,
                                        const char *descriptor) {
    uint32_t offset = (uint32_t)(descriptor - constant_utf8(holder->file, (int)index));
    return ask_for_member(compilation, (Question){FACT_DECLARED_CLASS, index, offset, .subject = holder});
}

static inline Class *ask_array_class(Compilation *compilation, Class *component_type) {
    return ask_for_member(compilation, (Question){FACT_ARRAY_CLASS, .subject = component_type});
}

// Makes a class from a profile known. It has been kept loaded since it was read there.
static inline Class *adopt_profiled_class(Compilation *compilation, Class *class) {
    return ask_for_member(compilation, (Question){FACT_PROFILED_CLASS, .subject = class});
}

static inline bool ask_is_linked(Compilation *compilation, Class *class) {
    return ask(compilation, (Question){FACT_LINKED, .subject = class});
}

static inline bool ask_is_initialized(Compilation *compilation, Class *class) {
    return ask(compilation, (Question){FACT_INITIALIZED, .subject = class});
}

static inline KnownObject *ask_mirror(Compilation *compilation, Class *class) {
    return ask_for_object(compilation, (Question){FACT_MIRROR, .subject = class});
}

static inline Method *ask_selected_method(Compilation *compilation, Class *receiver_class, Method *method) {
    return ask_for_member(compilation, (Question){FACT_SELECTED_METHOD, .subject = receiver_class, .operand = method});
}

// ---- Objects ----

// The caller knows that the field or element never changes or, if `is_stable`, that it changes only from zero.
static inline const Answer *ask_value(Compilation *compilation, KnownObject *object, uint32_t offset, BasicType type,
                                      bool is_stable) {
    return ask(compilation,
               (Question){is_stable ? FACT_STABLE_VALUE : FACT_FINAL_VALUE, offset, type, .subject = object});
}

static inline Method *ask_member_method(Compilation *compilation, KnownObject *member_name) {
    return ask_for_member(compilation, (Question){FACT_MEMBER_METHOD, .subject = member_name});
}

static inline Method *ask_handle_entry(Compilation *compilation, KnownObject *method_handle) {
    return ask_for_member(compilation, (Question){FACT_HANDLE_ENTRY, .subject = method_handle});
}

// ---- Assumptions: the code is invalidated when one fails. The classes are neither interfaces nor arrays. ----

static inline bool assume_no_subclass(Compilation *compilation, Class *class) {
    return ask(compilation, (Question){FACT_NO_SUBCLASS, .subject = class});
}

static inline Class *assume_one_implementor(Compilation *compilation, Class *context) {
    return ask_for_member(compilation, (Question){FACT_ONE_IMPLEMENTOR, .subject = context});
}

static inline Method *assume_one_method(Compilation *compilation, Class *context, Method *method) {
    return ask_for_member(compilation, (Question){FACT_ONE_METHOD, .subject = context, .operand = method});
}

static inline KnownObject *assume_call_site_target(Compilation *compilation, KnownObject *call_site) {
    return ask_for_object(compilation, (Question){FACT_CALL_SITE_TARGET, .subject = call_site});
}
