#include "compiler/ir/fold.h"
#include "compiler/ir/value_table.h"
#include "compiler/ir/verify.h"
#include "compiler/passes/passes.h"
#include "unit/testing.h"

static Arena arena;
static Compilation compilation;
static Graph *const graph = &compilation.graph;
static Block *blocks[10];
static Instruction *x, *y;

static Instruction *number(int64_t value) { return graph_constant(graph, IR_INT, value); }

static Instruction *binary(Operation operation, Instruction *left, Instruction *right) {
    Instruction *instruction = instruction_new(graph, operation, left->type, 2);
    instruction->inputs[0] = left;
    instruction->inputs[1] = right;
    return instruction;
}

// Word n lists the successors of block n, with "-" for none. Every branch tests x < y.
static void make_graph(const char *edges) {
    arena_release(&arena);
    graph_initialize(graph, &arena);
    for (size_t index = 0; index < COUNT_OF(blocks); index++) blocks[index] = block_new(graph, 1);
    block_append(blocks[0], x = instruction_new(graph, IR_PARAMETER, IR_INT, 0));
    block_append(blocks[0], y = instruction_new(graph, IR_PARAMETER, IR_INT, 0));
    for (Block **block = blocks; *edges; block++, edges += strcspn(edges, " "), edges += *edges == ' ') {
        uint32_t count = (uint32_t)strspn(edges, "0123456789");
        Instruction *last =
            instruction_new(graph, (Operation[]){IR_RETURN, IR_JUMP, IR_BRANCH}[count], IR_VOID, count & 2);
        if (count == 2) set_test(last, test_of(x, IF_LESS, y));
        block_terminate(graph, *block, last, count);
        for (uint32_t index = 0; index < count; index++) block_link(graph, *block, index, blocks[edges[index] - '0']);
    }
    graph_analyze(graph);
}

// Of a block with two predecessors.
static Instruction *add_phi(Block *block, Instruction *first, Instruction *second) {
    Instruction *phi = binary(IR_PHI, first, second);
    block_prepend(block, phi);
    return phi;
}

static void set_result(Block *block, Instruction *value) {
    instruction_remove(block->last);
    block_terminate(graph, block, instruction_new(graph, IR_RETURN, IR_VOID, 1), 0);
    block->last->inputs[0] = value;
}

static void nested_loops_are_found(void **state) {
    make_graph("1 26 3 45 3 1 -");
    assert_null(verify_graph(graph).problem);
    assert_int_equal(graph->loop_count, 2);
    assert_false(graph->is_irreducible);
    assert_ptr_equal(blocks[4]->loop->header, blocks[3]);
    assert_ptr_equal(blocks[5]->loop->header, blocks[1]);
    assert_null(blocks[6]->loop);
    assert_ptr_equal(blocks[3]->loop->parent, blocks[1]->loop);
    assert_ptr_equal(common_dominator(blocks[4], blocks[6]), blocks[1]);
}

static void a_cycle_with_two_entries_is_no_loop(void **state) {
    make_graph("12 3 4 4 56 3 -");
    assert_true(graph->is_irreducible);
    assert_int_equal(graph->loop_count, 0);
    assert_ptr_equal(blocks[3]->dominator, blocks[0]);
    assert_ptr_equal(blocks[4]->dominator, blocks[0]);
}

static void the_verifier_finds_critical_edges_and_misplaced_uses(void **state) {
    make_graph("12 2 -");
    assert_string_equal(verify_graph(graph).problem, "an edge is critical");
    make_graph("12 3 3 -");
    block_prepend(blocks[1], binary(IR_ADD, x, y));
    set_result(blocks[3], blocks[1]->first);
    assert_string_equal(verify_graph(graph).problem, "a definition does not dominate its use");
}

