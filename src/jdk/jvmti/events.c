#include "jdk/jvmti/events.h"

#include "compiler/debugging.h"
#include "heap/heap.h"
#include "interpreter/observer.h"
#include "jdk/jvmti/tags.h"
#include "model/agents.h"
#include "thread/frame_edits.h"

#define OBSERVING_EVENTS (EVENT_BIT(SINGLE_STEP) | EVENT_BIT(METHOD_ENTRY) | EVENT_BIT(METHOD_EXIT))

// These cannot be enabled for one thread.
#define GLOBAL_EVENTS                                                                                          \
    (EVENT_BIT(VM_INIT) | EVENT_BIT(VM_START) | EVENT_BIT(VM_DEATH) | EVENT_BIT(THREAD_START) |                \
     EVENT_BIT(COMPILED_METHOD_LOAD) | EVENT_BIT(COMPILED_METHOD_UNLOAD) | EVENT_BIT(DYNAMIC_CODE_GENERATED) | \
     EVENT_BIT(DATA_DUMP_REQUEST))

// These are sent before the live phase.
#define EARLY_EVENTS                                                                                            \
    (EVENT_BIT(VM_START) | EVENT_BIT(CLASS_FILE_LOAD_HOOK) | EVENT_BIT(CLASS_LOAD) | EVENT_BIT(CLASS_PREPARE) | \
     EVENT_BIT(THREAD_START) | EVENT_BIT(THREAD_END) | EVENT_BIT(NATIVE_METHOD_BIND))

// ---- Threads' records ----

ThreadRecord *find_thread_record(const Thread *thread, const Environment *environment) {
    ThreadRecord *record = thread->agent_thread ? thread->agent_thread->records : NULL;
    while (record && record->environment != environment) record = record->next;
    return record;
}

static AgentThread *agent_thread_of(Thread *thread) {
    if (!thread->agent_thread) thread->agent_thread = checked_calloc(1, sizeof *thread->agent_thread);
    return thread->agent_thread;
}

ThreadRecord *thread_record(Thread *thread, Environment *environment) {
    ThreadRecord *record = find_thread_record(thread, environment);
    if (record) return record;
    record = checked_malloc(sizeof *record);
    *record = (ThreadRecord){.next = agent_thread_of(thread)->records, .environment = environment};
    return thread->agent_thread->records = record;
}

void forget_agent_thread(Thread *thread) {
    forget_observation(thread);
    for (ThreadRecord *record; thread->agent_thread && (record = thread->agent_thread->records);) {
        thread->agent_thread->records = record->next;
        VECTOR_FREE(&record->frame_pops);
        free(record);
    }
    free(thread->agent_thread);
    thread->agent_thread = NULL;
}

// ---- Posting ----

static EventSet enabled_events(const Environment *environment, const Thread *thread) {
    const ThreadRecord *record = thread && environment->thread_events ? find_thread_record(thread, environment) : NULL;
    return environment->events | (record ? record->events : 0);
}

bool is_listening(const Environment *environment, const Thread *thread, EventSet event) {
    jvmtiPhase phase = LOAD_RELAXED(&jvmti_phase);
    if (phase != JVMTI_PHASE_LIVE && !(phase == JVMTI_PHASE_START && (event & EARLY_EVENTS))) return false;
    return (!thread || thread->java_thread) && (enabled_events(environment, thread) & event);
}

EventScope event_scope_open(Thread *thread) {
    EventScope scope = {.handles = handle_scope_open(thread), .local_frame = thread->local_frame};
    scope.exception = handle_new(thread, take_pending_exception(thread));
    scope.thread = local_reference(thread, thread->java_thread);
    return scope;
}

void event_scope_close(EventScope *scope) {
    Thread *thread = scope->handles.thread;
    while (thread->local_frame && thread->local_frame != scope->local_frame) local_frame_pop(thread);
    thread->pending_exception = handle_get(scope->exception);
    handle_scope_close(&scope->handles);
}

