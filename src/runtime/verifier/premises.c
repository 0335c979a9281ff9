#include "runtime/verifier/premises.h"

#include "base/hash.h"
#include "runtime/loading.h"

enum { ASSIGNABLE = 'A', SHAPE = 'S' };

static uint64_t hash_content(const Class *class) { return class->file ? class->file->content_hash : class->name_hash; }

// The protected check asks which superclasses are in the class's own run-time package, and looks up members in them.
uint64_t premises_key(const Class *class) {
    uint64_t key = class->is_hidden, interfaces = 0;
    for (const Class *super = class; super; super = super->super)
        key = hash_combine(key, hash_content(super) + (super->package == class->package));
    FOR_EACH_SECONDARY_SUPER(class, super) interfaces += hash_content(super);
    return hash_combine(key, interfaces);
}

static uint64_t hash_identity(Premises *premises, const Class *class) {
    for (uint64_t number = 0; number < MOST_PREMISE_LOADERS; number++) {
        if (!premises->loaders[number]) premises->loaders[number] = class->loader;
        if (premises->loaders[number] == class->loader) return hash_combine(hash_content(class), number);
    }
    premises->is_incomplete = true;
    return 0;
}

static uint64_t hash_supertypes(Premises *premises, const Class *class) {
    uint64_t hash = 0;
    for (const Class *super = class; super; super = super->super)
        hash = hash_combine(hash, hash_identity(premises, super));
    FOR_EACH_SECONDARY_SUPER(class, super) hash += hash_identity(premises, super);
    return hash;
}

// Classes with equal shapes have equal members, and are related to each other in the same way.
static uint64_t shape_of(Premises *premises, Class *class) {
    uint64_t own = hash_supertypes(premises, premises->class);
    return hash_combine(own, hash_supertypes(premises, class_element(class)));
}

static void add_name(Premises *premises, const char *name) {
    if (!strcmp(name, premises->class->name)) name = "";
    text_append_bytes(&premises->text, name, strlen(name) + 1);
}

void premises_add_assignable(Premises *premises, const char *from, const char *to) {
    text_append_char(&premises->text, ASSIGNABLE);
    add_name(premises, to);
    add_name(premises, *from == '[' ? "[" : from);
}

void premises_add_shape(Premises *premises, const char *name, Class *loaded) {
    uint64_t shape = loaded ? shape_of(premises, loaded) : 0;
    premises->is_incomplete |= !loaded;
    text_append_char(&premises->text, SHAPE);
    add_name(premises, name);
    text_append_bytes(&premises->text, &shape, sizeof shape);
}

static const char *take_name(const char **next) {
    const char *name = *next;
    *next += strlen(name) + 1;
    return name;
}

MAY_THROW static Class *load_named(Thread *thread, Class *class, const char *name) {
    return *name ? load_class(thread, class->loader->named, name) : class;
}

static bool is_still_assignable(Thread *thread, Class *class, const char *from, const Class *target) {
    if (*from == '[') return takes_any_array(target);
    if (takes_any_object(target)) return true;
    const Class *source = load_named(thread, class, from);
    return source && is_subtype(source, target);
}

bool premises_hold(Thread *thread, Class *class, const char *text, size_t size) {
    Premises premises = {.class = class};
    for (const char *next = text; next < text + size;) {
        char kind = *next++;
        Class *loaded = load_named(thread, class, take_name(&next));
        if (!loaded) return false;
        if (kind == ASSIGNABLE) {
            if (!is_still_assignable(thread, class, take_name(&next), loaded)) return false;
        } else {
            uint64_t shape = shape_of(&premises, loaded);
            if (memcmp(next, &shape, sizeof shape) != 0) return false;
            next += sizeof shape;
        }
    }
    return !premises.is_incomplete;
}
