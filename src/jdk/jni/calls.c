// calls.c: JNI's calls of methods and constructors.
//
// The ninety-three functions differ in dispatch, in how the arguments arrive and in the result's type. All are thin
// shells around `call`.
#include "runtime/calls.h"

#include "jdk/jni/functions.h"

typedef enum Dispatch { VIRTUAL, NONVIRTUAL, STATIC, CONSTRUCTOR } Dispatch;

void jni_unpack_arguments(jmethodID method, va_list list, jvalue *values) {
    DescriptorIterator parameter = descriptor_iterate(method_descriptor(method_of(method)));
    for (; descriptor_next(&parameter); values++) {
        switch (parameter.type) {
        case TYPE_BOOLEAN: values->z = (jboolean)va_arg(list, jint); break;
        case TYPE_BYTE: values->b = (jbyte)va_arg(list, jint); break;
        case TYPE_CHAR: values->c = (jchar)va_arg(list, jint); break;
        case TYPE_SHORT: values->s = (jshort)va_arg(list, jint); break;
        case TYPE_INT: values->i = va_arg(list, jint); break;
        case TYPE_LONG: values->j = va_arg(list, jlong); break;
        case TYPE_FLOAT: values->f = (jfloat)va_arg(list, jdouble); break;
        case TYPE_DOUBLE: values->d = va_arg(list, jdouble); break;
        default: values->l = va_arg(list, jobject);
        }
    }
}

static Value value_of(BasicType type, const jvalue *value) {
    switch (type) {
    case TYPE_BOOLEAN: return int_value(value->z != 0);
    case TYPE_BYTE: return int_value(value->b);
    case TYPE_CHAR: return int_value(value->c);
    case TYPE_SHORT: return int_value(value->s);
    case TYPE_INT: return int_value(value->i);
    case TYPE_LONG: return long_value(value->j);
    case TYPE_FLOAT: return (Value){.f = value->f};
    case TYPE_DOUBLE: return (Value){.d = value->d};
    default: return reference_value(object_of(value->l));
    }
}

MAY_THROW static bool invoke(Thread *thread, Dispatch dispatch, jobject receiver, Method *method, const jvalue *values,
                             Value *result) {
    Value arguments[method->argument_slots + 1], *next = arguments;
    if (dispatch != STATIC) {
        if (!object_of(receiver)) return throw_null_pointer(thread);
        *next++ = reference_value(object_of(receiver));
    }
    DescriptorIterator parameter = descriptor_iterate(method_descriptor(method));
    while (descriptor_next(&parameter)) *next++ = value_of(parameter.type, values++);
    return dispatch == VIRTUAL ? call_selected(thread, method, arguments, result)
                               : call_method(thread, method, arguments, result);
}

// A result is zero if the call threw.
typedef union Result {
    Value primitive;
    jobject reference;
} Result;

static jobject construct_with(Thread *thread, Class *class, Method *constructor, const jvalue *values) {
    jobject instance = local_reference(thread, allocate_instance(thread, class));
    return instance && invoke(thread, NONVIRTUAL, instance, constructor, values, NULL) ? instance : NULL;
}

// `target` is the receiver, or else a class.
static NOINLINE Result call(JNIEnv *env, Dispatch dispatch, jobject target, jmethodID identifier,
                            const jvalue *values) {
    ENTER_VM(env);
    Method *method = method_of(identifier);
    if (dispatch == CONSTRUCTOR)
        return (Result){.reference = construct_with(thread, class_of_jclass(target), method, values)};
    Value result;
    if (!invoke(thread, dispatch, target, method, values, &result)) return (Result){.reference = NULL};
    if (method->return_type == TYPE_REFERENCE) return (Result){.reference = local_reference(thread, result.ref)};
    return (Result){.primitive = result};
}

static NOINLINE Result call_with_list(JNIEnv *env, Dispatch dispatch, jobject target, jmethodID method, va_list list) {
    jvalue values[method_of(method)->argument_slots + 1];
    jni_unpack_arguments(method, list, values);
    return call(env, dispatch, target, method, values);
}

// Defines `name`, name##V and name##A. The rest of the arguments are the parameters between `env` and the method.
#define DEFINE_FORMS(name, type, FINISH, dispatch, ...)                                     \
    static type name(JNIEnv *env, __VA_ARGS__, jmethodID method, ...) {                     \
        va_list list;                                                                       \
        va_start(list, method);                                                             \
        UNUSED Result result = call_with_list(env, dispatch, target, method, list);         \
        va_end(list);                                                                       \
        FINISH;                                                                             \
    }                                                                                       \
    static type name##V(JNIEnv *env, __VA_ARGS__, jmethodID method, va_list list) {         \
        UNUSED Result result = call_with_list(env, dispatch, target, method, list);         \
        FINISH;                                                                             \
    }                                                                                       \
    static type name##A(JNIEnv *env, __VA_ARGS__, jmethodID method, const jvalue *values) { \
        UNUSED Result result = call(env, dispatch, target, method, values);                 \
        FINISH;                                                                             \
    }

#define DEFINE_CALLS(Name, type, FINISH)                                                                      \
    DEFINE_FORMS(Call##Name##Method, type, FINISH, VIRTUAL, jobject target)                                   \
    DEFINE_FORMS(CallNonvirtual##Name##Method, type, FINISH, NONVIRTUAL, jobject target, UNUSED jclass class) \
    DEFINE_FORMS(CallStatic##Name##Method, type, FINISH, STATIC, jclass target)

#define DEFINE_PRIMITIVE_CALLS(Name, type, basic_type, member) \
    DEFINE_CALLS(Name, type, return (type)result.primitive.member)

JNI_PRIMITIVES(DEFINE_PRIMITIVE_CALLS)
DEFINE_CALLS(Object, jobject, return result.reference)
DEFINE_CALLS(Void, void, return )
DEFINE_FORMS(NewObject, jobject, return result.reference, CONSTRUCTOR, jclass target)

#define ADD_FORMS(name)           \
    functions->name = name;       \
    functions->name##V = name##V; \
    functions->name##A = name##A;

#define ADD_CALLS(Name, ...) \
    ADD_FORMS(Call##Name##Method) ADD_FORMS(CallNonvirtual##Name##Method) ADD_FORMS(CallStatic##Name##Method)

void jni_add_call_functions(JniFunctions *functions) {
    JNI_PRIMITIVES(ADD_CALLS)
    ADD_CALLS(Object, )
    ADD_CALLS(Void, )
    ADD_FORMS(NewObject)
}
