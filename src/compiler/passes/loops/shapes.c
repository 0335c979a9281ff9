// shapes.c: gives every loop a single latch.
//
// Nested loops share a header when the inner one begins the outer one's body, and always when compiled code is entered
// in the middle of the inner one. They are told apart here, so that what only the outer one changes becomes invariant.
#include "compiler/passes/loops/loops.h"
#include "compiler/passes/optimizations.h"

// The back edges of an inner loop are taken at least so many times as often as the others.
#define MIN_INNER_TRIPS 3.0f

static Instruction *gather_inputs(Graph *graph, Block *gathering, const Instruction *phi, const bool *is_chosen) {
    Instruction *gathered = insert_phi(graph, gathering, phi->type), **next = gathered->inputs;
    for (uint32_t index = 0; index < phi->input_count; index++)
        if (is_chosen[index]) *next++ = phi->inputs[index];
    gathered->class = phi->class;
    gathered->flags = phi->flags;
    return gathered;
}

// Leads the chosen edges into `block` through a new block, which takes the place of the first of them.
static Block *gather_edges(Graph *graph, Block *block, const bool *is_chosen) {
    Block *gathering = block_new(graph, 0);
    uint32_t first = 0;
    while (!is_chosen[first]) first++;
    for (uint32_t index = first; index < block->predecessor_count; index++) {
        if (!is_chosen[index]) continue;
        gathering->frequency += block->predecessors[index]->frequency;
        block_link(graph, block->predecessors[index], 0, gathering);
    }
    block_terminate(graph, gathering, instruction_new(graph, IR_JUMP, IR_VOID, 0), 1);
    gathering->successors[0] = block;
    FOR_EACH_PHI(block, phi) phi->inputs[first] = gather_inputs(graph, gathering, phi, is_chosen);
    block->predecessors[first] = gathering;
    for (uint32_t index = block->predecessor_count; --index > first;)
        if (is_chosen[index]) block_remove_predecessor(block, index);
    return gathering;
}

// Whether the back edge changes some phi that the hottest one leaves alone.
static bool changes_more(const Block *header, uint32_t edge, uint32_t hottest) {
    FOR_EACH_PHI(header, phi) {
        if (phi->inputs[hottest] == phi && phi->inputs[edge] != phi) return true;
    }
    return false;
}

// Chooses the way in and the back edges of an outer loop, if there seems to be one.
static bool choose_outer_edges(const Block *header, bool *is_outer) {
    Block *const *from = header->predecessors;
    uint32_t hottest = 1;
    for (uint32_t edge = 2; edge < header->predecessor_count; edge++)
        if (from[edge]->frequency > from[hottest]->frequency) hottest = edge;
    float inner = 0, outer = 0;
    bool has_outer = false;
    is_outer[0] = true;
    for (uint32_t edge = 1; edge < header->predecessor_count; edge++) {
        has_outer |= is_outer[edge] = changes_more(header, edge, hottest);
        *(is_outer[edge] ? &outer : &inner) += from[edge]->frequency;
    }
    return has_outer && inner >= MIN_INNER_TRIPS * outer;
}

static Block *split_off_outer_loop(Substitution *substitution, Block *header, const bool *is_outer) {
    Block *outer = gather_edges(substitution->graph, header, is_outer);
    substitution_follow_edge(substitution, header, 0);
    outer->header_state = substitute_state(substitution, header->header_state);
    substitution_forget(substitution, header);
    if (poll_of(header)) {
        Instruction *poll = instruction_copy(substitution->graph, poll_of(header));
        poll->state = outer->header_state;
        insert_before(outer->last, poll);
    }
    return outer;
}

static void shape_loop(Substitution *substitution, Block *header) {
    Graph *graph = substitution->graph;
    if (header->predecessor_count == 2) return;
    bool *is_chosen = ARENA_ARRAY(graph->arena, bool, header->predecessor_count);
    if (header->header_state && choose_outer_edges(header, is_chosen))
        shape_loop(substitution, split_off_outer_loop(substitution, header, is_chosen));
    if (header->predecessor_count == 2) return;
    for (uint32_t edge = 0; edge < header->predecessor_count; edge++) is_chosen[edge] = edge > 0;
    gather_edges(graph, header, is_chosen);
}

void shape_loops(Compilation *compilation) {
    Graph *graph = &compilation->graph;
    if (!has_regular_loops(graph)) return;
    Substitution substitution = {.graph = graph};
    uint32_t block_count = graph->block_count;
    for (uint32_t index = 0; index < graph->loop_count; index++) shape_loop(&substitution, graph->loops[index]->header);
    if (graph->block_count == block_count) return;
    graph_analyze(graph);
    remove_redundant_phis(compilation);
}
