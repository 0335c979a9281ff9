// The method is `static void m(int, X)` with 4 locals, so the operand stack starts at slot 4.
#include "classfile/flow.h"

#include "class_builder.h"
#include "runtime/null_message.h"

static Flow *analyze(const ClassFile *file) { return flow_analyze(file, class_file_methods(file)); }

static uint64_t references_at(const Flow *flow, int bci) {
    uint64_t references;
    flow_reference_map(flow, bci, &references);
    return references;
}

static uint64_t live_in(const Flow *flow, int bci) { return *flow_live_in(flow, flow_block_index_at(flow, bci)); }

static void a_dead_local_stays_a_reference(UNUSED void **state) {
    AUTO_FREE ClassFile *file = BUILD_CLASS(.code = BYTES(OP_ALOAD_1, OP_ICONST_0, OP_DUP_X1, OP_POP, OP_LCONST_0,
                                                          OP_LSTORE_2, OP_LLOAD_2, OP_RETURN));
    Flow *flow = analyze(file);
    assert_int_equal(references_at(flow, 0), 1 << 1);
    assert_int_equal(references_at(flow, 1), 1 << 1 | 1 << 4);
    assert_int_equal(references_at(flow, 3), 1 << 1 | 1 << 5);
    assert_int_equal(live_in(flow, 0), 1 << 1);
    flow_free(flow);
}

static void a_loop_keeps_its_locals_live(UNUSED void **state) {
    AUTO_FREE ClassFile *file =
        BUILD_CLASS(.code = BYTES(OP_NOP, OP_ALOAD_1, OP_IFNULL, U2(9), OP_IINC, 0, 1, OP_GOTO, U2(-7), OP_RETURN));
    Flow *flow = analyze(file);
    assert_int_equal(flow->block_count, 4);
    assert_true(flow_block_at(flow, 1)->is_loop_header);
    assert_int_equal(flow_block_at(flow, 1)->predecessor_count, 2);
    assert_false(flow->is_irreducible);
    assert_int_equal(live_in(flow, 5), 1 << 0 | 1 << 1);
    assert_int_equal(references_at(flow, 8), 1 << 1);
    assert_int_equal(live_in(flow, 11), 0);
    flow_free(flow);
}

static void a_loop_with_two_entries_is_irreducible(UNUSED void **state) {
    AUTO_FREE ClassFile *file = BUILD_CLASS(.code = BYTES(OP_ILOAD_0, OP_IFEQ, U2(4), OP_NOP, OP_GOTO, U2(-1)));
    Flow *flow = analyze(file);
    assert_true(flow->is_irreducible);
    flow_free(flow);
}

static void a_handler_reads_what_a_store_would_hide(UNUSED void **state) {
    AUTO_FREE ClassFile *file =
        BUILD_CLASS(.code = BYTES(OP_ICONST_0, OP_ISTORE_1, OP_RETURN, OP_ALOAD_1, OP_ATHROW, OP_NOP),
                    .handlers = BYTES(U2(0), U2(2), U2(3), U2(0)));
    Flow *flow = analyze(file);
    assert_int_equal(references_at(flow, 1), 1 << 1);
    assert_int_equal(references_at(flow, 2), 0);
    assert_int_equal(references_at(flow, 3), 1 << 1 | 1 << 4);
    assert_int_equal(flow_block_at(flow, 5)->order, -1);
    flow_free(flow);
}

static void a_local_that_may_be_a_primitive_is_no_reference(UNUSED void **state) {
    AUTO_FREE ClassFile *file = BUILD_CLASS(.code = BYTES(OP_NOP, OP_ICONST_0, OP_ISTORE_1, OP_ACONST_NULL, OP_ASTORE_1,
                                                          OP_RETURN, OP_POP, OP_GOTO, U2(-7)),
                                            .handlers = BYTES(U2(1), U2(6), U2(6), U2(0)));
    Flow *flow = analyze(file);
    assert_int_equal(references_at(flow, 0), 0);
    assert_int_equal(references_at(flow, 5), 1 << 1);
    assert_int_equal(references_at(flow, 7), 0);
    flow_free(flow);
}

static void an_operand_that_may_be_a_primitive_is_no_reference(UNUSED void **state) {
    AUTO_FREE ClassFile *file =
        BUILD_CLASS(.code = BYTES(OP_ALOAD_1, OP_ILOAD_0, OP_IFEQ, U2(5), OP_POP, OP_ICONST_0, OP_RETURN));
    Flow *flow = analyze(file);
    assert_int_equal(references_at(flow, 5), 1 << 1 | 1 << 4);
    assert_int_equal(references_at(flow, 7), 1 << 1);
    flow_free(flow);
}

static void a_long_may_straddle_two_words(UNUSED void **state) {
    AUTO_FREE ClassFile *file = BUILD_CLASS(.max_locals = 70, .code = BYTES(OP_LCONST_0, OP_LSTORE, 63, OP_GOTO, U2(3),
                                                                            OP_LLOAD, 63, OP_RETURN));
    Flow *flow = analyze(file);
    const uint64_t *live = flow_live_in(flow, 1);
    assert_true(slot_set_has(live, 63) && slot_set_has(live, 64));
    flow_free(flow);
}

static void expect_null_message(const ClassFile *file, int bci, const char *expected) {
    TEXT_SCOPE(message);
    assert_true(describe_null_pointer(&message, file, class_file_methods(file), bci));
    assert_string_equal(text_string(&message), expected);
}

static void a_null_is_traced_to_its_source(UNUSED void **state) {
    AUTO_FREE ClassFile *file =
        BUILD_CLASS(.code = BYTES(OP_ALOAD_1, OP_GETFIELD, U2(FIELD_NEXT), OP_DUP, OP_GETFIELD, U2(FIELD_NEXT),
                                  OP_ASTORE_1, OP_ALOAD_1, OP_MONITORENTER, OP_RETURN));
    expect_null_message(file, 5, "Cannot read field \"next\" because \"<parameter2>.next\" is null");
    expect_null_message(file, 10, "Cannot enter synchronized block because \"<local1>\" is null");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dead_local_stays_a_reference),
        cmocka_unit_test(a_loop_keeps_its_locals_live),
        cmocka_unit_test(a_loop_with_two_entries_is_irreducible),
        cmocka_unit_test(a_handler_reads_what_a_store_would_hide),
        cmocka_unit_test(a_local_that_may_be_a_primitive_is_no_reference),
        cmocka_unit_test(an_operand_that_may_be_a_primitive_is_no_reference),
        cmocka_unit_test(a_long_may_straddle_two_words),
        cmocka_unit_test(a_null_is_traced_to_its_source),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
