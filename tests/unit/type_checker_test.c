// No VM is running: the definitions below stand in for those of runtime/, and no other class can be loaded.
#include "class_builder.h"
#include "classfile/flow.h"
#include "model/loader.h"
#include "runtime/loading.h"
#include "runtime/lookup.h"
#include "runtime/verifier/checker.h"

enum { FULL_FRAME = 255 };

Class *load_class(UNUSED Thread *thread, UNUSED Loader *loader, UNUSED const char *name) { return NULL; }
Field *lookup_field(UNUSED const Class *class, UNUSED const char *name, UNUSED const char *descriptor) { return NULL; }
Method *lookup_method(UNUSED const Class *class, UNUSED const char *name, UNUSED const char *descriptor) {
    return NULL;
}

// Returns the reason for rejecting the class, which the caller frees, or NULL.
static char *type_check(const ClassFile *file) {
    Class class = {.name = class_file_name(file), .file = file, .loader = &(Loader){0}};
    Rejection rejection = {0};
    return type_check_class(NULL, &class, NULL, &rejection) ? NULL : text_take(&rejection.message);
}

static void expect_verdict(const ClassRecipe *recipe, const char *words) {
    AUTO_FREE ClassFile *file = build_class(recipe);
    AUTO_FREE char *reason = type_check(file);
    if (words ? !reason || !strstr(reason, words) : reason != NULL)
        fail_msg("expected \"%s\", not \"%s\"", words ? words : "success", reason ? reason : "success");
}

#define EXPECT_PASS(...) expect_verdict(&(ClassRecipe){__VA_ARGS__}, NULL)
#define EXPECT_REJECTION(words, ...) expect_verdict(&(ClassRecipe){__VA_ARGS__}, words)

static void operands_and_locals_are_typed(UNUSED void **state) {
    EXPECT_PASS(.code = BYTES(OP_ILOAD_0, OP_I2L, OP_DUP2, OP_LCMP, OP_POP, OP_RETURN));
    EXPECT_REJECTION("underflow", .code = BYTES(OP_POP, OP_RETURN));
    EXPECT_REJECTION("overflow", .code = BYTES(OP_LCONST_0, OP_ICONST_0, OP_LCONST_0, OP_RETURN));
    EXPECT_REJECTION("Type 'X' is not assignable to integer", .code = BYTES(OP_ALOAD_1, OP_INEG, OP_RETURN));
    EXPECT_REJECTION("Bad local variable type", .code = BYTES(OP_ILOAD_2, OP_RETURN));
    EXPECT_REJECTION("Illegal local variable number", .code = BYTES(OP_LCONST_0, OP_LSTORE_3, OP_RETURN));
    EXPECT_REJECTION("in baload", .code = BYTES(OP_ILOAD_0, OP_NEWARRAY, TYPE_INT, OP_ILOAD_0, OP_BALOAD, OP_RETURN));
}

static void a_long_cannot_be_split(UNUSED void **state) {
    EXPECT_PASS(.code = BYTES(OP_LCONST_0, OP_ICONST_0, OP_DUP_X2, OP_RETURN));
    EXPECT_REJECTION("Bad type", .code = BYTES(OP_LCONST_0, OP_POP, OP_RETURN));
    EXPECT_REJECTION("Bad type", .code = BYTES(OP_LCONST_0, OP_DUP_X1, OP_RETURN));
    EXPECT_REJECTION("Bad type", .code = BYTES(OP_LCONST_0, OP_SWAP, OP_RETURN));
    EXPECT_REJECTION("Bad local",
                     .code = BYTES(OP_LCONST_0, OP_LSTORE_0, OP_ICONST_0, OP_ISTORE_1, OP_LLOAD_0, OP_RETURN));
}

static void branches_must_match_their_frames(UNUSED void **state) {
    Bytes branch = BYTES(OP_ILOAD_0, OP_IFEQ, U2(4), OP_NOP, OP_RETURN);
    EXPECT_PASS(.code = branch, .stack_map = BYTES(U2(1), 5));
    EXPECT_REJECTION("Expecting a stackmap frame", .code = branch);
    EXPECT_REJECTION("Inconsistent", .code = branch,
                     .stack_map = BYTES(U2(1), FULL_FRAME, U2(5), U2(1), VERIFY_FLOAT, U2(0)));
    EXPECT_REJECTION("bad offset", .code = branch, .stack_map = BYTES(U2(1), 2));
    EXPECT_REJECTION("format error", .code = branch, .stack_map = BYTES(U2(2), 5));
    EXPECT_REJECTION("falls through", .code = BYTES(OP_NOP));
}

static void a_handler_sees_every_store(UNUSED void **state) {
    Bytes code = BYTES(OP_ICONST_0, OP_ISTORE_1, OP_RETURN, OP_RETURN);
    Bytes frame = BYTES(U2(1), 64 + 3, VERIFY_NAMED, U2(CLASS_OBJECT));
    EXPECT_PASS(.code = code, .stack_map = frame, .handlers = BYTES(U2(0), U2(2), U2(3), U2(0)));
    EXPECT_REJECTION("exception handler", .code = code, .stack_map = frame,
                     .handlers = BYTES(U2(0), U2(3), U2(3), U2(0)));
}

