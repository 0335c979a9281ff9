// Method selection (JVMS 5.4.6), and that of invokespecial.
#include "runtime/lookup.h"

#include "base/text.h"
#include "model/dispatch.h"
#include "runtime/describe.h"
#include "runtime/dictionary.h"
#include "runtime/exceptions.h"

typedef enum { SELECTED, NOT_IMPLEMENTING, ONLY_ABSTRACT, CONFLICT, NOT_PUBLIC, CONSTRAINT_VIOLATED } Outcome;

typedef struct {
    Outcome outcome;
    Method *method;
    union {
        Method *rival;     // CONFLICT
        const char *type;  // CONSTRAINT_VIOLATED
    };
} Selection;

static Selection selected(Method *method) {
    return (Selection){method && !method_is_abstract(method) ? SELECTED : ONLY_ABSTRACT, method, {NULL}};
}

// Searches the class and its superclasses for a method with none of the flags `excluded`, then their interfaces.
static Selection search(const Class *class, const Method *resolved, uint16_t excluded) {
    const char *name = method_name(resolved), *descriptor = method_descriptor(resolved);
    for (const Class *holder = class; holder; holder = holder->super) {
        Method *method = class_declared_method_hashed(holder, name, descriptor, resolved->hash);
        bool is_concealed =
            method && holder != class && class_is_interface(class) && !(method->access_flags & ACC_PUBLIC);
        if (method && !(method->access_flags & excluded) && !is_concealed) return selected(method);
    }
    SpecificMethods defaults = maximally_specific_methods(class, name, descriptor, resolved->hash);
    if (defaults.second && !method_is_abstract(defaults.second))
        return (Selection){CONFLICT, defaults.first, {defaults.second}};
    return selected(defaults.first);
}

static const char *constrain_methods(const Method *method, const Method *overridden) {
    return constrain_descriptor(method->holder->loader, overridden->holder->loader, method_descriptor(method));
}

static Selection select_for_interface(Class *class, Method *resolved) {
    if (!is_subtype(class, resolved->holder)) return (Selection){NOT_IMPLEMENTING, NULL, {NULL}};
    Selection selection = search(class, resolved, ACC_STATIC | ACC_PRIVATE);
    Method *method = selection.method;
    if (method && !(method->access_flags & ACC_PUBLIC)) return (Selection){NOT_PUBLIC, method, {NULL}};
    if (selection.outcome != SELECTED) return selection;
    const char *type = constrain_methods(method, resolved);
    if (type) return (Selection){CONSTRAINT_VIOLATED, method, {.type = type}};
    interface_table_add(class, resolved, method);
    return selection;
}

static Selection select_virtual(Class *class, Method *resolved) {
    if (resolved->vtable_index >= 0) return selected(low_pointer(class->vtable[resolved->vtable_index]));
    if (resolved->vtable_index == DISPATCH_DIRECT) return selected(resolved);
    Method *known = interface_table_find(class, resolved, resolved->hash);
    return known ? selected(known) : select_for_interface(class, resolved);
}

static Selection select_direct(const Class *current, const Class *class, Method *resolved) {
    if (resolved->linker || method_is_constructor(resolved)) return selected(resolved);
    bool names_superclass = class != current && !class_is_interface(class) && is_subtype(current, class);
    return search(names_superclass ? current->super : class, resolved, ACC_STATIC);
}

static bool inherits_default_methods(const Class *class) {
    FOR_EACH_SECONDARY_SUPER(class, super) {
        if (super->declares_default_methods) return true;
    }
    return false;
}

static const char *abstract_prefix(const Method *method) { return method_is_abstract(method) ? "abstract " : ""; }

// `selected` is abstract, or NULL if nothing was found. People search for these messages, so they are HotSpot's.
static void *throw_unimplemented(Thread *thread, const Class *class, const Method *resolved, const Method *selected) {
    if (selected && class_is_interface(selected->holder) && inherits_default_methods(class))
        return throw_new(thread, ABSTRACT_METHOD_ERROR, "Method %s.%s%s is abstract", class->name,
                         method_name(resolved), method_descriptor(resolved));
    TEXT_SCOPE(message);
    text_printf(
        &message,
        "Receiver class %s does not define or inherit an implementation of the resolved method '%s%s' of %s %s.",
        external_name(class).text, abstract_prefix(resolved),
        signature_external_name(NULL, method_name(resolved), method_descriptor(resolved)).text,
        describe_kind(resolved->holder), external_name(resolved->holder).text);
    if (selected && selected != resolved)
        text_printf(&message, " Selected method is 'abstract %s'.", method_external_name(selected).text);
    return throw_new(thread, ABSTRACT_METHOD_ERROR, "%s", text_string(&message));
}

void *throw_abstract_method(Thread *thread, const Class *receiver_class, const Method *method) {
    return throw_unimplemented(thread, receiver_class, method, method);
}

void *throw_not_implementing(Thread *thread, const Class *receiver_class, const Class *interface) {
    return throw_new(thread, INCOMPATIBLE_CLASS_CHANGE_ERROR, "Class %s does not implement the requested interface %s",
                     external_name(receiver_class).text, external_name(interface).text);
}

