// throwable.c: the natives of Throwable, and the one of StackTraceElement that reads its backtrace.
#include "jdk/entry.h"
#include "jdk/natives.h"
#include "runtime/backtrace.h"

static bool native_fill_in_stack_trace(Thread *thread, Value *locals, Value *result) {
    backtrace_fill(thread, HANDLE_ARGUMENT(0));
    result->ref = ARGUMENT(0).ref;
    return true;
}

VM_NATIVES(throwable, "java/lang/Throwable", {"fillInStackTrace", NULL, native_fill_in_stack_trace});

EXPORT void JVM_FillInStackTrace(JNIEnv *env, jobject throwable) {
    ENTER_VM(env);
    backtrace_fill(thread, handle_of(throwable));
}

MAY_THROW static bool describe_frames(Thread *thread, Handle elements, Handle throwable) {
    if (!handle_get(elements) || !handle_get(throwable)) return throw_null_pointer(thread);
    HANDLE_SCOPE(thread);
    Handle element = handle_new(thread, NULL);
    for (int32_t index = 0; index < array_length(handle_get(elements)); index++) {
        // Tested each time, since the VM may reuse a preallocated error at any safepoint.
        if (index >= backtrace_depth(handle_get(throwable)))
            return throw_without_message(thread, INDEX_OUT_OF_BOUNDS_EXCEPTION);
        handle_set(element, array_load_reference(handle_get(elements), index));
        if (!handle_get(element)) return throw_null_pointer(thread);
        if (!describe_frame(thread, element, backtrace_frame(handle_get(throwable), index))) return false;
    }
    return true;
}

EXPORT void JVM_InitStackTraceElementArray(JNIEnv *env, jobjectArray elements, jobject throwable) {
    ENTER_VM(env);
    leave_pending(describe_frames(thread, handle_of(elements), handle_of(throwable)));
}
