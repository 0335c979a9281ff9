// classes.c: JNI's functions that find classes and their members, and that register native methods.
#include "base/memory.h"
#include "jdk/jni/functions.h"
#include "jdk/jvmti/agents.h"
#include "jdk/natives.h"
#include "jdk/reflection.h"
#include "jdk/support.h"
#include "runtime/calls.h"
#include "runtime/linking.h"
#include "runtime/loading.h"
#include "runtime/lookup.h"
#include "runtime/package_access.h"
#include "thread/frame_iterator.h"

static jclass define(JNIEnv *env, const char *name, jobject loader, const jbyte *bytes, jsize length) {
    ENTER_VM(env);
    ClassDefinition definition = {
        .loader = loader_for(object_of(loader)),
        .name = name,
        .bytes = (const uint8_t *)bytes,
        .length = (size_t)MAXIMUM(length, 0),
    };
    return local_class(thread, define_class(thread, &definition));
}

// The class of the native method that is running; in JNI_OnLoad, the class which loads the library; and with no Java
// caller at all, NULL.
MAY_THROW static bool find_context(Thread *thread, Class **context) {
    Method *caller = java_frame_top(thread).method;
    *context = caller ? caller->holder : NULL;
    if (!is_boot_class(*context, "jdk/internal/loader/NativeLibraries")) return true;

    Value result;
    if (!call_static(thread, *context, "getFromClass", "()Ljava/lang/Class;", NULL, &result)) return false;
    if (result.ref) *context = mirror_class(result.ref);
    return true;
}

static jclass find_class(JNIEnv *env, const char *name) {
    ENTER_VM(env);
    if (!name) return throw_new(thread, NO_CLASS_DEF_FOUND_ERROR, "No class name given");
    Class *context;
    if (!find_context(thread, &context)) return NULL;
    Loader *loader = context ? context->loader->named : system_loader(thread);
    if (!loader) return NULL;

    // Libraries in the wild pass descriptors, which HotSpot accepts.
    size_t length = strlen(name);
    bool is_descriptor = name[0] == 'L' && name[length - 1] == ';';
    AUTO_FREE char *stripped = is_descriptor ? checked_strndup(name + 1, length - 2) : NULL;
    Class *class = load_class(thread, loader, stripped ? stripped : name);
    if (!class || (context && !check_package_access(thread, context, class))) return NULL;
    return initialize_class(thread, class) ? local_class(thread, class) : NULL;
}

static jclass get_superclass(JNIEnv *env, jclass reference) {
    ENTER_VM_LEAF(env);
    Class *class = class_of_jclass(reference);
    return class_is_interface(class) ? NULL : local_class(thread, class->super);
}

static jboolean is_assignable_from(JNIEnv *env, jclass from, jclass to) {
    ENTER_VM_LEAF(env);
    return is_assignable(class_of_jclass(from), class_of_jclass(to));
}

static jobject get_module(JNIEnv *env, jclass class) {
    ENTER_VM(env);
    Object *mirror = object_of(class);
    if (!mirror) return throw_new(thread, NULL_POINTER_EXCEPTION, "class is null");
    if (class_of(mirror) != library.class) return throw_new(thread, ILLEGAL_ARGUMENT_EXCEPTION, "Invalid class");
    return local_reference(thread, load_reference(mirror, OFFSET_OF(class, module)));
}

// Members.

static jmethodID find_method(JNIEnv *env, jclass reference, const char *name, const char *descriptor, bool is_static) {
    ENTER_VM(env);
    Class *class = class_of_jclass(reference);
    if (!name) name = "<init>";
    if (class_is_primitive(class)) return throw_new(thread, NO_SUCH_METHOD_ERROR, "%s", name);
    if (!initialize_class(thread, class)) return NULL;
    Method *method =
        name[0] == '<' ? class_declared_method(class, name, descriptor) : lookup_method(class, name, descriptor);
    if (!method || method_is_static(method) != is_static) return throw_new(thread, NO_SUCH_METHOD_ERROR, "%s", name);
    return (jmethodID)method;
}

static jmethodID get_method_id(JNIEnv *env, jclass class, const char *name, const char *descriptor) {
    return find_method(env, class, name, descriptor, false);
}

static jmethodID get_static_method_id(JNIEnv *env, jclass class, const char *name, const char *descriptor) {
    return find_method(env, class, name, descriptor, true);
}

