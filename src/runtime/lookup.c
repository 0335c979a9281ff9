// Finding members by name. Selection is in selection.c.
#include "runtime/lookup.h"

#include "base/vector.h"
#include "model/library.h"
#include "runtime/access_control.h"
#include "runtime/describe.h"
#include "runtime/dictionary.h"
#include "runtime/exceptions.h"

// Interfaces form no tree, so the search skips any that declare and inherit no such field: else a lattice of them would
// take exponential time.
static bool may_find_field(const Class *interface, const char *name, const char *descriptor, uint32_t hash) {
    FOR_EACH_SECONDARY_SUPER(interface, super) {
        if (class_declared_field_hashed(super, name, descriptor, hash)) return true;
    }
    return false;
}

Field *lookup_field(const Class *class, const char *name, const char *descriptor) {
    uint32_t hash = member_hash(name, descriptor);
    while (class) {
        Field *field = class_declared_field_hashed(class, name, descriptor, hash);
        if (field) return field;
        const Class *next = class->super;
        for (int index = class->interface_count - 1; index >= 0; index--)
            if (may_find_field(class->interfaces[index], name, descriptor, hash)) next = class->interfaces[index];
        class = next;
    }
    return NULL;
}

SpecificMethods maximally_specific_methods(const Class *class, const char *name, const char *descriptor, uint32_t hash) {
    VECTOR(Method *) candidates = {0};
    FOR_EACH_SECONDARY_SUPER(class, super) {
        Method *method = class_is_interface(super) ? class_declared_method_hashed(super, name, descriptor, hash) : NULL;
        if (method && method->vtable_index == DISPATCH_INTERFACE) VECTOR_PUSH(&candidates, method);
    }
    SpecificMethods result = {0};
    VECTOR_FOR_EACH(&candidates, candidate) {
        bool is_overridden = false;
        VECTOR_FOR_EACH(&candidates, other) {
            is_overridden |= other != candidate && is_subtype((*other)->holder, (*candidate)->holder);
        }
        if (is_overridden) continue;
        if (!result.first || !method_is_abstract(*candidate))
            result = (SpecificMethods){*candidate, result.first};
    }
    VECTOR_FREE(&candidates);
    return result;
}

Method *lookup_method(const Class *class, const char *name, const char *descriptor) {
    uint32_t hash = member_hash(name, descriptor);
    for (const Class *holder = class; holder; holder = holder->super) {
        Method *method = class_declared_method_hashed(holder, name, descriptor, hash);
        // An interface has only the public instance methods of Object.
        bool is_concealed = method && holder != class && class_is_interface(class) &&
                            (method->access_flags & (ACC_PUBLIC | ACC_STATIC)) != ACC_PUBLIC;
        if (method && !is_concealed) return method;
        if (*name == '<') return NULL;
    }
    return maximally_specific_methods(class, name, descriptor, hash).first;
}

// An array's clone method is public (JLS 10.7).
static uint16_t access_flags_through(const Class *class, const Method *method) {
    return class_is_array(class) && !strcmp(method_name(method), "clone") ? ACC_PUBLIC : method->access_flags;
}

static const char *describe_access(uint16_t access_flags) {
    return access_flags & ACC_PRIVATE ? "private " : access_flags & ACC_PROTECTED ? "protected " : "";
}

MAY_THROW static bool check_member(Thread *thread, Class *current, Class *referenced, Class *holder,
                                   uint16_t access_flags, const char *name, const char *descriptor) {
    bool allowed, is_method = *descriptor == '(';
    if (!can_access_member(thread, current, referenced, holder, access_flags, &allowed)) return false;
    const char *type = allowed ? constrain_descriptor(current->loader, holder->loader, descriptor) : NULL;
    if (allowed && !type) return true;

    AUTO_FREE char *member = is_method ? checked_format("method '%s'", signature_external_name(holder, name, descriptor).text)
                                       : checked_format("field %s.%s", external_name(holder).text, name);
    if (!allowed)
        return throw_new(thread, ILLEGAL_ACCESS_ERROR, "class %s tried to access %s%s%s (%s)",
                         external_name(current).text, is_method && (access_flags & ACC_ABSTRACT) ? "abstract " : "",
                         describe_access(access_flags), member, describe_homes(current, holder).text);
    return throw_new(thread, LINKAGE_ERROR,
                     "loader constraint violation: when resolving %s the class loader %s of the current class, %s, and "
                     "the class loader %s for the member's defining class, %s, have different Class objects for the "
                     "type %s used in the signature (%s)",
                     member, describe_loader(current->loader).text, current->name, describe_loader(holder->loader).text,
                     holder->name, type_external_name(type).text, describe_homes(current, holder).text);
}

static bool passes_checks(Class *current, Class *referenced, Class *holder, uint16_t access_flags,
                          const char *descriptor) {
    return can_surely_access_member(current, referenced, holder, access_flags) &&
           !constrain_descriptor(current->loader, holder->loader, descriptor);
}

Field *link_field(Thread *thread, Class *current, Class *class, const char *name, const char *descriptor) {
    Field *field = lookup_field(class, name, descriptor);
    if (!field) return throw_new(thread, NO_SUCH_FIELD_ERROR, "%s", name);
    if (current && !check_member(thread, current, class, field_holder(field), field->access_flags, name, descriptor))
        return NULL;
    return field;
}

Field *peek_linked_field(Class *current, Class *class, const char *name, const char *descriptor) {
    Field *field = lookup_field(class, name, descriptor);
    return field && passes_checks(current, class, field_holder(field), field->access_flags, descriptor) ? field : NULL;
}

Method *link_method(Thread *thread, Class *current, Class *class, const char *name, const char *descriptor,
                    bool is_interface) {
    if (class_is_interface(class) != is_interface)
        return throw_new(thread, INCOMPATIBLE_CLASS_CHANGE_ERROR, "Found %s %s, but %s was expected",
                         is_interface ? "class" : "interface", external_name(class).text,
                         is_interface ? "interface" : "class");
    Method *method = lookup_method(class, name, descriptor);
    if (!method) return throw_new(thread, NO_SUCH_METHOD_ERROR, "'%s'", signature_external_name(class, name, descriptor).text);
    if (current &&
        !check_member(thread, current, class, method->holder, access_flags_through(class, method), name, descriptor))
        return NULL;
    return method;
}

Method *peek_linked_method(Class *current, Class *class, const char *name, const char *descriptor, bool is_interface) {
    Method *method = class_is_interface(class) == is_interface ? lookup_method(class, name, descriptor) : NULL;
    return method && passes_checks(current, class, method->holder, access_flags_through(class, method), descriptor)
               ? method
               : NULL;
}
