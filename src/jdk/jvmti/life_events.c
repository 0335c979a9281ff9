// life_events.c: the events in the lives of the VM, its threads, classes and monitors.
#include "interpreter/traps.h"
#include "jdk/jvmti/agents.h"
#include "jdk/jvmti/breakpoints.h"
#include "jdk/jvmti/events.h"
#include "jdk/jvmti/tags.h"
#include "jdk/jvmti/transformation.h"
#include "model/agents.h"
#include "runtime/linking.h"

// ---- The VM ----

// Debuggers look these up by name as soon as they attach, since HotSpot has always prepared them by then.
static void prepare_common_exceptions(Thread *thread) {
    static const ExceptionKind kinds[] = {NULL_POINTER_EXCEPTION,          CLASS_CAST_EXCEPTION,
                                          ARRAY_STORE_EXCEPTION,           ARITHMETIC_EXCEPTION,
                                          ILLEGAL_MONITOR_STATE_EXCEPTION, ILLEGAL_ARGUMENT_EXCEPTION};
    for (size_t index = 0; index < COUNT_OF(kinds); index++) {
        Class *class = exception_class(thread, kinds[index]);
        if (!class || !link_class(thread, class)) thread->pending_exception = NULL;
    }
}

void jvmti_enter_start_phase(Thread *thread) {
    if (UNLIKELY(first_environment)) prepare_common_exceptions(thread);
    STORE_RELEASE(&jvmti_phase, JVMTI_PHASE_START);
    if (LIKELY(!first_environment)) return;
    events_prepare_vm();
    events_update(thread);
    FOR_EACH_LISTENER(listener, NULL, VM_START) {
        EVENT_SCOPE(thread);
        POST(listener, VMStart, env_of(thread));
    }
}

void jvmti_enter_live_phase(Thread *thread) {
    STORE_RELEASE(&jvmti_phase, JVMTI_PHASE_LIVE);
    if (LIKELY(!first_environment)) return;
    events_update(thread);
    FOR_EACH_LISTENER(listener, NULL, VM_INIT) {
        EVENT_SCOPE(thread);
        POST(listener, VMInit, env_of(thread), event.thread);
    }
    post_thread_start(thread);
}

void jvmti_enter_dead_phase(Thread *thread) {
    static bool is_dying;
    if (__atomic_exchange_n(&is_dying, true, __ATOMIC_SEQ_CST)) return;
    if (first_environment) report_freed_objects(thread);
    FOR_EACH_LISTENER(listener, NULL, VM_DEATH) {
        EVENT_SCOPE(thread);
        POST(listener, VMDeath, env_of(thread));
    }
    STORE_RELEASE(&jvmti_phase, JVMTI_PHASE_DEAD);
    unload_agents(thread);
}

static void resource_exhausted(Thread *thread, ExhaustedResource resource, const char *description) {
    jint flags =
        JVMTI_RESOURCE_EXHAUSTED_OOM_ERROR | (resource == EXHAUSTED_HEAP      ? JVMTI_RESOURCE_EXHAUSTED_JAVA_HEAP
                                              : resource == EXHAUSTED_THREADS ? JVMTI_RESOURCE_EXHAUSTED_THREADS
                                                                              : 0);
    FOR_EACH_LISTENER(listener, thread, RESOURCE_EXHAUSTED) {
        EVENT_SCOPE(thread);
        POST(listener, ResourceExhausted, env_of(thread), flags, NULL, description);
    }
}

// The callbacks may use nothing that enters the VM.
static void collection(bool is_over) {
    FOR_EACH_ENVIRONMENT(listener) {
        jvmtiEventGarbageCollectionStart callback =
            is_over ? listener->callbacks.GarbageCollectionFinish : listener->callbacks.GarbageCollectionStart;
        EventSet event = is_over ? EVENT_BIT(GARBAGE_COLLECTION_FINISH) : EVENT_BIT(GARBAGE_COLLECTION_START);
        if (callback && is_listening(listener, NULL, event)) callback(&listener->face);
    }
    if (is_over) tags_note_collection();
}

