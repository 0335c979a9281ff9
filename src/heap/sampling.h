// sampling.h: shows a listener one allocation in every so many bytes, at no cost to the fast path of any engine.
//
// Each thread has points at random distances along the bytes that it allocates. Its buffer is made to seem to end at
// the next one, so the object that covers a point takes the slow path. The distances are random because a fixed one
// would fall into step with a loop, and always find the same object.
//
// Invariant: the weights of the samples are an unbiased estimate of the bytes allocated, by any division into kinds.
#pragma once

#include "heap/heap.h"

// Runs on the allocating thread, and must not reach a safepoint. The object has no header yet. It stands for `weight`
// bytes.
typedef void (*SampleListener)(Thread *thread, const Class *class, Object *object, size_t size, size_t weight);
extern SampleListener sample_listener;

// NULL ends the sampling. Every other thread is stopped.
void sampling_set_listener(SampleListener listener);

// The mean distance between points, in bytes. It may change at any time.
extern uint32_t sampling_interval;

// The slow path while there is a listener. It calls `allocate` if the buffer has really run out.
Object *sampling_allocate(Thread *thread, const Class *class, size_t size,
                          Object *(*allocate)(Thread *thread, const Class *class, size_t size));
