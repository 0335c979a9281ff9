// fusion.h: joins common sequences of instructions, which saves the dispatches between them.
//
// A method is fused when it turns out warm: by then what it executes has been quickened, and cold code pays nothing.
#pragma once

#include "thread/frame.h"

// Where no compiler decides when a method is hot: the calls and backward branches between looks at it.
enum { FUSION_INTERVAL = 500 };

// The method has a body, and other threads may be running it. Cheap if nothing has been quickened since the last time.
void fuse_instructions(Method *method);

// Undoes that, until the method is next found warm. The world is stopped.
void unfuse_instructions(Method *method);

// The instruction in the cell or, if that is a fused one, its first part.
uint8_t unfused_at(const Cell *pc);