static jfieldID find_field(JNIEnv *env, jclass reference, const char *name, const char *descriptor, bool is_static) {
    ENTER_VM(env);
    Class *class = class_of_jclass(reference);
    if (class_is_primitive(class)) return throw_new(thread, NO_SUCH_FIELD_ERROR, "%s", name);
    if (!initialize_class(thread, class)) return NULL;
    // A field of the other kind does not hide the one that is asked for.
    for (; class; class = class->super) {
        Field *field = lookup_field(class, name, descriptor);
        if (!field) break;
        if (field_is_static(field) == is_static) return (jfieldID)field;
    }
    return throw_new(thread, NO_SUCH_FIELD_ERROR, "%s", name);
}

static jfieldID get_field_id(JNIEnv *env, jclass class, const char *name, const char *descriptor) {
    return find_field(env, class, name, descriptor, false);
}

static jfieldID get_static_field_id(JNIEnv *env, jclass class, const char *name, const char *descriptor) {
    return find_field(env, class, name, descriptor, true);
}

static jmethodID from_reflected_method(JNIEnv *env, jobject reflected) {
    ENTER_VM(env);
    Method *method = method_of_reflected(object_of(reflected));
    return initialize_class(thread, method->holder) ? (jmethodID)method : NULL;
}

static jfieldID from_reflected_field(JNIEnv *env, jobject reflected) {
    ENTER_VM(env);
    Field *field = field_of_reflected(object_of(reflected));
    return initialize_class(thread, field_holder(field)) ? (jfieldID)field : NULL;
}

static jobject to_reflected_method(JNIEnv *env, UNUSED jclass class, jmethodID method, UNUSED jboolean is_static) {
    ENTER_VM(env);
    return local_reference(thread, reflect_method(thread, method_of(method)));
}

static jobject to_reflected_field(JNIEnv *env, UNUSED jclass class, jfieldID field, UNUSED jboolean is_static) {
    ENTER_VM(env);
    return local_reference(thread, reflect_field(thread, field_of(field)));
}

// Native methods.

MAY_THROW static bool register_one(Thread *thread, Class *class, const JNINativeMethod *row) {
    Method *method = lookup_method(class, row->name, row->signature);
    if (!method)
        return throw_new(thread, NO_SUCH_METHOD_ERROR, "Method '%s' name or signature does not match",
                         signature_external_name(class, row->name, row->signature).text);
    if (!method_is_native(method) && native_wrapped_by(method)) method = native_wrapped_by(method);
    if (!method_is_native(method))
        return throw_new(thread, NO_SUCH_METHOD_ERROR, "Method '%s' is not declared as native",
                         method_external_name(method).text);
    register_native(method, row->fnPtr ? post_native_binding(thread, method, row->fnPtr) : NULL);
    return true;
}

static jint register_natives(JNIEnv *env, jclass class, const JNINativeMethod *rows, jint count) {
    ENTER_VM(env);
    for (jint index = 0; index < count; index++)
        if (!register_one(thread, class_of_jclass(class), &rows[index])) return JNI_ERR;
    return JNI_OK;
}

static jint unregister_natives(JNIEnv *env, jclass reference) {
    ENTER_VM_LEAF(env);
    Class *class = class_of_jclass(reference);
    for (uint16_t index = 0; index < class->method_count; index++)
        if (method_is_native(&class->methods[index])) register_native(&class->methods[index], NULL);
    return JNI_OK;
}

void jni_add_class_functions(JniFunctions *functions) {
    functions->DefineClass = define;
    functions->FindClass = find_class;
    functions->GetSuperclass = get_superclass;
    functions->IsAssignableFrom = is_assignable_from;
    functions->GetModule = get_module;
    functions->GetMethodID = get_method_id;
    functions->GetStaticMethodID = get_static_method_id;
    functions->GetFieldID = get_field_id;
    functions->GetStaticFieldID = get_static_field_id;
    functions->FromReflectedMethod = from_reflected_method;
    functions->FromReflectedField = from_reflected_field;
    functions->ToReflectedMethod = to_reflected_method;
    functions->ToReflectedField = to_reflected_field;
    functions->RegisterNatives = register_natives;
    functions->UnregisterNatives = unregister_natives;
}
