// roots.h: the one list of the references into the heap from outside it. The world must be stopped.
#pragma once

#include "model/loader.h"

typedef enum RootScope {
    ROOTS_ALL,
    ROOTS_YOUNG,   // May skip the slots that are known to hold old objects.
    ROOTS_MARKED,  // Skips the loaders that marking has just found dead.
} RootScope;

// Threads, monitors, the VM's own sets and the list of pending references.
void roots_visit_strong(RootScope scope, RootVisitor visit, void *context);
void roots_visit_loaders(RootScope scope, RootVisitor visit, void *context);
void roots_visit_weak(RootScope scope, RootVisitor visit, void *context);

// All three, for a visitor that only follows objects as they move, or checks them.
void roots_visit_all(RootScope scope, RootVisitor visit, void *context);