static void folding_follows_java(void **state) {
    make_graph("-");
    assert_ptr_equal(fold(graph, binary(IR_DIVIDE, number(INT32_MIN), number(-1))), number(INT32_MIN));
    assert_ptr_equal(fold(graph, binary(IR_SHIFT_RIGHT_UNSIGNED, number(-1), number(60))), number(15));
    assert_null(fold(graph, binary(IR_REMAINDER, number(1), number(0))));
    assert_ptr_equal(fold(graph, binary(IR_SUBTRACT, binary(IR_ADD, x, number(3)), number(3))), x);

    Instruction *signed_half = binary(IR_DIVIDE, x, number(2));
    Instruction *unsigned_half = binary(IR_DIVIDE, binary(IR_AND, x, number(255)), number(2));
    assert_null(fold(graph, signed_half));
    assert_null(fold(graph, unsigned_half));
    assert_int_equal(signed_half->operation, IR_DIVIDE);
    assert_int_equal(unsigned_half->operation, IR_SHIFT_RIGHT);
}

static void ranges_decide_tests_unless_they_may_wrap(void **state) {
    make_graph("-");
    Instruction *byte = binary(IR_AND, x, number(255));
    assert_int_equal(test_verdict(test_of(byte, IF_BELOW, number(256))), ALWAYS);
    assert_int_equal(test_verdict(test_of(byte, IF_BELOW, number(255))), SOMETIMES);
    assert_int_equal(test_verdict(test_of(binary(IR_ADD, byte, number(1)), IF_LESS_OR_EQUAL, number(0))), NEVER);
    assert_int_equal(test_verdict(test_of(binary(IR_ADD, byte, number(INT32_MAX)), IF_LESS, number(0))), SOMETIMES);
}

static void values_are_shared_only_below_their_block(void **state) {
    make_graph("12 3 4 4 -");
    ValueTable table;
    value_table_initialize(&table, &arena, 0);
    Instruction *sum = binary(IR_ADD, x, y);
    value_table_add(&table, sum, sum, blocks[1]);
    assert_ptr_equal(value_table_find(&table, binary(IR_ADD, x, y), blocks[3]), sum);
    assert_null(value_table_find(&table, binary(IR_ADD, x, y), blocks[4]));
}

static void a_cycle_of_unused_values_is_dead(void **state) {
    make_graph("1 23 1 -");
    Instruction *counter = add_phi(blocks[1], x, x), *invariant = add_phi(blocks[1], y, y);
    invariant->inputs[1] = invariant;
    block_prepend(blocks[2], counter->inputs[1] = binary(IR_ADD, counter, number(1)));
    set_result(blocks[3], invariant);
    remove_redundant_phis(&compilation);
    remove_dead_code(&compilation);
    assert_null(verify_graph(graph).problem);
    assert_int_equal(blocks[1]->first->operation, IR_BRANCH);
    assert_ptr_equal(blocks[3]->last->inputs[0], y);
}

static uint32_t blocks_after_conversion(float probability) {
    make_graph("12 3 3 -");
    blocks[1]->frequency = probability;
    blocks[2]->frequency = 1 - probability;
    set_result(blocks[3], add_phi(blocks[3], x, y));
    convert_branches_to_selections(&compilation);
    assert_null(verify_graph(graph).problem);
    return graph->block_count;
}

static void only_an_unpredictable_branch_becomes_a_selection(void **state) {
    assert_int_equal(blocks_after_conversion(0.5f), 1);
    assert_int_equal(blocks_after_conversion(0.01f), 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nested_loops_are_found),
        cmocka_unit_test(a_cycle_with_two_entries_is_no_loop),
        cmocka_unit_test(the_verifier_finds_critical_edges_and_misplaced_uses),
        cmocka_unit_test(folding_follows_java),
        cmocka_unit_test(ranges_decide_tests_unless_they_may_wrap),
        cmocka_unit_test(values_are_shared_only_below_their_block),
        cmocka_unit_test(a_cycle_of_unused_values_is_dead),
        cmocka_unit_test(only_an_unpredictable_branch_becomes_a_selection),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
