// agents.h: what debuggers and other agents require of the rest of the VM, and how they hear from it.
//
// Without an agent everything here is zero. jdk/jvmti/ fills it in, before the heap is made or when an agent attaches.
#pragma once

#include "model/class.h"

// A need is never withdrawn.
typedef struct AgentNeeds {
    // There is an agent, which may see each class being loaded and linked. So every class must come through
    // define_class and link_class: no prelinked class is restored, nor remembered for later runs.
    bool sees_classes;

    // Compiled frames keep the local variables that are dead. Settled before anything is compiled.
    bool keeps_locals;

    // Compiled code throws through the runtime, even to a handler of its own.
    bool sees_throws;

    // Some method is being debugged or has been changed, or `sees_throws` is set. From then on code is neither restored
    // nor saved.
    bool forbids_saved_code;
} AgentNeeds;

extern AgentNeeds agent_needs;

typedef enum MonitorEvent {
    MONITOR_CONTENDED,
    MONITOR_ENTERED,  // After MONITOR_CONTENDED.
    MONITOR_WAIT,     // The detail is the timeout.
    MONITOR_WAITED,   // The detail is whether the time ran out.
} MonitorEvent;

typedef enum ExhaustedResource { EXHAUSTED_HEAP, EXHAUSTED_THREADS, EXHAUSTED_OTHER } ExhaustedResource;

struct ClassDefinition;

// Each is NULL while nobody listens. Those with a Thread are called RUNNING, may run Java, and leave no new exception.
typedef struct AgentHooks {
    // Takes the place of define_class, and returns as that does.
    Class *(*define_class)(Thread *thread, const struct ClassDefinition *definition);
    void (*class_loaded)(Thread *thread, Class *class);
    void (*class_linked)(Thread *thread, Class *class);

    void (*thread_started)(Thread *thread);
    void (*thread_ending)(Thread *thread);
    void (*thread_ended)(Thread *thread);  // It has no object any more.
    void (*monitor)(Thread *thread, MonitorEvent event, Object *object, int64_t detail);
    void (*resource_exhausted)(Thread *thread, ExhaustedResource resource, const char *description);
    void (*field_used)(Thread *thread, const Field *field, Object *holder, const Value *stored);  // Through JNI.

    // These two run while every thread is stopped.
    void (*collection)(bool is_over);
    void (*loaders_dying)(void);
} AgentHooks;

extern AgentHooks agent_hooks;

// Whether every class must come with its bytes.
static inline bool agents_see_class_files(void) { return LOAD_RELAXED(&agent_hooks.define_class); }

// Whether the VM may do the work of the library's code, which no agent has changed or is debugging, nor could be.
static inline bool agents_allow_shortcuts(void) {
    return !agents_see_class_files() && !LOAD_RELAXED(&agent_needs.forbids_saved_code);
}

#define TELL_AGENTS(hook, ...)                                                \
    do {                                                                      \
        __typeof__(agent_hooks.hook) hook_ = LOAD_ACQUIRE(&agent_hooks.hook); \
        if (UNLIKELY(hook_)) hook_(__VA_ARGS__);                              \
    } while (0)
