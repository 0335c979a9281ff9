// graph.h: a graph of the library's objects, in a form that another process can put anywhere in any collector's heap.
//
// Invariants:
//  - The form depends on the layout of objects, so its key must include layout_key().
//  - Objects keep their identity hashes, so hash tables stay valid.
//  - What must be one of its kind stays so: a mirror, an interned string and a constant are named, not copied.
//  - A graph holds only objects of the boot loader's classes, and no thread, Reference or finalizable object.
#pragma once

#include "base/pointer_map.h"
#include "base/text.h"
#include "cache/objects/record_reader.h"
#include "model/field.h"

// The options that decide where fields lie.
uint64_t layout_key(void);

typedef struct GraphPolicy {
    // The classes are saved too, and return to the same addresses. Mirrors and interned strings are then copied.
    bool has_fixed_classes;
    PointerMap constants;         // From an object to the static Field in which its class's initializer puts it.
    const Field *const *omitted;  // References that are saved as null; ends with NULL. May itself be NULL.
} GraphPolicy;

// Appends all that the roots reach; they may be null. Returns NULL, or the class of an object that cannot be saved.
// Never reaches a safepoint.
const Class *graph_write(Text *record, Object *const *roots, size_t root_count, const GraphPolicy *policy);

typedef struct RestoredGraph {
    Object **roots;  // Valid until the next safepoint.
    // The caller initializes these before Java code sees the objects, unless the classes are fixed.
    Class **classes;
    uint32_t root_count, class_count;
} RestoredGraph;

// Returns false if the graph does not suit this run, with an exception pending if a class failed to load or initialize.
bool graph_restore(Thread *thread, RecordReader *reader, Arena *arena, RestoredGraph *graph);
