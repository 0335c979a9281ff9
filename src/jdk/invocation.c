#include "jdk/invocation.h"

#include "base/options.h"
#include "jdk/entry.h"
#include "jdk/jni/functions.h"
#include "jdk/jvmti/agents.h"
#include "os/clock.h"
#include "runtime/java_thread.h"

InvocationHooks invocation_hooks;

static uint32_t vm_is_live, detaching_count;  // Futex words.

void invocation_set_vm_is_live(bool is_live) {
    if (is_live) vm_live_time = os_wall_clock_nanoseconds();
    STORE_RELEASE(&vm_is_live, is_live);
    os_futex_wake_all(&vm_is_live);
}

bool jni_version_is_supported(jint version) {
    switch (version) {
    case JNI_VERSION_1_1:
    case JNI_VERSION_1_2:
    case JNI_VERSION_1_4:
    case JNI_VERSION_1_6:
    case JNI_VERSION_1_8:
    case JNI_VERSION_9:
    case JNI_VERSION_10: return true;
    default: return false;
    }
}

EXPORT jboolean JVM_IsSupportedJNIVersion(jint version) { return jni_version_is_supported(version); }

static jint attach(void **env, const char *name, Handle group, bool is_daemon) {
    *env = current_thread();
    if (*env) return JNI_OK;
    if (!LOAD_ACQUIRE(&vm_is_live)) return JNI_ERR;

    Thread *thread = java_thread_attach_bare();
    if (!thread) return JNI_ENOMEM;
    if (!java_thread_adopt(thread, name, group, is_daemon)) {
        java_thread_detach_bare(thread);
        return JNI_ERR;
    }
    thread_leave_running(thread, THREAD_IN_NATIVE);
    *env = thread;
    return JNI_OK;
}

static jint attach_as_requested(void **env, const JavaVMAttachArgs *arguments, bool is_daemon) {
    if (!arguments || !jni_version_is_supported(arguments->version))
        return attach(env, NULL, handle_of(NULL), is_daemon);
    return attach(env, arguments->name, handle_of(arguments->group), is_daemon);
}

static jint attach_current_thread(UNUSED JavaVM *vm, void **env, void *arguments) {
    return attach_as_requested(env, arguments, false);
}

static jint attach_current_thread_as_daemon(UNUSED JavaVM *vm, void **env, void *arguments) {
    return attach_as_requested(env, arguments, true);
}

JNIEnv *attach_service_thread(const char *name) {
    while (!LOAD_ACQUIRE(&vm_is_live)) os_futex_wait(&vm_is_live, false, -1);
    void *env;
    return attach(&env, name, system_thread_group(), true) == JNI_OK ? env : NULL;
}

static jint detach_current_thread(UNUSED JavaVM *vm) {
    Thread *thread = current_thread();
    if (!thread) return JNI_OK;
    if (thread->top_frame) return JNI_ERR;  // Java code is waiting for this native method to return.
    __atomic_add_fetch(&detaching_count, 1, __ATOMIC_SEQ_CST);
    thread_enter_running(thread);
    java_thread_exit(thread);
    java_thread_detach_bare(thread);
    if (__atomic_sub_fetch(&detaching_count, 1, __ATOMIC_SEQ_CST) == 0) os_futex_wake_all(&detaching_count);
    return JNI_OK;
}

// A thread counts as ended a little before it has left the VM. Stopping it there would hang a host that joins it.
static void await_other_threads(JNIEnv *env) {
    {
        ENTER_VM_LEAF(env);
        java_thread_await_last(thread);
    }
    for (uint32_t seen; (seen = LOAD_ACQUIRE(&detaching_count));) os_futex_wait(&detaching_count, seen, -1);
}

static jint destroy_java_vm(UNUSED JavaVM *vm) {
    void *env;
    if (!LOAD_ACQUIRE(&vm_is_live)) return JNI_ERR;
    jint status = attach(&env, "DestroyJavaVM", handle_of(NULL), false);
    if (status != JNI_OK) return status;
    await_other_threads(env);
    return invocation_hooks.destroy();
}

static jint get_env(UNUSED JavaVM *vm, void **env, jint version) {
    *env = NULL;
    if (is_jvmti_version(version)) return jvmti_new_environment(env, version);
    if (!current_thread()) return JNI_EDETACHED;
    if (!jni_version_is_supported(version)) return JNI_EVERSION;
    *env = current_thread();
    return JNI_OK;
}

static const struct JNIInvokeInterface_ invocation_functions = {
    .DestroyJavaVM = destroy_java_vm,
    .AttachCurrentThread = attach_current_thread,
    .DetachCurrentThread = detach_current_thread,
    .GetEnv = get_env,
    .AttachCurrentThreadAsDaemon = attach_current_thread_as_daemon,
};

JavaVM java_vm = &invocation_functions;

static jint get_version(UNUSED JNIEnv *env) { return JNI_VERSION_10; }

static jint get_java_vm(UNUSED JNIEnv *env, JavaVM **vm) {
    *vm = &java_vm;
    return JNI_OK;
}

void jni_initialize(void) {
    static JniFunctions functions = {.GetVersion = get_version, .GetJavaVM = get_java_vm};
    jni_add_array_functions(&functions);
    jni_add_call_functions(&functions);
    jni_add_class_functions(&functions);
    jni_add_exception_functions(&functions);
    jni_add_field_functions(&functions);
    jni_add_object_functions(&functions);
    jni_add_reference_functions(&functions);
    jni_add_string_functions(&functions);
    if (options.check_jni_calls) jni_add_checks(&functions);
    thread_initial_jni_functions = &functions;
    vm_start_time = os_monotonic_nanoseconds();
}
