// outline.h: what the builder must know of a method's control flow before it parses: the order of its blocks, its
// loops and what they assign, the depth of locking, and where each local variable dies.
#pragma once

#include "base/arena.h"
#include "classfile/flow.h"
#include "compiler/compile.h"
#include "model/method.h"

typedef struct OutlineLoop {
    struct OutlineLoop *parent;
    int header;
    uint64_t *assigned;  // A set of local variables.
} OutlineLoop;

typedef struct {
    int order;       // In Outline.order, or -1.
    int lock_depth;  // On entry; -1 if only an exception that compiled code never throws leads here.
    bool is_back_edge_target;
    OutlineLoop *loop;  // The innermost. In an irreducible method there are none.
} OutlineBlock;

typedef struct Outline {
    struct Outline *next;  // In the compilation's list.
    Method *method;
    int entry_bci;
    Flow *flow;
    OutlineBlock *blocks;  // Parallel to the flow's.
    uint16_t *order;       // The blocks that can be reached from the entry, in reverse postorder.
    int order_count;
    int max_locks;  // A synchronized method's own lock counts, here and in lock_depth.
    bool is_irreducible;
    bool has_balanced_locks;
    bool *is_last_use;  // By bci: the local variable of this load, store or iinc is dead afterwards.
    bool *is_scanned;   // By block: is_last_use is filled in.
} Outline;

// Made once for each compilation, and valid until release_outlines().
Outline *outline_of(Compilation *compilation, Method *method, int entry_bci);
void release_outlines(Compilation *compilation);

void outline_find_last_uses(Arena *arena, Outline *outline, int block);
bool outline_loop_contains(const Outline *outline, const OutlineLoop *loop, int block);

// The type with which the code from `block` on reads a local variable that is live there.
BasicType outline_local_type(Arena *arena, const Outline *outline, int block, int local);
