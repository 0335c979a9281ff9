#include "runtime/dictionary.h"

#include "base/vector.h"

// A set of loaders that must mean the same class by a name. The sets of one name are disjoint.
typedef struct Constraint {
    struct Constraint *next;
    Class *class;  // NULL until one of them has loaded it.
    PointerMap loaders;
} Constraint;

typedef struct {
    Constraint *first;
    char name[];
} NameConstraints;

// Taken before any loader's lock. Records are made under it, so that none slips past a new constraint.
static Mutex lock;
static StringMap constraints;

static Class *recorded_class(Loader *loader, const char *name, size_t length) {
    MUTEX_SCOPE(&loader->lock);
    return string_map_get_n(&loader->dictionary, name, length);
}

Class *dictionary_find(Loader *loader, const char *name, size_t length) {
    Class *class = recorded_class(loader, name, length);
    return class && LOAD_ACQUIRE(&class->is_published) ? class : NULL;
}

static Constraint *constraint_on(const NameConstraints *all, const Loader *loader) {
    for (Constraint *constraint = all ? all->first : NULL; constraint; constraint = constraint->next)
        if (pointer_map_get(&constraint->loaders, loader)) return constraint;
    return NULL;
}

static Class *put_if_absent(Loader *loader, Class *class) {
    MUTEX_SCOPE(&loader->lock);
    Class *earlier = string_map_get(&loader->dictionary, class->name);
    if (!earlier) string_map_put(&loader->dictionary, class->name, class);
    return earlier ? earlier : class;
}

Class *dictionary_record(Loader *loader, Class *class) {
    MUTEX_SCOPE(&lock);
    Constraint *constraint = constraint_on(string_map_get(&constraints, class->name), loader);
    if (constraint && constraint->class && constraint->class != class) return constraint->class;
    Class *recorded = put_if_absent(loader, class);
    if (constraint) constraint->class = recorded;
    loader_depend_on(loader, recorded->loader);
    return recorded;
}

static void remove_constraint(NameConstraints *all, Constraint *constraint) {
    Constraint **link = &all->first;
    while (*link != constraint) link = &(*link)->next;
    *link = constraint->next;
    pointer_map_free(&constraint->loaders);
    free(constraint);
}

static Constraint *new_constraint(const char *name, size_t length) {
    NameConstraints *all = string_map_get_n(&constraints, name, length);
    if (!all) {
        all = checked_calloc(1, sizeof *all + length + 1);
        string_map_put(&constraints, memcpy(all->name, name, length), all);
    }
    Constraint *constraint = checked_calloc(1, sizeof *constraint);
    constraint->next = all->first;
    return all->first = constraint;
}

static bool constrain(Loader *first, Loader *second, const char *name, size_t length) {
    MUTEX_SCOPE(&lock);
    NameConstraints *all = string_map_get_n(&constraints, name, length);
    Constraint *kept = constraint_on(all, first), *merged = constraint_on(all, second);
    Class *first_class = recorded_class(first, name, length), *second_class = recorded_class(second, name, length);
    if (first_class && second_class) return first_class == second_class;
    if (!first_class && kept) first_class = kept->class;
    if (!second_class && merged) second_class = merged->class;
    if (first_class && second_class && first_class != second_class) return false;

    if (!kept) {
        kept = merged ? merged : new_constraint(name, length);
    } else if (merged && merged != kept) {
        POINTER_MAP_FOR_EACH(&merged->loaders, entry) pointer_map_put(&kept->loaders, entry->key, entry->value);
        remove_constraint(all, merged);
    }
    pointer_map_put(&kept->loaders, first, first);
    pointer_map_put(&kept->loaders, second, second);
    kept->class = first_class ? first_class : second_class;
    return true;
}

// The next class in the rest of a descriptor that loaders could disagree about, or NULL. Only the JDK defines classes
// under java/, and each of them once.
static const char *next_disputable_type(const char *type) {
    while ((type = strchr(type, 'L')) && !strncmp(type + 1, "java/", 5)) type = strchr(type, ';');
    return type;
}

bool descriptor_needs_constraints(const char *descriptor) { return next_disputable_type(descriptor); }

const char *constrain_descriptor(Loader *first, Loader *second, const char *descriptor) {
    first = first->named;
    second = second->named;
    if (first == second) return NULL;
    for (const char *type = descriptor; (type = next_disputable_type(type)); type = strchr(type, ';'))
        if (!constrain(first, second, type + 1, strcspn(type + 1, ";"))) return type;
    return NULL;
}

static void forget_dead_loaders(Constraint *constraint) {
    PointerMap living = {0};
    POINTER_MAP_FOR_EACH(&constraint->loaders, entry) {
        if (loader_survives(entry->value)) pointer_map_put(&living, entry->key, entry->value);
    }
    pointer_map_free(&constraint->loaders);
    constraint->loaders = living;
    if (constraint->class && !loader_survives(constraint->class->loader)) constraint->class = NULL;
}

void constraints_forget_dead(void) {
    StringMap remaining = {0};
    STRING_MAP_FOR_EACH(&constraints, entry) {
        NameConstraints *all = entry->value;
        for (Constraint *constraint = all->first, *next; constraint; constraint = next) {
            next = constraint->next;
            forget_dead_loaders(constraint);
            if (constraint->loaders.count < 2) remove_constraint(all, constraint);
        }
        if (all->first)
            string_map_put(&remaining, all->name, all);
        else
            free(all);
    }
    string_map_free(&constraints);
    constraints = remaining;
}
