// entry.h: what every function that native code calls has in common: entering the VM, and references.
//
//     EXPORT jstring JVM_InternString(JNIEnv *env, jstring string) {
//         ENTER_VM(env);
//         return local_reference(thread, intern_string(thread, object_of(string)));
//     }
//
// A JNIEnv * is a Thread *, a jobject the address of a root, a jmethodID a Method * and a jfieldID a Field *.
// JVM_* functions have no prototypes: their callers are the JDK's libraries, which bring their own.
//
// Invariants:
//  - Native code runs IN_NATIVE, so nothing here but thread_of may be used before ENTER_VM.
//  - Local references are handles, so one made inside a HANDLE_SCOPE dies with it. Work that needs handles goes in a
//    function of its own, which returns an Object * for the entry point to pass to local_reference.
#pragma once

#include <jni.h>

#include "heap/access.h"
#include "model/library.h"
#include "runtime/exceptions.h"
#include "thread/handle.h"
#include "thread/safepoint.h"

static inline Thread *thread_of(JNIEnv *env) { return (Thread *)env; }
static inline JNIEnv *env_of(Thread *thread) { return (JNIEnv *)thread; }

static inline Thread *running_scope_open(Thread *thread) {
    thread_return_from_native(thread);
    return thread;
}

static inline void running_scope_close(Thread **thread) { thread_leave_running(*thread, THREAD_IN_NATIVE); }

// Declares `thread`, which is RUNNING until the enclosing block ends. For functions that cannot throw.
#define ENTER_VM_LEAF(env) \
    __attribute__((cleanup(running_scope_close), unused)) Thread *thread = running_scope_open(thread_of(env))

typedef struct EntryScope {
    Thread *thread;
    Handle earlier_exception;  // Its slot is NULL if there was none.
} EntryScope;

COLD Handle entry_set_exception_aside(Thread *thread);
COLD void entry_restore_exception(Thread *thread, Handle exception);

static inline EntryScope entry_scope_open(Thread *thread) {
    return (EntryScope){thread,
                        UNLIKELY(has_pending_exception(thread)) ? entry_set_exception_aside(thread) : (Handle){0}};
}

static inline void entry_scope_close(EntryScope *scope) {
    if (UNLIKELY(scope->earlier_exception.slot)) entry_restore_exception(scope->thread, scope->earlier_exception);
}

// The same for any other function. Native code may call with an exception pending, which the runtime does not expect:
// it is set aside, and is pending again on return unless there is a newer one.
#define ENTER_VM(env)   \
    ENTER_VM_LEAF(env); \
    __attribute__((cleanup(entry_scope_close), unused)) EntryScope entry_scope = entry_scope_open(thread)

// Discards the result of a MAY_THROW call whose exception, if any, is left for the native caller to find.
static inline void leave_pending(bool succeeded) { (void)succeeded; }

// Any kind of reference may be NULL, and a weak one may hold null.
static inline Object *object_of(jobject reference) { return reference ? keep_alive(*(Object **)reference) : NULL; }

// The reference itself, as a handle that must not be set.
static inline Handle handle_of(jobject reference) {
    extern Object *null_root;
    return (Handle){reference ? (Object **)reference : &null_root};
}

// The reference is not null.
static inline Class *class_of_jclass(jclass reference) { return mirror_class(object_of(reference)); }

// These two give NULL for NULL, so they may be handed the result of a call that threw.
static inline jobject local_reference(Thread *thread, Object *object) {
    return object ? (jobject)handle_new(thread, object).slot : NULL;
}

static inline jclass local_class(Thread *thread, const Class *class) {
    return class ? local_reference(thread, class_mirror(class)) : NULL;
}

static inline Method *method_of(jmethodID identifier) { return (Method *)identifier; }
static inline Field *field_of(jfieldID identifier) { return (Field *)identifier; }
