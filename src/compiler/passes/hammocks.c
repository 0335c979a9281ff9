#include "compiler/passes/hammocks.h"

#include "compiler/passes/metadata.h"

#include <float.h>

enum { MAX_DEPTH = 4 };

float share_of_successor(const Block *block, uint32_t index) {
    float total = block->successors[0]->frequency + block->successors[1]->frequency;
    return block->successors[index]->frequency / MAXIMUM(total, FLT_MIN);
}

static bool is_regular(const Instruction *value, const Loop *loop, int depth) {
    if (is_literal(value) || (loop && !loop_contains(loop, value->block))) return true;
    if (value->operation == IR_PHI) return is_loop_header(value->block) && step_of_counter(value);
    bool is_division = value->operation == IR_DIVIDE || value->operation == IR_REMAINDER;
    if (depth == 0 || !(is_division || has_property(value, IS_PURE))) return false;
    for (uint32_t index = 0; index < value->input_count; index++)
        if (!is_regular(value->inputs[index], loop, depth - 1)) return false;
    return true;
}

bool follows_pattern(const Instruction *branch) {
    const Loop *loop = branch->block->loop;
    return is_regular(branch->inputs[0], loop, MAX_DEPTH) && is_regular(branch->inputs[1], loop, MAX_DEPTH);
}

static bool concerns_type(const Instruction *value, int depth) {
    if (value->type == IR_REFERENCE || value->operation == IR_SYMBOL || is_metadata_load(value)) return true;
    for (uint32_t index = 0; depth > 0 && has_property(value, IS_PURE) && index < value->input_count; index++)
        if (concerns_type(value->inputs[index], depth - 1)) return true;
    return value->operation == IR_IS_SUBTYPE;
}

bool may_tell_type(const Instruction *comparison) {
    return concerns_type(comparison->inputs[0], MAX_DEPTH) || concerns_type(comparison->inputs[1], MAX_DEPTH);
}

int cost_ahead(const Instruction *instruction, const Instruction *branch) {
    switch (instruction->operation) {
    case IR_IS_SUBTYPE:
    case IR_FLOAT_DIVIDE:
    case IR_SQUARE_ROOT: return NEVER_AHEAD;
    case IR_DIVIDE:
    case IR_REMAINDER:
        return is_constant(instruction->inputs[1]) && instruction->inputs[1]->bits != 0 ? 5 : NEVER_AHEAD;
    case IR_LOAD: {
        // A field can be read wherever its object's type is known, which a comparison of plain numbers does not change.
        bool is_of_object = instruction->access.alias == ALIAS_FIELD || is_array_length(instruction);
        return is_of_object && !is_constant(instruction->inputs[0]) && !may_tell_type(branch) ? 1 : NEVER_AHEAD;
    }
    default: return !has_property(instruction, IS_PURE) ? NEVER_AHEAD : is_floating(instruction->type) ? 3 : 1;
    }
}

static bool is_truth(const Instruction *value) {
    if (value->operation == IR_AND) return is_truth(value->inputs[0]);
    return value->type == IR_INT && range_of(value).low == 0 && range_of(value).high == 1;
}

Instruction *insert_truth(Graph *graph, Instruction *position, Test test) {
    if (test.relation == IF_ANY_BITS && is_truth(test.left))
        return insert_binary(graph, position, IR_AND, test.left, test.right);
    return insert_select(graph, position, test, graph_constant(graph, IR_INT, 1), graph_constant(graph, IR_INT, 0));
}