static void objects_must_be_initialized(UNUSED void **state) {
    EXPECT_PASS(.code = BYTES(OP_NEW, U2(CLASS_X), OP_DUP, OP_INVOKESPECIAL, U2(METHOD_INIT), OP_GETFIELD,
                              U2(FIELD_NEXT), OP_RETURN));
    EXPECT_REJECTION("uninitialized 0", .code = BYTES(OP_NEW, U2(CLASS_X), OP_GETFIELD, U2(FIELD_NEXT), OP_RETURN));
    EXPECT_REJECTION("wrong <init>",
                     .code = BYTES(OP_NEW, U2(CLASS_OBJECT), OP_INVOKESPECIAL, U2(METHOD_INIT), OP_RETURN));
    EXPECT_REJECTION("must call super()", .name = "<init>", .method_flags = ACC_PUBLIC, .code = BYTES(OP_RETURN));
}

// ---- Mutation ----

static uint32_t next_random(uint64_t *seed) {
    *seed = *seed * 6364136223846793005 + 1442695040888963407;
    return (uint32_t)(*seed >> 33);
}

// What the collector relies on, for code that has been verified.
static void check_flow(const ClassFile *file, const MethodInfo *method) {
    Flow *flow = flow_analyze(file, method);
    const uint8_t *code = method_info_code(file, method);
    AUTO_FREE uint64_t *references =
        checked_calloc(slot_set_words(method->max_locals + method->max_stack), sizeof *references);
    for (int bci = 0; bci < method->code_length; bci += bytecode_length(code, bci)) {
        if (flow_block_at(flow, bci)->order < 0) continue;
        int depth = flow_reference_map(flow, bci, references);
        assert_in_range(depth, bytecode_stack_effect(file, code, bci).pops, method->max_stack);
        Opcode opcode = bytecode_opcode(code, bci);
        bool is_reference = opcode_table[opcode].type == TYPE_REFERENCE;
        if (opcode_has(opcode, OPCODE_LOADS))
            assert_int_equal(slot_set_has(references, bytecode_local(code, bci)), is_reference);
        else if (opcode_has(opcode, OPCODE_STORES))
            assert_int_equal(slot_set_has(references, method->max_locals + depth - 1), is_reference);
    }
    flow_free(flow);
}

// Returns how many of the mutants passed type checking.
static int try_mutants(const ClassRecipe *recipe, int count) {
    TEXT_SCOPE(original);
    original = assemble(recipe);
    AUTO_FREE uint8_t *bytes = checked_malloc(original.length);
    uint64_t seed = 1;
    int passed = 0;
    for (int round = 0; round < count; round++) {
        memcpy(bytes, original.characters, original.length);
        for (int changes = 1 + round % 2; changes > 0; changes--) {
            uint32_t value = next_random(&seed);
            bytes[next_random(&seed) % original.length] = (uint8_t)(value % 2 ? value / 2 : value / 2 % 20);
        }
        ParseError error;
        AUTO_FREE ClassFile *file = parse_exactly(bytes, original.length, &error);
        if (!file || file->major_version < JAVA_7_VERSION || file->method_count != 1) continue;
        AUTO_FREE char *reason = type_check(file);
        if (reason || !class_file_methods(file)->code) continue;
        check_flow(file, class_file_methods(file));
        passed++;
    }
    return passed;
}

static void mutants_are_rejected_or_sound(UNUSED void **state) {
    ClassRecipe loop = {
        .code = BYTES(OP_ILOAD_0, OP_I2L, OP_LSTORE_2, OP_ILOAD_0, OP_TABLESWITCH, 0, 0, 0, U4(20), U4(0), U4(0),
                      U4(-4),  //
                      OP_ALOAD_1, OP_DUP, OP_ASTORE_2, OP_IINC, 0, 1, OP_IFNULL, U2(-30), OP_RETURN),
        .stack_map = BYTES(U2(2), 0, 23),
        .line_tables = {BYTES(U2(0), U2(1), U2(24), U2(2))},
    };
    assert_true(try_mutants(&loop, 50000) > 1000);

    ClassRecipe subroutines = {
        .version = JAVA_5_VERSION,
        .code = BYTES(OP_JSR, U2(4), OP_RETURN, OP_ASTORE_2, OP_JSR, U2(5), OP_RET, 2, OP_ASTORE_3, OP_ILOAD_0,  //
                      OP_LOOKUPSWITCH, 0, 0, 0, U4(12), U4(0), OP_RET, 3, OP_POP, OP_GOTO, U2(-27)),
        .handlers = BYTES(U2(0), U2(26), U2(26), U2(0)),
    };
    try_mutants(&subroutines, 10000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operands_and_locals_are_typed),    cmocka_unit_test(a_long_cannot_be_split),
        cmocka_unit_test(branches_must_match_their_frames), cmocka_unit_test(a_handler_sees_every_store),
        cmocka_unit_test(objects_must_be_initialized),      cmocka_unit_test(mutants_are_rejected_or_sound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
