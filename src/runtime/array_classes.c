#include "runtime/array_classes.h"

#include "base/vector.h"
#include "model/dispatch.h"
#include "model/library.h"
#include "model/loader.h"
#include "model/supertypes.h"
#include "runtime/exceptions.h"
#include "runtime/mirror.h"

static Class *new_class(Loader *loader, Package *package, Class *super, uint16_t visibility) {
    Class *class = loader_allocate(loader, sizeof *class + (super ? super->vtable_length : 0) * sizeof(LowAddress));
    class->loader = loader;
    class->package = package;
    class->super = super;
    class->state = CLASS_INITIALIZED;
    class->modifiers = class->access_flags = visibility | ACC_FINAL | ACC_ABSTRACT;
    class->nest_host = class;
    inherit_dispatch(class, super);
    return class;
}

static const char *array_name(const Class *component) {
    AUTO_FREE char *name = class_is_primitive(component)
                               ? checked_format("[%c", basic_type_letter(component->element_type))
                           : class_is_array(component) ? checked_format("[%s", component->name)
                                                       : checked_format("[L%s;", component->name);
    return loader_copy_string(component->loader, name);
}

// Arrays are covariant: the parent of String[] is Object[], and only that one's is Object.
MAY_THROW static Class *parent_of_array_of(Thread *thread, Class *component) {
    if (!component->super) return library.object;
    Class *parent =
        class_is_array(component) ? parent_of_array_of(thread, component->component_type) : component->super;
    return parent ? array_class_of(thread, parent) : NULL;
}

MAY_THROW static bool set_array_supertypes(Thread *thread, Class *class) {
    Class *component = class->component_type, *parent = parent_of_array_of(thread, component);
    if (!parent) return false;
    ARENA_SCOPE(arena);
    VECTOR(Class *) others = {.arena = &arena};
    VECTOR_PUSH(&others, library.cloneable);
    VECTOR_PUSH(&others, library.serializable);
    FOR_EACH_SECONDARY_SUPER(component, super) {
        if (super == component || (parent->component_type && is_subtype(parent->component_type, super))) continue;
        VECTOR_PUSH(&others, array_class_of(thread, super));
        if (!VECTOR_LAST(&others)) return false;
    }
    set_supertypes(class, parent, component->depth == NOT_IN_DISPLAY, others.items, others.count);
    return true;
}

MAY_THROW static Class *make_array_class(Thread *thread, Class *component) {
    if (strspn(component->name, "[") == MAX_ARRAY_DIMENSIONS)
        return throw_new(thread, ILLEGAL_ARGUMENT_EXCEPTION, "Array type exceeds %d dimensions", MAX_ARRAY_DIMENSIONS);
    if (native_stack_is_exhausted(thread)) return throw_stack_overflow(thread);

    Class *class =
        new_class(component->loader, component->package, library.object, component->access_flags & ACC_PUBLIC);
    class->modifiers = (component->modifiers & (ACC_PUBLIC | ACC_PROTECTED | ACC_PRIVATE)) | ACC_FINAL | ACC_ABSTRACT;
    BasicType type = class_basic_type(component);
    size_t element_size = type == TYPE_REFERENCE ? reference_size : basic_type_size(type);
    class->name = array_name(component);
    class->kind = type == TYPE_REFERENCE ? KIND_OBJECT_ARRAY : KIND_PRIMITIVE_ARRAY;
    class->component_type = component;
    class->element_type = type;
    class->element_shift = (uint8_t)__builtin_ctzl(element_size);
    class->instance_size = class->array_base = (uint8_t)array_base_for(element_size);
    class->interfaces = library.array_interfaces;
    class->interface_count = COUNT_OF(library.array_interfaces);
    class->is_cloneable = true;
    if (!set_array_supertypes(thread, class) || !make_mirror(thread, class, 0)) return NULL;

    Class *earlier = NULL;
    if (!COMPARE_AND_SET(&component->array_class, &earlier, class)) {
        root_release(class->mirror);
        return earlier;
    }
    add_to_loader(class);
    return class;
}

Class *array_class_of(Thread *thread, Class *component_type) {
    Class *class = LOAD_ACQUIRE(&component_type->array_class);
    return class ? class : make_array_class(thread, component_type);
}

bool make_primitive_classes(Thread *thread) {
    library.array_interfaces[0] = library.cloneable;
    library.array_interfaces[1] = library.serializable;
    for (BasicType type = TYPE_BOOLEAN; type <= TYPE_VOID; type++) {
        if (type == TYPE_REFERENCE) continue;
        Class *class = library.primitives[type] = new_class(boot_loader, library.object->package, NULL, ACC_PUBLIC);
        class->name = basic_type_name(type);
        class->kind = KIND_PRIMITIVE;
        class->element_type = type;
        set_supertypes(class, NULL, false, NULL, 0);
        if (!make_mirror(thread, class, 0)) return false;
        add_to_loader(class);
        if (type != TYPE_VOID && !(library.primitive_arrays[type] = array_class_of(thread, class))) return false;
    }
    return (library.object_array = array_class_of(thread, library.object));
}
