// recorder.h: sends steps, one at a time, until the limit is reached or the reader goes away.
#pragma once

#include "base/text.h"
#include "thread/thread.h"

typedef struct {
    const char *kind;
    // Optional: appends the sentence that explains the step. It may show values, and must not reach a safepoint.
    void (*explain)(Thread *thread, Text *note, void *context);
    void *context;
    uint32_t skipped_frames;  // Above the one that the step is about.
    int handler;              // The entry of that frame's exception table that matters, from 1; or 0.
} TraceStep;

// May reach a safepoint before it explains, and after.
void record_step(Thread *thread, TraceStep step);

bool recording_is_over(void);
