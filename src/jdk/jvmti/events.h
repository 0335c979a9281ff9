// events.h: which environment wants which event in which thread, and how it is called.
//
//     FOR_EACH_LISTENER(listener, thread, BREAKPOINT) {
//         EVENT_SCOPE(thread);
//         POST(listener, Breakpoint, env_of(thread), event.thread, method, location);
//     }
//
// The VM's hooks are set only for events that somebody has enabled.
#pragma once

#include "jdk/jvmti/interface.h"

typedef struct FramePop {
    uint32_t height;  // The frame count while the frame is on top.
    Method *method;
} FramePop;

// What one environment keeps for one thread.
typedef struct ThreadRecord {
    struct ThreadRecord *next;
    Environment *environment;
    const void *storage;
    EventSet events;
    VECTOR(FramePop) frame_pops;
} ThreadRecord;

// Only the thread itself touches it, or one that has stopped it.
typedef struct AgentThread {
    ThreadRecord *records;
    bool is_stepping;
    const Method *step_method;  // Where stepping was switched on, which is not reported; or NULL.
    int32_t step_bci;
} AgentThread;

ThreadRecord *find_thread_record(const Thread *thread, const Environment *environment);  // Or NULL.
ThreadRecord *thread_record(Thread *thread, Environment *environment);
void forget_agent_thread(Thread *thread);

// Does once what agents need of a VM that has a heap. The caller is RUNNING.
void events_prepare_vm(void);

// Brings the hooks and all threads in line with what is enabled. `self` is NULL before there are threads.
void events_update(Thread *self);
void events_update_thread(Thread *target);

// `thread` is NULL for an event of no thread.
bool is_listening(const Environment *environment, const Thread *thread, EventSet event);

#define FOR_EACH_LISTENER(listener, thread, name) \
    FOR_EACH_ENVIRONMENT(listener)                \
    if (is_listening(listener, thread, EVENT_BIT(name)))

// An event's local references die with its scope, as does any exception that the callback leaves.
typedef struct EventScope {
    HandleScope handles;
    const struct LocalFrame *local_frame;
    Handle exception;
    jthread thread;
} EventScope;

EventScope event_scope_open(Thread *thread);
void event_scope_close(EventScope *scope);

#define EVENT_SCOPE(thread) \
    __attribute__((cleanup(event_scope_close), unused)) EventScope event = event_scope_open(thread)

// Calls the listener from the calling thread, which is RUNNING. The arguments are evaluated IN_NATIVE.
#define POST(listener, Callback, ...)                                                                         \
    do {                                                                                                      \
        __typeof__((listener)->callbacks.Callback) callback_ = LOAD_RELAXED(&(listener)->callbacks.Callback); \
        if (!callback_) break;                                                                                \
        thread_obey_suspension(current_thread());                                                             \
        thread_leave_running(current_thread(), THREAD_IN_NATIVE);                                             \
        callback_(&(listener)->face, ##__VA_ARGS__);                                                          \
        thread_return_from_native(current_thread());                                                          \
    } while (0)

// Each sets the hooks of one file's events.
void update_life_hooks(EventSet enabled);
void update_execution_hooks(EventSet enabled, EventSet enabled_everywhere);
void update_class_file_hook(EventSet enabled);

// The thread has just started, or is the first.
void post_thread_start(Thread *thread);
