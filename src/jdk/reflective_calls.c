// reflective_calls.c: Method.invoke and Constructor.newInstance, until the library generates an accessor of its own.
#include "jdk/entry.h"
#include "jdk/named_fields.h"
#include "jdk/natives.h"
#include "jdk/reflection.h"
#include "runtime/allocation.h"
#include "runtime/boxes.h"
#include "runtime/calls.h"
#include "runtime/linking.h"

static void *throw_mismatch(Thread *thread) {
    return throw_new(thread, ILLEGAL_ARGUMENT_EXCEPTION, "argument type mismatch");
}

bool widen_primitive(Thread *thread, Value *value, BasicType from, BasicType to) {
    if (from == to) return true;
    if (!basic_type_widens(from, to)) return throw_mismatch(thread);
    if (from == TYPE_FLOAT) {
        *value = (Value){.d = value->f};
        return true;
    }
    int64_t whole = from == TYPE_LONG ? value->j : value->i;
    if (to == TYPE_LONG) value->j = whole;
    if (to == TYPE_FLOAT) value->f = (float)whole;
    if (to == TYPE_DOUBLE) value->d = (double)whole;
    return true;
}

bool unbox_and_widen(Thread *thread, const Object *box, BasicType to, Value *value) {
    if (!box) return throw_without_message(thread, ILLEGAL_ARGUMENT_EXCEPTION);
    BasicType from = unbox(box, value);
    return widen_primitive(thread, value, from, to);
}

// Reaches a safepoint only to throw, so the references that it leaves in `values` are good for a call.
MAY_THROW static bool convert_arguments(Thread *thread, const Object *executable, const Object *arguments,
                                        Value *values) {
    const Object *types = NAMED_REFERENCE(executable, "parameterTypes");
    if ((arguments ? array_length(arguments) : 0) != array_length(types))
        return throw_new(thread, ILLEGAL_ARGUMENT_EXCEPTION, "wrong number of arguments");

    for (int32_t index = 0; index < array_length(types); index++) {
        const Class *type = mirror_class(array_load_reference(types, index));
        Object *argument = array_load_reference(arguments, index);
        if (class_is_primitive(type)) {
            if (!unbox_and_widen(thread, argument, class_basic_type(type), &values[index])) return false;
        } else {
            if (argument && !is_instance(argument, type)) return throw_mismatch(thread);
            values[index].ref = argument;
        }
    }
    return true;
}

MAY_THROW static bool call_reflected(Thread *thread, Method *method, Handle executable, Handle receiver,
                                     Handle arguments, Value *result) {
    Value values[method->argument_slots + 1];
    Value *next = values;
    if (!method_is_static(method)) *next++ = handle_value(receiver);
    if (!convert_arguments(thread, handle_get(executable), handle_get(arguments), next)) return false;

    bool returned = method->vtable_index == DISPATCH_DIRECT ? call_method(thread, method, values, result)
                                                            : call_selected(thread, method, values, result);
    return returned || throw_wrapping_pending(thread, INVOCATION_TARGET_EXCEPTION, NULL);
}

MAY_THROW static bool invoke_method(Thread *thread, Handle executable, Handle receiver, Handle arguments,
                                    Object **boxed_result) {
    Method *method = method_of_reflected(handle_get(executable));
    if (!initialize_class(thread, method->holder)) return false;
    if (!method_is_static(method)) {
        if (!handle_get(receiver)) return throw_null_pointer(thread);
        if (!is_instance(handle_get(receiver), method->holder))
            return throw_new(thread, ILLEGAL_ARGUMENT_EXCEPTION, "object is not an instance of declaring class");
    }

    Value result;
    if (!call_reflected(thread, method, executable, receiver, arguments, &result)) return false;
    BasicType type = method->return_type;
    *boxed_result = type == TYPE_VOID ? NULL : type == TYPE_REFERENCE ? result.ref : new_box(thread, type, result);
    return !has_pending_exception(thread);
}

MAY_THROW static Object *new_instance(Thread *thread, Handle executable, Handle arguments) {
    Method *constructor = method_of_reflected(handle_get(executable));
    Class *class = constructor->holder;
    if (!initialize_class(thread, class)) return NULL;
    if (class_is_abstract(class) || class == library.class)
        return throw_new(thread, class == library.class ? ILLEGAL_ACCESS_EXCEPTION : INSTANTIATION_EXCEPTION, "%s",
                         external_name(class).text);

    HANDLE_SCOPE(thread);
    Handle instance = handle_new(thread, new_object(thread, class));
    if (!handle_get(instance) || !call_reflected(thread, constructor, executable, instance, arguments, NULL))
        return NULL;
    return handle_get(instance);
}

EXPORT jobject JVM_InvokeMethod(JNIEnv *env, jobject method, jobject receiver, jobjectArray arguments) {
    ENTER_VM(env);
    Object *result;
    if (!invoke_method(thread, handle_of(method), handle_of(receiver), handle_of(arguments), &result)) return NULL;
    return local_reference(thread, result);
}

EXPORT jobject JVM_NewInstanceFromConstructor(JNIEnv *env, jobject constructor, jobjectArray arguments) {
    ENTER_VM(env);
    return local_reference(thread, new_instance(thread, handle_of(constructor), handle_of(arguments)));
}

static bool native_invoke(Thread *thread, Value *locals, Value *result) {
    return invoke_method(thread, HANDLE_ARGUMENT(0), HANDLE_ARGUMENT(1), HANDLE_ARGUMENT(2), &result->ref);
}

static bool native_new_instance(Thread *thread, Value *locals, Value *result) {
    result->ref = new_instance(thread, HANDLE_ARGUMENT(0), HANDLE_ARGUMENT(1));
    return result->ref;
}

VM_NATIVES(method_accessor, "jdk/internal/reflect/NativeMethodAccessorImpl", {"invoke0", NULL, native_invoke});
VM_NATIVES(constructor_accessor, "jdk/internal/reflect/NativeConstructorAccessorImpl",
           {"newInstance0", NULL, native_new_instance});
