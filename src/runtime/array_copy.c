#include "runtime/array_copy.h"

#include "heap/access.h"
#include "model/library.h"
#include "runtime/allocation.h"
#include "runtime/exceptions.h"

#include <string.h>

static const char *kind_of_elements(const Class *array_class) {
    return array_class->kind == KIND_OBJECT_ARRAY ? "object array" : array_class->component_type->name;
}

static COLD bool throw_wrong_types(Thread *thread, const Class *source, const Class *destination) {
    if (class_is_array(source) && class_is_array(destination))
        return throw_new(thread, ARRAY_STORE_EXCEPTION, "arraycopy: type mismatch: can not copy %s[] into %s[]",
                         kind_of_elements(source), kind_of_elements(destination));
    bool is_source = !class_is_array(source);
    return throw_new(thread, ARRAY_STORE_EXCEPTION, "arraycopy: %s type %s is not an array",
                     is_source ? "source" : "destination", external_name(is_source ? source : destination).text);
}

static COLD bool throw_index(Thread *thread, const char *role, int64_t index, const Object *array) {
    return throw_new(thread, ARRAY_INDEX_OUT_OF_BOUNDS_EXCEPTION, "arraycopy: %s index %lld out of bounds for %s[%d]",
                     role, (long long)index, kind_of_elements(class_of(array)), array_length(array));
}

static COLD bool throw_wrong_element(Thread *thread, const Class *source, const Class *destination) {
    if (!is_subtype(destination, source))
        return throw_new(thread, ARRAY_STORE_EXCEPTION, "arraycopy: type mismatch: can not copy %s[] into %s[]",
                         external_name(source).text, external_name(destination).text);
    return throw_new(thread, ARRAY_STORE_EXCEPTION,
                     "arraycopy: element type mismatch: can not cast one of the elements of %s[] to the type of the "
                     "destination array, %s",
                     external_name(source).text, external_name(destination).text);
}

// The arrays are of different classes, so they do not overlap. What precedes a wrong element stays copied.
static NOINLINE bool copy_checking_elements(Thread *thread, const Object *source, int32_t source_index,
                                            Object *destination, int32_t destination_index, int32_t count) {
    const Class *wanted = class_of(destination)->component_type;
    for (int32_t index = 0; index < count; index++) {
        Object *element = array_load_reference(source, source_index + index);
        if (element && !is_instance(element, wanted))
            return throw_wrong_element(thread, class_of(source)->component_type, wanted);
        array_store_reference(destination, destination_index + index, element);
    }
    return true;
}

bool array_copy(Thread *thread, Object *source, int32_t source_index, Object *destination, int32_t destination_index,
                int32_t count) {
    if (!source || !destination) return throw_without_message(thread, NULL_POINTER_EXCEPTION);
    const Class *from = class_of(source), *to = class_of(destination);
    bool is_primitive = from == to && from->kind == KIND_PRIMITIVE_ARRAY;
    if (!is_primitive && (from->kind != KIND_OBJECT_ARRAY || to->kind != KIND_OBJECT_ARRAY))
        return throw_wrong_types(thread, from, to);

    int64_t source_end = (int64_t)source_index + count, destination_end = (int64_t)destination_index + count;
    if (source_index < 0) return throw_index(thread, "source", source_index, source);
    if (destination_index < 0) return throw_index(thread, "destination", destination_index, destination);
    if (count < 0)
        return throw_new(thread, ARRAY_INDEX_OUT_OF_BOUNDS_EXCEPTION, "arraycopy: length %d is negative", count);
    if (source_end > array_length(source)) return throw_index(thread, "last source", source_end, source);
    if (destination_end > array_length(destination))
        return throw_index(thread, "last destination", destination_end, destination);

    if (is_primitive) {
        int shift = from->element_shift;
        memmove((char *)destination + from->array_base + ((size_t)destination_index << shift),
                (char *)source + from->array_base + ((size_t)source_index << shift), (size_t)count << shift);
    } else if (from == to || is_subtype(from, to)) {
        array_copy_references(source, source_index, destination, destination_index, count);
    } else {
        return copy_checking_elements(thread, source, source_index, destination, destination_index, count);
    }
    return true;
}

Object *clone_object(Thread *thread, Object *original) {
    Class *class = class_of(original);
    if (!class_is_array(class) && (!class->is_cloneable || class->kind == KIND_REFERENCE))
        return throw_new(thread, CLONE_NOT_SUPPORTED_EXCEPTION, "%s", external_name(class).text);

    HANDLE_SCOPE(thread);
    Handle held = handle_new(thread, original);
    Object *clone =
        class_is_array(class) ? new_array(thread, class, array_length(original)) : new_object(thread, class);
    if (!clone) return NULL;
    object_copy_contents(handle_get(held), clone);
    if (LIKELY(!class->has_finalizer)) return clone;

    handle_set(held, clone);
    return register_finalizer(thread, clone) ? handle_get(held) : NULL;
}
