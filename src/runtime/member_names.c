#include "runtime/member_names.h"

#include "base/memory.h"
#include "heap/access.h"
#include "runtime/exceptions.h"
#include "runtime/linking.h"
#include "runtime/lookup.h"
#include "runtime/method_handles.h"
#include "runtime/method_types.h"
#include "runtime/strings.h"

static void set_target(Object *member_name, void *target, const Class *class, ReferenceKind kind, int32_t flags) {
    store_reference(member_name, OFFSET_OF(member_name, clazz), class_mirror(class));
    PRIMITIVE_FIELD(int32_t, member_name, OFFSET_OF(member_name, flags)) = flags | (int32_t)kind << MEMBER_KIND_SHIFT;
    PRIMITIVE_FIELD(LowAddress, member_name, OFFSET_OF(member_name, vm_member)) = low_address(target);
}

void member_name_set_field(Object *member_name, Field *field, bool is_setter) {
    ReferenceKind kind = field_is_static(field) ? REF_GET_STATIC : REF_GET_FIELD;
    if (is_setter) kind += REF_PUT_FIELD - REF_GET_FIELD;
    int32_t flags = MEMBER_IS_FIELD | field->access_flags;
    if (field_is_trusted_final(field)) flags |= MEMBER_IS_TRUSTED_FINAL;
    set_target(member_name, field, field_holder(field), kind, flags);
}

// `referenced` is the class through which the method was named.
static void set_method(Object *member_name, Method *method, const Class *referenced, bool dispatches) {
    const Class *class = method->holder;
    ReferenceKind kind;
    if (method_is_static(method)) {
        kind = REF_INVOKE_STATIC;
    } else if (!dispatches || method_is_statically_bound(method)) {
        kind = REF_INVOKE_SPECIAL;
    } else if (!class_is_interface(class)) {
        kind = REF_INVOKE_VIRTUAL;
    } else if (class_is_interface(referenced)) {
        kind = REF_INVOKE_INTERFACE;
    } else {
        // The library expects a class to own what it inherits from interfaces.
        kind = REF_INVOKE_VIRTUAL;
        class = referenced;
    }

    int32_t flags =
        method_declared_flags(method) | (method_is_constructor(method) ? MEMBER_IS_CONSTRUCTOR : MEMBER_IS_METHOD);
    if (method_is_caller_sensitive(method)) flags |= MEMBER_IS_CALLER_SENSITIVE;
    set_target(member_name, method, class, kind, flags);
}

void member_name_set_method(Object *member_name, Method *method) {
    set_method(member_name, method, method->holder, true);
}

MAY_THROW static Method *find_method(Thread *thread, Class *caller, Class *class, ReferenceKind kind, const char *name,
                                     const char *descriptor) {
    if (is_signature_polymorphic(class, name)) {
        // The other polymorphic methods need an appendix, for which a MemberName has no room.
        Method *linker = find_linker(name, descriptor);
        return linker ? linker
                      : throw_new(thread, NO_SUCH_METHOD_ERROR, "'%s'",
                                  signature_external_name(class, name, descriptor).text);
    }
    bool is_interface = kind == REF_INVOKE_INTERFACE || (kind != REF_INVOKE_VIRTUAL && class_is_interface(class));
    return link_method(thread, caller, class, name, descriptor, is_interface);
}

Method *link_method_of_kind(Thread *thread, Class *caller, Class *class, ReferenceKind kind, const char *name,
                            const char *descriptor) {
    Method *method = find_method(thread, caller, class, kind, name, descriptor);
    if (!method) return NULL;
    if (method_is_static(method) != (kind == REF_INVOKE_STATIC)) {
        const char *complaint = kind == REF_INVOKE_STATIC    ? "Expected static method"
                                : kind == REF_INVOKE_VIRTUAL ? "Expecting non-static method"
                                                             : "Expected instance not static method";
        return throw_new(thread, INCOMPATIBLE_CLASS_CHANGE_ERROR, "%s '%s'", complaint,
                         method_external_name(method).text);
    }
    if (kind == REF_INVOKE_SPECIAL && method_is_abstract(method))
        return throw_new(thread, ABSTRACT_METHOD_ERROR, "'%s'", method_external_name(method).text);
    return method;
}

