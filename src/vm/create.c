// The invocation API's entry points, and the VM's life from one end to the other.
#include "base/log.h"
#include "base/options.h"
#include "compiler/tiering.h"
#include "heap/heap.h"
#include "interpreter/interpreter.h"
#include "jdk/class_path/shortcuts.h"
#include "jdk/entry.h"
#include "jdk/invocation.h"
#include "jdk/jvmti/agents.h"
#include "jdk/natives.h"
#include "os/file.h"
#include "runtime/boot_path.h"
#include "runtime/calls.h"
#include "runtime/hooks.h"
#include "runtime/java_thread.h"
#include "runtime/loading.h"
#include "runtime/module_image.h"
#include "runtime/strings.h"
#include "service/management_agent.h"
#include "service/service.h"
#include "vm/boot.h"
#include "vm/cache_files.h"
#include "vm/command_line.h"
#include "vm/compiler_wiring.h"
#include "vm/crash_report.h"
#include "vm/default_properties.h"
#include "vm/preloading.h"
#include "vm/service_wiring.h"

#include <stdio.h>
#include <stdlib.h>

// A process has one VM, once.
static enum { NOT_CREATED, CREATING, CREATED, ENDED } life;

// Daemon threads never run Java again, so the C library's exit handlers do not race with them.
static void stop_running(Thread *thread) {
    jvmti_enter_dead_phase(thread);
    invocation_set_vm_is_live(false);
    STORE_RELEASE(&life, ENDED);
    stop_the_world_forever(thread);
    service_stop();
    save_cache();
    heap_shutdown();
}

static void halt(int status) {
    stop_running(current_thread());
    if (host_hooks.exit) host_hooks.exit(status);
    exit(status);
}

static jint destroy(void) {
    Thread *thread = current_thread();
    thread_enter_running(thread);
    // If the library never loaded Shutdown, there are no hooks to run.
    Class *shutdown = find_loaded_class(boot_loader, "java/lang/Shutdown");
    if (shutdown && !call_static(thread, shutdown, "shutdown", "()V", NULL, NULL)) thread->pending_exception = NULL;
    stop_running(thread);
    return JNI_OK;
}

static void after_collection(UNUSED bool full) {
    module_image_release_pages();
    java_threads_start_postponed();
    if (current_thread()) tiering_note_collection(current_thread());
}

static void wire_folders(void) {
    method_initial_entry = interpreter_entry;
    runtime_hooks.call = interpreter_call;
    runtime_hooks.bind_native = bind_native;
    runtime_hooks.load_by_shortcut = load_by_shortcut;
    heap_hooks.unload_dead_loaders = unload_dead_loaders;
    heap_hooks.after_collection = after_collection;
    invocation_hooks = (InvocationHooks){.destroy = destroy, .halt = halt};
    heap_add_weak_roots(&interned_strings);
    wire_compiler();
    wire_service();
}

static jint fail(const char *cause) {
    log_error("Error occurred during initialization of VM\n%s", cause);
    return JNI_ENOMEM;
}

// The cause has been printed. The launcher would add that the VM could not be created, which says nothing more.
static void abandon_start(void) {
    if (host_hooks.abort) host_hooks.abort();
    halt(1);
}

static void exit_before_start(void) {
    if (host_hooks.abort) host_hooks.abort();
    exit(1);
}

static jint create(const JavaVMInitArgs *arguments) {
    log_start_clock();
    os_reserve_standard_descriptors();
    if (!set_default_properties()) return JNI_ERR;
    if (!command_line_parse(arguments)) return JNI_EINVAL;
    crash_report_install();
    if (!agents_load()) exit_before_start();
    start_preloading();
    if (!metaspace_initialize()) return fail("Could not reserve address space for metaspace");
    const char *heap_fault = heap_initialize();
    if (heap_fault) return fail(heap_fault);
    command_line_report();
    wire_folders();
    jni_initialize();
    if (!boot_path_initialize()) return JNI_ERR;
    open_cache();
    Thread *thread = java_thread_attach_bare();
    if (!thread) return fail("Could not reserve the main thread's stack");
    LOG(LOG_STARTUP, "Create the VM's areas");

    if (!boot_library(thread)) abandon_start();
    invocation_set_vm_is_live(true);
    service_start(thread);  // First, since a debugger may hold the next step up.
    jvmti_enter_live_phase(thread);
    if (options.management_server && !management_agent_call(thread, "startAgent", "()V", NULL, NULL)) {
        log_error("The management agent could not be started: %s",
                  external_name(class_of(take_pending_exception(thread))).text);
        abandon_start();
    }
    thread_leave_running(thread, THREAD_IN_NATIVE);
    return JNI_OK;
}

EXPORT jint JNI_CreateJavaVM(JavaVM **vm, void **env, void *arguments) {
    if (!jni_version_is_supported(((JavaVMInitArgs *)arguments)->version)) return JNI_EVERSION;
    __typeof__(life) earlier = NOT_CREATED;
    if (!COMPARE_AND_SET(&life, &earlier, CREATING)) return earlier == ENDED ? JNI_ERR : JNI_EEXIST;
    jint status = create(arguments);
    STORE_RELEASE(&life, status == JNI_OK ? CREATED : ENDED);
    *vm = status == JNI_OK ? &java_vm : NULL;
    *env = status == JNI_OK ? env_of(current_thread()) : NULL;
    return status;
}

EXPORT jint JNI_GetCreatedJavaVMs(JavaVM **vms, jsize capacity, jsize *count) {
    bool exists = LOAD_ACQUIRE(&life) == CREATED;
    if (count) *count = exists;
    if (exists && capacity > 0) *vms = &java_vm;
    return JNI_OK;
}

// The start of JNI 1.1's arguments, through which the launcher still asks how large a thread's stack should be.
typedef struct {
    jint version;
    char **properties;
    jint check_source, native_stack_size, java_stack_size;
} LegacyArguments;

EXPORT jint JNI_GetDefaultJavaVMInitArgs(void *arguments) {
    LegacyArguments *legacy = arguments;
    if (legacy->version != JNI_VERSION_1_1) return jni_version_is_supported(legacy->version) ? JNI_OK : JNI_ERR;
    legacy->version = JNI_VERSION_1_2;
    legacy->java_stack_size = options.thread_stack_size * (jint)KB;
    return JNI_ERR;
}
