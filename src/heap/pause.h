// pause.h: what surrounds every pause, whichever collector makes it: timing, verifying, logging, unloading.
#pragma once

#include "heap/heap.h"
#include "os/clock.h"

typedef enum PauseKind {
    PAUSE_YOUNG,
    PAUSE_FULL,
    PAUSE_CONCURRENT,  // A step of a concurrent cycle.
    PAUSE_KIND_COUNT
} PauseKind;

typedef struct Usage {
    size_t used, capacity, maximum;  // A maximum of 0 is undefined.
} Usage;

typedef struct HeapUsage {
    Usage eden, from, to, old;
    size_t eden_limit;  // What eden will hold when the next minor collection is due.
    int from_index;     // Which of the two survivor spaces is "from".
    Usage whole;        // As Runtime reports it.
    size_t available;   // What could still be allocated, if the heap grew to its limit.
    size_t metaspace_used;
} HeapUsage;

HeapUsage heap_usage(void);

typedef struct Pause {
    PauseKind kind;
    const char *title;  // What follows "Pause" in the log.
    CollectionCause cause;
    uint32_t number;
    int workers;      // How many it has used.
    bool has_marked;  // Whether Loader.marked is complete, so that the other loaders are to be unloaded.
    int64_t start, phase_start;
    ProcessTimes process_times;  // At the start, if the log wants them.
    HeapUsage before;
} Pause;

typedef struct PauseTotals {
    uint64_t count;
    int64_t nanoseconds;
    int64_t last_end;  // Or when the heap was made.
} PauseTotals;

extern PauseTotals pause_totals[PAUSE_KIND_COUNT];

void pauses_initialize(void);

// The log numbers each collection, and the pauses of a concurrent cycle share its number.
uint32_t next_collection_number(void);

Pause pause_begin(PauseKind kind, CollectionCause cause);
Pause pause_begin_as(PauseKind kind, CollectionCause cause, const char *title, uint32_t number);
void pause_end_phase(Pause *pause, const char *name);
void pause_end(const Pause *pause);

// Ends a pause that leaves a heap which cannot be walked. A full collection must follow before the world resumes.
void pause_abandon(const Pause *pause);

// Optional: is shown each pause as it ends, with the world stopped. After one that is abandoned, no object may be read.
extern void (*pause_watcher)(const Pause *pause, const HeapUsage *after, bool is_abandoned);

// Is called as HeapDumpBeforeFullGC and HeapDumpAfterFullGC ask, with the heap fit to walk.
extern void (*dump_in_pause)(void);

// How long the pause has taken so far, and how long the program ran before it.
typedef struct CollectionTimes {
    int64_t pause, running;
    int64_t stopping;  // The part of `running` in which threads were coming to a stop.
} CollectionTimes;

CollectionTimes pause_times(const Pause *pause);

// Whether full collections have for some time taken nearly all the time and freed nearly nothing.
bool pauses_are_thrashing(void);
void pauses_forget_thrashing(void);
