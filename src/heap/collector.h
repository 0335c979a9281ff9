// collector.h: what a collector is: a policy that composes the toolkit's spaces and traces.
#pragma once

#include "heap/heap.h"

typedef struct Collector {
    const char *name;
    const char *young_name, *old_name;  // Of the generations, in the log.

    // Both run with the world stopped and every allocation buffer retired. collect_young returns false, having tried or
    // not, if only a full collection will do.
    bool (*collect_young)(CollectionCause cause);
    void (*collect_full)(CollectionCause cause, bool clear_soft_references);
} Collector;

extern const Collector serial_collector;

// The one in use.
extern const Collector *collector;
