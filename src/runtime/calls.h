// calls.h: calling Java from C. Arguments are one Value each, the receiver first; `result` may be NULL.
//
// References among the arguments need only be valid at the call: they become roots before any safepoint. So read them
// from their handles in the call's own expression, and find the method beforehand.
#pragma once

#include "model/method.h"
#include "thread/handle.h"

#define ARGUMENTS(...) ((const Value[]){__VA_ARGS__})
static inline Value reference_value(Object *object) { return (Value){.ref = object}; }
static inline Value handle_value(Handle handle) { return (Value){.ref = handle_get(handle)}; }
static inline Value int_value(int32_t value) { return (Value){.i = value}; }
static inline Value long_value(int64_t value) { return (Value){.j = value}; }

// Calls exactly this method. The caller has initialized its class.
MAY_THROW bool call_method(Thread *thread, Method *method, const Value *arguments, Value *result);
// Calls what the receiver selects for a method of a class or an interface.
MAY_THROW bool call_selected(Thread *thread, Method *method, const Value *arguments, Value *result);

// The same by name, for the library's own methods: the class is initialized, and the method is known to exist.
MAY_THROW bool call_static(Thread *thread, Class *class, const char *name, const char *descriptor,
                           const Value *arguments, Value *result);
MAY_THROW bool call_virtual(Thread *thread, const char *name, const char *descriptor, const Value *arguments,
                            Value *result);

// Initializes the class, makes an instance and runs a constructor. `arguments` lacks the receiver, and may be NULL;
// references in it are protected.
MAY_THROW Object *construct(Thread *thread, Class *class, const char *descriptor, const Value *arguments);
