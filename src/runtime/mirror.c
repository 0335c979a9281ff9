#include "runtime/mirror.h"

#include "heap/access.h"
#include "model/library.h"
#include "model/loader.h"
#include "model/module.h"
#include "runtime/allocation.h"

bool make_mirror(Thread *thread, Class *class, uint32_t statics_size) {
    uint32_t size = mirror_statics_offset() + statics_size;
    Object *mirror = new_sized_object(thread, library.class, size);
    if (!mirror) return false;
    PRIMITIVE_FIELD(LowAddress, mirror, OFFSET_OF(class, vm_class)) = low_address(class);
    PRIMITIVE_FIELD(uint32_t, mirror, OFFSET_OF(class, size)) = size;
    PRIMITIVE_FIELD(uint32_t, mirror, OFFSET_OF(class, static_reference_count)) = class->static_reference_count;
    store_reference(mirror, OFFSET_OF(class, class_loader), loader_object(class->loader));
    store_reference(mirror, OFFSET_OF(class, module), *class->package->module->object);
    if (class->component_type)
        store_reference(mirror, OFFSET_OF(class, component_type), class_mirror(class->component_type));
    class->mirror = root_new(&class->loader->roots, mirror);
    return true;
}

void add_to_loader(Class *class) {
    MUTEX_SCOPE(&class->loader->lock);
    class->next_in_loader = class->loader->classes;
    STORE_RELEASE(&class->loader->classes, class);
}