// ---- Threads ----

void post_thread_start(Thread *thread) {
    events_update_thread(thread);
    FOR_EACH_LISTENER(listener, thread, THREAD_START) {
        EVENT_SCOPE(thread);
        POST(listener, ThreadStart, env_of(thread), event.thread);
    }
}

static void thread_ending(Thread *thread) {
    FOR_EACH_LISTENER(listener, thread, THREAD_END) {
        EVENT_SCOPE(thread);
        POST(listener, ThreadEnd, env_of(thread), event.thread);
    }
}

static void monitor(Thread *thread, MonitorEvent what, Object *object, int64_t detail) {
    static const EventSet events[] = {[MONITOR_CONTENDED] = EVENT_BIT(MONITOR_CONTENDED_ENTER),
                                      [MONITOR_ENTERED] = EVENT_BIT(MONITOR_CONTENDED_ENTERED),
                                      [MONITOR_WAIT] = EVENT_BIT(MONITOR_WAIT),
                                      [MONITOR_WAITED] = EVENT_BIT(MONITOR_WAITED)};
    HANDLE_SCOPE(thread);
    Handle kept = handle_new(thread, object);
    FOR_EACH_ENVIRONMENT(listener) {
        if (!is_listening(listener, thread, events[what])) continue;
        EVENT_SCOPE(thread);
        JNIEnv *env = env_of(thread);
        jobject locked = local_reference(thread, handle_get(kept));
        switch (what) {
        case MONITOR_CONTENDED: POST(listener, MonitorContendedEnter, env, event.thread, locked); break;
        case MONITOR_ENTERED: POST(listener, MonitorContendedEntered, env, event.thread, locked); break;
        case MONITOR_WAIT: POST(listener, MonitorWait, env, event.thread, locked, detail); break;
        case MONITOR_WAITED: POST(listener, MonitorWaited, env, event.thread, locked, detail != 0); break;
        }
    }
}

// ---- Classes ----

static void class_loaded(Thread *thread, Class *class) {
    FOR_EACH_LISTENER(listener, thread, CLASS_LOAD) {
        EVENT_SCOPE(thread);
        jclass mirror = local_class(thread, class);
        POST(listener, ClassLoad, env_of(thread), event.thread, mirror);
    }
}

static void class_linked(Thread *thread, Class *class) {
    breakpoints_note_class(thread, class);
    FOR_EACH_LISTENER(listener, thread, CLASS_PREPARE) {
        EVENT_SCOPE(thread);
        jclass mirror = local_class(thread, class);
        POST(listener, ClassPrepare, env_of(thread), event.thread, mirror);
    }
}

static void loaders_dying(void) {
    breakpoints_forget_dead();
    traps_forget_dead();
    original_bytes_forget_dead();
}

void update_life_hooks(EventSet enabled) {
    EventSet of_monitors = EVENT_BIT(MONITOR_CONTENDED_ENTER) | EVENT_BIT(MONITOR_CONTENDED_ENTERED) |
                           EVENT_BIT(MONITOR_WAIT) | EVENT_BIT(MONITOR_WAITED);
    agent_hooks.class_loaded = enabled & EVENT_BIT(CLASS_LOAD) ? class_loaded : NULL;
    agent_hooks.monitor = enabled & of_monitors ? monitor : NULL;
    agent_hooks.resource_exhausted = enabled & EVENT_BIT(RESOURCE_EXHAUSTED) ? resource_exhausted : NULL;
    agent_hooks.class_linked = class_linked;
    agent_hooks.thread_started = post_thread_start;
    agent_hooks.thread_ending = thread_ending;
    agent_hooks.thread_ended = forget_agent_thread;
    agent_hooks.collection = collection;
    agent_hooks.loaders_dying = loaders_dying;
}
