// deoptimize.h: turns a compiled frame into the interpreted frames that it stands for.
#pragma once

#include "thread/frame_iterator.h"

// This is InterpreterHooks.deoptimize. It allocates the objects that the code had taken apart and takes the locks that
// it had left out. If the heap has no room for one of them, the frames see null and an OutOfMemoryError is thrown.
const void *deoptimize(Thread *thread, const PhysicalFrame *frame);

// Allocates the virtual objects of a frame ahead of its deoptimization, and leaves them in its FrameEdits. The frame's
// thread is the caller, or stays stopped throughout.
MAY_THROW bool allocate_frame_objects(Thread *self, const PhysicalFrame *frame);
