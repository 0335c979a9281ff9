// class_names.h: names for classes that hold no address, and so mean the same in another process.
//
// A class's locator says where to look for it, and its fingerprint whether what is found there is the same.
//
// Every function is called by a RUNNING thread, and none reaches a safepoint.
#pragma once

#include "model/class.h"

typedef struct {
    // A hash of the kind of its loader and its name or, for a hidden class, of its content and of the host and call
    // site that it was made for. Array classes and primitive types have none.
    uint64_t locator;
    // A hash of its content (cache/fingerprint.h), the kind of its loader, and the fingerprints of its relatives.
    uint64_t fingerprint;
    // No other class of a process can have this fingerprint: neither it nor a relative is hidden or has a loader of the
    // program's own.
    bool is_unique;
} ClassName;

ClassName class_name_of(Class *class);

// The classes that it is derived from: its component type, or else its superclass and direct superinterfaces. NULL past
// the last.
static inline Class *class_relative(const Class *class, uint32_t position) {
    if (position == 0) return class->component_type ? class->component_type : class->super;
    return !class->component_type && position <= class->interface_count ? class->interfaces[position - 1] : NULL;
}

// A loaded class with this locator, or NULL. Of several, it is the one that `viewer` knows as `name`, or else the
// latest. Nothing keeps it from being unloaded at the next safepoint.
Class *locate_class(uint64_t locator, const char *name, Loader *viewer);

// `thread` is defining the class.
void class_names_add(Thread *thread, Class *class);
// Drops the classes that are about to be unloaded. Every thread is stopped.
void class_names_forget_dead(void);
