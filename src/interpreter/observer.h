// observer.h: lets a debugger or a tracer see what the interpreter does, and change the course of a frame.
//
// There are two ways to see an instruction. An observed thread leaves compiled code and reports every one. A trap
// (interpreter/traps.h) reports one instruction in whichever thread comes to it, and slows nothing else.
//
// Invariants:
//  - What is reported is the original bytecode: nothing is fused, and every call makes a frame.
//  - A hook is called RUNNING, by the thread itself, with no exception pending, and leaves none. It may run Java.
//  - But for a throw, the frame in question is thread->top_frame, with its pc and operands current.
#pragma once

#include "thread/frame_iterator.h"
#include "thread/handle.h"

// Any hook may be NULL.
typedef struct Observer {
    // Before an instruction: the first in an observed thread, and then the second at a trap.
    void (*step)(Thread *thread);
    void (*trap)(Thread *thread);

    // In an observed thread, for native methods too. An exit is also reported at a trapped return, and when an
    // exception leaves a method with traps. `result` is not a root.
    void (*method_entered)(Thread *thread);
    void (*method_exiting)(Thread *thread, bool by_exception, Value result);

    // In any thread; compiled code reports throws only under AgentNeeds.sees_throws. `catcher` is NULL if no frame has
    // a handler. While `exception_thrown` is set, only interpreted frames catch.
    void (*exception_thrown)(Thread *thread, Object *exception, Method *catcher, int32_t handler_bci);
    void (*exception_caught)(Thread *thread);  // The frame is at its handler.
} Observer;

extern Observer observer;

// Another thread may clear the hook at any time.
#define TELL_OBSERVER(hook, ...)                                        \
    do {                                                                \
        __typeof__(observer.hook) hook_ = LOAD_RELAXED(&observer.hook); \
        if (hook_) hook_(__VA_ARGS__);                                  \
    } while (0)

static inline bool thread_is_observed(const Thread *thread) {
    return LOAD_RELAXED(&thread->requests) & REQUEST_OBSERVE;
}

// Comes before the functions below, for which the thread is stopped or is the caller.
void observer_prepare(void);

void observe_thread(Thread *thread, bool is_observed);

// Whether what it runs now is the VM's linking of a field or a call, begun while the thread was observed.
bool thread_is_linking(const Thread *thread);

// Before the top frame's next instruction, pops the frame so that its caller makes the call again. Returns false if the
// caller cannot: if either is native, or the call went through C or consumed a MemberName.
bool request_frame_pop(Thread *thread);

// The same, but the frame, which is not native, returns `result`.
void request_early_return(Thread *thread, Value result);

bool has_frame_request(const Thread *thread);

// For a thread that is ending.
void forget_observation(Thread *thread);

// The entry of the frame's exception table that catches the exception, or NULL. May run Java, and leaves no exception.
const ExceptionHandler *frame_handler_for(Thread *thread, const JavaFrame *frame, Handle exception);

// The specification's frames on the stack.
uint32_t frame_count(Thread *thread);
