#include "runtime/allocation.h"

#include "heap/access.h"
#include "heap/heap.h"
#include "runtime/calls.h"
#include "runtime/exceptions.h"
#include "runtime/linking.h"
#include "runtime/loading.h"

Object *new_sized_object(Thread *thread, Class *class, size_t size) {
    Object *object = heap_allocate(thread, class, size);
    return object ? object : throw_heap_exhausted(thread);
}

Object *new_object(Thread *thread, Class *class) { return new_sized_object(thread, class, class->instance_size); }

bool prepare_instantiation(Thread *thread, Class *class) {
    if (class_is_abstract(class) || class_is_interface(class))
        return throw_new(thread, INSTANTIATION_ERROR, "%s", external_name(class).text);
    if (class == library.class) return throw_new(thread, ILLEGAL_ACCESS_ERROR, "%s", external_name(class).text);
    return initialize_class(thread, class);
}

Object *new_array(Thread *thread, Class *array_class, int32_t length) {
    if (length < 0) return throw_new(thread, NEGATIVE_ARRAY_SIZE_EXCEPTION, "%d", length);
    if (length > ARRAY_MAX_LENGTH) return throw_out_of_memory(thread, "Requested array size exceeds VM limit");
    Object *array = heap_allocate_array(thread, array_class, length);
    return array ? array : throw_heap_exhausted(thread);
}

Object *new_primitive_array(Thread *thread, BasicType type, int32_t length) {
    return new_array(thread, library.primitive_arrays[type], length);
}

Object *new_object_array(Thread *thread, Class *component_type, int32_t length) {
    Class *array_class = array_class_of(thread, component_type);
    return array_class ? new_array(thread, array_class, length) : NULL;
}

// JVMS 6.5, multianewarray.
Object *new_multiarray(Thread *thread, Class *array_class, const int32_t *counts, int dimensions) {
    // All counts come first: a negative one throws even when an outer count is zero.
    for (int dimension = 0; dimension < dimensions; dimension++)
        if (counts[dimension] < 0) return throw_new(thread, NEGATIVE_ARRAY_SIZE_EXCEPTION, "%d", counts[dimension]);

    Object *allocated = new_array(thread, array_class, counts[0]);
    if (!allocated || dimensions == 1) return allocated;

    HANDLE_SCOPE(thread);
    Handle array = handle_new(thread, allocated);
    for (int32_t index = 0; index < counts[0]; index++) {
        Object *component = new_multiarray(thread, array_class->component_type, counts + 1, dimensions - 1);
        if (!component) return NULL;
        array_store_reference(handle_get(array), index, component);
    }
    return handle_get(array);
}

bool register_finalizer(Thread *thread, Object *object) {
    // The class is initialized at boot, so nothing here moves the object before the call.
    Class *finalizer = find_loaded_class(boot_loader, "java/lang/ref/Finalizer");
    return call_static(thread, finalizer, "register", "(Ljava/lang/Object;)V", ARGUMENTS(reference_value(object)),
                       NULL);
}
