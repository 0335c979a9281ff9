// frame_map.h: which slots of an interpreted or native frame hold references.
//
// Maps come from the flow analysis of the bytecode. Each is computed when a frame is first found at its instruction,
// and kept in metaspace. Nothing here reaches a safepoint.
#pragma once

#include "classfile/flow.h"
#include "thread/frame.h"

// Local i is slot i, and the operands follow the last local.
typedef struct FrameMap {
    LowAddress next;  // Of the same method.
    int32_t bci;
    uint64_t references[];
} FrameMap;

const FrameMap *frame_map(const Frame *frame);

// The locals that the frame has room for.
static inline uint32_t frame_local_count(const Frame *frame) {
    return (uint32_t)((frame->locals + sizeof(Value) - sizeof(Frame)) / sizeof(Value));
}
