// exceptions.c: JNI's functions for throwing and catching.
#include <stdio.h>

#include "base/memory.h"
#include "base/printable.h"
#include "jdk/jni/functions.h"
#include "runtime/backtrace.h"
#include "runtime/calls.h"
#include "runtime/java_thread.h"
#include "runtime/strings.h"
#include "thread/frame_iterator.h"

static jint throw_existing(JNIEnv *env, jthrowable exception) {
    ENTER_VM(env);
    if (!object_of(exception)) return JNI_ERR;
    throw_object(thread, object_of(exception));
    return JNI_OK;
}

static jint throw_with_message(JNIEnv *env, jclass class, const char *message) {
    ENTER_VM(env);
    throw_new_of_class(thread, class_of_jclass(class), message);
    return JNI_OK;
}

// A collector may move the exception meanwhile, but never changes whether there is one.
static jboolean exception_check(JNIEnv *env) { return LOAD_RELAXED(&thread_of(env)->pending_exception) != NULL; }

static jthrowable exception_occurred(JNIEnv *env) {
    if (!exception_check(env)) return NULL;
    ENTER_VM_LEAF(env);
    return local_reference(thread, thread->pending_exception);
}

static void exception_clear(JNIEnv *env) {
    if (!exception_check(env)) return;
    ENTER_VM_LEAF(env);
    take_pending_exception(thread);
}

static void exception_describe(JNIEnv *env) {
    if (!exception_check(env)) return;
    ENTER_VM_LEAF(env);
    Object *exception = take_pending_exception(thread);
    if (strcmp(class_of(exception)->name, "java/lang/ThreadDeath") == 0) return;

    fputs("Exception ", stderr);
    if (thread->java_thread) {
        AUTO_FREE char *name = java_thread_name(thread->java_thread);
        TEXT_SCOPE(shown);
        text_append_printable(&shown, name);
        fprintf(stderr, "in thread \"%s\" ", text_string(&shown));
    }
    ExternalName class_name = external_name(class_of(exception));
    if (call_virtual(thread, "printStackTrace", "()V", ARGUMENTS(reference_value(exception)), NULL)) return;
    take_pending_exception(thread);
    fprintf(stderr, ". Uncaught exception of type %s.\n", class_name.text);
}

static void report(Thread *thread, const char *severity, const char *message) {
    TEXT_SCOPE(text);
    text_printf(&text, "%s in native method: %s\n", severity, message);
    for (JavaFrame frame = thread ? java_frame_top(thread) : (JavaFrame){0}; frame.method; java_frame_next(&frame)) {
        text_append(&text, "\tat ");
        frame_print(&text, frame.method, frame.bci);
        text_append_char(&text, '\n');
    }
    fputs(text_string(&text), stdout);
    fflush(stdout);
}

void jni_warn(Thread *thread, const char *message) { report(thread, "WARNING", message); }

void jni_fail(Thread *thread, const char *message) {
    report(thread, "FATAL ERROR", message);
    abort();
}

static NORETURN void fatal_error(JNIEnv *env, const char *message) {
    ENTER_VM_LEAF(env);
    jni_fail(thread, message);
}

void jni_add_exception_functions(JniFunctions *functions) {
    functions->Throw = throw_existing;
    functions->ThrowNew = throw_with_message;
    functions->ExceptionCheck = exception_check;
    functions->ExceptionOccurred = exception_occurred;
    functions->ExceptionClear = exception_clear;
    functions->ExceptionDescribe = exception_describe;
    functions->FatalError = fatal_error;
}
