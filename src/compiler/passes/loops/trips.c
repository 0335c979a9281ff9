#include "compiler/passes/loops/trips.h"

#include "compiler/passes/optimizations.h"

enum { MAX_GROWTH = 1000 };  // Of the whole graph, in each pass.

// Returns whether the loop can be copied, which one with landing pads cannot.
static bool measure(TripCopier *copier) {
    VECTOR_FOR_EACH(&copier->body->blocks, each) {
        const Block *block = *each;
        if (!has_property(block->last, IS_TERMINATOR)) return false;
        FOR_EACH_INSTRUCTION(block, instruction) {
            Operation operation = instruction->operation;
            copier->phi_count += operation == IR_PHI && block == copier->body->header;
            copier->size += operation != IR_PHI && operation != IR_POLL && operation != IR_JUMP;
            copier->has_calls |= operation == IR_CALL_LEAF || operation == IR_COPY ||
                                 (has_property(instruction, IS_SAFEPOINT) && operation != IR_POLL);
        }
    }
    return true;
}

bool transform_innermost_loops(Compilation *compilation, uint32_t (*transform)(TripCopier *copier)) {
    Graph *graph = &compilation->graph;
    LoopBodies bodies = find_loop_bodies(graph);
    if (!bodies.count) return false;
    Duplication duplication;
    duplication_initialize(&duplication, graph);
    uint32_t growth = 0;
    VECTOR_FOR_EACH(&bodies, body) {
        TripCopier copier = {.body = body, .duplication = &duplication};
        if (growth < MAX_GROWTH && !body->loop->has_inner_loop && measure(&copier)) growth += transform(&copier);
    }
    if (!growth) return false;
    finish_duplication(&duplication);
    simplify(compilation);
    number_values(compilation);
    return true;
}

void begin_copies(TripCopier *copier) {
    const LoopBody *body = copier->body;
    copier->copies = ARENA_ARRAY(body->graph->arena, Block *, VECTOR_LAST(&body->blocks)->id + 1);
    Instruction **value = copier->state = ARENA_ARRAY(body->graph->arena, Instruction *, copier->phi_count);
    FOR_EACH_PHI(body->header, phi) *value++ = phi->inputs[0];
    copier->end = body->preheader;
    instruction_remove(body->preheader->last);
}

void bind_phis(const TripCopier *copier) {
    Instruction **value = copier->state;
    FOR_EACH_PHI(copier->body->header, phi) substitution_set(copier->body->substitution, phi, *value++);
}

// Whatever has been computed on the way to an exit may be used beyond it.
static void copy_exit(TripCopier *copier, const Block *original, uint32_t index, float scale) {
    const LoopBody *body = copier->body;
    Block *between = copy_exit_edge(body->graph, copier->copies[original->id], index, original->successors[index]);
    between->frequency *= scale;
    for (const Block *block = original; block != body->preheader; block = block->dominator) {
        FOR_EACH_INSTRUCTION(block, value) {
            add_twin(copier->duplication, value, substitute(body->substitution, value), between);
        }
    }
}

// `decided` is the block, if any, whose branch becomes a jump.
static void copy_block(TripCopier *copier, const Block *original, const Block *decided, float scale) {
    const LoopBody *body = copier->body;
    Graph *graph = body->graph;
    bool is_header = original == body->header;
    Block *copy = copier->copies[original->id] = block_new(graph, original->frequency * scale);
    for (uint32_t index = 0; !is_header && index < original->predecessor_count; index++) {
        const Block *from = original->predecessors[index];
        block_link(graph, copier->copies[from->id], from == decided ? 0 : successor_index(from, original), copy);
    }
    for (Instruction *instruction = original->first; instruction != original->last; instruction = instruction->next)
        if (!is_header || (instruction->operation != IR_PHI && instruction->operation != IR_POLL))
            block_append(copy, substituted_copy(body->substitution, instruction));

    if (original == decided) {
        block_terminate(graph, copy, instruction_new(graph, IR_JUMP, IR_VOID, 0), 1);
    } else if (original != body->latch) {
        block_terminate(graph, copy, substituted_copy(body->substitution, original->last), original->successor_count);
        for (uint32_t index = 0; index < original->successor_count; index++)
            if (!loop_contains(body->loop, original->successors[index])) copy_exit(copier, original, index, scale);
    }
}

void copy_trip(TripCopier *copier, float frequency, bool stays) {
    const LoopBody *body = copier->body;
    const Block *first = stays ? body->header->successors[staying_edge(body, body->header)] : body->header;
    float scale = frequency / MAXIMUM(first->frequency, FLT_MIN);
    bind_phis(copier);
    VECTOR_FOR_EACH(&body->blocks, block) copy_block(copier, *block, stays ? body->header : NULL, scale);
    copier->copies[body->header->id]->frequency = frequency;
    block_jump(body->graph, copier->end, copier->copies[body->header->id]);
    copier->end = copier->copies[body->latch->id];
    Instruction **value = copier->state;
    FOR_EACH_PHI(body->header, phi) *value++ = substitute(body->substitution, phi->inputs[1]);
}

void end_copies(const TripCopier *copier, float trips) {
    const LoopBody *body = copier->body;
    enter_loop_from(body, copier->end);
    Instruction **value = copier->state;
    FOR_EACH_PHI(body->header, phi) phi->inputs[0] = *value++;
    float scale = (trips + 1) / MAXIMUM(runs_per_entry(body, body->header), 1);
    VECTOR_FOR_EACH(&body->blocks, block) {
        (*block)->frequency *= scale;
        substitution_forget(body->substitution, *block);
    }
}
