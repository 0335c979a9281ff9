// table.c: the function table of -Xcheck:jni. Each function checks its arguments, and then calls the ordinary one.
#include "jdk/jni/checked/checks.h"
#include "jdk/jni/checked/guarded_copy.h"
#include "runtime/strings.h"

static JniFunctions plain;

#define UNWRAP(...) __VA_ARGS__
#define RELEASING (WHILE_PENDING | WHILE_CRITICAL)

// ---- Functions that need no more than checks ----

// FUNCTION(result, name, allowance, (parameters after env), (their names), checks)
// clang-format off
#define SIMPLE_FUNCTIONS(FUNCTION) \
    FUNCTION(jclass, DefineClass, ORDINARILY, (const char *name, jobject loader, const jbyte *bytes, jsize length), \
             (name, loader, bytes, length), check_reference(thread, loader); check_class_name(thread, name)) \
    FUNCTION(jclass, FindClass, ORDINARILY, (const char *name), (name), check_class_name(thread, name)) \
    FUNCTION(jclass, GetSuperclass, ORDINARILY, (jclass class), (class), check_any_class(thread, class)) \
    FUNCTION(jobject, GetModule, ORDINARILY, (jclass class), (class), check_reference(thread, class)) \
    FUNCTION(jboolean, IsAssignableFrom, ORDINARILY, (jclass from, jclass to), (from, to), \
             check_any_class(thread, from); check_any_class(thread, to)) \
    MEMBER_FUNCTIONS(FUNCTION, Method, jmethodID, check_method_id) \
    MEMBER_FUNCTIONS(FUNCTION, Field, jfieldID, check_field_id) \
    FUNCTION(jint, RegisterNatives, ORDINARILY, (jclass class, const JNINativeMethod *rows, jint count), \
             (class, rows, count), check_class(thread, class)) \
    FUNCTION(jint, UnregisterNatives, ORDINARILY, (jclass class), (class), check_class(thread, class)) \
    \
    FUNCTION(jint, Throw, ORDINARILY, (jthrowable exception), (exception), \
             check_throwable_class(thread, class_of(check_object(thread, exception)))) \
    FUNCTION(jint, ThrowNew, ORDINARILY, (jclass class, const char *message), (class, message), \
             check_throwable_class(thread, check_class(thread, class))) \
    \
    FUNCTION(jint, PushLocalFrame, WHILE_PENDING, (jint capacity), (capacity), check_capacity(thread, capacity)) \
    FUNCTION(jint, EnsureLocalCapacity, ORDINARILY, (jint capacity), (capacity), check_capacity(thread, capacity)) \
    FUNCTION(jobject, PopLocalFrame, WHILE_PENDING, (jobject result), (result), check_reference(thread, result)) \
    REFERENCE_FUNCTIONS(FUNCTION, Local) \
    REFERENCE_FUNCTIONS(FUNCTION, Global) \
    REFERENCE_FUNCTIONS(FUNCTION, WeakGlobal) \
    FUNCTION(jboolean, IsSameObject, WHILE_PENDING, (jobject left, jobject right), (left, right), \
             check_reference(thread, left); check_reference(thread, right)) \
    FUNCTION(jobjectRefType, GetObjectRefType, ORDINARILY, (jobject object), (object), ) \
    \
    FUNCTION(jobject, AllocObject, ORDINARILY, (jclass class), (class), check_class(thread, class)) \
    FUNCTION(jclass, GetObjectClass, ORDINARILY, (jobject object), (object), check_object(thread, object)) \
    FUNCTION(jboolean, IsInstanceOf, ORDINARILY, (jobject object, jclass class), (object, class), \
             check_reference(thread, object); check_any_class(thread, class)) \
    FUNCTION(jint, MonitorEnter, ORDINARILY, (jobject object), (object), check_reference(thread, object)) \
    FUNCTION(jint, MonitorExit, WHILE_PENDING, (jobject object), (object), check_reference(thread, object)) \
    FUNCTION(jobject, NewDirectByteBuffer, ORDINARILY, (void *address, jlong capacity), (address, capacity), ) \
    FUNCTION(void *, GetDirectBufferAddress, ORDINARILY, (jobject buffer), (buffer), check_reference(thread, buffer)) \
    FUNCTION(jlong, GetDirectBufferCapacity, ORDINARILY, (jobject buffer), (buffer), check_reference(thread, buffer)) \
    FUNCTION(jint, GetJavaVM, ORDINARILY, (JavaVM **vm), (vm), ) \
    \
    FUNCTION(jstring, NewString, ORDINARILY, (const jchar *units, jsize length), (units, length), ) \
    FUNCTION(jstring, NewStringUTF, ORDINARILY, (const char *text), (text), check_modified_utf8(thread, text)) \
    STRING_FUNCTIONS(FUNCTION, String, jchar) \
    STRING_FUNCTIONS(FUNCTION, StringUTF, char) \
    \
    FUNCTION(jsize, GetArrayLength, ORDINARILY, (jarray array), (array), check_array(thread, array)) \
    FUNCTION(jarray, NewObjectArray, ORDINARILY, (jsize length, jclass class, jobject initial), \
             (length, class, initial), check_class(thread, class); check_reference(thread, initial)) \
    FUNCTION(jobject, GetObjectArrayElement, ORDINARILY, (jarray array, jsize index), (array, index), \
             check_array_of(thread, array, TYPE_REFERENCE)) \
    FUNCTION(void, SetObjectArrayElement, ORDINARILY, (jarray array, jsize index, jobject value), \
             (array, index, value), check_array_of(thread, array, TYPE_REFERENCE); check_reference(thread, value)) \
    FIELD_FUNCTIONS(FUNCTION, Object, jobject, TYPE_REFERENCE, check_reference(thread, value))

