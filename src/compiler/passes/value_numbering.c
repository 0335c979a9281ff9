// value_numbering.c: removes what is redundant given the code that dominates it.
//
// Values, tests and loads are handled in one walk because each feeds the others: a forwarded load makes two guards
// equal, and a decided branch leaves a phi with one input. Edges are cut as soon as they are known to be dead. Until
// the walk ends, the dominator tree is then out of date, but only in knowing less than it could.
#include "compiler/passes/optimizations.h"

#include "compiler/passes/editing.h"
#include "compiler/passes/known_memory.h"
#include "compiler/passes/metadata.h"
#include "compiler/passes/premises.h"

enum { MAX_COMPARED_PHIS = 16 };

typedef struct {
    Graph *graph;
    ValueTable values;
    Premises premises;
    KnownMemory memory;
    bool has_cut_edges;
} Numbering;

static bool is_by_power_of_two(const Instruction *division) {
    const Instruction *divisor = division->inputs[1];
    return is_constant(divisor) && divisor->bits > 0 && __builtin_popcountll((uint64_t)divisor->bits) == 1;
}

// Whether x % 8 is 0 does not depend on the sign of x.
static Test without_remainder(Graph *graph, Test test) {
    const Instruction *remainder = test.left;
    if (remainder->operation != IR_REMAINDER || test.relation > IF_NOT_EQUAL || !is_constant_of(test.right, 0) ||
        !is_by_power_of_two(remainder))
        return test;
    return test_of(remainder->inputs[0], test.relation == IF_EQUAL ? IF_NO_BITS : IF_ANY_BITS,
                   graph_constant(graph, remainder->type, remainder->inputs[1]->bits - 1));
}

static void reduce_division(Numbering *numbering, Instruction *division) {
    if (!is_by_power_of_two(division) ||
        !premises_show_natural(&numbering->premises, division->inputs[0], division->block))
        return;
    int64_t divisor = division->inputs[1]->bits;
    bool is_quotient = division->operation == IR_DIVIDE;
    division->operation = is_quotient ? IR_SHIFT_RIGHT_UNSIGNED : IR_AND;
    division->inputs[1] = is_quotient ? graph_constant(numbering->graph, IR_INT, __builtin_ctzll((uint64_t)divisor))
                                      : graph_constant(numbering->graph, division->type, divisor - 1);
}

static Verdict decide_comparison(Numbering *numbering, Instruction *comparison) {
    Test test = test_simplified(without_remainder(numbering->graph, test_in(comparison)));
    set_test(comparison, test);
    return premises_decide(&numbering->premises, test, comparison->block);
}

static Instruction *shared_value(Numbering *numbering, Instruction *instruction) {
    Instruction *equal = value_table_find(&numbering->values, instruction, instruction->block);
    if (!equal) value_table_add(&numbering->values, instruction, instruction, instruction->block);
    return equal;
}

// Gives an element whose index has become constant the form that the builder would have.
static void absorb_constant_index(Instruction *access) {
    const Instruction *index = access->inputs[1];
    if (access->access.alias != ALIAS_ELEMENT || !index || !is_constant(index) || index->bits < 0 ||
        index->bits >= INT32_MAX >> 4)
        return;
    access->access.offset += (int32_t)index->bits << access->access.scale;
    access->access.scale = 0;
    access->inputs[1] = NULL;
}

static Instruction *equal_of_load(Numbering *numbering, Instruction *load) {
    const Instruction *base = load->inputs[0];
    if (base->operation == IR_BOX && base->bits == load->bits) return base->inputs[1];
    if (is_ordinary_access(load)) return known_memory_find(&numbering->memory, load);
    return load->access.alias == ALIAS_IMMUTABLE ? shared_value(numbering, load) : NULL;
}

static Instruction *equal_of_phi(const Instruction *phi) {
    uint32_t same = 1;
    while (same < phi->input_count && (phi->inputs[same] == phi->inputs[0] || phi->inputs[same] == phi)) same++;
    if (same == phi->input_count) return phi->inputs[0];
    Instruction *other = phi->previous;
    for (int count = 0; other && count < MAX_COMPARED_PHIS; other = other->previous, count++)
        if (memcmp(other->inputs, phi->inputs, phi->input_count * sizeof *phi->inputs) == 0) return other;
    return NULL;
}

