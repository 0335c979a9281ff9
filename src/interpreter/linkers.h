// linkers.h: finds the method to which invokeBasic or linkTo* passes a call on, and dispatches on a receiver.
#pragma once

#include "heap/access.h"
#include "model/library.h"
#include "model/method.h"

// What a receiver of this class runs for `method`, or NULL if the runtime must be asked.
static ALWAYS_INLINE Method *try_select_method(const Class *class, Method *method) {
    if (LIKELY(method->vtable_index == DISPATCH_INTERFACE)) return interface_table_find(class, method, method->hash);
    return method->vtable_index == DISPATCH_DIRECT ? method : low_pointer(class->vtable[method->vtable_index]);
}

// `arguments` is the first, and the others follow downwards. NULL if the runtime must be asked, or the call throws.
Method *try_linker_target(const Method *linker, const Value *arguments);

// Reaches a safepoint only to throw.
MAY_THROW Method *linker_target(Thread *thread, const Method *linker, const Value *arguments);
