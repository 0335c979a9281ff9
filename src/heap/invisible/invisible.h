// invisible.h: the GC-invisible space, whose objects no collection traces or moves.
//
// It is the same under every collector, which sees it only as more roots: it lies below `collected_start`, stores into
// it mark cards as anywhere else, and it keeps its own remembered set from those. Graphs enter and leave by a walk of
// the heap that any collector offers, next to a full collection.
#pragma once

#include "heap/collector.h"
#include "heap/layout.h"
#include "heap/roots.h"
#include "thread/handle.h"

static inline bool is_invisible(const Object *object) { return object && !is_collected(object); }

typedef enum TransferOutcome {
    TRANSFER_DONE,
    TRANSFER_HAS_NO_ROOM,  // Nothing has moved.
    TRANSFER_IS_BARRED,    // By a JNI critical region of the calling thread
} TransferOutcome;

// Moves here the object and all that it leads to, stopping at objects that are invisible already, and at mirrors,
// loaders, threads and References. Adds what it has moved to *bytes.
TransferOutcome invisible_hide(Thread *thread, Handle root, size_t *bytes);

// Returns to the collector what is still reachable of the graph with which the object was hidden, and frees the rest.
TransferOutcome invisible_reveal(Thread *thread, Handle member, size_t *bytes);

size_t invisible_used(void);

// With the world stopped.

// The slots that refer to the collector's spaces, and what keeps the classes of the invisible objects loaded.
void invisible_visit_roots(RootScope scope, RootVisitor visit, void *context);
void invisible_for_each_object(ObjectVisitor visit, void *context);