#define MEMBER_FUNCTIONS(FUNCTION, Kind, type, check) \
    FUNCTION(type, Get##Kind##ID, ORDINARILY, (jclass class, const char *name, const char *descriptor), \
             (class, name, descriptor), check_class(thread, class)) \
    FUNCTION(type, GetStatic##Kind##ID, ORDINARILY, (jclass class, const char *name, const char *descriptor), \
             (class, name, descriptor), check_class(thread, class)) \
    FUNCTION(type, FromReflected##Kind, ORDINARILY, (jobject member), (member), check_object(thread, member)) \
    FUNCTION(jobject, ToReflected##Kind, ORDINARILY, (jclass class, type member, jboolean is_static), \
             (class, member, is_static), check_class(thread, class); check(thread, member))

#define REFERENCE_FUNCTIONS(FUNCTION, Kind) \
    FUNCTION(jobject, New##Kind##Ref, ORDINARILY, (jobject object), (object), check_reference(thread, object)) \
    FUNCTION(void, Delete##Kind##Ref, WHILE_PENDING, (jobject object), (object), \
             check_reference_type(thread, object, JNI##Kind##RefType))

#define STRING_FUNCTIONS(FUNCTION, Kind, type) \
    FUNCTION(jsize, Get##Kind##Length, ORDINARILY, (jstring string), (string), check_string(thread, string)) \
    FUNCTION(void, Get##Kind##Region, ORDINARILY, (jstring string, jsize start, jsize count, type *buffer), \
             (string, start, count, buffer), check_string(thread, string))

#define FIELD_FUNCTIONS(FUNCTION, Name, type, basic_type, check_value) \
    FUNCTION(type, Get##Name##Field, ORDINARILY, (jobject object, jfieldID field), (object, field), \
             check_instance_field(thread, object, field, basic_type)) \
    FUNCTION(void, Set##Name##Field, ORDINARILY, (jobject object, jfieldID field, type value), (object, field, value), \
             check_instance_field(thread, object, field, basic_type); check_value) \
    FUNCTION(type, GetStatic##Name##Field, ORDINARILY, (jclass class, jfieldID field), (class, field), \
             check_static_field(thread, class, field, basic_type)) \
    FUNCTION(void, SetStatic##Name##Field, ORDINARILY, (jclass class, jfieldID field, type value), \
             (class, field, value), check_static_field(thread, class, field, basic_type); check_value)

#define PRIMITIVE_FUNCTIONS(FUNCTION, Name, type, basic_type) \
    FIELD_FUNCTIONS(FUNCTION, Name, type, basic_type, ) \
    FUNCTION(jarray, New##Name##Array, ORDINARILY, (jsize length), (length), ) \
    FUNCTION(void, Get##Name##ArrayRegion, ORDINARILY, (jarray array, jsize start, jsize count, type *buffer), \
             (array, start, count, buffer), check_array_of(thread, array, basic_type)) \
    FUNCTION(void, Set##Name##ArrayRegion, ORDINARILY, (jarray array, jsize start, jsize count, const type *buffer), \
             (array, start, count, buffer), check_array_of(thread, array, basic_type))

// FUNCTION(result, name)
#define EXCEPTION_FUNCTIONS(FUNCTION) \
    FUNCTION(jboolean, ExceptionCheck) FUNCTION(jthrowable, ExceptionOccurred) \
    FUNCTION(void, ExceptionClear) FUNCTION(void, ExceptionDescribe)
// clang-format on

#define DEFINE(result, name, allowance, parameters, arguments, checks) \
    static result name(JNIEnv *env, UNWRAP parameters) {               \
        {                                                              \
            BEGIN_CHECKS(env, allowance);                              \
            checks;                                                    \
        }                                                              \
        return plain.name(env, UNWRAP arguments);                      \
    }
#define DEFINE_FOR_PRIMITIVE(Name, type, basic_type, member) PRIMITIVE_FUNCTIONS(DEFINE, Name, type, basic_type)
#define DEFINE_FOR_EXCEPTIONS(result, name)   \
    static result name(JNIEnv *env) {         \
        { BEGIN_CHECKS(env, WHILE_PENDING); } \
        return plain.name(env);               \
    }

SIMPLE_FUNCTIONS(DEFINE)
JNI_PRIMITIVES(DEFINE_FOR_PRIMITIVE)
EXCEPTION_FUNCTIONS(DEFINE_FOR_EXCEPTIONS)

// ---- Calls ----

// The forms with lists pass their arguments on as an array, so that they are checked in one place.
static void unpack(JNIEnv *env, jmethodID method, va_list list, jvalue *values) {
    BEGIN_CHECKS(env, WHILE_PENDING | WHILE_CRITICAL);
    check_method_id(thread, method);
    jni_unpack_arguments(method, list, values);
}

// `parameters` are those between `env` and the method.
#define DEFINE_FORMS(result, name, parameters, arguments, checks)                                    \
    DEFINE(result, name##A, ORDINARILY, (UNWRAP parameters, jmethodID method, const jvalue *values), \
           (UNWRAP arguments, method, values), checks;                                               \
           check_arguments(thread, method, values))                                                  \
    static result name##V(JNIEnv *env, UNWRAP parameters, jmethodID method, va_list list) {          \
        jvalue values[MAX_ARGUMENT_SLOTS];                                                           \
        unpack(env, method, list, values);                                                           \
        return name##A(env, UNWRAP arguments, method, values);                                       \
    }                                                                                                \
    static result name(JNIEnv *env, UNWRAP parameters, jmethodID method, ...) {                      \
        jvalue values[MAX_ARGUMENT_SLOTS];                                                           \
        va_list list;                                                                                \
        va_start(list, method);                                                                      \
        unpack(env, method, list, values);                                                           \
        va_end(list);                                                                                \
        return name##A(env, UNWRAP arguments, method, values);                                       \
    }

#define DEFINE_CALLS(Name, type, basic_type, ...)                                                         \
    DEFINE_FORMS(type, Call##Name##Method, (jobject receiver), (receiver),                                \
                 check_instance_call(thread, receiver, method, basic_type))                               \
    DEFINE_FORMS(type, CallNonvirtual##Name##Method, (jobject receiver, jclass class), (receiver, class), \
                 check_nonvirtual_call(thread, receiver, class, method, basic_type))                      \
    DEFINE_FORMS(type, CallStatic##Name##Method, (jclass class), (class),                                 \
                 check_static_call(thread, class, method, basic_type))

JNI_PRIMITIVES(DEFINE_CALLS)
DEFINE_CALLS(Object, jobject, TYPE_REFERENCE, )
DEFINE_CALLS(Void, void, TYPE_VOID, )
DEFINE_FORMS(jobject, NewObject, (jclass class), (class), check_construction(thread, class, method))

// ---- Elements and characters, which are handed out as guarded copies ----

// `measure` checks the array or string, and gives the size of its contents.
#define DEFINE_GETTER(type, name, releaser, is_critical, measure)                \
    static type *name(JNIEnv *env, jobject object, jboolean *is_copy) {          \
        size_t size;                                                             \
        {                                                                        \
            BEGIN_CHECKS(env, is_critical ? WHILE_CRITICAL : ORDINARILY);        \
            size = measure;                                                      \
        }                                                                        \
        if (is_critical) note_critical_entry();                                  \
        report_copy(is_copy, true);                                              \
        return guarded_copy_new(plain.name(env, object, NULL), size, #releaser); \
    }

#define DEFINE_ELEMENTS(type, getter, releaser, is_critical, measure)                                            \
    DEFINE_GETTER(type, getter, releaser, is_critical, measure)                                                  \
    DEFINE(void, releaser, is_critical ? RELEASING : WHILE_PENDING, (jarray object, type * elements, jint mode), \
           (object, elements, mode), measure;                                                                    \
           if (is_critical) note_critical_exit(thread);                                                          \
           elements = guarded_copy_release(thread, elements, #releaser, is_critical && mode == JNI_COMMIT ? 0 : mode))

#define DEFINE_CHARACTERS(type, getter, releaser, is_critical, measure)                                       \
    DEFINE_GETTER(const type, getter, releaser, is_critical, (check_string(thread, object), measure))         \
    DEFINE(void, releaser, is_critical ? RELEASING : WHILE_PENDING, (jstring object, const type *characters), \
           (object, characters), check_string(thread, object);                                                \
           if (is_critical) note_critical_exit(thread);                                                       \
           characters = characters ? guarded_copy_release(thread, characters, #releaser, JNI_ABORT) : NULL)

// Each with its terminator.
static size_t utf16_size(const Object *string) { return ((size_t)string_length(string) + 1) * sizeof(jchar); }
static size_t utf8_size(const Object *string) { return string_utf8_length(string, 0, string_length(string)) + 1; }

#define DEFINE_TYPED_ELEMENTS(Name, type, basic_type, member)                            \
    DEFINE_ELEMENTS(type, Get##Name##ArrayElements, Release##Name##ArrayElements, false, \
                    check_array_of(thread, object, basic_type))

JNI_PRIMITIVES(DEFINE_TYPED_ELEMENTS)
DEFINE_ELEMENTS(void, GetPrimitiveArrayCritical, ReleasePrimitiveArrayCritical, true,
                check_primitive_array(thread, object))
DEFINE_CHARACTERS(jchar, GetStringChars, ReleaseStringChars, false, utf16_size(object_of(object)))
DEFINE_CHARACTERS(jchar, GetStringCritical, ReleaseStringCritical, true, utf16_size(object_of(object)))
DEFINE_CHARACTERS(char, GetStringUTFChars, ReleaseStringUTFChars, false, utf8_size(object_of(object)))

// ---- The table ----

#define INSTALL(name) functions->name = name;
#define INSTALL_ROW(result, name, ...) INSTALL(name)
#define INSTALL_PAIR(suffix) INSTALL(Get##suffix) INSTALL(Release##suffix)
#define INSTALL_FORMS(name) INSTALL(name) INSTALL(name##V) INSTALL(name##A)
#define INSTALL_CALLS(Name)           \
    INSTALL_FORMS(Call##Name##Method) \
    INSTALL_FORMS(CallNonvirtual##Name##Method) INSTALL_FORMS(CallStatic##Name##Method)
#define INSTALL_FOR_PRIMITIVE(Name, type, basic_type, member) \
    PRIMITIVE_FUNCTIONS(INSTALL_ROW, Name, type, basic_type) INSTALL_CALLS(Name) INSTALL_PAIR(Name##ArrayElements)

void jni_add_checks(JniFunctions *functions) {
    plain = *functions;
    SIMPLE_FUNCTIONS(INSTALL_ROW)
    EXCEPTION_FUNCTIONS(INSTALL_ROW)
    JNI_PRIMITIVES(INSTALL_FOR_PRIMITIVE)
    INSTALL_CALLS(Object)
    INSTALL_CALLS(Void)
    INSTALL_FORMS(NewObject)
    INSTALL_PAIR(PrimitiveArrayCritical)
    INSTALL_PAIR(StringChars)
    INSTALL_PAIR(StringCritical)
    INSTALL_PAIR(StringUTFChars)
}
