// resolve.h: resolution of symbolic references (JVMS 5.4.3), with access checks and loader constraints.
//
// Class.resolved has a LowAddress for each entry of the constant pool, 0 until it is resolved, then constant:
//
//   Class                                    Class *
//   Fieldref                                 Field *
//   Methodref, InterfaceMethodref            Method *; for a signature-polymorphic method, see LinkedCall
//   String, MethodType, MethodHandle         Object **, a root of the class's loader
//   Dynamic                                  the same; it may hold null, and a primitive is boxed
//
// An entry does not depend on the instruction that uses it, so the checks that do (static or not, final) are made by
// the functions that take an opcode. Resolution initializes no class.
#pragma once

#include "model/field.h"
#include "model/method.h"

static inline void *resolved_entry(const Class *class, uint16_t index) {
    return low_pointer(LOAD_ACQUIRE(&class->resolved[index]));
}

MAY_THROW Class *resolve_class(Thread *thread, Class *current, uint16_t index);

// For getfield, putfield, getstatic and putstatic in `user`.
MAY_THROW Field *resolve_field(Thread *thread, Method *user, uint16_t index, uint8_t opcode);

// A call as the engines make it: push *appendix if there is one, and call `method`.
//
// For invokedynamic, MethodHandle.invoke and invokeExact, and VarHandle's access methods, `method` is a static invoker
// of an initialized class, which takes any receiver as its first argument. The receiver's null check is still due.
// For invokeBasic and linkTo*, `method` is a linker and there is no appendix.
typedef struct LinkedCall {
    Method *method;
    Object **appendix;  // NULL if there is none.
} LinkedCall;

// A pool entry for an invoker is the address of a LinkedCall, plus this; any other is a Method.
enum { LINKED_CALL_TAG = 1 };

// For invokevirtual, invokeinterface, invokestatic and invokespecial; for the last, the method is the selected one.
// Only invokevirtual and invokeinterface of a method that is not static and not statically bound need dispatch.
MAY_THROW bool resolve_call(Thread *thread, Class *current, uint16_t index, uint8_t opcode, LinkedCall *call);

// Each invokedynamic instruction links separately.
MAY_THROW bool resolve_dynamic_call(Thread *thread, Method *user, uint32_t bci, uint16_t index, LinkedCall *call);

// The root that holds a String, MethodType, MethodHandle or Dynamic constant, or a Class constant's mirror.
MAY_THROW Object **resolve_constant(Thread *thread, Class *current, uint16_t index);
// What ldc pushes, for any loadable entry; primitives are not boxed.
MAY_THROW bool load_constant(Thread *thread, Class *current, uint16_t index, Value *value);

// For the compiler: the same answers if they can be had without loading, running Java or throwing; else NULL or false.
// They never reach a safepoint, and may record what they find in the pool. The thread must be RUNNING.
Class *peek_class(Class *current, uint16_t index);
Field *peek_field(Method *user, uint16_t index, uint8_t opcode);
bool peek_call(Class *current, uint16_t index, uint8_t opcode, LinkedCall *call);
bool peek_dynamic_call(const Method *user, uint32_t bci, LinkedCall *call);
