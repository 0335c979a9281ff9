// outline.h: what the builder must know of a method's control flow before it parses: the order of its blocks, its
// loops and what they assign, the depth of locking, and where each local variable dies.
//
// Its first blocks are those of the flow. Any others are copies, which lead into a loop that had several ways in.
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
    const FlowBlock *flow;
    uint16_t *targets;  // Of its edges, if some lead to copies.
    int order;          // In Outline.order, or -1.
    int lock_depth;     // On entry; -1 if only an exception that compiled code never throws leads here.
    bool is_back_edge_target;
    OutlineLoop *loop;  // The innermost. In an irreducible method there are none.
} OutlineBlock;

typedef struct Outline {
    struct Outline *next;  // In the compilation's list.
    Method *method;
    int entry_bci;
    Flow *flow;
    OutlineBlock *blocks;
    int block_count;
    uint16_t *order;  // The blocks that can be reached from the entry, in reverse postorder.
    int order_count;
    int max_locks;  // A synchronized method's own lock counts, here and in lock_depth.
    bool is_irreducible;
    bool has_balanced_locks;
    bool *is_last_use;  // By bci: the local variable of this load, store or iinc is dead afterwards.
    bool *is_scanned;   // By block of the flow: is_last_use is filled in.
} Outline;

// Made once for each compilation, and valid until release_outlines().
Outline *outline_of(Compilation *compilation, Method *method, int entry_bci);
void release_outlines(Compilation *compilation);

static inline const uint8_t *outline_code(const Outline *outline) {
    return method_info_code(outline->flow->file, outline->flow->method);
}

#define FOR_EACH_BCI(flow_block, code, bci) \
    for (int bci = (flow_block)->start_bci; bci < (flow_block)->end_bci; bci += bytecode_length(code, bci))

static inline void set_slots(uint64_t *set, int first, int count, bool value) {
    for (int slot = first; slot < first + count; slot++)
        set[slot / 64] = (set[slot / 64] & ~(UINT64_C(1) << slot % 64)) | (uint64_t)value << slot % 64;
}

// The index in the flow.
static inline int outline_original(const Outline *outline, int block) {
    return (int)(outline->blocks[block].flow - outline->flow->blocks);
}

// Edges are numbered as in the flow.
static inline int outline_edge_target(const Outline *outline, int block, int edge) {
    const OutlineBlock *from = &outline->blocks[block];
    return from->targets ? from->targets[edge] : flow_edge_target(outline->flow, from->flow, edge);
}

// The block to which `block` leads when control passes to `bci`.
int outline_target_at(const Outline *outline, int block, int bci);

void outline_find_last_uses(Arena *arena, Outline *outline, int block);

// Orders the blocks and finds the loops. If it `may_copy`, a method stays irreducible only if it would grow too much.
void outline_find_loops(Arena *arena, Outline *outline, bool may_copy);
bool outline_loop_contains(const Outline *outline, const OutlineLoop *loop, int block);

// The type with which the code from `block` on reads a local variable that is live there.
BasicType outline_local_type(Arena *arena, const Outline *outline, int block, int local);
