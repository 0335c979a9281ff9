// workers.h: the threads that share a collection's work with the thread that asked for it.
//
// Invariants:
//  - A job's parts may run at once or one after another, so none may wait for another to start. The caller takes every
//    part that no helper has taken by the time it is free: a helper that wakes late, or could not be started, delays
//    nothing.
//  - Helpers start when a job first needs them. They are not Java threads, and never reach a safepoint.
#pragma once

#include "heap/beacon.h"

typedef void (*WorkerTask)(int worker, void *context);

// Only `name` needs setting. One thread at a time gives a gang its jobs.
typedef struct Gang {
    const char *name;  // Of its threads, which add their numbers.
    int helper_count, named_count;
    WorkerTask task;
    void *context;
    int untaken, unfinished;  // Of the job's parts, other than the first.
    Beacon posted, finished;
} Gang;

// Calls the task once for each worker from 0 to count - 1, and returns when all have. Worker 0 is the caller.
void gang_run(Gang *gang, int count, WorkerTask task, void *context);

// The same on the gang that serves pauses.
void workers_run(int count, WorkerTask task, void *context);

// How many workers a pause should use to trace about so many bytes: from 1 to ParallelGCThreads.
int workers_for(size_t bytes);

// Hands out [next, end) in order, to any number of workers.
typedef struct CACHE_LINE_ALIGNED WorkRange {
    size_t next, end;
} WorkRange;

// Takes up to `step` indices, as [*first, *last); or returns false.
static inline bool work_range_take(WorkRange *range, size_t step, size_t *first, size_t *last) {
    *first = __atomic_fetch_add(&range->next, step, __ATOMIC_SEQ_CST);
    *last = MINIMUM(*first + step, range->end);
    return *first < range->end;
}

// Zeroed memory for a record of each worker, on lines of its own if the type is CACHE_LINE_ALIGNED. Release with
// free().
void *workers_allocate(int count, size_t size);
