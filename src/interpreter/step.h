// step.h: how the code outside the interpreter's loop tells it where to go on.
//
// That code works on frames in memory. It never runs Java or compiled code for the loop, but returns a Step, so that
// the native stack stays flat.
#pragma once

#include "thread/frame.h"

typedef enum StepKind {
    STEP_INTERPRET,      // Resume the top frame at the cell `target`.
    STEP_EXECUTE,        // The same, but begin with the Instruction in `value`, whatever the cell says.
    STEP_CALL_COMPILED,  // Call `target` on `stack_pointer`, with Thread.argument_registers.
    STEP_JUMP_COMPILED,  // The same with the return address in place, or a landing pad with the exception in `value`.
    STEP_FAIL,           // The pending exception has reached the entry frame.
} StepKind;

typedef struct Step {
    StepKind kind;
    const void *target;
    Value *stack_pointer;
    Method *method;
    Value value;
} Step;

static inline Step resume_at(const Cell *pc) { return (Step){.kind = STEP_INTERPRET, .target = pc}; }

static inline Step execute_at(const Cell *pc, int instruction) {
    return (Step){.kind = STEP_EXECUTE, .target = pc, .value.i = instruction};
}

// Runs from `step` until the top entry frame's call is over. Returns as MAY_THROW does.
bool run_loop(Thread *thread, Step step, Value *result);

// Executes the top frame's current instruction from its original bytecode, and quickens it if it can.
Step execute_slowly(Thread *thread);

// Pops frames until one handles the pending exception.
Step unwind(Thread *thread);

// Has the top frame, which is compiled, replaced by interpreted ones. Returns what the hook does.
const void *deoptimize_top_frame(Thread *thread);

static inline void push_operand(Frame *frame, BasicType type, Value value) {
    if (type == TYPE_VOID) return;
    frame->operand_count += basic_type_slots(type);
    *frame_stack_pointer(frame) = value;
}