// ---- Enabling ----

void events_prepare_vm(void) {
    static bool is_prepared;
    if (LOAD_RELAXED(&is_prepared) || __atomic_exchange_n(&is_prepared, true, __ATOMIC_RELAXED)) return;
    observer_prepare();
    heap_add_weak_roots(&tagged_objects);
    update_life_hooks(0);
    update_execution_hooks(0, 0);
}

void events_update_thread(Thread *target) {
    EventSet enabled = 0;
    FOR_EACH_ENVIRONMENT(environment) enabled |= enabled_events(environment, target);
    if (jvmti_phase != JVMTI_PHASE_LIVE || !target->stack_size) enabled = 0;
    bool is_stepping = enabled & EVENT_BIT(SINGLE_STEP);
    if (is_stepping && !agent_thread_of(target)->is_stepping) {
        JavaFrame top = java_frame_top(target);
        target->agent_thread->step_method = top.method;
        target->agent_thread->step_bci = top.bci;
    }
    if (target->agent_thread) target->agent_thread->is_stepping = is_stepping;
    observe_thread(target, enabled & OBSERVING_EVENTS);
}

static void update_threads(UNUSED void *context) { FOR_EACH_THREAD(thread) events_update_thread(thread); }

static void compile_throws_again(UNUSED void *context) {
    agent_needs.sees_throws = true;
    invalidate_all_code();
}

static void update_hooks(Thread *self) {
    static Mutex lock;
    mutex_lock(&lock);
    EventSet everywhere = 0, enabled = 0;
    FOR_EACH_ENVIRONMENT(environment) {
        everywhere |= environment->events;
        enabled |= environment->events | environment->thread_events;
    }
    update_life_hooks(enabled);
    update_execution_hooks(enabled, everywhere);
    update_class_file_hook(enabled);
    mutex_unlock(&lock);
    if (observer.exception_thrown && !agent_needs.sees_throws) stop_the_compilers(self, compile_throws_again, NULL);
}

void events_update(Thread *self) {
    if (!self) return;
    update_hooks(self);
    stop_the_world(self, update_threads, NULL);
}

static bool is_capable_of(const jvmtiCapabilities *has, jvmtiEvent type) {
    switch (type) {
    case JVMTI_EVENT_EXCEPTION:
    case JVMTI_EVENT_EXCEPTION_CATCH: return has->can_generate_exception_events;
    case JVMTI_EVENT_SINGLE_STEP: return has->can_generate_single_step_events;
    case JVMTI_EVENT_FRAME_POP: return has->can_generate_frame_pop_events;
    case JVMTI_EVENT_BREAKPOINT: return has->can_generate_breakpoint_events;
    case JVMTI_EVENT_FIELD_ACCESS: return has->can_generate_field_access_events;
    case JVMTI_EVENT_FIELD_MODIFICATION: return has->can_generate_field_modification_events;
    case JVMTI_EVENT_METHOD_ENTRY: return has->can_generate_method_entry_events;
    case JVMTI_EVENT_METHOD_EXIT: return has->can_generate_method_exit_events;
    case JVMTI_EVENT_NATIVE_METHOD_BIND: return has->can_generate_native_method_bind_events;
    case JVMTI_EVENT_COMPILED_METHOD_LOAD:
    case JVMTI_EVENT_COMPILED_METHOD_UNLOAD: return has->can_generate_compiled_method_load_events;
    case JVMTI_EVENT_MONITOR_WAIT ... JVMTI_EVENT_MONITOR_CONTENDED_ENTERED: return has->can_generate_monitor_events;
    case JVMTI_EVENT_GARBAGE_COLLECTION_START:
    case JVMTI_EVENT_GARBAGE_COLLECTION_FINISH: return has->can_generate_garbage_collection_events;
    case JVMTI_EVENT_OBJECT_FREE: return has->can_generate_object_free_events;
    case JVMTI_EVENT_VM_OBJECT_ALLOC: return has->can_generate_vm_object_alloc_events;
    case JVMTI_EVENT_SAMPLED_OBJECT_ALLOC: return has->can_generate_sampled_object_alloc_events;
    default: return true;
    }
}

