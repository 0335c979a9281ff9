#include "runtime/class_extras.h"

#include "model/loader.h"

// Guarded by the lock of the class's loader.
struct ClassExtras {
    PointerMap values;
};

static const void *full_key(ExtraKind kind, uint32_t key) { return (const void *)((uintptr_t)kind << 32 | key); }

void *class_extra(const Class *class, ExtraKind kind, uint32_t key) {
    if (!LOAD_ACQUIRE(&class->extras)) return NULL;
    MUTEX_SCOPE(&class->loader->lock);
    return pointer_map_get(&class->extras->values, full_key(kind, key));
}

void *class_extra_add(Class *class, ExtraKind kind, uint32_t key, void *value) {
    MUTEX_SCOPE(&class->loader->lock);
    if (!class->extras) STORE_RELEASE(&class->extras, loader_allocate(class->loader, sizeof *class->extras));
    void *earlier = pointer_map_get(&class->extras->values, full_key(kind, key));
    if (!earlier) pointer_map_put(&class->extras->values, full_key(kind, key), value);
    return earlier ? earlier : value;
}

void class_extras_free(Class *class) {
    if (class->extras) pointer_map_free(&class->extras->values);
}
