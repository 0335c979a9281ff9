// roots.h: the one list of the references into the collector's spaces from outside them. The world must be stopped.
//
// A slot may hold an invisible object, and may be a temporary: a visitor that changes it does so before it returns.
#pragma once

#include "model/loader.h"

typedef enum RootScope {
    ROOTS_ALL,
    ROOTS_YOUNG,   // May skip the slots that are known to hold old objects.
    ROOTS_MARKED,  // Skips the loaders that marking has just found dead.
} RootScope;

typedef enum RootKinds {
    ROOTS_STRONG = 1,   // Threads, monitors, the VM's own sets, the pending references, the invisible space
    ROOTS_LOADERS = 2,  // Which a trace that unloads classes visits only as it reaches each loader
    ROOTS_WEAK = 4,
    ROOTS_OF_EVERY_KIND = ROOTS_STRONG | ROOTS_LOADERS | ROOTS_WEAK,
} RootKinds;

void roots_visit(RootKinds kinds, RootScope scope, RootVisitor visit, void *context);

// To be called after a visitor has put young objects in the place of others.
void roots_may_all_be_young(void);

// A visit that several workers share. Each calls root_scan_visit, and sees the roots that no other has taken.
typedef struct RootScan {
    RootScope scope;
    uint32_t untaken_parts;
    Thread *next_thread;
    Loader *next_loader;
} RootScan;

RootScan root_scan_open(RootKinds kinds, RootScope scope);
void root_scan_visit(RootScan *scan, RootVisitor visit, void *context);
