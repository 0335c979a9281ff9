// editing.h: changes to a graph that several passes make.
#pragma once

#include "compiler/ir/fold.h"

// Whether every cycle has a header, and every header is entered from its first predecessor only.
bool has_regular_loops(const Graph *graph);

// What holds along a successor of a block that ends in a branch.
static inline Test test_towards(const Block *block, uint32_t edge) {
    return edge == 0 ? test_in(block->last) : test_negated(test_in(block->last));
}

// The constant that a header's phi grows by on its last back edge, or NULL if it is no counter.
static inline const Instruction *step_of_counter(const Instruction *phi) {
    const Instruction *next = phi->inputs[phi->input_count - 1];
    return next->operation == IR_ADD && next->inputs[0] == phi && is_constant(next->inputs[1]) ? next->inputs[1] : NULL;
}

// ---- Values. These insert before `position`, unless the result folds to a value that exists. ----

Instruction *insert_unary(Graph *graph, Instruction *position, Operation operation, IrType type, Instruction *value);
Instruction *insert_binary(Graph *graph, Instruction *position, Operation operation, Instruction *left,
                           Instruction *right);
Instruction *insert_select(Graph *graph, Instruction *position, Test test, Instruction *if_true, Instruction *if_false);
Instruction *insert_array_length(Graph *graph, Instruction *position, Instruction *array);

// These two never fold. `index` may be NULL.
Instruction *insert_load(Graph *graph, Instruction *position, IrType type, Instruction *base, Instruction *index,
                         Access access);
void insert_store(Graph *graph, Instruction *position, Instruction *base, Access access, Instruction *value);

// Of an access to an array's element, whose offset may stand for a constant index.
Instruction *element_index(Graph *graph, const Instruction *access);

void move_before(Instruction *position, Instruction *instruction);

// With an input, NULL for now, for each predecessor.
Instruction *insert_phi(Graph *graph, Block *block, IrType type);

// In no block, and with the same inputs and state.
Instruction *instruction_copy(Graph *graph, const Instruction *original);

// ---- Edges. The caller runs graph_analyze() afterwards. ----

uint32_t successor_index(const Block *block, const Block *successor);
void unlink_successors(Block *block);

// Ends the block with a jump to that successor instead of its branch.
void take_only_edge(Graph *graph, Block *block, uint32_t index);

// Ends the block of a guard that always fails.
void fail_guard(Instruction *guard);

// Moves what follows `instruction` to a new block, which it returns. The old one is left without an end.
Block *split_block_after(Graph *graph, Instruction *instruction);

// ---- Substitution ----

// A chain of states with each value, in virtual objects too, replaced by its image. What does not change stays shared.
typedef Instruction *ValueMap(void *context, Instruction *value);
FrameState *map_state(Graph *graph, FrameState *state, ValueMap *map, void *context);

// Says what stands for values in a copy of some code. It starts out with only `graph` set.
typedef struct {
    Graph *graph;
    Instruction **images;  // By id. NULL, or an id beyond `count`, means that the value stands for itself.
    uint32_t count;
} Substitution;

void substitution_set(Substitution *substitution, const Instruction *value, Instruction *image);
// For the phis of `block`, their inputs along that edge.
void substitution_follow_edge(Substitution *substitution, const Block *block, uint32_t edge);
// The block's instructions stand for themselves again.
void substitution_forget(Substitution *substitution, const Block *block);
Instruction *substitute(const Substitution *substitution, Instruction *value);
FrameState *substitute_state(Substitution *substitution, FrameState *state);
// In no block. It becomes the image of the original.
Instruction *substituted_copy(Substitution *substitution, const Instruction *original);
