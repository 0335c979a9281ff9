#include "class_builder.h"

#define RETURNS .code = BYTES(OP_RETURN)

static void expect_error(const ClassRecipe *recipe, ParseErrorKind kind, const char *words) {
    TEXT_SCOPE(bytes);
    bytes = assemble(recipe);
    ParseError error;
    assert_null(parse_exactly(bytes.characters, bytes.length, &error));
    assert_int_equal(error.kind, kind);
    if (!strstr(error.message, words)) fail_msg("\"%s\" lacks \"%s\"", error.message, words);
}

#define EXPECT_FORMAT_ERROR(words, ...) expect_error(&(ClassRecipe){__VA_ARGS__}, PARSE_CLASS_FORMAT_ERROR, words)

static void a_class_survives_being_moved(UNUSED void **state) {
    ClassFile *parsed = BUILD_CLASS(.descriptor = "(J[DLa)b;)Z", RETURNS);
    AUTO_FREE ClassFile *file = memcpy(checked_malloc(parsed->size), parsed, parsed->size);
    free(parsed);

    assert_string_equal(class_file_name(file), "X");
    assert_string_equal(class_file_super_name(file), "java/lang/Object");
    assert_string_equal(constant_member_name(file, FIELD_NEXT), "next");
    assert_int_equal(constant_tag(file, CONSTANT_COUNT), CONSTANT_NONE);
    const MethodInfo *method = class_file_methods(file);
    assert_int_equal(method->hash, member_hash("m", "(J[DLa)b;)Z"));
    assert_int_equal(method->argument_slots, 4);
    assert_int_equal(method->result_type, TYPE_BOOLEAN);
    assert_int_equal(descriptor_result_type(method_info_descriptor(file, method)), TYPE_BOOLEAN);
    assert_int_equal(*method_info_code(file, method), OP_RETURN);
}

static void line_tables_are_joined(UNUSED void **state) {
    AUTO_FREE ClassFile *file =
        BUILD_CLASS(.code = BYTES(OP_NOP, OP_NOP, OP_NOP, OP_NOP, OP_RETURN),
                    .line_tables = {BYTES(U2(1), U2(900), U2(4), U2(902)), BYTES(U2(3), U2(7))});
    const int lines[] = {-1, 900, 900, 7, 902};
    for (int bci = 0; bci < 5; bci++)
        assert_int_equal(method_info_line_number(file, class_file_methods(file), bci), lines[bci]);
}

static void attributes_after_a_long_one_are_found(UNUSED void **state) {
    static const uint8_t nops[5001];
    AUTO_FREE ClassFile *file = BUILD_CLASS(.code = {nops, sizeof nops}, .line_tables = {BYTES(U2(5000), U2(3))});
    assert_int_equal(method_info_line_number(file, class_file_methods(file), 5000), 3);
}

static void every_prefix_is_truncated(UNUSED void **state) {
    TEXT_SCOPE(bytes);
    bytes = assemble(&(ClassRecipe){RETURNS});
    ParseError error;
    for (size_t length = 0; length < bytes.length; length++) {
        assert_null(parse_exactly(bytes.characters, length, &error));
        assert_string_equal(error.message, "Truncated class file");
    }
    assert_null(parse_exactly(bytes.characters, bytes.length + 1, &error));
    assert_string_equal(error.message, "Extra bytes at the end of class file X");
}

static void malformed_classes_are_refused(UNUSED void **state) {
    EXPECT_FORMAT_ERROR("Illegal class modifiers", .class_flags = ACC_FINAL | ACC_ABSTRACT, RETURNS);
    EXPECT_FORMAT_ERROR("illegal modifiers", .method_flags = ACC_PUBLIC | ACC_PRIVATE, RETURNS);
    EXPECT_FORMAT_ERROR("Illegal method name", .name = "<m>", RETURNS);
    EXPECT_FORMAT_ERROR("Illegal UTF8", .name = "overlong \xc1\x81", RETURNS);
    EXPECT_FORMAT_ERROR("contains illegal character", .descriptor = "(Ljava.lang.String;)V", RETURNS);
    EXPECT_FORMAT_ERROR("illegal signature", .name = "<clinit>", RETURNS);
    EXPECT_FORMAT_ERROR("Absent Code", .name = "m");
    EXPECT_FORMAT_ERROR("native or abstract", .method_flags = ACC_NATIVE, RETURNS);
    EXPECT_FORMAT_ERROR("can't fit", .max_locals = 1, RETURNS);
    EXPECT_FORMAT_ERROR("exception table range", RETURNS, .handlers = BYTES(U2(0), U2(2), U2(0), U2(0)));
    EXPECT_FORMAT_ERROR("LineNumberTable", RETURNS, .line_tables = {BYTES(U2(1), U2(1))});
    expect_error(&(ClassRecipe){.version = 62, RETURNS}, PARSE_UNSUPPORTED_CLASS_VERSION_ERROR, "more recent");
    expect_error(&(ClassRecipe){.class_flags = ACC_MODULE, RETURNS}, PARSE_NO_CLASS_DEF_FOUND_ERROR, "ACC_MODULE");
}

