// fusion.h: joins common sequences of instructions, which saves the dispatches between them.
//
// A method is fused when it turns out warm: by then what it executes has been quickened, and cold code pays nothing.
#pragma once

#include "model/method.h"

// Where no compiler decides when a method is hot: the calls and backward branches between looks at it.
enum { FUSION_INTERVAL = 500 };

// The method has a body, and other threads may be running it. Cheap if nothing has been quickened since the last time.
void fuse_instructions(Method *method);
