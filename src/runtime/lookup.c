// Finding members by name. Selection is in selection.c.
#include "runtime/lookup.h"

#include "base/text.h"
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

// The position of the first declared superinterface, of the class or else of a superclass, that leads to the method.
static int declaration_rank(const Class *class, const Method *method) {
    int rank = 0;
    for (; class; class = class->super)
        for (int index = 0; index < class->interface_count; index++, rank++)
            if (is_subtype(class->interfaces[index], method->holder)) return rank;
    return rank;
}

static bool precedes(const Class *class, const Method *method, const Method *other) {
    if (!other) return true;
    if (method_is_abstract(method) != method_is_abstract(other)) return method_is_abstract(other);
    return declaration_rank(class, method) < declaration_rank(class, other);
}

SpecificMethods maximally_specific_methods(const Class *class, const char *name, const char *descriptor,
                                           uint32_t hash) {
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
        if (precedes(class, *candidate, result.first))
            result = (SpecificMethods){*candidate, result.first};
        else if (precedes(class, *candidate, result.second))
            result.second = *candidate;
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

static void *throw_inaccessible(Thread *thread, const Class *current, const Class *holder, uint16_t access_flags,
                                const char *name, const char *descriptor) {
    TEXT_SCOPE(message);
    text_printf(&message, "class %s tried to access ", external_name(current).text);
    if (*descriptor == '(')
        text_printf(&message, "%s%smethod '%s'", access_flags & ACC_ABSTRACT ? "abstract " : "",
                    describe_access(access_flags), signature_external_name(holder, name, descriptor).text);
    else
        text_printf(&message, "%sfield %s.%s", describe_access(access_flags), external_name(holder).text, name);
    text_printf(&message, " (%s)", describe_homes(current, holder).text);

    const char *faults[] = {class_nest_fault(current), class_nest_fault(holder)};
    for (size_t index = 0; index < COUNT_OF(faults) && (access_flags & ACC_PRIVATE); index++)
        if (faults[index]) text_printf(&message, ", (%s)", faults[index]);
    return throw_new(thread, ILLEGAL_ACCESS_ERROR, "%s", text_string(&message));
}

// `type` is the place in the descriptor of the class that the two loaders disagree about.
static void *throw_member_constraint(Thread *thread, const Class *current, const Class *holder, const char *name,
                                     const char *descriptor, const char *type) {
    if (*descriptor != '(')
        return throw_new(thread, LINKAGE_ERROR,
                         "loader constraint violation: when resolving field \"%s\" of type %s, the class loader %s of "
                         "the current class, %s, and the class loader %s for the field's defining %s, %s, have "
                         "different Class objects for type %s (%s)",
                         name, type_external_name(descriptor).text, describe_loader(current->loader).text,
                         external_name(current).text, describe_loader(holder->loader).text, describe_kind(holder),
                         external_name(holder).text, type_external_name(type).text,
                         describe_lineages(current, holder).text);
    return throw_new(thread, LINKAGE_ERROR,
                     "loader constraint violation: when resolving method '%s' the class loader %s of the current "
                     "class, %s, and the class loader %s for the method's defining class, %s, have different Class "
                     "objects for the type %s used in the signature (%s)",
                     signature_external_name(holder, name, descriptor).text, describe_loader(current->loader).text,
                     current->name, describe_loader(holder->loader).text, holder->name, type_external_name(type).text,
                     describe_lineages(current, holder).text);
}

MAY_THROW static bool check_member(Thread *thread, Class *current, Class *referenced, Class *holder,
                                   uint16_t access_flags, const char *name, const char *descriptor) {
    bool allowed;
    if (!can_access_member(thread, current, referenced, holder, access_flags, &allowed)) return false;
    if (!allowed) return throw_inaccessible(thread, current, holder, access_flags, name, descriptor);
    const char *type = constrain_descriptor(current->loader, holder->loader, descriptor);
    return !type || throw_member_constraint(thread, current, holder, name, descriptor, type);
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
    if (!method)
        return throw_new(thread, NO_SUCH_METHOD_ERROR, "'%s'", signature_external_name(class, name, descriptor).text);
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
