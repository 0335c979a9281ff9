// objects.c: JNI's functions on objects as such: allocation, types, monitors and direct buffers.
#include "jdk/jni/functions.h"
#include "jdk/support.h"
#include "runtime/allocation.h"
#include "runtime/linking.h"
#include "runtime/monitor.h"

Object *allocate_instance(Thread *thread, Class *class) {
    if (class_is_primitive(class)) return throw_without_message(thread, INSTANTIATION_EXCEPTION);
    if (class_is_array(class) || class_is_interface(class) || class_is_abstract(class))
        return throw_new(thread, INSTANTIATION_EXCEPTION, "%s", external_name(class).text);
    if (class == library.class) return throw_new(thread, ILLEGAL_ACCESS_EXCEPTION, "%s", external_name(class).text);
    return initialize_class(thread, class) ? new_object(thread, class) : NULL;
}

static jobject alloc_object(JNIEnv *env, jclass class) {
    ENTER_VM(env);
    return local_reference(thread, allocate_instance(thread, class_of_jclass(class)));
}

static jclass get_object_class(JNIEnv *env, jobject object) {
    ENTER_VM_LEAF(env);
    return local_class(thread, class_of(object_of(object)));
}

static jboolean is_instance_of(JNIEnv *env, jobject reference, jclass class) {
    ENTER_VM_LEAF(env);
    Object *object = object_of(reference);
    return !object || is_instance(object, class_of_jclass(class));
}

static jint enter_monitor(JNIEnv *env, jobject object) {
    ENTER_VM(env);
    if (!object_of(object)) {
        throw_null_pointer(thread);
        return JNI_ERR;
    }
    monitor_enter_jni(thread, object_of(object));
    return JNI_OK;
}

static jint exit_monitor(JNIEnv *env, jobject object) {
    ENTER_VM(env);
    if (!object_of(object)) {
        throw_null_pointer(thread);
        return JNI_ERR;
    }
    return monitor_exit_jni(thread, object_of(object)) ? JNI_OK : JNI_ERR;
}

static jobject new_direct_byte_buffer(JNIEnv *env, void *address, jlong capacity) {
    ENTER_VM(env);
    if (capacity > INT32_MAX)
        return throw_new(thread, ILLEGAL_ARGUMENT_EXCEPTION,
                         "JNI NewDirectByteBuffer passed capacity > Integer.MAX_VALUE");
    return local_reference(thread, new_direct_buffer(thread, address, (int32_t)MAXIMUM(capacity, INT32_MIN)));
}

static void *get_direct_buffer_address(JNIEnv *env, jobject buffer) {
    ENTER_VM_LEAF(env);
    void *address;
    int32_t capacity;
    return direct_buffer_extent(object_of(buffer), &address, &capacity) ? address : NULL;
}

static jlong get_direct_buffer_capacity(JNIEnv *env, jobject buffer) {
    ENTER_VM_LEAF(env);
    void *address;
    int32_t capacity;
    return direct_buffer_extent(object_of(buffer), &address, &capacity) ? capacity : -1;
}

void jni_add_object_functions(JniFunctions *functions) {
    functions->AllocObject = alloc_object;
    functions->GetObjectClass = get_object_class;
    functions->IsInstanceOf = is_instance_of;
    functions->MonitorEnter = enter_monitor;
    functions->MonitorExit = exit_monitor;
    functions->NewDirectByteBuffer = new_direct_byte_buffer;
    functions->GetDirectBufferAddress = get_direct_buffer_address;
    functions->GetDirectBufferCapacity = get_direct_buffer_capacity;
}
