// root_set.h: references to Java objects from outside the heap and the threads.
//
// Invariants:
//  - A slot keeps its address, which is below 2 GB, until it is released. Anyone may read it while RUNNING.
//  - A slot is written through root_store, so that a minor collection need only visit the blocks stored to.
//  - No operation here reaches a safepoint.
#pragma once

#include "model/object.h"
#include "os/mutex.h"

typedef struct RootBlock RootBlock;

// A zeroed RootSet is empty and ready.
typedef struct RootSet {
    Mutex lock;
    RootBlock *blocks;
    RootBlock *with_room;
    RootBlock *recent;  // The blocks that may refer to young objects.
} RootSet;

// Unless NULL, hears of each object that root_store or root_release takes out of a slot. For a concurrent marker.
extern void (*root_overwritten)(Object *object);

Object **root_new(RootSet *set, Object *object);
void root_store(Object **slot, Object *object);
void root_release(Object **slot);
bool root_set_contains(RootSet *set, Object *const *slot);
void root_set_destroy(RootSet *set);

// Visitors see only slots that are not null, and may overwrite them directly. Every thread must be stopped.
typedef void (*RootVisitor)(Object **slot, void *context);
void root_set_visit(RootSet *set, RootVisitor visit, void *context);

// Visits the slots that may refer to young objects. A block is forgotten until its next store once none of its slots
// is young after the visit.
void root_set_visit_recent(RootSet *set, RootVisitor visit, void *context, bool (*is_young)(const Object *object));

// Has the next such visit see every slot.
void root_set_make_recent(RootSet *set);
