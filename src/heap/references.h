// references.h: soft, weak, final and phantom references, and weak roots, for every kind of trace.
//
// A trace offers each Reference that it reaches, and leaves the referent alone if the offer is taken. When it has run
// out of strongly reachable objects, references_process decides the rest in the order of java.lang.ref.
//
// Invariant: a Reference on the pending list, linked by `discovered`, is inactive: its referent is null or, in a
// FinalReference, its `next` is not.
#pragma once

#include "heap/roots.h"

// What processing asks of the trace. Both return where the object is now.
typedef struct Tracer {
    Object *(*if_reached)(Object *object, void *context);  // NULL if the trace has not reached it.
    Object *(*reach)(Object *object, void *context);       // Traces it, and all that it leads to.
    void *context;
    RootScope scope;
} Tracer;

// The References that one trace has offered.
typedef struct Discovery {
    struct Discovered *lists;  // One for each worker.
    int workers;
    bool is_open, clears_soft;
} Discovery;

Discovery references_begin(int workers, bool clear_soft);

// The Reference is at the address where the trace leaves it, and its referent is one that the trace could free. Each is
// offered once.
bool references_discover(Discovery *discovery, int worker, Object *reference);

// One of these ends the discovery. Processing runs on one thread, with the world stopped.
void references_process(Discovery *discovery, const Tracer *tracer);
void references_abandon(Discovery *discovery);

// With the heap consistent again: advances SoftReference.clock, and wakes the Reference Handler if there is work.
void references_end(int64_t now_milliseconds, size_t free_bytes);

// The pending list, which the Reference Handler takes.
void references_visit_pending(RootVisitor visit, void *context);
bool references_are_pending(void);
Object *references_take_pending(void);
void references_await_pending(Thread *thread);
