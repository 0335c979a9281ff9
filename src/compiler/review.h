// review.h: decides what code comes next for a method that is past its first calls, by what earlier runs did with it.
//
// In order of preference that is saved full code; waiting for it; full code from a saved profile; staying as it is,
// if it is doing no more than it did before; and quick code, as in a run without a cache.
#pragma once

#include "model/method.h"

// For a report from a call, or from the loop at `bci`. Reads the cache, so it is a task of compiler/queue.h.
void review_method(Thread *thread, Method *method, int32_t bci);
