// collector.h: what a collector is: a policy that lays out spaces, and composes the toolkit's traces over them.
#pragma once

#include "base/text.h"
#include "heap/pause.h"

// An object that does not fit in a thread's buffer.
typedef struct Request {
    const Class *class;
    size_t size;
    char *memory;  // Set by a claim that succeeds.
} Request;

typedef enum ClaimEffort {
    CLAIM_WITHIN_LIMITS,  // Fails where a collection is due.
    CLAIM_ANYWHERE,       // Fails only where the heap has no room: a collection has been tried, or cannot be.
} ClaimEffort;

typedef void (*ObjectVisitor)(Object *object, void *context);

// The kind is "free", "eden", "survivor", "old" or "humongous".
typedef void (*RegionVisitor)(const char *kind, size_t used, size_t size, void *context);

typedef struct Collector {
    const char *name;                          // In the log
    const char *young_manager, *full_manager;  // The beans
    const char *eden_pool, *survivor_pool, *old_pool;

    // Sizes the spaces from the completed options, and calls heap_reserve. Returns NULL, or why it cannot.
    const char *(*initialize)(void);

    // Allocation. Any number of RUNNING threads may be in these at once, and none of them reaches a safepoint.

    bool (*is_large)(size_t size);  // Whether such an object starts outside eden.
    // Takes between `minimum` and *size zeroed bytes of eden, and says how many in *size; or returns NULL.
    char *(*claim_eden)(size_t minimum, size_t *size);
    bool (*claim)(Request *request, ClaimEffort effort);
    // Readies what was claimed for stores that have no barrier: zeroes it and, if it is old, marks its cards. This is
    // a step of its own so that it falls outside the pause.
    void (*prepare)(const Request *request);
    // Optional: takes old memory, not zeroed, that may hold several objects; or returns NULL.
    char *(*claim_old)(size_t size);

    // Collection. The world is stopped, and every allocation buffer retired.

    void (*collect_young)(CollectionCause cause);  // Falls back on a full collection where it must.
    void (*collect_full)(CollectionCause cause, bool clear_soft_references);
    void (*collect_for)(const Request *request);  // The cheapest collection that is likely to make room.

    // Optional: whether collect_for, having failed, is worth another try once `pace` has waited for a concurrent cycle.
    bool (*expects_room)(void);
    // Optional, and called while the world runs: may hold up a thread that is about to ask for collect_for.
    void (*pace)(Thread *thread, bool has_failed);
    // Likewise: returns whether a concurrent cycle has stood in for heap_collect.
    bool (*collect_concurrently)(Thread *thread, CollectionCause cause);

    // Inspection. Only `usage`, whose figures may then disagree a little, can be called while the world runs.

    HeapUsage (*usage)(void);
    bool (*is_young)(const Object *object);
    // Optional, for a heap of regions, and as racy as `usage`: visits those up to the last that has ever been used.
    void (*visit_regions)(RegionVisitor visit, void *context);
    // Visits, in the collector's spaces, every live object and any dead ones whose references are still valid.
    void (*for_each_object)(ObjectVisitor visit, void *context);
    // For the verifier: NULL, or what the collector's tables have missed about an object, or a slot that is not null.
    const char *(*check_object)(Object *object);
    const char *(*check_slot)(const void *slot, const Object *target);

    void (*log_spaces)(const Pause *pause, const HeapUsage *after);  // The lines of gc+heap
    void (*describe)(Text *text);                                    // The lines of the summary at exit
} Collector;

extern const Collector serial_collector, par_new_collector, parallel_collector, cms_collector, g1_collector;

// The one in use.
extern const Collector *collector;
