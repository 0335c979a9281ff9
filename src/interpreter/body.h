// body.h: what the interpreter prepares for a method, each part when it is first needed.
//
// Nothing here throws or reaches a safepoint. Threads that race make a copy each, and all use the first.
#pragma once

#include "thread/frame.h"

static inline const uint8_t *method_bytecode(const Method *method) {
    return method_info_code(method->holder->file, method->info);
}

InterpretedBody *make_body(Method *method);

// Not for a linker or an abstract method.
static inline InterpretedBody *method_body(Method *method) {
    InterpretedBody *body = LOAD_ACQUIRE(&method->body);
    return LIKELY(body) ? body : make_body(method);
}

// The types of the arguments, the receiver's first, ending with TYPE_NONE.
const BasicType *list_argument_types(const Method *method, BasicType *types);
const BasicType *remember_argument_types(Method *method);

// Not for a linker or an abstract method.
static inline const BasicType *method_argument_types(Method *method) {
    const BasicType *types = low_pointer(LOAD_ACQUIRE(&method_body(method)->argument_types));
    return LIKELY(types) ? types : remember_argument_types(method);
}

// For any method. If it has no body in which to keep them, they go in `buffer`.
static inline const BasicType *argument_types(Method *method, BasicType buffer[MAX_ARGUMENT_SLOTS + 1]) {
    return method->linker || !LOAD_RELAXED(&method->body) ? list_argument_types(method, buffer)
                                                          : method_argument_types(method);
}