static void a_subroutine_is_copied_for_each_call(UNUSED void **state) {
    AUTO_FREE ClassFile *file =
        BUILD_CLASS(.version = JAVA_5_VERSION,
                    .code = BYTES(OP_JSR, U2(7), OP_JSR, U2(4), OP_RETURN, OP_ASTORE_2, OP_IINC, 0, 1, OP_RET, 2),
                    .line_tables = {BYTES(U2(0), U2(10), U2(7), U2(20))});
    const MethodInfo *method = class_file_methods(file);
    Bytes expected = BYTES(OP_ACONST_NULL, OP_GOTO_W, U4(12), OP_ACONST_NULL, OP_GOTO_W, U4(15), OP_RETURN,  //
                           OP_ASTORE_2, OP_IINC, 0, 1, OP_GOTO_W, U4(-11),                                   //
                           OP_ASTORE_2, OP_IINC, 0, 1, OP_GOTO_W, U4(-14));
    assert_int_equal(method->flags, METHOD_SUBROUTINES_INLINED);
    assert_int_equal(method->code_length, expected.length);
    assert_memory_equal(method_info_code(file, method), expected.bytes, expected.length);
    assert_int_equal(method_info_line_number(file, method, 12), 10);
    assert_int_equal(method_info_line_number(file, method, 23), 20);
    MethodInfo original = class_file_original_code(file, method);
    assert_int_equal(*method_info_code(file, &original), OP_JSR);
}

// As in `for (;;) try { ... } finally { if (i == 0) continue; }`.
static void a_subroutine_may_be_left_by_a_branch(UNUSED void **state) {
    AUTO_FREE ClassFile *file =
        BUILD_CLASS(.version = JAVA_5_VERSION,
                    .code = BYTES(OP_JSR, U2(4), OP_RETURN, OP_ASTORE_2, OP_ILOAD_0, OP_IFEQ, U2(-6), OP_RET, 2));
    const MethodInfo *method = class_file_methods(file);
    assert_int_equal(method->flags, METHOD_SUBROUTINES_INLINED);
    assert_int_equal(bytecode_branch_target(method_info_code(file, method), 9), 0);
}

static void a_recursive_subroutine_is_bad(UNUSED void **state) {
    AUTO_FREE ClassFile *file =
        BUILD_CLASS(.version = JAVA_5_VERSION,
                    .code = BYTES(OP_JSR, U2(4), OP_RETURN, OP_ASTORE_2, OP_JSR, U2(-1), OP_RET, 2));
    assert_int_equal(class_file_methods(file)->flags, METHOD_BAD_SUBROUTINES);
}

static ClassFile *parse_trusted(const ClassRecipe *recipe, ParseError *error) {
    TEXT_SCOPE(bytes);
    bytes = assemble(recipe);
    return class_file_parse((const uint8_t *)bytes.characters, bytes.length, &(ParseOptions){.trusted = true}, error);
}

static void no_subroutine_survives_without_verification(UNUSED void **state) {
    ParseError error;
    AUTO_FREE ClassFile *file =
        parse_trusted(&(ClassRecipe){.code = BYTES(OP_JSR, U2(4), OP_RETURN, OP_ASTORE_2, OP_RET, 2)}, &error);
    assert_int_equal(class_file_methods(file)->flags, METHOD_SUBROUTINES_INLINED);
    assert_null(parse_trusted(
        &(ClassRecipe){.code = BYTES(OP_JSR, U2(4), OP_RETURN, OP_ASTORE_2, OP_JSR, U2(-1), OP_RET, 2)}, &error));
    assert_string_equal(error.message, "Subroutines cannot be inlined in class file X");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_class_survives_being_moved),
        cmocka_unit_test(line_tables_are_joined),
        cmocka_unit_test(attributes_after_a_long_one_are_found),
        cmocka_unit_test(every_prefix_is_truncated),
        cmocka_unit_test(malformed_classes_are_refused),
        cmocka_unit_test(a_subroutine_is_copied_for_each_call),
        cmocka_unit_test(a_subroutine_may_be_left_by_a_branch),
        cmocka_unit_test(a_recursive_subroutine_is_bad),
        cmocka_unit_test(no_subroutine_survives_without_verification),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
