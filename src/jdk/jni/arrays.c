// arrays.c: JNI's access to arrays. Only a critical region sees the elements themselves; all else is copied.
#include <inttypes.h>
#include <stdlib.h>

#include "heap/heap.h"
#include "jdk/jni/functions.h"
#include "jdk/support.h"
#include "runtime/allocation.h"

static jsize get_array_length(JNIEnv *env, jarray array) {
    ENTER_VM_LEAF(env);
    return array_length(object_of(array));
}

// Arrays of references.

static jobjectArray new_reference_array(JNIEnv *env, jsize length, jclass component_type, jobject initial) {
    ENTER_VM(env);
    Object *array = new_object_array(thread, class_of_jclass(component_type), length);
    Object *element = object_of(initial);
    if (array && element)
        for (jsize index = 0; index < length; index++) array_store_reference(array, index, element);
    return local_reference(thread, array);
}

MAY_THROW static bool check_index(Thread *thread, const Object *array, jsize index) {
    return (uint32_t)index < (uint32_t)array_length(array) || throw_array_index(thread, index, array_length(array));
}

static jobject get_element(JNIEnv *env, jobjectArray reference, jsize index) {
    ENTER_VM(env);
    Object *array = object_of(reference);
    return check_index(thread, array, index) ? local_reference(thread, array_load_reference(array, index)) : NULL;
}

static void set_element(JNIEnv *env, jobjectArray reference, jsize index, jobject value) {
    ENTER_VM(env);
    Object *array = object_of(reference), *element = object_of(value);
    if (!check_index(thread, array, index)) return;
    const Class *component_type = class_of(array)->component_type;
    if (!element || is_instance(element, component_type))
        array_store_reference(array, index, element);
    else
        throw_new(thread, ARRAY_STORE_EXCEPTION, "type mismatch: can not store %s to %s[%d]",
                  external_name(class_of(element)).text, external_name(component_type).text, index);
}

// Arrays of primitives. An array knows its element size, so one function serves all eight types.

static jarray new_array_of(JNIEnv *env, BasicType type, jsize length) {
    ENTER_VM(env);
    return local_reference(thread, new_primitive_array(thread, type, length));
}

static void *get_elements(JNIEnv *env, jarray reference, jboolean *is_copy) {
    ENTER_VM_LEAF(env);
    Object *array = object_of(reference);
    size_t size = size_of_elements(array, array_length(array));
    void *copy = malloc(MAXIMUM(size, 1));
    if (!copy) return NULL;
    report_copy(is_copy, true);
    return memcpy(copy, element_address(array, 0), size);
}

static void release_elements(JNIEnv *env, jarray reference, void *copy, jint mode) {
    if (mode != JNI_ABORT) {
        ENTER_VM_LEAF(env);
        Object *array = object_of(reference);
        memcpy(element_address(array, 0), copy, size_of_elements(array, array_length(array)));
    }
    if (mode != JNI_COMMIT) free(copy);
}

MAY_THROW static bool check_region(Thread *thread, const Object *array, jsize start, jsize count) {
    if (count < 0) return throw_new(thread, ARRAY_INDEX_OUT_OF_BOUNDS_EXCEPTION, "Length %d is negative", count);
    if (start >= 0 && start <= array_length(array) - count) return true;
    return throw_new(thread, ARRAY_INDEX_OUT_OF_BOUNDS_EXCEPTION,
                     "Array region %d..%" PRId64 " out of bounds for length %d", start, (int64_t)start + count,
                     array_length(array));
}

static void get_region(JNIEnv *env, jarray reference, jsize start, jsize count, void *buffer) {
    ENTER_VM(env);
    Object *array = object_of(reference);
    if (check_region(thread, array, start, count) && count)
        memcpy(buffer, element_address(array, start), size_of_elements(array, count));
}

static void set_region(JNIEnv *env, jarray reference, jsize start, jsize count, const void *buffer) {
    ENTER_VM(env);
    Object *array = object_of(reference);
    if (check_region(thread, array, start, count) && count)
        memcpy(element_address(array, start), buffer, size_of_elements(array, count));
}

static void *get_critical(JNIEnv *env, jarray array, jboolean *is_copy) {
    ENTER_VM_LEAF(env);
    heap_enter_critical(thread);
    report_copy(is_copy, false);
    return element_address(object_of(array), 0);
}

static void release_critical(JNIEnv *env, UNUSED jarray array, UNUSED void *elements, UNUSED jint mode) {
    ENTER_VM_LEAF(env);
    heap_leave_critical(thread);
}

#define DEFINE_TYPED_FUNCTIONS(Name, type, basic_type, member)                                                    \
    static jarray new_##type##_array(JNIEnv *env, jsize length) { return new_array_of(env, basic_type, length); } \
    static type *get_##type##_elements(JNIEnv *env, jarray array, jboolean *is_copy) {                            \
        return get_elements(env, array, is_copy);                                                                 \
    }                                                                                                             \
    static void release_##type##_elements(JNIEnv *env, jarray array, type *copy, jint mode) {                     \
        release_elements(env, array, copy, mode);                                                                 \
    }                                                                                                             \
    static void get_##type##_region(JNIEnv *env, jarray array, jsize start, jsize count, type *buffer) {          \
        get_region(env, array, start, count, buffer);                                                             \
    }                                                                                                             \
    static void set_##type##_region(JNIEnv *env, jarray array, jsize start, jsize count, const type *buffer) {    \
        set_region(env, array, start, count, buffer);                                                             \
    }
JNI_PRIMITIVES(DEFINE_TYPED_FUNCTIONS)

void jni_add_array_functions(JniFunctions *functions) {
    functions->GetArrayLength = get_array_length;
    functions->NewObjectArray = new_reference_array;
    functions->GetObjectArrayElement = get_element;
    functions->SetObjectArrayElement = set_element;
    functions->GetPrimitiveArrayCritical = get_critical;
    functions->ReleasePrimitiveArrayCritical = release_critical;
#define ADD_TYPED_FUNCTIONS(Name, type, ...)                             \
    functions->New##Name##Array = new_##type##_array;                    \
    functions->Get##Name##ArrayElements = get_##type##_elements;         \
    functions->Release##Name##ArrayElements = release_##type##_elements; \
    functions->Get##Name##ArrayRegion = get_##type##_region;             \
    functions->Set##Name##ArrayRegion = set_##type##_region;
    JNI_PRIMITIVES(ADD_TYPED_FUNCTIONS)
}
