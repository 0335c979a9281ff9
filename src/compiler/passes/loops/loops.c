#include "compiler/passes/loops/loops.h"

#include "model/method.h"

LoopBodies find_loop_bodies(Graph *graph) {
    LoopBodies bodies = {.arena = graph->arena};
    if (!graph->loop_count || !has_regular_loops(graph)) return bodies;
    VECTOR_RESERVE(&bodies, graph->loop_count);
    LoopBody **by_header = ARENA_ARRAY(graph->arena, LoopBody *, graph->block_count);
    Substitution *substitution = ARENA_NEW(graph->arena, Substitution);
    substitution->graph = graph;
    for (uint32_t index = graph->loop_count; index-- > 0;) {
        Loop *loop = graph->loops[index];
        Block *header = loop->header;
        if (header->predecessor_count != 2) continue;
        VECTOR_PUSH(&bodies, (LoopBody){graph, loop, header, header->predecessors[0], header->predecessors[1],
                                        .blocks.arena = graph->arena, .substitution = substitution});
        by_header[header->id] = &VECTOR_LAST(&bodies);
    }
    FOR_EACH_BLOCK(graph, block) {
        for (const Loop *loop = block->loop; loop; loop = loop->parent)
            if (by_header[loop->header->id]) VECTOR_PUSH(&by_header[loop->header->id]->blocks, block);
    }
    return bodies;
}

void enter_loop_from(const LoopBody *body, Block *block) {
    block_terminate(body->graph, block, instruction_new(body->graph, IR_JUMP, IR_VOID, 0), 1);
    block->successors[0] = body->header;
    body->header->predecessors[0] = block;
}

bool may_speculate(const LoopBody *body, TrapReason reason) {
    const FrameState *state = body->header->header_state;
    return state && !profile_has_trap(LOAD_ACQUIRE(&state->method->profile), state->bci, reason);
}

void guard_entry(LoopBody *body, Test test, TrapReason reason) {
    if (test_verdict(test) == ALWAYS) return;
    if (!body->entry_state) {
        substitution_follow_edge(body->substitution, body->header, 0);
        body->entry_state = substitute_state(body->substitution, body->header->header_state);
        substitution_forget(body->substitution, body->header);
    }
    Instruction *guard = instruction_new(body->graph, IR_GUARD, IR_VOID, 2);
    set_test(guard, test);
    guard->trap = reason;
    guard->state = body->entry_state;
    insert_before(body->preheader->last, guard);
}
