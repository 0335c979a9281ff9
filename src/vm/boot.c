#include "vm/boot.h"

#include "base/log.h"
#include "base/memory.h"
#include "cache/objects/boot_layer.h"
#include "cache/objects/core.h"
#include "heap/access.h"
#include "jdk/jvmti/agents.h"
#include "jdk/natives.h"
#include "jdk/signals.h"
#include "jdk/unsafe.h"
#include "model/agents.h"
#include "runtime/backtrace.h"
#include "runtime/calls.h"
#include "runtime/exceptions.h"
#include "runtime/identity_hash.h"
#include "runtime/java_thread.h"
#include "runtime/linking.h"
#include "runtime/loading.h"
#include "runtime/strings.h"
#include "vm/default_properties.h"

// Uses no Java code, since what failed may be the library's own printing.
static bool report_failure(const Thread *thread) {
    enum { MOST_CAUSES = 8 };
    TEXT_SCOPE(text);
    text_append(&text, "Error occurred during initialization of VM");
    const Object *exception = thread->pending_exception;
    for (int depth = 0; exception && depth < MOST_CAUSES; depth++) {
        AUTO_FREE char *message = string_to_utf8(load_reference(exception, OFFSET_OF(throwable, detail_message)));
        text_printf(&text, "\n%s%s%s%s", depth ? "Caused by: " : "", external_name(class_of(exception)).text,
                    message ? ": " : "", message ? message : "");
        for (int32_t index = 0; index < backtrace_depth(exception); index++) {
            TraceFrame frame = backtrace_frame(exception, index);
            text_append(&text, "\n\tat ");
            frame_print(&text, low_pointer(frame.method), frame.bci);
        }
        const Object *cause = load_reference(exception, OFFSET_OF(throwable, cause));
        exception = cause == exception ? NULL : cause;
    }
    log_error("%s", text_string(&text));
    return false;
}

MAY_THROW static bool initialize_strings(Thread *thread) {
    if (!initialize_class(thread, library.string)) return false;
    const Field *compact_strings = class_declared_field(library.string, "COMPACT_STRINGS", "Z");
    PRIMITIVE_FIELD(uint8_t, class_mirror(library.string), compact_strings->offset) = true;
    return true;
}

// What System.initPhase1 takes for granted. Initializing Finalizer starts the first threads.
MAY_THROW static bool initialize_core_classes(Thread *thread) {
    return initialize_class(thread, library.system) && initialize_class(thread, library.class) &&
           java_thread_create_main(thread) && initialize_class(thread, library.module) &&
           exceptions_initialize(thread) && require_boot_class(thread, "java/lang/reflect/Method") &&
           require_boot_class(thread, "java/lang/ref/Finalizer");
}

// These read properties, which they must do before a program can install a security manager that itself needs them.
MAY_THROW static bool initialize_method_handles(Thread *thread) {
    return initialize_class(thread, library.method_handle) && initialize_class(thread, library.member_name) &&
           require_boot_class(thread, "java/lang/invoke/MethodHandleNatives");
}

MAY_THROW static bool run_phase(Thread *thread, const char *name, const char *descriptor, Value *result) {
    // Only the second phase has parameters: whether to report on standard error, and with a stack trace.
    bool succeeded =
        call_static(thread, library.system, name, descriptor, ARGUMENTS(int_value(false), int_value(false)), result);
    LOG(LOG_STARTUP, "System.%s", name);
    return succeeded;
}

// Up to the end of the first phase, every run does much the same.
static void mark_early_classes(void) {
    for (Class *class = boot_loader->classes; class; class = class->next_in_loader) {
        class->is_early = class->file && !class->is_hidden;
        class->is_initialized_early = class->is_early && class_is_initialized(class);
    }
}

bool boot_library(Thread *thread) {
    if ((!core_restore(thread) && !load_library_classes(thread)) ||
        !load_class(thread, boot_loader, "java/lang/VersionProps"))
        return report_failure(thread);
    if (!set_vm_properties() || !natives_initialize()) return false;
    if (!initialize_strings(thread) || !unsafe_constants_initialize(thread) || !core_complete(thread))
        return report_failure(thread);
    LOG(LOG_STARTUP, "Load the core classes");
    signals_initialize();

    Value status;
    java_threads_postpone(!agent_needs.sees_classes);
    if (!initialize_core_classes(thread)) return report_failure(thread);
    java_threads_postpone(false);
    if (!run_phase(thread, "initPhase1", "()V", NULL) || !initialize_method_handles(thread))
        return report_failure(thread);
    mark_early_classes();
    if (!boot_layer_restore(thread) || !run_phase(thread, "initPhase2", "(ZZ)I", &status))
        return report_failure(thread);
    // The library has said why the module layer could not be built.
    if (status.i) return false;
    if (!boot_layer_save(thread)) return report_failure(thread);
    jvmti_enter_start_phase(thread);
    if (!run_phase(thread, "initPhase3", "()V", NULL)) return report_failure(thread);
    identity_hashes_restart(MAIN_HASH_SEED);
    return true;
}
