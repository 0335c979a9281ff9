// interpreter.h: executes bytecode, and passes control to and from compiled code.
//
// The interpreter holds nothing in C across a Java call, so Java calls never deepen the native stack, whichever engine
// runs them. Only a call from C starts another loop.
#pragma once

#include "thread/frame_iterator.h"

// Calls `method` itself, without dispatch or class initialization, compiled if it has code. There is one Value for each
// argument, the receiver first; they are copied before any safepoint. `result` may be NULL.
MAY_THROW bool interpreter_call(Thread *thread, Method *method, const Value *arguments, Value *result);

// The Method.entry of a method that has no compiled code.
extern const char interpreter_entry[];

// Makes a method that has no code, and may have been restored with its body, start as one that has never run.
void interpreter_reset_method(Method *method);

// All are called RUNNING and may reach a safepoint, but leave no new exception unless they say so.
typedef struct InterpreterHooks {
    // Optional, and unlike the others never reaches a safepoint. A method with bytecode is about to get its body.
    // Returns true if it has been given compiled code instead.
    bool (*first_call)(Thread *thread, Method *method);

    // Method.hotness, which each call and each backward branch lowers by one, has gone negative; the hook raises it.
    // If Method.entry is compiled code afterwards, this very call goes there. NULL when nothing is ever compiled.
    // Returns whether the method is to stay in the interpreter for long, which makes it worth fusing.
    bool (*hot_method)(Thread *thread, Method *method);

    // The same at a backward branch to `bci`, with an empty operand stack. Returns the entry of code that continues
    // there, or NULL. No safepoint comes between the return and the entry.
    const void *(*hot_loop)(Thread *thread, Method *method, uint32_t bci);

    // Must call interpreter_replace_frame for `frame`, the thread's top one, which can be walked until then. An
    // exception is pending if the frame's call threw; the hook may leave one of its own. Returns NULL or, as hot_loop
    // does, the entry of other code that takes over from the one new frame.
    const void *(*deoptimize)(Thread *thread, const PhysicalFrame *frame);
} InterpreterHooks;

extern InterpreterHooks interpreter_hooks;

// One of the specification's frames, as deoptimization has recovered it. A long or a double is in the second of its
// slots.
typedef struct FrameImage {
    Method *method;
    uint32_t bci;
    uint32_t lock_count;  // Its entries on the lock stack, a synchronized method's own included.
    uint32_t local_count, operand_count;
    const Value *locals;    // Local i is locals[i]. Dead ones are zero.
    const Value *operands;  // From the bottom up. At a call in progress, without the arguments.
    bool is_lost;           // Its values are incomplete, so the pending exception passes its handlers by.
} FrameImage;

typedef enum Resumption {
    RESUME_AT_INSTRUCTION,     // Execute the instruction at the innermost bci.
    RESUME_AFTER_INSTRUCTION,  // It is done, and its result is among the operands.
} Resumption;

// Replaces the calling thread's top compiled frame by interpreted ones, given outermost first, each but the last at an
// invoke. If an exception is pending when the hook returns, it is thrown at the innermost bci instead of resuming.
// The images must not point into the frame. Reaches no safepoint.
void interpreter_replace_frame(const PhysicalFrame *frame, const FrameImage *images, size_t count,
                               Resumption resumption);
