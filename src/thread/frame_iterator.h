// frame_iterator.h: the one way to walk a thread's stack, youngest frame first.
//
// PhysicalFrame shows frames as they lie in memory, for collection, unwinding and deoptimization. JavaFrame shows them
// as the specification does, one for each method whether interpreted, native, compiled or inlined.
//
//     for (JavaFrame frame = java_frame_top(thread); frame.method; java_frame_next(&frame)) ...
//
// The thread is the caller or is stopped. Nothing here reaches a safepoint. A thread's iterator over its own stack
// stays valid across safepoints and calls to Java, and may be copied.
#pragma once

#include "code/site.h"
#include "thread/frame.h"

typedef struct PhysicalFrame {
    Thread *thread;
    FrameKind kind;
    Frame *header;  // For a compiled frame, the next header below it. NULL past the oldest frame.

    // Of a compiled frame.
    Code *code;
    const void *pc;
    Value *slots;               // Its stack pointer. slots[-1] is the return address that leads into it.
    SavedRegisters *registers;  // NULL unless it called a trampoline that saves them.
} PhysicalFrame;

//     for (PhysicalFrame frame = physical_frame_top(thread); frame.header; physical_frame_next(&frame)) ...
PhysicalFrame physical_frame_top(Thread *thread);
void physical_frame_next(PhysicalFrame *frame);

static inline Site compiled_frame_site(const PhysicalFrame *frame) { return code_site(frame->code, frame->pc); }

// The slot that holds the address to which the frame returns.
static inline Value *compiled_frame_end(const PhysicalFrame *frame) {
    return (Value *)((char *)frame->slots + frame->code->frame_size);
}

// The value at a location, which is not virtual; zero if it is dead.
Value compiled_frame_read(const PhysicalFrame *frame, ValueLocation location);

// Lazy deoptimization: the frame is deoptimized instead of running on or handling an exception. Repeating it is free.
void compiled_frame_invalidate(const PhysicalFrame *frame);
bool compiled_frame_is_invalidated(const PhysicalFrame *frame);

// Undoes that for the calling thread's top frame, which is about to be popped or replaced.
void compiled_frame_forget_invalidation(const PhysicalFrame *frame);

enum { NATIVE_BCI = -1 };

typedef struct JavaFrame {
    Method *method;       // NULL past the oldest frame.
    int32_t bci;          // NATIVE_BCI in a native method.
    uint32_t lock_count;  // Its entries on the lock stack; elided locks have none.
    size_t locks_above;   // The entries of younger frames.
    PhysicalFrame physical;
    Scope scope;  // Of a compiled frame.
} JavaFrame;

JavaFrame java_frame_top(Thread *thread);
void java_frame_next(JavaFrame *frame);

// In locking order.
Object *java_frame_lock(const JavaFrame *frame, uint32_t index);

typedef enum SlotKind {
    SLOT_PRIMITIVE,  // Or, in an interpreted frame, unused.
    SLOT_REFERENCE,
    SLOT_UNAVAILABLE,  // Compiled code did not keep the value, or never allocated the object.
} SlotKind;

typedef struct Slot {
    SlotKind kind;
    Value value;
} Slot;

uint32_t java_frame_local_count(const JavaFrame *frame);
uint32_t java_frame_operand_count(const JavaFrame *frame);
Slot java_frame_local(const JavaFrame *frame, uint32_t index);
Slot java_frame_operand(const JavaFrame *frame, uint32_t index);  // From the bottom.
