// evacuation.h: copies the live objects out of the condemned spaces, on any number of workers.
//
// A copied object's header becomes the tagged address of its copy. An object for which there is no room is stranded: it
// stays where it is, marked as self-forwarded, and is traced like a copy. So even a failed evacuation leaves every
// reference valid; but the condemned spaces then hold dead forwarding headers, and cannot be walked.
//
// The inner loops are in copying_loop.h, from which each collector makes its own.
#pragma once

#include "base/vector.h"
#include "heap/ages.h"
#include "heap/references.h"
#include "heap/work_stack.h"

// Small objects are copied in whole chunks, which may reach past their end: most then need no loop, and no branch on
// their size. A buffer keeps a chunk spare.
enum { COPY_CHUNK = 32 };

typedef enum Destination { TO_SURVIVOR, TO_OLD, DESTINATION_COUNT } Destination;

typedef struct CopyBuffer {
    char *top, *end;  // `end` is without the spare chunk.
    char *start;
    Destination destination;
} CopyBuffer;

typedef VECTOR(Object *) ObjectList;

// One worker's part in an evacuation.
typedef struct CACHE_LINE_ALIGNED Copier {
    WorkStack *slots;  // Each held a condemned object when it was pushed.
    CopyBuffer buffers[DESTINATION_COUNT];
    uint32_t tenuring_age;  // In the bits of the mark.
    int worker;
    bool is_shared;  // Whether other workers are copying, so that an object must be claimed by compare-and-set.
    AgeTable ages, promoted_ages;

    const struct EvacuationPlan *plan;
    Discovery *discovery;
    CopyBuffer outsized;  // For one object that is not worth giving up a buffer for.
    size_t copied_bytes[DESTINATION_COUNT];
    size_t refused_size[DESTINATION_COUNT];  // The smallest claim that has failed.
    ObjectList stranded;
} Copier;

// What copying_loop.h makes.
typedef struct CopyLoops {
    bool (*is_condemned)(const Object *object);
    Object *(*evacuate)(Copier *copier, Object *object);  // Returns its new address, and pushes its slots.
    void (*drain)(Copier *copier);                        // Takes up to WORK_BUDGET entries.
} CopyLoops;

typedef struct EvacuationPlan {
    const CopyLoops *loops;
    int workers;
    uint32_t tenuring_threshold;  // Objects of this age or older are promoted.
    size_t traced_bytes;          // At least those that are condemned, and of cards that are scanned without draining.
    RootScope scope;

    // Takes between `minimum` and *size bytes for copies, and says how many in *size; or returns NULL.
    char *(*claim)(Destination destination, size_t minimum, size_t *size);
    // Ends a claim of [start, end) whose copies end at `top`. What follows them is neither zero nor a gap.
    void (*give_back)(Destination destination, char *start, char *top, char *end);

    // Each worker calls this once. Between them they push the slots outside the condemned spaces that may refer into
    // them, and should call copier_drain now and then; unless `scans_first`, which has no object copied until all have
    // returned, for a collector that promotes into the memory that it scans.
    void (*scan_remembered)(Copier *copier);
    bool scans_first;
} EvacuationPlan;

typedef struct EvacuationResult {
    size_t survived_bytes, promoted_bytes;
    AgeTable ages, promoted_ages;  // A promoted object keeps its age; one that stays young has one more.
    ObjectList stranded;           // For the caller to free. The evacuation has failed if there are any.
} EvacuationResult;

EvacuationResult evacuate(const EvacuationPlan *plan);

// Empties the worker's stack, sharing it with those who are idle.
void copier_drain(Copier *copier);

// For copying_loop.h.

static ALWAYS_INLINE uint64_t *header_word(Object *object) { return (uint64_t *)object; }

// Whether the object has been copied or stranded. A forwarding address leaves the self-forwarded bit clear.
static ALWAYS_INLINE bool is_evacuated(uint64_t header) {
    return (header & (MARK_LOCK_MASK | MARK_SELF_FORWARDED)) >= MARK_FORWARDED;
}

static ALWAYS_INLINE Object *evacuated_address(Object *object, uint64_t header) {
    return LIKELY(!(header & MARK_SELF_FORWARDED)) ? (Object *)(header - MARK_FORWARDED) : object;
}

// A buffer with room for the object, in the preferred destination or else the old generation; or NULL.
CopyBuffer *copier_find_room(Copier *copier, Destination preferred, size_t size);

// Returns false if another worker has evacuated the object meanwhile.
bool copier_strand(Copier *copier, Object *object, uint64_t header);
