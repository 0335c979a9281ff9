// lookup.h: finding members by name (JVMS 5.4.3.2 to 5.4.3.4), and selecting methods (5.4.6).
#pragma once

#include "classfile/opcodes.h"
#include "model/field.h"
#include "model/method.h"

// No checks, no safepoint; NULL if there is none.
Field *lookup_field(const Class *class, const char *name, const char *descriptor);
// In a class or an interface, then its supertypes.
Method *lookup_method(const Class *class, const char *name, const char *descriptor);

// Resolution by name, with the errors of the specification. With a NULL `current`, access and loader constraints are
// not checked. `is_interface` says which kind of reference this is. Signature-polymorphic methods are not matched.
MAY_THROW Field *link_field(Thread *thread, Class *current, Class *class, const char *name, const char *descriptor);
MAY_THROW Method *link_method(Thread *thread, Class *current, Class *class, const char *name, const char *descriptor,
                              bool is_interface);

// The same, or NULL where they would throw or load. Neither reaches a safepoint.
Field *peek_linked_field(Class *current, Class *class, const char *name, const char *descriptor);
Method *peek_linked_method(Class *current, Class *class, const char *name, const char *descriptor, bool is_interface);

// What an invokevirtual or invokeinterface of `resolved` runs for a receiver of this class, with the errors of those
// instructions; an interface method's selection is entered in the class's interface table.
// A vtable may hold an abstract method: an engine that comes to run one calls throw_abstract_method.
MAY_THROW Method *select_method(Thread *thread, Class *receiver_class, Method *resolved);
// The same, or NULL where that would throw. Never reaches a safepoint.
Method *peek_selected_method(Class *receiver_class, Method *resolved);

// What an invokespecial in `current` runs, for `resolved` found in `class`.
MAY_THROW Method *select_special(Thread *thread, Class *current, Class *class, Method *resolved);
Method *peek_special(Class *current, Class *class, Method *resolved);

// The verifier lets any object pass for an interface, so an invokespecial in one must check its receiver. That goes for
// no other instruction.
static inline bool checks_special_receiver(const Class *current, uint8_t opcode, const Method *method) {
    return opcode == OP_INVOKESPECIAL && class_is_interface(current) && !method_is_constructor(method);
}
void *throw_foreign_receiver(Thread *thread, const Class *receiver_class, const Class *current);

void *throw_abstract_method(Thread *thread, const Class *receiver_class, const Method *method);
// For an invokeinterface whose receiver does not implement the interface.
void *throw_not_implementing(Thread *thread, const Class *receiver_class, const Class *interface);

// Imposes the loader constraints of preparation (JVMS 5.4.2): each method must agree with those that it overrides or
// implements about the classes in their descriptor.
MAY_THROW bool constrain_overrides(Thread *thread, const Class *class);

// The maximally specific methods of a class's superinterfaces (JVMS 5.4.3.3), or two of them: those that are not
// abstract come first, and then those of interfaces declared earlier. NULL where there are fewer.
typedef struct SpecificMethods {
    Method *first, *second;
} SpecificMethods;
SpecificMethods maximally_specific_methods(const Class *class, const char *name, const char *descriptor, uint32_t hash);
