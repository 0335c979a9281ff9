#include "jdk/jni/checked/checks.h"

#include "base/memory.h"
#include "base/utf8.h"
#include "jdk/support.h"

// The heap counts only the regions that pin an array, and those of strings do not.
static __thread uint32_t critical_depth;

static void require(Thread *thread, bool condition, const char *message) {
    if (!condition) jni_fail(thread, message);
}

// ---- The thread ----

Thread *begin_checks(JNIEnv *env, Allowance allowance) {
    Thread *thread = current_thread();
    require(NULL, thread, "Using JNIEnv in non-Java thread");
    thread_enter_running(thread);
    require(thread, thread == thread_of(env), "Using JNIEnv in the wrong thread");
    if (critical_depth && !(allowance & WHILE_CRITICAL))
        jni_warn(thread, "Calling other JNI functions in the scope of Get/ReleasePrimitiveArrayCritical or "
                         "Get/ReleaseStringCritical");
    if (has_pending_exception(thread) && !(allowance & WHILE_PENDING))
        jni_warn(thread, "JNI call made with exception pending");
    return thread;
}

void note_critical_entry(void) { critical_depth++; }

void note_critical_exit(Thread *thread) {
    require(thread, critical_depth > 0, "Release of a critical region that this thread has not entered");
    critical_depth--;
}

// ---- References ----

Object *check_reference(Thread *thread, jobject reference) {
    require(thread, !reference || jni_reference_type(thread, reference) != JNIInvalidRefType,
            "Bad global or local ref passed to JNI");
    return handle_get(handle_of(reference));
}

void check_reference_type(Thread *thread, jobject reference, jobjectRefType type) {
    static const char *const messages[] = {
        [JNILocalRefType] = "Invalid local JNI handle passed to DeleteLocalRef",
        [JNIGlobalRefType] = "Invalid global JNI handle passed to DeleteGlobalRef",
        [JNIWeakGlobalRefType] = "Invalid weak global JNI handle passed to DeleteWeakGlobalRef",
    };
    check_reference(thread, reference);
    require(thread, !reference || jni_reference_type(thread, reference) == type, messages[type]);
}

Object *check_object(Thread *thread, jobject reference) {
    Object *object = check_reference(thread, reference);
    require(thread, object, "Null object passed to JNI");
    return object;
}

void check_capacity(Thread *thread, jint capacity) { require(thread, capacity >= 0, "negative capacity"); }

// ---- Classes and strings ----

Class *check_any_class(Thread *thread, jclass reference) {
    Object *mirror = check_reference(thread, reference);
    require(thread, mirror, "JNI received a null class");
    require(thread, class_of(mirror) == library.class, "JNI received a class argument that is not a class");
    return mirror_class(mirror);
}

Class *check_class(Thread *thread, jclass reference) {
    Class *class = check_any_class(thread, reference);
    require(thread, !class_is_primitive(class), "JNI received a class argument that is not a class");
    return class;
}

void check_throwable_class(Thread *thread, const Class *class) {
    require(thread, is_subtype(class, library.throwable),
            "JNI Throw or ThrowNew received a class argument that is not a Throwable or Throwable subclass");
}

void check_string(Thread *thread, jstring reference) {
    Object *string = check_reference(thread, reference);
    require(thread, string && class_of(string) == library.string, "JNI string operation received a non-string");
}

void check_class_name(Thread *thread, const char *name) {
    if (!name) return;
    size_t length = strlen(name);
    require(thread, utf8_is_valid(name, length), "JNI class name is not a valid UTF8 string");
    if (name[0] != 'L' || name[length - 1] != ';') return;
    AUTO_FREE char *message =
        checked_format("JNI FindClass received class descriptor \"%s\". A correct class name would be \"%.*s\"", name,
                       (int)length - 2, name + 1);
    jni_warn(thread, message);
}

void check_modified_utf8(Thread *thread, const char *text) {
    if (text && !utf8_is_valid(text, strlen(text))) jni_warn(thread, "JNI received text that is not modified UTF-8");
}

// ---- Arrays ----

Object *check_array(Thread *thread, jarray reference) {
    Object *array = check_reference(thread, reference);
    require(thread, array && class_is_array(class_of(array)), "Non-array passed to JNI array operations");
    return array;
}

size_t check_primitive_array(Thread *thread, jarray reference) {
    const Object *array = check_array(thread, reference);
    require(thread, class_of(array)->kind == KIND_PRIMITIVE_ARRAY,
            "Primitive type array expected but not received for JNI array operation");
    return size_of_elements(array, array_length(array));
}

