// member_names.h: java.lang.invoke.MemberName, the library's reference to a method or a field.
//
// Invariants:
//  - A resolved MemberName has the address of its Method or Field in `vm_member`, which then never changes.
//  - Its `clazz` is the member's holder or a subclass of that, and so keeps the member from being unloaded.
//  - The reference kind in its flags says how to call it: a method that needs no dispatch is REF_INVOKE_SPECIAL.
#pragma once

#include "model/field.h"
#include "model/library.h"
#include "model/method.h"
#include "thread/handle.h"

// The bits of MemberName.flags above the modifiers.
enum {
    MEMBER_IS_METHOD = 1 << 16,
    MEMBER_IS_CONSTRUCTOR = 1 << 17,
    MEMBER_IS_FIELD = 1 << 18,
    MEMBER_IS_CALLER_SENSITIVE = 1 << 20,
    MEMBER_IS_TRUSTED_FINAL = 1 << 21,
    MEMBER_KIND_SHIFT = 24,
    MEMBER_KIND_MASK = 15,
};

static inline int32_t member_name_flags(const Object *member_name) {
    return PRIMITIVE_FIELD(int32_t, member_name, OFFSET_OF(member_name, flags));
}

static inline ReferenceKind member_name_kind(const Object *member_name) {
    return member_name_flags(member_name) >> MEMBER_KIND_SHIFT & MEMBER_KIND_MASK;
}

static inline bool is_field_kind(ReferenceKind kind) { return kind <= REF_PUT_STATIC; }

// The Method or the Field; NULL while it is unresolved.
static inline void *member_name_target(const Object *member_name) {
    return low_pointer(PRIMITIVE_FIELD(LowAddress, member_name, OFFSET_OF(member_name, vm_member)));
}

// These make a MemberName resolved, but leave its name and type alone. They never reach a safepoint.
void member_name_set_method(Object *member_name, Method *method);
void member_name_set_field(Object *member_name, Field *field, bool is_setter);

// Resolves the class, name and type as the instruction of the same kind in `caller` would; a NULL caller may access
// anything. *found is false where there is no such member, unless `must_exist` makes that an error.
MAY_THROW bool member_name_resolve(Thread *thread, Handle member_name, Class *caller, bool must_exist, bool *found);

// Gives a resolved MemberName the name and the type, as a descriptor, that it lacks.
MAY_THROW bool member_name_expand(Thread *thread, Handle member_name);

// What an instruction of this kind in `caller`, which may be NULL, resolves to (JVMS 5.4.3.5).
MAY_THROW Method *link_method_of_kind(Thread *thread, Class *caller, Class *class, ReferenceKind kind, const char *name,
                                      const char *descriptor);
