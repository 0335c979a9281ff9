// machine.h: the interpreter's registers, and the terms in which handlers are written.
//
// A handler is the fast path of one instruction. Handlers are inlined into the loop, where a Machine dissolves into
// machine registers, and a fused instruction is just several of them in a row.
//
// Invariants:
//  - The top operand is in `top`, and its slot, *sp, is stale. With no operands, sp is the frame's `spill`.
//  - The upper half of an int or a float is undefined. Slots are written whole, so that loads can be forwarded.
//  - A handler that returns SLOW_PATH has changed nothing. None throws or reaches a safepoint, but for native calls.
#pragma once

#include "interpreter/instructions.h"

typedef struct Machine {
    const Cell *pc;
    Value *sp;
    Value *locals;
    uint64_t top;
    Thread *thread;
    bool narrow;  // The width of references, which is a constant in each copy of the loop.

    // What SLOW_CALL is to do.
    Method *callee;
    const Cell *continuation;
} Machine;

typedef enum Outcome {
    NEXT,         // Done; pc is the next instruction.
    SLOW_PATH,    // The original bytecode must be executed instead.
    SLOW_CALL,    // The arguments are pushed, but the callee needs more than a new frame.
    SLOW_LOOP,    // A backward branch was taken, and the method is hot or the thread must poll.
    OBSERVED,     // A debugger must see the instruction first.
    ATTENTION,    // Done, but the next instruction may have to be observed.
    THROWN,       // An exception is pending, and the frame is saved.
    TO_COMPILED,  // Return `top` to the address in *sp.
    TO_C,         // Return `top` from the loop.
} Outcome;

#define HANDLER(name) static ALWAYS_INLINE Outcome execute_##name(Machine *machine)

static ALWAYS_INLINE Outcome advance(Machine *machine, int length) {
    machine->pc += length;
    return NEXT;
}

HANDLER(TRAP) { return OBSERVED; }

// ---- Values, named for the types in descriptors ----

static ALWAYS_INLINE int32_t as_int(uint64_t bits) { return (int32_t)bits; }
static ALWAYS_INLINE int64_t as_long(uint64_t bits) { return (int64_t)bits; }
static ALWAYS_INLINE float as_float(uint64_t bits) { return (Value){.i = (int32_t)bits}.f; }
static ALWAYS_INLINE double as_double(uint64_t bits) { return (Value){.bits = bits}.d; }
static ALWAYS_INLINE Object *as_object(uint64_t bits) { return (Object *)bits; }

static ALWAYS_INLINE uint64_t from_int(int32_t value) { return (uint32_t)value; }
static ALWAYS_INLINE uint64_t from_long(int64_t value) { return (uint64_t)value; }
static ALWAYS_INLINE uint64_t from_float(float value) { return (uint32_t)(Value){.f = value}.i; }
static ALWAYS_INLINE uint64_t from_double(double value) { return (Value){.d = value}.bits; }
static ALWAYS_INLINE uint64_t from_object(const Object *value) { return (uintptr_t)value; }

// ---- The operand stack. Counts are in slots. ----

// The operand that has `depth` slots above it.
static ALWAYS_INLINE uint64_t peek(const Machine *machine, int depth) {
    return depth == 0 ? machine->top : machine->sp[depth].bits;
}

static ALWAYS_INLINE void spill_top(Machine *machine) { machine->sp->bits = machine->top; }

// Pops `popped` slots, and pushes a value of `pushed` slots, if that is not 0.
static ALWAYS_INLINE void replace(Machine *machine, int popped, int pushed, uint64_t value) {
    if (popped == 0) spill_top(machine);
    machine->sp += popped - pushed;
    machine->top = pushed ? value : machine->sp->bits;
}

static ALWAYS_INLINE void push(Machine *machine, int slots, uint64_t value) { replace(machine, 0, slots, value); }
static ALWAYS_INLINE void pop(Machine *machine, int slots) { replace(machine, slots, 0, 0); }

// ---- The frame ----

static ALWAYS_INLINE Frame *running_frame(const Machine *machine) { return machine->thread->top_frame; }
static ALWAYS_INLINE Class *running_class(const Machine *machine) {
    return frame_method(running_frame(machine))->holder;
}

// Makes the frame current, for code outside the loop.
static ALWAYS_INLINE void machine_save(Machine *machine) {
    Frame *frame = running_frame(machine);
    spill_top(machine);
    frame->pc = low_address(machine->pc);
    frame->operand_count = (uint16_t)((Value *)frame - machine->sp);
}

static ALWAYS_INLINE void machine_resume(Machine *machine, const Cell *pc) {
    Frame *frame = running_frame(machine);
    machine->pc = pc;
    machine->locals = frame_locals(frame);
    machine->sp = frame_stack_pointer(frame);
    machine->top = machine->sp->bits;
}
