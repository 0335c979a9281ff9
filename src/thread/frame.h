// frame.h: the layout of the VM stack, which interpreted, native and compiled frames share.
//
// The stack grows down. From high addresses to low, a frame that is not compiled is:
//
//     [return address]   only if the caller is compiled
//     local 0            the caller's operands become the first locals
//     ...
//     Frame              the header
//     operand 0
//     ...
//
// A long or a double takes two slots and is held in the second, which has the lower address. A native method's locals
// are its arguments, and serve as its handles. An entry frame marks a call from C; its operands are the arguments.
//
// Headers link past any compiled frames between them. Those have no header and no frame pointer: a return address
// leads to a Code, and so to a frame size and the next return address, until one leads back to the interpreter.
#pragma once

#include "model/method.h"
#include "thread/thread.h"

// The interpreter's code has one cell for each byte of bytecode, so that their indices agree.
typedef uint16_t Cell;

// What the interpreter derives from a method's bytecode at its first execution. It lies in metaspace.
typedef struct InterpretedBody {
    uint32_t locals_size;       // In bytes, from local 0 to the header.
    uint32_t frame_size;        // In bytes, from local 0 to the last operand.
    LowAddress frame_maps;      // See thread/frame_map.h.
    LowAddress argument_types;  // See interpreter/body.h.
    bool is_fused;              // Nothing has been quickened since instructions were last fused.
    _Alignas(4) Cell cells[];
} InterpretedBody;

typedef enum FrameKind { FRAME_INTERPRETED, FRAME_NATIVE, FRAME_ENTRY, FRAME_COMPILED } FrameKind;

// `pc` and `operand_count` are current whenever the thread is outside the interpreter's loop.
struct Frame {
    Value spill;               // Where the cached top of the operand stack goes when that stack is empty.
    const Cell *continuation;  // What the interpreter executes when this frame returns.
    LowAddress method;         // 0 in an entry frame.
    LowAddress pc;             // The first cell of the current instruction.
    uint32_t previous;         // Bytes from this header to the previous one; 0 in the oldest.
    uint32_t locals;           // Bytes from this header to local 0.
    uint32_t lock_count;       // Its entries on the thread's lock stack.
    uint16_t operand_count;    // During a call, without the arguments.
    bool is_entering;          // The method has not begun: the frame holds its arguments and nothing else.
    bool caller_is_compiled;
};

// What the thread's fields were before C called Java.
typedef struct EntryFrame {
    Frame header;
    Value *compiled_top;
    SavedRegisters *saved_registers;
    void *native_stack_pointer;
} EntryFrame;

static inline Method *frame_method(const Frame *frame) { return low_pointer(frame->method); }

static inline FrameKind frame_kind(const Frame *frame) {
    return !frame->method ? FRAME_ENTRY : method_is_native(frame_method(frame)) ? FRAME_NATIVE : FRAME_INTERPRETED;
}

static inline Value *frame_locals(const Frame *frame) { return (Value *)((char *)frame + frame->locals); }
static inline Value *frame_operand(const Frame *frame, uint32_t index) { return (Value *)frame - 1 - index; }

// The top operand, or `spill` if there is none.
static inline Value *frame_stack_pointer(const Frame *frame) { return (Value *)frame - frame->operand_count; }

static inline Frame *frame_previous(const Frame *frame) {
    return frame->previous ? (Frame *)((char *)frame + frame->previous) : NULL;
}

static inline uint32_t frame_bci(const Frame *frame) {
    return (uint32_t)((const Cell *)low_pointer(frame->pc) - frame_method(frame)->body->cells);
}
