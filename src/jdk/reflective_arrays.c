// reflective_arrays.c: java.lang.reflect.Array. Its JVM_T_* type codes are the values of BasicType.
#include "jdk/entry.h"
#include "jdk/natives.h"
#include "jdk/reflection.h"
#include "jdk/support.h"
#include "runtime/allocation.h"
#include "runtime/boxes.h"
#include "runtime/loading.h"

MAY_THROW static bool check_array(Thread *thread, const Object *array) {
    if (!array) return throw_null_pointer(thread);
    return class_is_array(class_of(array)) || throw_new(thread, ILLEGAL_ARGUMENT_EXCEPTION, "Argument is not an array");
}

static bool holds_references(const Object *array) { return class_of(array)->kind == KIND_OBJECT_ARRAY; }
static BasicType element_type(const Object *array) { return class_of(array)->element_type; }

MAY_THROW static bool check_primitive_array(Thread *thread, const Object *array) {
    if (!check_array(thread, array)) return false;
    return !holds_references(array) ||
           throw_new(thread, ILLEGAL_ARGUMENT_EXCEPTION, "Argument is not an array of primitive type");
}

MAY_THROW static bool check_index(Thread *thread, const Object *array, int32_t index) {
    return (uint32_t)index < (uint32_t)array_length(array) ||
           throw_without_message(thread, ARRAY_INDEX_OUT_OF_BOUNDS_EXCEPTION);
}

MAY_THROW static bool get_element(Thread *thread, Object *array, int32_t index, Object **element) {
    if (!check_array(thread, array) || !check_index(thread, array, index)) return false;
    if (holds_references(array)) {
        *element = array_load_reference(array, index);
        return true;
    }
    BasicType type = element_type(array);
    *element = new_box(thread, type, load_primitive(element_address(array, index), type));
    return *element;
}

MAY_THROW static bool set_element(Thread *thread, Object *array, int32_t index, Object *element) {
    if (!check_array(thread, array) || !check_index(thread, array, index)) return false;
    if (holds_references(array)) {
        if (element && !is_instance(element, class_of(array)->component_type))
            return throw_new(thread, ILLEGAL_ARGUMENT_EXCEPTION, "array element type mismatch");
        array_store_reference(array, index, element);
        return true;
    }
    Value value;
    if (!unbox_and_widen(thread, element, element_type(array), &value)) return false;
    store_primitive(element_address(array, index), element_type(array), value);
    return true;
}

MAY_THROW static Object *make_array(Thread *thread, const Object *component_mirror, const int32_t *counts,
                                    int dimensions) {
    if (!component_mirror) return throw_null_pointer(thread);
    for (int dimension = 0; dimension < dimensions; dimension++)
        if (counts[dimension] < 0) return throw_new(thread, NEGATIVE_ARRAY_SIZE_EXCEPTION, "%d", counts[dimension]);

    Class *class = mirror_class(component_mirror);
    int total_dimensions = dimensions;
    for (const Class *inner = class->component_type; inner; inner = inner->component_type) total_dimensions++;
    if (class == library.primitives[TYPE_VOID] || total_dimensions > MAX_ARRAY_DIMENSIONS)
        return throw_without_message(thread, ILLEGAL_ARGUMENT_EXCEPTION);

    for (int dimension = 0; dimension < dimensions; dimension++)
        if (!(class = array_class_of(thread, class))) return NULL;
    return dimensions == 1 ? new_array(thread, class, counts[0]) : new_multiarray(thread, class, counts, dimensions);
}

EXPORT jint JVM_GetArrayLength(JNIEnv *env, jobject array) {
    ENTER_VM(env);
    return check_array(thread, object_of(array)) ? array_length(object_of(array)) : 0;
}

EXPORT jobject JVM_GetArrayElement(JNIEnv *env, jobject array, jint index) {
    ENTER_VM(env);
    Object *element = NULL;
    return get_element(thread, object_of(array), index, &element) ? local_reference(thread, element) : NULL;
}

EXPORT void JVM_SetArrayElement(JNIEnv *env, jobject array, jint index, jobject element) {
    ENTER_VM(env);
    leave_pending(set_element(thread, object_of(array), index, object_of(element)));
}

EXPORT jvalue JVM_GetPrimitiveArrayElement(JNIEnv *env, jobject reference, jint index, jint type) {
    ENTER_VM(env);
    Object *array = object_of(reference);
    jvalue element = {.j = 0};
    if (!check_primitive_array(thread, array) || !check_index(thread, array, index)) return element;
    Value value = load_primitive(element_address(array, index), element_type(array));
    if (widen_primitive(thread, &value, element_type(array), type)) store_primitive(&element, type, value);
    return element;
}

EXPORT void JVM_SetPrimitiveArrayElement(JNIEnv *env, jobject reference, jint index, jvalue element,
                                         unsigned char type) {
    ENTER_VM(env);
    Object *array = object_of(reference);
    if (!check_primitive_array(thread, array) || !check_index(thread, array, index)) return;
    Value value = load_primitive(&element, type);
    if (widen_primitive(thread, &value, type, element_type(array)))
        store_primitive(element_address(array, index), element_type(array), value);
}

EXPORT jobject JVM_NewArray(JNIEnv *env, jclass component_type, jint length) {
    ENTER_VM(env);
    return local_reference(thread, make_array(thread, object_of(component_type), &length, 1));
}

EXPORT jobject JVM_NewMultiArray(JNIEnv *env, jclass component_type, jintArray lengths) {
    ENTER_VM(env);
    if (!check_primitive_array(thread, object_of(lengths))) return NULL;
    if (!component_type) return throw_null_pointer(thread);
    int32_t counts[MAX_ARRAY_DIMENSIONS], dimensions = array_length(object_of(lengths));
    if (dimensions == 0 || dimensions > MAX_ARRAY_DIMENSIONS)
        return throw_without_message(thread, ILLEGAL_ARGUMENT_EXCEPTION);
    memcpy(counts, ARRAY_ELEMENTS(int32_t, object_of(lengths)), (size_t)dimensions * sizeof *counts);
    return local_reference(thread, make_array(thread, object_of(component_type), counts, dimensions));
}

static bool native_get_length(Thread *thread, Value *locals, Value *result) {
    if (!check_array(thread, ARGUMENT(0).ref)) return false;
    result->i = array_length(ARGUMENT(0).ref);
    return true;
}

static bool native_get(Thread *thread, Value *locals, Value *result) {
    return get_element(thread, ARGUMENT(0).ref, ARGUMENT(1).i, &result->ref);
}

static bool native_set(Thread *thread, Value *locals, UNUSED Value *result) {
    return set_element(thread, ARGUMENT(0).ref, ARGUMENT(1).i, ARGUMENT(2).ref);
}

static bool native_new_array(Thread *thread, Value *locals, Value *result) {
    int32_t length = ARGUMENT(1).i;
    result->ref = make_array(thread, ARGUMENT(0).ref, &length, 1);
    return result->ref;
}

// clang-format off
VM_NATIVES(array, "java/lang/reflect/Array",
           {"getLength", NULL, native_get_length},
           {"get", NULL, native_get},
           {"set", NULL, native_set},
           {"newArray", NULL, native_new_array});
// clang-format on
