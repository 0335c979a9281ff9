// interface.c: makes environments, and enters and leaves their functions.
#include "jdk/jvmti/interface.h"

#include "jdk/jvmti/agents.h"
#include "jdk/jvmti/breakpoints.h"
#include "jdk/jvmti/events.h"
#include "jdk/jvmti/tags.h"
#include "model/agents.h"
#include "runtime/java_thread.h"

// The bounds of the section, which the linker defines.
extern const JvmtiRow first_row[] __asm__("__start_jvmti_rows") __attribute__((visibility("hidden")));
extern const JvmtiRow end_of_rows[] __asm__("__stop_jvmti_rows") __attribute__((visibility("hidden")));

Environment *first_environment;
jvmtiPhase jvmti_phase = JVMTI_PHASE_ONLOAD;

static jvmtiError is_not_available(UNUSED jvmtiEnv *face) { return JVMTI_ERROR_NOT_AVAILABLE; }

static void fill_functions(jvmtiInterface_1 *functions) {
    void **slots = (void **)functions;
    for (size_t index = 0; index < sizeof *functions / sizeof *slots; index++) slots[index] = is_not_available;
    for (const JvmtiRow *row = first_row; row != end_of_rows; row++) slots[row->offset / sizeof *slots] = row->function;
}

static bool is_supported(jint version) {
    int major = (version & JVMTI_VERSION_MASK_MAJOR) >> JVMTI_VERSION_SHIFT_MAJOR;
    int minor = (version & JVMTI_VERSION_MASK_MINOR) >> JVMTI_VERSION_SHIFT_MINOR;
    int latest = (JVMTI_VERSION & JVMTI_VERSION_MASK_MAJOR) >> JVMTI_VERSION_SHIFT_MAJOR;
    return major == 1 ? minor <= 2 : major == 9 || (major >= 11 && major <= latest);
}

jint jvmti_new_environment(void **result, jint version) {
    static Mutex lock;
    static jvmtiInterface_1 functions;
    if (jvmti_phase != JVMTI_PHASE_ONLOAD && !current_thread()) return JNI_EDETACHED;
    if (!is_supported(version)) return JNI_EVERSION;

    Environment *environment = checked_calloc(1, sizeof *environment);
    environment->face = &functions;
    MUTEX_SCOPE(&lock);
    if (!first_environment) {
        fill_functions(&functions);
        STORE_RELEASE(&agent_needs.sees_classes, true);
    }
    Environment **end = &first_environment;
    while (*end) end = &(*end)->next;
    STORE_RELEASE(end, environment);
    *result = environment;
    return JNI_OK;
}

static unsigned phase_bit(void) {
    switch (LOAD_ACQUIRE(&jvmti_phase)) {
    case JVMTI_PHASE_ONLOAD: return ONLOAD;
    case JVMTI_PHASE_START: return START;
    case JVMTI_PHASE_LIVE: return LIVE;
    default: return 0;
    }
}

// A callback of a collection or of a walk of the heap calls with its thread RUNNING.
JvmtiCall jvmti_call_open(const Environment *environment, unsigned phases, bool is_capable) {
    JvmtiCall call = {0};
    unsigned phase = phase_bit();
    bool enters = !(phases & ANY_PHASE) && phase != ONLOAD;
    call_expect(&call, phases & (ANY_PHASE | phase), JVMTI_ERROR_WRONG_PHASE);
    call_expect(&call, !enters || current_thread(), JVMTI_ERROR_UNATTACHED_THREAD);
    call_expect(&call, !environment->is_disposed, JVMTI_ERROR_INVALID_ENVIRONMENT);
    call_expect(&call, is_capable, JVMTI_ERROR_MUST_POSSESS_CAPABILITY);
    if (call.error || !enters) return call;

    call.thread = current_thread();
    call.has_entered = thread_state(call.thread) != THREAD_RUNNING;
    if (!call.has_entered) return call;
    thread_return_from_native(call.thread);
    events_prepare_vm();
    call.earlier_exception = entry_scope_open(call.thread).earlier_exception;
    return call;
}

void call_release_thread(JvmtiCall *call) {
    if (!call->hold.target) return;
    thread_let_go(call->hold);
    call->hold.target = NULL;
    thread_list_unlock();
}

void jvmti_call_close(JvmtiCall *call) {
    call_release_thread(call);
    if (!call->has_entered) return;
    call->thread->pending_exception = NULL;
    entry_scope_close(&(EntryScope){call->thread, call->earlier_exception});
    thread_obey_suspension(call->thread);
    thread_leave_running(call->thread, THREAD_IN_NATIVE);
}

Class *call_class(JvmtiCall *call, jclass reference) {
    Object *mirror = call->error ? NULL : object_of(reference);
    call_expect(call, mirror && class_of(mirror) == library.class, JVMTI_ERROR_INVALID_CLASS);
    return call->error ? NULL : mirror_class(mirror);
}

jvmtiError find_thread(Thread *self, jthread reference, Thread **target) {
    Object *object = object_of(reference);
    if (reference && (!object || !is_instance(object, library.thread))) return JVMTI_ERROR_INVALID_THREAD;
    *target = reference ? thread_for(object) : self;
    return *target ? JVMTI_ERROR_NONE : JVMTI_ERROR_THREAD_NOT_ALIVE;
}

Thread *call_thread(JvmtiCall *call, jthread reference) {
    if (call->error) return NULL;
    Thread *target = NULL;
    thread_list_lock(call->thread);
    if ((call->error = find_thread(call->thread, reference, &target)))
        thread_list_unlock();
    else
        call->hold = thread_hold(call->thread, target);
    return target;
}

JVMTI_FUNCTION(DisposeEnvironment, ANY_PHASE, true) {
    environment->is_disposed = true;
    environment->events = environment->thread_events = 0;
    environment->native_prefixes = NULL;
    Thread *self = current_thread();
    if (!self || jvmti_phase != JVMTI_PHASE_LIVE) return JVMTI_ERROR_NONE;

    thread_return_from_native(self);
    events_prepare_vm();
    events_update(self);
    breakpoints_dispose(self, environment);
    tags_dispose(environment);
    thread_leave_running(self, THREAD_IN_NATIVE);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetEnvironmentLocalStorage, ANY_PHASE, true, NEEDED(void **, data)) {
    *data = (void *)environment->storage;
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(SetEnvironmentLocalStorage, ANY_PHASE, true, ANY(const void *, data)) {
    environment->storage = data;
    return JVMTI_ERROR_NONE;
}
