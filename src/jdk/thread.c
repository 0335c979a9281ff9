// thread.c: the natives of java.lang.Thread.
#include <sched.h>

#include "jdk/entry.h"
#include "jdk/named_fields.h"
#include "jdk/natives.h"
#include "jdk/support.h"
#include "os/thread.h"
#include "runtime/allocation.h"
#include "runtime/backtrace.h"
#include "runtime/java_thread.h"
#include "runtime/loading.h"
#include "runtime/strings.h"

static bool current(Thread *thread, UNUSED Value *locals, Value *result) {
    result->ref = thread->java_thread;
    return true;
}

VM_NATIVES(thread, "java/lang/Thread", {"currentThread", "()Ljava/lang/Thread;", current});

EXPORT jobject JVM_CurrentThread(JNIEnv *env, UNUSED jclass class) {
    ENTER_VM_LEAF(env);
    return local_reference(thread, thread->java_thread);
}

static void run_nothing(UNUSED Thread *thread, UNUSED void *context) {}

// A thread that has been stopped before its start ends at once.
EXPORT void JVM_StartThread(JNIEnv *env, jobject java_thread) {
    ENTER_VM(env);
    leave_pending(NAMED_PRIMITIVE(bool, object_of(java_thread), "stillborn")
                      ? java_thread_start_with(thread, handle_of(java_thread), (ThreadBody){run_nothing, NULL})
                      : java_thread_start(thread, handle_of(java_thread)));
}

// Early updates of JDK 17 import it; later ones read `eetop` themselves.
EXPORT jboolean JVM_IsThreadAlive(JNIEnv *env, jobject java_thread) {
    ENTER_VM_LEAF(env);
    return thread_for(object_of(java_thread)) != NULL;
}

EXPORT void JVM_Yield(UNUSED JNIEnv *env, UNUSED jclass class) { sched_yield(); }

EXPORT void JVM_Sleep(JNIEnv *env, UNUSED jclass class, jlong milliseconds) {
    ENTER_VM(env);
    leave_pending(java_thread_sleep(thread, milliseconds));
}

EXPORT void JVM_Interrupt(JNIEnv *env, jobject java_thread) {
    ENTER_VM_LEAF(env);
    java_thread_interrupt(object_of(java_thread));
}

// Linux ignores the priorities of an ordinary user's threads, so it is not told.
EXPORT void JVM_SetThreadPriority(JNIEnv *env, jobject java_thread, jint priority) {
    ENTER_VM_LEAF(env);
    PRIMITIVE_FIELD(int32_t, object_of(java_thread), OFFSET_OF(thread, priority)) = priority;
}

// Only a thread that Java started renames itself: any other is its creator's to name.
EXPORT void JVM_SetNativeThreadName(JNIEnv *env, jobject java_thread, jstring name) {
    ENTER_VM_LEAF(env);
    if (object_of(java_thread) != thread->java_thread || thread->is_attached_by_jni) return;
    AUTO_FREE char *text = string_to_utf8(object_of(name));
    os_set_thread_name(text);
}

// Acting on other threads.

// Locks the thread list, and returns the thread if it is alive.
static Thread *lock_thread(Thread *self, Handle java_thread) {
    java_thread_await_starts(self);
    thread_list_lock(self);
    return handle_get(java_thread) ? thread_for(handle_get(java_thread)) : NULL;
}

static void post_exception(Thread *target, void *exception) {
    thread_post_async_exception(target, object_of(exception));
    java_thread_raise_interrupt(target->java_thread);
}

EXPORT void JVM_StopThread(JNIEnv *env, jobject java_thread, jobject exception) {
    ENTER_VM(env);
    if (object_of(java_thread) == thread->java_thread) {
        throw_object(thread, object_of(exception));
        return;
    }
    Thread *target = lock_thread(thread, handle_of(java_thread));
    if (target)
        stop_thread(thread, target, post_exception, exception);
    else
        NAMED_PRIMITIVE(bool, object_of(java_thread), "stillborn") = true;
    thread_list_unlock();
}

EXPORT void JVM_SuspendThread(JNIEnv *env, jobject java_thread) {
    ENTER_VM(env);
    Thread *target = lock_thread(thread, handle_of(java_thread));
    if (target) thread_suspend(thread, target);
    thread_list_unlock();
}

EXPORT void JVM_ResumeThread(JNIEnv *env, jobject java_thread) {
    ENTER_VM(env);
    Thread *target = lock_thread(thread, handle_of(java_thread));
    if (target) thread_resume(target);
    thread_list_unlock();
}

MAY_THROW static Object *live_threads(Thread *thread) {
    HANDLE_SCOPE(thread);
    Handles found = {0};
    java_thread_await_starts(thread);
    thread_list_lock(thread);
    FOR_EACH_THREAD(other) {
        if (java_thread_is_visible(other)) VECTOR_PUSH(&found, handle_new(thread, other->java_thread));
    }
    thread_list_unlock();
    return array_of_handles(thread, library.thread, &found);
}

EXPORT jobjectArray JVM_GetAllThreads(JNIEnv *env, UNUSED jclass class) {
    ENTER_VM(env);
    return local_reference(thread, live_threads(thread));
}

typedef struct Capture {
    Thread *self;
    StackTrace trace;
} Capture;

static void capture_trace(Thread *target, void *context) {
    Capture *capture = context;
    capture->trace = stack_trace_capture(capture->self, target);
}

// Each thread is stopped alone, since a trace is only promised to be of some moment. A dead thread's stays null.
MAY_THROW static bool store_trace(Thread *thread, Handle threads, Handle traces, int32_t index) {
    HANDLE_SCOPE(thread);
    Capture capture = {.self = thread};
    Thread *target = lock_thread(thread, handle_new(thread, array_load_reference(handle_get(threads), index)));
    bool is_alive = target && stop_thread(thread, target, capture_trace, &capture);
    thread_list_unlock();
    if (!is_alive) return true;

    Object *elements = stack_trace_to_elements(thread, &capture.trace);
    VECTOR_FREE(&capture.trace);
    if (elements) array_store_reference(handle_get(traces), index, elements);
    return elements;
}

EXPORT jobjectArray JVM_DumpThreads(JNIEnv *env, UNUSED jclass class, jobjectArray threads) {
    ENTER_VM(env);
    Class *trace_class = array_class_of(thread, library.stack_trace_element);
    if (!trace_class) return NULL;
    int32_t count = array_length(object_of(threads));
    jobjectArray traces = local_reference(thread, new_object_array(thread, trace_class, count));
    for (int32_t index = 0; traces && index < count; index++)
        if (!store_trace(thread, handle_of(threads), handle_of(traces), index)) return NULL;
    return traces;
}
