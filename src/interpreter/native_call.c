#include "interpreter/native_call.h"

#include "heap/access.h"
#include "interpreter/body.h"
#include "interpreter/calls.h"
#include "interpreter/x86_64/arguments.h"
#include "runtime/exceptions.h"
#include "runtime/hooks.h"
#include "thread/safepoint.h"

// C defines only the low bits of a narrow result, and any jboolean but 0 is true.
static Value from_jni(BasicType type, Value value) {
    if (type == TYPE_REFERENCE) return (Value){.ref = value.bits ? keep_alive(*(Object **)value.bits) : NULL};
    return type == TYPE_BOOLEAN ? (Value){.j = (uint8_t)value.i != 0} : narrow_result(type, value);
}

static bool call_jni_function(Thread *thread, Method *method, const void *function, Value *locals, Value *result) {
    if (native_stack_is_exhausted(thread)) return throw_stack_overflow(thread);
    HANDLE_SCOPE(thread);
    const struct LocalFrame *local_frame = thread->local_frame;

    Value stack[MAX_ARGUMENT_SLOTS];
    ArgumentCursor cursor = {.registers = &thread->argument_registers, .stack = stack};
    next_argument(&cursor, TYPE_LONG)->bits = (uintptr_t)thread;
    if (method_is_static(method))
        next_argument(&cursor, TYPE_LONG)->bits = (uintptr_t)handle_new(thread, class_mirror(method->holder)).slot;
    Value *slot = locals + 1;
    for (const BasicType *type = method_argument_types(method); *type; type++) {
        slot -= basic_type_slots(*type);
        next_argument(&cursor, *type)->bits = *type == TYPE_REFERENCE && slot->ref ? (uintptr_t)slot : slot->bits;
    }

    thread_leave_running(thread, THREAD_IN_NATIVE);
    Value value =
        call_c_function(function, cursor.registers, stack, (size_t)(cursor.stack - stack), method->return_type);
    thread_return_from_native(thread);

    // With an exception pending, the result may be anything.
    if (!has_pending_exception(thread)) *result = from_jni(method->return_type, value);
    while (thread->local_frame && thread->local_frame != local_frame) local_frame_pop(thread);
    return !has_pending_exception(thread);
}

bool call_native_method(Thread *thread, Value *locals, Value *result) {
    Method *method = frame_method(thread->top_frame);
    void *function;
    while (!(function = LOAD_ACQUIRE(&method->native_function)))
        if (!runtime_hooks.bind_native(thread, method)) return false;
    if (method->is_vm_native) return ((VmNative)function)(thread, locals, result);
    return call_jni_function(thread, method, function, locals, result);
}
