// pause.h: what surrounds every collection, whichever collector runs it: timing, verifying, logging, unloading.
#pragma once

#include "heap/generations.h"
#include "heap/heap.h"
#include "heap/sizing.h"

typedef enum PauseKind { PAUSE_YOUNG, PAUSE_FULL, PAUSE_KIND_COUNT } PauseKind;

typedef struct Usage {
    size_t used, capacity;
} Usage;

typedef struct HeapUsage {
    Usage young, eden, from, old;
    size_t metaspace_used;
} HeapUsage;

HeapUsage heap_usage(void);

typedef struct Pause {
    PauseKind kind;
    CollectionCause cause;
    uint32_t number;
    int64_t start, phase_start;
    HeapUsage before;
} Pause;

typedef struct PauseTotals {
    uint64_t count;
    int64_t nanoseconds;
    int64_t last_end;  // Or when the heap was made.
} PauseTotals;

extern PauseTotals pause_totals[PAUSE_KIND_COUNT];

void pauses_initialize(void);

Pause pause_begin(PauseKind kind, CollectionCause cause);
void pause_end_phase(Pause *pause, const char *name);
CollectionTimes pause_times(const Pause *pause);
void pause_end(const Pause *pause);

// Ends a pause that leaves a heap which cannot be walked. A full collection must follow before the world resumes.
void pause_abandon(const Pause *pause, const char *reason);
