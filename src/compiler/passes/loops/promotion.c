// promotion.c: carries a field that a loop updates from trip to trip in a phi, instead of loading it again.
//
// The stores stay, so memory is right wherever the loop is left. A cursor in a field thus becomes a counter.
#include "compiler/passes/locations.h"
#include "compiler/passes/loops/loops.h"

// The field is loaded again after whatever else may change it, which must be this rare.
#define MAX_SHARE_OF_RELOADS 0.1f

static bool accesses(const Instruction *instruction, Operation operation, const Instruction *load) {
    return instruction->operation == operation && is_same_location(instruction, load);
}

static bool may_change_unseen(const Instruction *instruction, const Instruction *load) {
    return !accesses(instruction, IR_STORE, load) && may_write(instruction, load);
}

static bool is_worth_promoting(const LoopBody *body, const Instruction *load) {
    float stores = 0, reloads = 0;
    VECTOR_FOR_EACH(&body->blocks, block) {
        FOR_EACH_INSTRUCTION((*block), instruction) {
            if (accesses(instruction, IR_STORE, load)) stores += (*block)->frequency;
            if (!may_change_unseen(instruction, load)) continue;
            // No load can follow a call that ends its block. And the call that initializes a class is skipped, and the
            // load with it, once another thread has done that and set the field.
            if (!instruction->next || instruction->operation == IR_CALL_RUNTIME) return false;
            reloads += (*block)->frequency;
        }
    }
    return stores > reloads && reloads <= MAX_SHARE_OF_RELOADS * load->block->frequency;
}

static Instruction *load_again(Graph *graph, const Instruction *load, Instruction *position) {
    Instruction *copy = instruction_copy(graph, load);
    insert_before(position, copy);
    return copy;
}

// Returns the field's value at the end of the block, given that at its start.
static Instruction *promote_in_block(Graph *graph, Block *block, const Instruction *load, Instruction *value) {
    FOR_EACH_INSTRUCTION(block, instruction) {
        if (accesses(instruction, IR_LOAD, load))
            instruction_replace(instruction, value);
        else if (accesses(instruction, IR_STORE, load))
            value = instruction->inputs[2];
        else if (may_change_unseen(instruction, load))
            value = load_again(graph, load, instruction->next);
    }
    return value;
}

bool promote_field(const LoopBody *body, const Instruction *load) {
    if (body->loop->has_inner_loop || !is_worth_promoting(body, load)) return false;
    Graph *graph = body->graph;
    Instruction **at_end = ARENA_ARRAY(graph->arena, Instruction *, VECTOR_LAST(&body->blocks)->id + 1);
    Instruction *carried = insert_phi(graph, body->header, load->type);
    carried->inputs[0] = load_again(graph, load, body->preheader->last);
    VECTOR_FOR_EACH(&body->blocks, each) {
        Block *block = *each;
        Instruction *value = block == body->header ? carried : at_end[block->predecessors[0]->id];
        if (block != body->header && block->predecessor_count > 1) {
            value = insert_phi(graph, block, load->type);
            for (uint32_t edge = 0; edge < value->input_count; edge++)
                value->inputs[edge] = at_end[block->predecessors[edge]->id];
        }
        at_end[block->id] = promote_in_block(graph, block, load, value);
    }
    carried->inputs[1] = at_end[body->latch->id];
    return true;
}
