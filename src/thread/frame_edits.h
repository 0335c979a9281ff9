// frame_edits.h: what a debugger has done to compiled frames, which takes effect when they are deoptimized.
//
// An edited frame has been invalidated, so it never runs compiled again. Its thread is stopped or is the caller.
// Nothing here reaches a safepoint.
#pragma once

#include "thread/frame_iterator.h"

// A reference lies in a root of frame_edit_roots.
typedef struct LocalEdit {
    uint32_t depth;  // Of the inlined method: 0 for the innermost.
    uint32_t slot;
    Value value;
    Object **root;  // NULL for a primitive.
} LocalEdit;

typedef struct FrameEdits {
    struct FrameEdits *next;
    const Value *slots;         // Of the frame.
    VECTOR(Object **) objects;  // Its virtual objects, if they have been allocated ahead of time.
    VECTOR(LocalEdit) locals;   // Oldest first.
} FrameEdits;

// Whoever makes edits announces it to the heap.
extern RootSet frame_edit_roots;

// NULL if there are none.
FrameEdits *frame_edits_find(const PhysicalFrame *frame);

// Makes them if need be, and invalidates the frame.
FrameEdits *frame_edits_of(const PhysicalFrame *frame);

// Writes the locals into the interpreted frames that have just replaced the thread's top one, and frees the edits.
void frame_edits_apply(Thread *thread, FrameEdits *edits);