size_t check_array_of(Thread *thread, jarray reference, BasicType element_type) {
    if (element_type != TYPE_REFERENCE) check_primitive_array(thread, reference);
    const Object *array = check_array(thread, reference);
    require(thread, class_of(array)->element_type == element_type,
            element_type == TYPE_REFERENCE ? "Object array expected but not received for JNI array operation"
                                           : "Array element type mismatch in JNI");
    return size_of_elements(array, array_length(array));
}

// ---- Members ----

// An identifier is an address in metaspace. That turns away null and most strays before anything is read through it.
static bool may_be_metadata(const void *address) {
    return address && (uintptr_t)address <= INT32_MAX && (uintptr_t)address % sizeof(LowAddress) == 0;
}

Field *check_field_id(Thread *thread, jfieldID identifier) {
    Field *field = field_of(identifier);
    const Class *holder = may_be_metadata(field) ? field_holder(field) : NULL;
    require(thread, may_be_metadata(holder) && field >= holder->fields && field < holder->fields + holder->field_count,
            "Wrong field ID passed to JNI");
    return field;
}

void check_instance_field(Thread *thread, jobject object, jfieldID identifier, BasicType type) {
    const Field *field = check_field_id(thread, identifier);
    require(thread, !field_is_static(field), "Static field ID passed to JNI");
    require(thread, is_instance(check_object(thread, object), field_holder(field)), "Wrong field ID passed to JNI");
    require(thread, field->type == type, "Field type (instance) mismatch in JNI get/set field operations");
}

void check_static_field(Thread *thread, jclass class, jfieldID identifier, BasicType type) {
    const Field *field = check_field_id(thread, identifier);
    require(thread, field_is_static(field), "Non-static field ID passed to JNI");
    require(thread, is_subtype(check_class(thread, class), field_holder(field)), "Wrong static field ID passed to JNI");
    require(thread, field->type == type, "Field type (static) mismatch in JNI get/set field operations");
}

#define WRONG_METHOD "Wrong object class or methodID passed to JNI call"

Method *check_method_id(Thread *thread, jmethodID identifier) {
    Method *method = method_of(identifier);
    const Class *holder = may_be_metadata(method) ? method->holder : NULL;
    require(thread,
            may_be_metadata(holder) && method >= holder->methods && method < holder->methods + holder->method_count,
            WRONG_METHOD);
    return method;
}

static void check_call(Thread *thread, const Class *class, jmethodID identifier, bool is_static,
                       BasicType result_type) {
    const Method *method = check_method_id(thread, identifier);
    require(thread, method_is_static(method) == is_static,
            is_static ? "Non-static method ID passed to JNI call" : "Static method ID passed to JNI call");
    require(thread, is_subtype(class, method->holder), WRONG_METHOD);
    // Dropping a result is harmless, and so is taking one kind of int for another.
    require(thread,
            result_type == TYPE_VOID ||
                basic_type_computational(result_type) == basic_type_computational(method->return_type),
            "Return type mismatch in JNI call");
}

void check_instance_call(Thread *thread, jobject receiver, jmethodID identifier, BasicType result_type) {
    check_call(thread, class_of(check_object(thread, receiver)), identifier, false, result_type);
}

void check_nonvirtual_call(Thread *thread, jobject receiver, jclass class, jmethodID identifier,
                           BasicType result_type) {
    check_instance_call(thread, receiver, identifier, result_type);
    check_call(thread, check_class(thread, class), identifier, false, result_type);
}

void check_static_call(Thread *thread, jclass class, jmethodID identifier, BasicType result_type) {
    check_call(thread, check_class(thread, class), identifier, true, result_type);
}

void check_construction(Thread *thread, jclass class, jmethodID identifier) {
    check_call(thread, check_class(thread, class), identifier, false, TYPE_VOID);
    require(thread, strcmp(method_name(method_of(identifier)), "<init>") == 0,
            "Method ID passed to NewObject is not that of a constructor");
}

void check_arguments(Thread *thread, jmethodID identifier, const jvalue *values) {
    DescriptorIterator parameter = descriptor_iterate(method_descriptor(method_of(identifier)));
    for (; descriptor_next(&parameter); values++)
        if (parameter.type == TYPE_REFERENCE) check_reference(thread, values->l);
}
