#include "jdk/support.h"

#include "jdk/named_fields.h"
#include "runtime/allocation.h"
#include "runtime/calls.h"
#include "runtime/loading.h"
#include "runtime/strings.h"

Object *array_of_handles(Thread *thread, Class *component_type, Handles *handles) {
    Object *array = new_object_array(thread, component_type, (int32_t)handles->count);
    for (uint32_t index = 0; array && index < handles->count; index++)
        array_store_reference(array, (int32_t)index, handle_get(handles->items[index]));
    VECTOR_FREE(handles);
    return array;
}

Object *new_string_array(Thread *thread, const char *const *texts, size_t count) {
    HANDLE_SCOPE(thread);
    Handle array = handle_new(thread, new_object_array(thread, library.string, (int32_t)count));
    if (!handle_get(array)) return NULL;
    for (size_t index = 0; index < count; index++) {
        if (!texts[index]) continue;
        Object *string = string_from_utf8(thread, texts[index]);
        if (!string) return NULL;
        array_store_reference(handle_get(array), (int32_t)index, string);
    }
    return handle_get(array);
}

Object *new_direct_buffer(Thread *thread, void *address, int32_t capacity) {
    Class *class = require_boot_class(thread, "java/nio/DirectByteBuffer");
    if (!class) return NULL;
    return construct(thread, class, "(JI)V", ARGUMENTS(long_value((intptr_t)address), int_value(capacity)));
}

// No instance exists until the class is loaded, so there is no need to load it.
static bool is_instance_of_named(const Object *object, Class **cache, const char *name) {
    Class *class = LOAD_ACQUIRE(cache);
    if (!class) STORE_RELEASE(cache, class = find_loaded_class(boot_loader, name));
    return class && is_instance(object, class);
}

bool direct_buffer_extent(const Object *buffer, void **address, int32_t *capacity) {
    static Class *any_buffer, *direct_buffer;
    if (!buffer || !is_instance_of_named(buffer, &any_buffer, "java/nio/Buffer") ||
        !is_instance_of_named(buffer, &direct_buffer, "sun/nio/ch/DirectBuffer"))
        return false;
    *address = NAMED_PRIMITIVE(void *, buffer, "address");
    *capacity = NAMED_PRIMITIVE(int32_t, buffer, "capacity");
    return true;
}

char *dots_to_slashes(char *name) {
    for (char *dot = name; dot && (dot = strchr(dot, '.'));) *dot = '/';
    return name;
}
