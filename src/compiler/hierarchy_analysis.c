#include "compiler/hierarchy_analysis.h"

#include "compiler/compile.h"
#include "heap/access.h"
#include "model/library.h"
#include "runtime/lookup.h"

enum { MAX_VISITED_CLASSES = 64 };

// The class after `class` in a preorder walk of the subclasses of `root`.
static Class *next_subclass(const Class *root, const Class *class) {
    if (class->first_subclass) return class->first_subclass;
    while (class != root && !class->next_sibling) class = class->super;
    return class == root ? NULL : class->next_sibling;
}

Class *only_concrete_subclass(Class *context) {
    Class *only = NULL;
    int visited = 0;
    for (Class *class = context; class; class = next_subclass(context, class)) {
        if (++visited > MAX_VISITED_CLASSES || (only && !class_is_abstract(class))) return NULL;
        if (!class_is_abstract(class)) only = class;
    }
    return only;
}

static bool is_always_selected(Class *context, Method *method) {
    if (!class_is_interface(method->holder) && !method->is_overridden) return true;
    int visited = 0;
    for (Class *class = context; class; class = next_subclass(context, class))
        if (++visited > MAX_VISITED_CLASSES || peek_selected_method(class, method) != method) return false;
    return true;
}

Method *only_selected_method(Class *context, Method *resolved) {
    Method *method = peek_selected_method(context, resolved);
    return method && !method_is_abstract(method) && is_always_selected(context, method) ? method : NULL;
}

bool dependency_holds(const Dependency *dependency) {
    switch (dependency->kind) {
    case DEPENDS_ON_NO_SUBCLASS: return !dependency->context->first_subclass;
    case DEPENDS_ON_ONE_IMPLEMENTOR: return only_concrete_subclass(dependency->context) == dependency->class;
    case DEPENDS_ON_ONE_METHOD: return is_always_selected(dependency->context, dependency->method);
    default: return load_reference(*dependency->call_site, OFFSET_OF(call_site, target)) == *dependency->target;
    }
}
