// flow.h: a method's basic blocks, and what its frame holds before each instruction.
//
// The compiler builds its graph from the blocks; the collector scans interpreted frames by the reference maps.
//
// Invariants:
//  - The method has code, which is verified or trusted.
//  - A Flow is immutable, so threads may share it. It needs no VM, and takes its memory from malloc.
//  - The same exception handlers cover every instruction of a block.
//  - Calls and other instructions that may throw do not end a block.
#pragma once

#include "classfile/class_file.h"

typedef struct {
    int start_bci;
    int last_bci;     // Of the last instruction.
    int end_bci;      // Exclusive.
    int order;        // The position in Flow.reverse_postorder, or -1 if the block is unreachable.
    int stack_depth;  // On entry, in slots.
    // Edges from reachable blocks, exceptional ones too; the method's entry counts as one for block 0.
    int predecessor_count;
    bool is_handler;
    bool is_loop_header;  // The target of an edge, of either kind, from a block that is not earlier in the order.
    // Blocks' indices, each once. A conditional branch has its target first, and a switch its default.
    int successor_count;
    const uint16_t *successors;
    // Indices into the exception table, in its order, up to the first entry that catches everything.
    int handler_count;
    const uint16_t *handlers;
} FlowBlock;

typedef struct Flow {
    const ClassFile *file;
    const MethodInfo *method;
    int block_count;
    FlowBlock *blocks;  // In order of bci; block 0 is the entry.
    int reachable_count;
    uint16_t *reverse_postorder;  // Indices of the reachable blocks, following edges of both kinds.
    bool has_loops;
    bool is_irreducible;  // Some loop can be entered other than through its header.

    // Private: the states of the blocks on entry, and the storage of their edges.
    int local_words;
    int stack_words;
    uint64_t *states;
    uint16_t *edges;

    int kept_count;  // See flow_keep_locals.
    uint8_t *kept_types;
} Flow;

Flow *flow_analyze(const ClassFile *file, const MethodInfo *method);  // Never NULL.
void flow_free(Flow *flow);

int flow_block_index_at(const Flow *flow, int bci);  // Of the block that contains bci.
static inline const FlowBlock *flow_block_at(const Flow *flow, int bci) {
    return &flow->blocks[flow_block_index_at(flow, bci)];
}

// The index of the block that an entry of the exception table leads to.
static inline int flow_handler_block_index(const Flow *flow, int handler) { return flow->edges[handler]; }

// Edges of both kinds: first to the block's successors, then to its handlers.
static inline int flow_edge_count(const FlowBlock *block) { return block->successor_count + block->handler_count; }
static inline int flow_edge_target(const Flow *flow, const FlowBlock *block, int edge) {
    if (edge < block->successor_count) return block->successors[edge];
    return flow_handler_block_index(flow, block->handlers[edge - block->successor_count]);
}

// A set of slots is an array of words, with one bit per slot.
static inline int slot_set_words(int slot_count) { return slot_count / 64 + 1; }
static inline bool slot_set_has(const uint64_t *set, int slot) { return set[slot / 64] >> (slot % 64) & 1; }

// A local is live on entry to a block if an instruction from there on, a handler's included, may read it before
// writing it. A long or double makes both its locals live. The set has slot_set_words(max_locals) words.
const uint64_t *flow_live_in(const Flow *flow, int block_index);

// For debuggers: makes each local that they can name, which are the first kept_count, live wherever it has a value.
void flow_keep_locals(Flow *flow);
void flow_keep_first_locals(Flow *flow, int count);  // Whether or not they have names.
void flow_kept_types_at(const Flow *flow, int bci, BasicType *types);
BasicType flow_kept_type(const Flow *flow, int block_index, int local);  // On entry; TYPE_NONE if it is not kept.

// Finds the slots that hold references before the reachable instruction at bci, and returns the operand stack's depth
// there. Local i is slot i, and the operand stack follows from slot max_locals, bottom first; so `references` has
// slot_set_words(max_locals + max_stack) words. A dead local may be a reference, so whoever builds a frame from its
// live locals alone must zero the others.
int flow_reference_map(const Flow *flow, int bci, uint64_t *references);

// Adds to the set the locals that hold references as a method is entered. It need have no code.
void flow_argument_map(const char *descriptor, bool is_static, uint64_t *references);
