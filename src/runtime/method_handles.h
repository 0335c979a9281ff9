// method_handles.h: linkage through java.lang.invoke.MethodHandleNatives.
//
// resolve.c records these answers, and failures; nothing here is cached.
#pragma once

#include "runtime/resolve.h"
#include "thread/handle.h"

// Whether the class declares a signature-polymorphic method of this name (JVMS 2.9.3). Never reaches a safepoint.
bool is_signature_polymorphic(const Class *class, const char *name);

// For invokeBasic and linkTo*: the one linker for this name and the erasure of this descriptor. NULL for other names.
// Never reaches a safepoint.
Method *find_linker(const char *name, const char *descriptor);

// The invoker, whose class is initialized, and the appendix, which may be null, are valid until the next safepoint.
typedef struct Invoker {
    Method *method;
    Object *appendix;
} Invoker;

// For any other signature-polymorphic method of `class`.
MAY_THROW bool link_polymorphic_call(Thread *thread, Class *current, Class *class, const char *name,
                                     const char *descriptor, Invoker *invoker);

// These take an entry of current's constant pool.
MAY_THROW bool link_call_site(Thread *thread, Class *current, uint16_t index, Invoker *invoker);
MAY_THROW bool link_dynamic_constant(Thread *thread, Class *current, uint16_t index, Object **boxed_value);
MAY_THROW Object *link_method_handle_constant(Thread *thread, Class *current, uint16_t index);
// What a CONSTANT_MethodHandle refers to: the class that it names, and the Field or the Method, which is NULL if it is
// signature polymorphic. Access to a field is not checked.
MAY_THROW bool resolve_handle_member(Thread *thread, Class *current, uint16_t index, Class **referenced, void **target);

// Any loadable entry, as a bootstrap method receives it.
MAY_THROW bool load_boxed_constant(Thread *thread, Class *current, uint16_t index, Object **object);

// The MethodType for a descriptor whose classes `current` loads and may access.
MAY_THROW Object *resolve_method_type(Thread *thread, Class *current, const char *descriptor);