static void switch_event(EventSet *events, EventSet event, bool is_on) {
    if (is_on)
        __atomic_fetch_or(events, event, __ATOMIC_SEQ_CST);
    else
        __atomic_fetch_and(events, ~event, __ATOMIC_SEQ_CST);
}

static jvmtiError switch_for_thread(Environment *environment, JvmtiCall *call, jthread reference, EventSet event,
                                    bool is_on) {
    Thread *target = call_thread(call, reference);
    if (!target) return call->error;
    if (is_on) switch_event(&environment->thread_events, event, true);
    switch_event(&thread_record(target, environment)->events, event, is_on);
    if (event & OBSERVING_EVENTS) events_update_thread(target);
    call_release_thread(call);
    return call->error;
}

// It is variadic, and so has no JVMTI_FUNCTION.
static jvmtiError set_notification_mode(jvmtiEnv *face, jvmtiEventMode mode, jvmtiEvent type, jthread reference, ...) {
    Environment *environment = (Environment *)face;
    __attribute__((cleanup(jvmti_call_close))) JvmtiCall call = jvmti_call_open(environment, ONLOAD | LIVE, true);
    if (call.error) return call.error;
    if (type < JVMTI_MIN_EVENT_TYPE_VAL || type > JVMTI_MAX_EVENT_TYPE_VAL) return JVMTI_ERROR_INVALID_EVENT_TYPE;
    EventSet event = (EventSet)1 << (type - JVMTI_MIN_EVENT_TYPE_VAL);
    bool is_on = mode == JVMTI_ENABLE;
    if ((!is_on && mode != JVMTI_DISABLE) || (reference && (event & GLOBAL_EVENTS)))
        return JVMTI_ERROR_ILLEGAL_ARGUMENT;
    if (is_on && !is_capable_of(&environment->capabilities, type)) return JVMTI_ERROR_MUST_POSSESS_CAPABILITY;
    if (reference && !call.thread) return JVMTI_ERROR_INVALID_THREAD;

    if (reference && switch_for_thread(environment, &call, reference, event, is_on)) return call.error;
    if (!reference && !is_on && type == JVMTI_EVENT_OBJECT_FREE && call.thread) report_freed_objects(call.thread);
    if (!reference) switch_event(&environment->events, event, is_on);
    if (!reference && (event & OBSERVING_EVENTS))
        events_update(call.thread);
    else if (call.thread)
        update_hooks(call.thread);
    return JVMTI_ERROR_NONE;
}

JVMTI_ROW(SetEventNotificationMode, set_notification_mode);

JVMTI_FUNCTION(SetEventCallbacks, ONLOAD | LIVE, true, ANY(const jvmtiEventCallbacks *, callbacks), ANY(jint, size)) {
    if (size < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
    void *const *given = (void *const *)callbacks, **kept = (void **)&environment->callbacks;
    for (size_t index = 0; index < sizeof *callbacks / sizeof *kept; index++)
        STORE_RELAXED(&kept[index], callbacks && index < (size_t)size / sizeof *kept ? given[index] : NULL);
    return JVMTI_ERROR_NONE;
}

// The VM reports none of the code that it generates.
JVMTI_FUNCTION(GenerateEvents, LIVE, true, ANY(jvmtiEvent, type)) {
    if (type == JVMTI_EVENT_COMPILED_METHOD_LOAD) return JVMTI_ERROR_MUST_POSSESS_CAPABILITY;
    return type == JVMTI_EVENT_DYNAMIC_CODE_GENERATED ? JVMTI_ERROR_NONE : JVMTI_ERROR_ILLEGAL_ARGUMENT;
}