// The engines enter a lambda form without asking whether its class is initialized.
MAY_THROW static bool prepare_lambda_form(Thread *thread, const Method *method) {
    return method->linker || !(method->info->flags & ANNOTATED_LAMBDA_FORM) || initialize_class(thread, method->holder);
}

// A cheap test, which spares a failed probe for a pre-generated lambda form the cost of an exception.
static bool may_have_member(const Class *class, ReferenceKind kind, const char *name, const char *descriptor) {
    if (is_field_kind(kind)) return lookup_field(class, name, descriptor);
    return lookup_method(class, name, descriptor) || is_signature_polymorphic(class, name);
}

bool member_name_resolve(Thread *thread, Handle member_name, Class *caller, bool must_exist, bool *found) {
    const Object *object = handle_get(member_name);
    *found = true;
    if (member_name_target(object)) return true;

    const Object *mirror = load_reference(object, OFFSET_OF(member_name, clazz));
    const Object *name_string = load_reference(object, OFFSET_OF(member_name, name));
    const Object *type = load_reference(object, OFFSET_OF(member_name, type));
    if (!mirror || !name_string || !type) return throw_new(thread, ILLEGAL_ARGUMENT_EXCEPTION, "nothing to resolve");

    Class *class = mirror_class(mirror);
    ReferenceKind kind = member_name_kind(object);
    AUTO_FREE char *name = string_to_utf8(name_string);
    TEXT_SCOPE(type_text);
    append_type_descriptor(&type_text, type);
    const char *descriptor = text_string(&type_text);

    if (class_is_primitive(class) || (!must_exist && !may_have_member(class, kind, name, descriptor))) {
        *found = false;
        if (!must_exist) return true;
        return is_field_kind(kind) ? throw_new(thread, NO_SUCH_FIELD_ERROR, "field resolution failed")
                                   : throw_new(thread, NO_SUCH_METHOD_ERROR, "method resolution failed");
    }
    if (!class_is_array(class) && !link_class(thread, class)) return false;

    if (is_field_kind(kind)) {
        // The library checks access to fields, and whether they are static, with better messages.
        Field *field = link_field(thread, NULL, class, name, descriptor);
        if (!field) return false;
        member_name_set_field(handle_get(member_name), field, kind >= REF_PUT_FIELD);
        return true;
    }
    Method *method = link_method_of_kind(thread, caller, class, kind, name, descriptor);
    if (!method || !prepare_lambda_form(thread, method)) return false;
    set_method(handle_get(member_name), method, class, kind == REF_INVOKE_VIRTUAL || kind == REF_INVOKE_INTERFACE);
    return true;
}

MAY_THROW static bool supply_text(Thread *thread, Handle member_name, uint32_t offset, const char *text) {
    if (load_reference(handle_get(member_name), offset)) return true;
    Object *string = intern_utf8(thread, text);
    if (string) store_reference(handle_get(member_name), offset, string);
    return string;
}

bool member_name_expand(Thread *thread, Handle member_name) {
    const void *target = member_name_target(handle_get(member_name));
    if (!target) return throw_new(thread, INTERNAL_ERROR, "nothing to expand");
    bool is_field = member_name_flags(handle_get(member_name)) & MEMBER_IS_FIELD;
    const char *name = is_field ? field_name(target) : method_name(target);
    const char *descriptor = is_field ? field_descriptor(target) : method_descriptor(target);
    return supply_text(thread, member_name, OFFSET_OF(member_name, name), name) &&
           supply_text(thread, member_name, OFFSET_OF(member_name, type), descriptor);
}
