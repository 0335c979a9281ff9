// unswitching.c: replaces a small loop that branches on an invariant by two loops, of which the branch chooses one.
#include "compiler/passes/duplication.h"
#include "compiler/passes/loops/loops.h"
#include "compiler/passes/optimizations.h"

enum { MAX_LOOP_SIZE = 80, MAX_GROWTH = 300, MAX_ROUNDS = 2 };

#define MIN_RUNS 6.0f  // Of the branch, for each entry of the loop.

// The number of instructions, or 0 if the loop is not to be copied. Beside a call, a branch costs nothing to speak of.
static uint32_t cost_of_copy(const LoopBody *body) {
    if (body->loop->has_inner_loop || body->header->frequency < 1) return 0;
    uint32_t size = 0;
    VECTOR_FOR_EACH(&body->blocks, block) {
        FOR_EACH_INSTRUCTION((*block), instruction) {
            if (++size > MAX_LOOP_SIZE || instruction->operation == IR_CALL ||
                instruction->operation == IR_CALL_RUNTIME)
                return 0;
        }
    }
    return size;
}

static Block *find_invariant_branch(const LoopBody *body) {
    VECTOR_FOR_EACH(&body->blocks, block) {
        const Instruction *last = (*block)->last;
        if (last->operation == IR_BRANCH && is_invariant(body, last->inputs[0]) &&
            is_invariant(body, last->inputs[1]) && !leaves_loop(body, *block) &&
            runs_per_entry(body, *block) >= MIN_RUNS)
            return *block;
    }
    return NULL;
}

// Gives the copy of a block its predecessors, in the same order, and its ways out of the loop.
static void link_copy(const LoopBody *body, Block **copies, Block *original) {
    Graph *graph = body->graph;
    Block *copy = copies[original->id];
    for (uint32_t index = 0; index < original->predecessor_count; index++) {
        const Block *from = original->predecessors[index];
        if (loop_contains(body->loop, from)) block_link(graph, copies[from->id], successor_index(from, original), copy);
    }
    for (uint32_t index = 0; index < original->successor_count; index++) {
        Block *exit = original->successors[index];
        if (!loop_contains(body->loop, exit)) copy_exit_edge(graph, copy, index, exit);
    }
}

// The copies are indexed by the ids of the originals. That of the header is entered from `entry`.
static Block **copy_loop(Duplication *duplication, const LoopBody *body, Block *entry) {
    Graph *graph = body->graph;
    Block **copies = ARENA_ARRAY(graph->arena, Block *, VECTOR_LAST(&body->blocks)->id + 1);
    VECTOR_FOR_EACH(&body->blocks, each) {
        Block *original = *each, *copy = copies[original->id] = block_new(graph, original->frequency);
        for (Instruction *instruction = original->first; instruction != original->last; instruction = instruction->next)
            append_twin(duplication, copy, instruction);
        block_terminate(graph, copy, substituted_copy(&duplication->substitution, original->last),
                        original->successor_count);
    }
    Block *header = copies[body->header->id];
    header->header_state = substitute_state(&duplication->substitution, body->header->header_state);
    FOR_EACH_PHI(header, phi) phi->inputs[1] = substitute(&duplication->substitution, phi->inputs[1]);
    block_jump(graph, entry, header);
    VECTOR_FOR_EACH(&body->blocks, block) {
        link_copy(body, copies, *block);
        substitution_forget(&duplication->substitution, *block);
    }
    return copies;
}

// Makes one version of the loop take only that side of its branch. Each version keeps the frequencies of the whole.
static void specialize(Graph *graph, Block *branching, uint32_t side) {
    Block *kept = branching->successors[side];
    take_only_edge(graph, branching, side);
    kept->frequency = branching->frequency;
}

static void unswitch(Duplication *duplication, const LoopBody *body, Block *branching) {
    Graph *graph = body->graph;
    Block *choice = body->preheader, *entries[2];
    instruction_remove(choice->last);
    block_terminate(graph, choice, instruction_copy(graph, branching->last), 2);
    for (uint32_t side = 0; side < 2; side++)
        block_link(graph, choice, side, entries[side] = block_new(graph, choice->frequency));

    Block **copies = copy_loop(duplication, body, entries[0]);
    enter_loop_from(body, entries[1]);
    specialize(graph, copies[branching->id], 0);
    specialize(graph, branching, 1);
}

static bool unswitch_once(Compilation *compilation, uint32_t *growth) {
    Graph *graph = &compilation->graph;
    LoopBodies bodies = find_loop_bodies(graph);
    Duplication duplication = {0};
    VECTOR_FOR_EACH(&bodies, body) {
        uint32_t cost = cost_of_copy(body);
        Block *branching = cost && *growth + cost <= MAX_GROWTH ? find_invariant_branch(body) : NULL;
        if (!branching) continue;
        if (!duplication.graph) duplication_initialize(&duplication, graph);
        unswitch(&duplication, body, branching);
        *growth += cost;
    }
    if (!duplication.graph) return false;
    finish_duplication(&duplication);
    simplify(compilation);
    number_values(compilation);
    hoist_invariants(compilation);
    return true;
}

void unswitch_loops(Compilation *compilation) {
    uint32_t growth = 0;
    for (int round = 0; round < MAX_ROUNDS && unswitch_once(compilation, &growth); round++) continue;
}
