// cycle.h: the thread that runs a collector's concurrent cycles, and how it gives way to pauses.
//
// A cycle begins in a pause, on whichever thread needs it, and the cycle's thread carries on from there. That thread is
// attached and RUNNING while it works, so no pause can start but where it polls; its helpers stop whenever it has to.
//
// Invariant: between two polls the heap changes only as the program changes it. Any poll may hide pauses, among them a
// full collection, which aborts the cycle: every function here that returns false says so.
#pragma once

#include "base/log.h"
#include "heap/pause.h"

typedef struct CycleStyle {
    const char *thread_name, *helper_name;
    // With the world stopped and no cycle running: does what it takes to get to cycle_begin.
    void (*force)(CollectionCause cause);
    void (*run)(void);  // The rest of a cycle. Aborted or not, it leaves all ready for the next.
} CycleStyle;

void cycles_initialize(const CycleStyle *style);

// For Collector.claim_eden: under StressConcurrentCycles, the first allocation sets the cycles going.
void cycles_note_allocation(void);

// For Collector.collect_concurrently.
bool cycles_collect(Thread *thread, CollectionCause cause);

// With the world stopped.

bool cycle_can_begin(void);  // None is running, and there is a thread to run one.
void cycle_begin(void);
void cycle_abort(void);  // Does nothing if none is running.

// For anyone who is RUNNING.

bool cycle_is_running(void);
uint32_t cycle_number(void);  // In the log.

// Waits if one is running, at most so long unless that is negative. May reach a safepoint.
void cycle_await_end(Thread *thread, int64_t nanoseconds);

// For the cycle's thread.

bool cycle_poll(void);
bool cycle_sleep(int64_t nanoseconds);
bool cycle_is_awaited(void);  // Whether a thread waits for it to end, or the next is to follow at once.

// Runs the operation with the world stopped and the buffers retired, unless the cycle has been aborted. It must move no
// object, since JNI critical regions may be open.
bool cycle_stop_the_world(void (*operation)(void *context));

// Runs and logs a phase, which returns false if the cycle has been aborted.
bool cycle_run_phase(LogTopic topic, const char *name, bool (*phase)(void));

// Calls the task on ConcGCThreads workers until all have returned true. A task returns false, with its state where it
// will find it again, soon after cycle_must_yield holds.
bool cycle_share(bool (*task)(int worker));
bool cycle_must_yield(void);
