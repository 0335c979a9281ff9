// calls.h: making frames, and every call that needs more than that: from or to compiled code, of a method that is new,
// hot, synchronized or a linker, or at a poll.
#pragma once

#include "interpreter/step.h"
#include "thread/x86_64/transfer.h"

static ALWAYS_INLINE Frame *push_frame(Thread *thread, Method *method, const InterpretedBody *body, Value *locals,
                                       const Cell *continuation) {
    uint32_t locals_size = body->locals_size;
    Frame *frame = (Frame *)((char *)locals - locals_size);
    frame->continuation = continuation;
    frame->method = low_address(method);
    frame->previous = (uint32_t)((char *)thread->top_frame - (char *)frame);
    frame->locals = locals_size;
    frame->lock_count = 0;
    frame->operand_count = 0;
    frame->is_entering = false;
    frame->caller_is_compiled = false;
    thread->top_frame = frame;
    return frame;
}

// The same for the compiled frame on top of the stack, whose return address is at locals[1].
Frame *push_frame_over_compiled(Thread *thread, Method *method, Value *locals);

// Leaves the caller as the top frame, compiled or not. Locks are not released.
void pop_frame(Thread *thread);

// JVMS 6.5, ireturn.
static ALWAYS_INLINE Value narrow_result(BasicType type, Value value) {
    switch (type) {
    case TYPE_BOOLEAN: return (Value){.j = value.i & 1};
    case TYPE_BYTE: return (Value){.j = (int8_t)value.i};
    case TYPE_CHAR: return (Value){.j = (uint16_t)value.i};
    case TYPE_SHORT: return (Value){.j = (int16_t)value.i};
    default: return value;
    }
}

// Calls `method` with the top frame's top operands.
Step call_slowly(Thread *thread, Method *method, const Cell *continuation);

// The top frame has just branched backwards: polls, and enters compiled code if there is some for this loop.
Step loop_slowly(Thread *thread);

// Does what compiled code has come back for.
Step handle_exit(Thread *thread, const Exit *exit);
