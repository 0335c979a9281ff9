// observation.h: the interpreter's own side of interpreter/observer.h.
#pragma once

#include "interpreter/observer.h"
#include "interpreter/step.h"

// While a thread has one of these requests, the loop passes each instruction to observe_instruction.
enum { ATTENTION_REQUESTS = REQUEST_OBSERVE | REQUEST_SUSPEND };

typedef enum FrameRequest { NO_FRAME_REQUEST, POP_FRAME, RETURN_EARLY } FrameRequest;

typedef struct Observation {
    bool is_wanted;  // A frame request also makes the thread observed, until it is met.
    bool is_linking;
    FrameRequest request;
    uint32_t request_height;  // The frame count at which it applies.
    Value result;
    Object **result_root;
    Object **passing;  // The last exception that unwinding handed to C, which has been reported.
} Observation;

Observation *observation_of(Thread *thread);

// Does what is due before the top frame's current instruction, and says how to execute it.
Step observe_instruction(Thread *thread);

// Whether a request applies to the top frame now.
bool frame_request_is_due(Thread *thread);
Step meet_frame_request(Thread *thread);

// The pending exception is about to be unwound, and has unwound to C, or out of the top frame.
void observe_throw(Thread *thread);
void observe_passing(Thread *thread);
void observe_abandonment(Thread *thread);

// Returns the flag that it has set, or NULL.
static inline bool *linking_scope_open(Thread *thread) {
    if (LIKELY(!thread_is_observed(thread)) || thread->observation->is_linking) return NULL;
    thread->observation->is_linking = true;
    return &thread->observation->is_linking;
}

static inline void linking_scope_close(bool **flag) {
    if (*flag) **flag = false;
}

// Marks the rest of the block as the linking of an instruction.
#define LINKING_SCOPE(thread) \
    __attribute__((cleanup(linking_scope_close), unused)) bool *linking_scope = linking_scope_open(thread)