// An earlier value that the instruction always equals, or NULL.
static Instruction *equal_value(Numbering *numbering, Instruction *instruction) {
    Instruction *equal = fold(numbering->graph, instruction);
    if (!equal) equal = fold_metadata(numbering->graph, instruction);
    if (equal) return equal;
    switch (instruction->operation) {
    case IR_PHI: return equal_of_phi(instruction);
    case IR_LOAD: return equal_of_load(numbering, instruction);
    case IR_DIVIDE:
    case IR_REMAINDER: reduce_division(numbering, instruction); return shared_value(numbering, instruction);
    case IR_SELECT: {
        Verdict verdict = decide_comparison(numbering, instruction);
        if (verdict != SOMETIMES) return instruction->inputs[verdict == ALWAYS ? 2 : 3];
        return shared_value(numbering, instruction);
    }
    default: return has_property(instruction, IS_PURE) ? shared_value(numbering, instruction) : NULL;
    }
}

static void resolve_inputs(Instruction *instruction) {
    for (uint32_t index = 0; index < instruction->input_count; index++)
        instruction->inputs[index] = resolved(instruction->inputs[index]);
}

// Returns whether execution can go on.
static bool number_guard(Numbering *numbering, Instruction *guard) {
    Verdict verdict = decide_comparison(numbering, guard);
    if (verdict == ALWAYS) instruction_remove(guard);
    if (verdict == SOMETIMES) premises_add(&numbering->premises, test_in(guard), guard->block);
    if (verdict != NEVER) return true;
    fail_guard(guard);
    numbering->has_cut_edges = true;
    return false;
}

static void number_branch(Numbering *numbering, Instruction *branch) {
    Verdict verdict = decide_comparison(numbering, branch);
    if (verdict == SOMETIMES) return;
    take_only_edge(numbering->graph, branch->block, verdict == ALWAYS ? 0 : 1);
    numbering->has_cut_edges = true;
}

static void number_switch(Numbering *numbering, Instruction *choice) {
    const Instruction *key = choice->inputs[0];
    if (!is_constant(key) || (uint64_t)key->bits >= choice->table.length) return;
    take_only_edge(numbering->graph, choice->block, choice->table.targets[key->bits]);
    numbering->has_cut_edges = true;
}

static void number_value(Numbering *numbering, Instruction *instruction) {
    if (has_property(instruction, IS_ACCESS)) absorb_constant_index(instruction);
    Instruction *equal = equal_value(numbering, instruction);
    if (equal)
        instruction_replace(instruction, equal);
    else
        known_memory_advance(&numbering->memory, instruction);
}

static void number_instructions(Numbering *numbering, Block *block) {
    FOR_EACH_INSTRUCTION(block, instruction) {
        resolve_inputs(instruction);
        switch (instruction->operation) {
        case IR_BRANCH: number_branch(numbering, instruction); break;
        case IR_SWITCH: number_switch(numbering, instruction); break;
        case IR_GUARD:
            if (!number_guard(numbering, instruction)) return;
            break;
        default: number_value(numbering, instruction);
        }
    }
}

static bool has_lost_its_entries(const Block *block) {
    for (uint32_t index = 0; index < block->predecessor_count; index++)
        if (block->predecessors[index]->id < block->id) return false;
    return block->id != 0;
}

void number_values(Compilation *compilation) {
    Graph *graph = &compilation->graph;
    // There, a block may be entered by its back edges alone, and so outlive the blocks before it.
    if (graph->is_irreducible) return;
    Numbering numbering = {.graph = graph};
    value_table_initialize(&numbering.values, graph->arena, graph->instruction_count / 4);
    premises_initialize(&numbering.premises, graph);
    known_memory_initialize(&numbering.memory, graph);
    FOR_EACH_BLOCK(graph, block) {
        if (has_lost_its_entries(block)) {
            unlink_successors(block);
            continue;
        }
        premises_add_edge_into(&numbering.premises, block);
        premises_add_counters(&numbering.premises, block);
        known_memory_enter_block(&numbering.memory, block);
        number_instructions(&numbering, block);
        known_memory_leave_block(&numbering.memory, block);
    }
    if (numbering.has_cut_edges) graph_analyze(graph);
    graph_apply_replacements(graph);
    if (numbering.has_cut_edges) simplify(compilation);
}
