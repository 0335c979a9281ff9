// frames.h: a thread's frames, as entities of the scene.
#pragma once

#include "thread/frame_iterator.h"

// Frames are numbered from the oldest, without the hidden ones. Those from `first` on have been shown.
typedef struct {
    uint32_t first, depth;
} FrameRange;

// The thread is the caller.
FrameRange show_frames(Thread *thread, uint32_t thread_number);

// These skip hidden frames, such as those of lambda forms.
JavaFrame top_shown_frame(Thread *thread);
void next_shown_frame(JavaFrame *frame);
