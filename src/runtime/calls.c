#include "runtime/calls.h"

#include "runtime/allocation.h"
#include "runtime/exceptions.h"
#include "runtime/hooks.h"
#include "runtime/linking.h"
#include "runtime/lookup.h"

// A copy of a call's arguments whose references are held in handles, for work that may reach a safepoint first.
typedef struct {
    int count;
    Value values[MAX_ARGUMENT_SLOTS];
    Handle handles[MAX_ARGUMENT_SLOTS];  // The slot is NULL for a primitive.
} HeldArguments;

static void hold(Thread *thread, HeldArguments *held, BasicType type, Value value) {
    held->values[held->count] = value;
    held->handles[held->count++] = type == TYPE_REFERENCE ? handle_new(thread, value.ref) : (Handle){0};
}

static void hold_parameters(Thread *thread, HeldArguments *held, const char *descriptor, const Value *values) {
    DescriptorIterator parameters = descriptor_iterate(descriptor);
    while (descriptor_next(&parameters)) hold(thread, held, parameters.type, *values++);
}

static const Value *current_values(HeldArguments *held) {
    for (int index = 0; index < held->count; index++)
        if (held->handles[index].slot) held->values[index].ref = handle_get(held->handles[index]);
    return held->values;
}

static Method *known_method(const Class *class, const char *name, const char *descriptor) {
    Method *method = lookup_method(class, name, descriptor);
    if (!method) FATAL("this JDK has no method %s.%s%s", class->name, name, descriptor);
    return method;
}

bool call_method(Thread *thread, Method *method, const Value *arguments, Value *result) {
    return runtime_hooks.call(thread, method, arguments, result);
}

bool call_selected(Thread *thread, Method *method, const Value *arguments, Value *result) {
    // Selection reaches a safepoint only to throw.
    Method *selected = select_method(thread, class_of(arguments[0].ref), method);
    return selected && call_method(thread, selected, arguments, result);
}

bool call_virtual(Thread *thread, const char *name, const char *descriptor, const Value *arguments, Value *result) {
    Class *class = class_of(arguments[0].ref);
    Method *method = known_method(class, name, descriptor);
    // A subclass's private or static method of the same name is not the one meant.
    while ((method->access_flags & (ACC_PRIVATE | ACC_STATIC)) && method->holder->super) {
        Method *inherited = lookup_method(method->holder->super, name, descriptor);
        if (!inherited) break;
        method = inherited;
    }
    return call_selected(thread, method, arguments, result);
}

static NOINLINE bool initialize_and_call(Thread *thread, Method *method, const Value *arguments, Value *result) {
    HANDLE_SCOPE(thread);
    HeldArguments held;
    held.count = 0;
    hold_parameters(thread, &held, method_descriptor(method), arguments);
    return initialize_class(thread, method->holder) && call_method(thread, method, current_values(&held), result);
}

bool call_static(Thread *thread, Class *class, const char *name, const char *descriptor, const Value *arguments,
                 Value *result) {
    Method *method = known_method(class, name, descriptor);
    return class_is_initialized(method->holder) ? call_method(thread, method, arguments, result)
                                                : initialize_and_call(thread, method, arguments, result);
}

Object *construct(Thread *thread, Class *class, const char *descriptor, const Value *arguments) {
    HANDLE_SCOPE(thread);
    HeldArguments held;
    held.count = 0;
    hold(thread, &held, TYPE_REFERENCE, reference_value(NULL));
    hold_parameters(thread, &held, descriptor, arguments);

    Method *constructor = class_declared_method(class, "<init>", descriptor);
    if (!constructor)
        return throw_new(thread, NO_SUCH_METHOD_ERROR, "'%s'",
                         signature_external_name(class, "<init>", descriptor).text);
    Object *object = prepare_instantiation(thread, class) ? new_object(thread, class) : NULL;
    if (!object) return NULL;
    handle_set(held.handles[0], object);
    return call_method(thread, constructor, current_values(&held), NULL) ? handle_get(held.handles[0]) : NULL;
}