void *throw_foreign_receiver(Thread *thread, const Class *receiver_class, const Class *current) {
    return throw_new(thread, ILLEGAL_ACCESS_ERROR,
                     "Receiver class %s must be the current class or a subtype of interface %s",
                     external_name(receiver_class).text, external_name(current).text);
}

// In these two, `type` is the place in the descriptor of the class that the loaders disagree about.

static void *throw_override_constraint(Thread *thread, const Class *class, const Method *method,
                                       const Method *inherited, const char *type) {
    return throw_new(
        thread, LINKAGE_ERROR,
        "loader constraint violation for class %s: when selecting overriding method '%s' the class loader "
        "%s of the selected method's type %s, and the class loader %s for its super type %s have different "
        "Class objects for the type %s used in the signature (%s)",
        external_name(class).text, method_external_name(method).text, describe_loader(method->holder->loader).text,
        external_name(method->holder).text, describe_loader(inherited->holder->loader).text,
        external_name(inherited->holder).text, type_external_name(type).text,
        describe_lineages(method->holder, inherited->holder).text);
}

static void *throw_interface_constraint(Thread *thread, const Class *class, const Method *method,
                                        const Method *declared, const char *type) {
    return throw_new(
        thread, LINKAGE_ERROR,
        "loader constraint violation in interface itable initialization for class %s: when selecting method "
        "'%s' the class loader %s for super interface %s, and the class loader %s of the selected method's "
        "%s, %s have different Class objects for the type %s used in the signature (%s)",
        external_name(class).text, method_external_name(declared).text, describe_loader(declared->holder->loader).text,
        external_name(declared->holder).text, describe_loader(method->holder->loader).text,
        describe_kind(method->holder), external_name(method->holder).text, type_external_name(type).text,
        describe_lineages(declared->holder, method->holder).text);
}

MAY_THROW static Method *method_or_error(Thread *thread, Selection selection, const Class *class,
                                         const Method *resolved) {
    Method *method = selection.method;
    switch (selection.outcome) {
    case SELECTED: return method;
    case NOT_IMPLEMENTING: return throw_not_implementing(thread, class, resolved->holder);
    case ONLY_ABSTRACT: return throw_unimplemented(thread, class, resolved, method);
    case NOT_PUBLIC: return throw_new(thread, ILLEGAL_ACCESS_ERROR, "'%s'", method_external_name(method).text);
    case CONSTRAINT_VIOLATED: return throw_interface_constraint(thread, class, method, resolved, selection.type);
    case CONFLICT: break;
    }
    return throw_new(thread, INCOMPATIBLE_CLASS_CHANGE_ERROR, "Conflicting default methods: %s.%s %s.%s",
                     method->holder->name, method_name(method), selection.rival->holder->name, method_name(method));
}

static Method *method_or_null(Selection selection) { return selection.outcome == SELECTED ? selection.method : NULL; }

Method *select_method(Thread *thread, Class *receiver_class, Method *resolved) {
    return method_or_error(thread, select_virtual(receiver_class, resolved), receiver_class, resolved);
}

Method *peek_selected_method(Class *receiver_class, Method *resolved) {
    return method_or_null(select_virtual(receiver_class, resolved));
}

Method *select_special(Thread *thread, Class *current, Class *class, Method *resolved) {
    return method_or_error(thread, select_direct(current, class, resolved), current, resolved);
}

Method *peek_special(Class *current, Class *class, Method *resolved) {
    return method_or_null(select_direct(current, class, resolved));
}

// ---- Preparation

MAY_THROW static bool constrain_override(Thread *thread, const Class *class, const Method *method,
                                         const Method *inherited) {
    const char *type = constrain_methods(method, inherited);
    return !type || throw_override_constraint(thread, class, method, inherited, type);
}

MAY_THROW static bool constrain_implementation(Thread *thread, const Class *class, const Method *declared) {
    if (is_subtype(class->super, declared->holder)) {
        const Method *own = class_declared_method_like(class, declared);
        return !own || method_is_static(own) || method_is_private(own) ||
               constrain_override(thread, class, own, declared);
    }
    Selection selection = search(class, declared, ACC_STATIC | ACC_PRIVATE);
    const char *type = selection.outcome == SELECTED ? constrain_methods(selection.method, declared) : NULL;
    return !type || throw_interface_constraint(thread, class, selection.method, declared, type);
}

MAY_THROW static bool constrain_implementations(Thread *thread, const Class *class) {
    FOR_EACH_SECONDARY_SUPER(class, super) {
        for (int index = 0; class_is_interface(super) && index < super->method_count; index++) {
            const Method *declared = &super->methods[index];
            if (declared->vtable_index == DISPATCH_INTERFACE &&
                descriptor_needs_constraints(method_descriptor(declared)) &&
                !constrain_implementation(thread, class, declared))
                return false;
        }
    }
    return true;
}

bool constrain_overrides(Thread *thread, const Class *class) {
    if (class_is_interface(class)) return true;
    for (uint32_t index = 0; index < class->super->vtable_length; index++) {
        const Method *method = low_pointer(class->vtable[index]), *inherited = low_pointer(class->super->vtable[index]);
        if (method != inherited && !constrain_override(thread, class, method, inherited)) return false;
    }
    // Selection imposes these constraints in any case. The built-in loaders delegate, and so are spared the early
    // check.
    return class->loader->named->permanent || constrain_implementations(thread, class);
}
