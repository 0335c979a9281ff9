#include "runtime/derivation.h"

#include "model/dispatch.h"
#include "runtime/access_control.h"
#include "runtime/describe.h"
#include "runtime/exceptions.h"
#include "runtime/loading.h"
#include "runtime/modules.h"
#include "runtime/package_access.h"

typedef struct Derivation {
    const Class *draft;
    Handle protection_domain;
    const struct Derivation *outer;
} Derivation;

static __thread const Derivation *innermost;

// Whether this thread is loading the supertypes of a class of that name and loader.
static bool is_being_derived(const Loader *loader, const char *name) {
    for (const Derivation *derivation = innermost; derivation; derivation = derivation->outer) {
        const Class *draft = derivation->draft;
        if (draft->loader == loader && !draft->is_hidden && !strcmp(draft->name, name)) return true;
    }
    return false;
}

static bool is_permitted(const Class *draft, const Class *super) {
    IndexList permitted = attribute_indices(super->file, super->file->attributes, ATTRIBUTE_PERMITTED_SUBCLASSES);
    if (!permitted.items) return true;
    if (draft->is_hidden || draft->package->module != super->package->module) return false;
    if (!(draft->access_flags & ACC_PUBLIC) && !in_same_package(draft, super)) return false;
    for (int index = 0; index < permitted.count; index++)
        if (!strcmp(constant_class_name(super->file, permitted.items[index]), draft->name)) return true;
    return false;
}

MAY_THROW static bool check_access_to(Thread *thread, const Class *draft, const Class *super) {
    if (can_access_class(draft, super)) return true;
    bool is_interface = class_is_interface(super);
    if (super->access_flags & ACC_PUBLIC)
        return throw_new(thread, ILLEGAL_ACCESS_ERROR, "%s failed: %s",
                         is_interface ? "superinterface check" : "superclass access check",
                         describe_module_barrier(draft, super).text);
    return throw_new(thread, ILLEGAL_ACCESS_ERROR, "class %s cannot access its %s %s (%s)", external_name(draft).text,
                     is_interface               ? "superinterface"
                     : class_is_abstract(super) ? "abstract superclass"
                                                : "superclass",
                     external_name(super).text, describe_homes(draft, super).text);
}

MAY_THROW static bool check_superclass(Thread *thread, const Class *draft, const Class *super) {
    const char *fault = class_is_interface(super)     ? "has interface"
                        : class_is_final(super)       ? "cannot inherit from final class"
                        : !is_permitted(draft, super) ? "cannot inherit from sealed class"
                                                      : NULL;
    if (!fault) return check_access_to(thread, draft, super);
    return throw_new(thread, INCOMPATIBLE_CLASS_CHANGE_ERROR, "class %s %s %s%s", external_name(draft).text, fault,
                     external_name(super).text, class_is_interface(super) ? " as super class" : "");
}

MAY_THROW static bool check_superinterface(Thread *thread, const Class *draft, const Class *super) {
    if (!class_is_interface(super))
        return throw_new(thread, INCOMPATIBLE_CLASS_CHANGE_ERROR,
                         "class %s can not implement %s, because it is not an interface (%s)",
                         external_name(draft).text, external_name(super).text, describe_homes(super, NULL).text);
    if (!is_permitted(draft, super))
        return throw_new(thread, INCOMPATIBLE_CLASS_CHANGE_ERROR, "class %s cannot %s sealed interface %s",
                         external_name(draft).text, class_is_interface(draft) ? "extend" : "implement",
                         external_name(super).text);
    return check_access_to(thread, draft, super);
}

MAY_THROW static bool check_final_methods(Thread *thread, const Class *draft) {
    const ClassFile *file = draft->file;
    for (const Class *super = draft->super; super; super = super->super) {
        if (!(super->file->flags & CLASS_HAS_FINAL_METHODS)) continue;
        for (const MethodInfo *info = class_file_methods(file), *end = info + file->method_count; info != end; info++) {
            if (info->access_flags & (ACC_PRIVATE | ACC_STATIC)) continue;
            const char *name = method_info_name(file, info), *descriptor = method_info_descriptor(file, info);
            const Method *inherited = class_declared_method_hashed(super, name, descriptor, info->hash);
            if (inherited && (inherited->access_flags & (ACC_FINAL | ACC_STATIC)) == ACC_FINAL && *name != '<' &&
                can_override(draft, inherited))
                return throw_new(thread, INCOMPATIBLE_CLASS_CHANGE_ERROR, "class %s overrides final method %s.%s%s",
                                 external_name(draft).text, external_name(super).text, name, descriptor);
        }
    }
    return true;
}

MAY_THROW static Class *load_supertype(Thread *thread, const Class *draft, const char *name) {
    if (is_being_derived(draft->loader, name)) return throw_new(thread, CLASS_CIRCULARITY_ERROR, "%s", name);
    if (native_stack_is_exhausted(thread)) return throw_stack_overflow(thread);
    Class *super = load_class(thread, draft->loader, name);
    Handle domain = innermost->protection_domain;
    return super && (!domain.slot || check_domain_access(thread, draft->loader, handle_get(domain), super)) ? super
                                                                                                            : NULL;
}

MAY_THROW static bool load_all(Thread *thread, Class *draft) {
    for (int index = 0; index < draft->interface_count; index++) {
        Class *interface = load_supertype(thread, draft, class_file_interface_name(draft->file, index));
        if (!(draft->interfaces[index] = interface) || !check_superinterface(thread, draft, interface)) return false;
    }
    const char *super_name = class_file_super_name(draft->file);
    if (!super_name) return true;
    return (draft->super = load_supertype(thread, draft, super_name)) && check_superclass(thread, draft, draft->super);
}

bool load_supertypes(Thread *thread, Class *draft, Handle protection_domain) {
    Derivation derivation = {draft, protection_domain, innermost};
    innermost = &derivation;
    bool loaded = load_all(thread, draft);
    innermost = derivation.outer;
    return loaded && (!draft->needs_verification || check_final_methods(thread, draft));
}
