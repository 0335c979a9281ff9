#include "jdk/native_names.h"

#include "unit/testing.h"

static void escapes_what_c_cannot_spell(UNUSED void **state) {
    TEXT_SCOPE(name);
    assert_true(append_short_native_name(&name, "a/b_c/Outer$Inner", "caf\xc3\xa9"));
    assert_string_equal(text_string(&name), "Java_a_b_1c_Outer_00024Inner_caf_000e9");
}

static void long_names_end_in_the_parameters(UNUSED void **state) {
    TEXT_SCOPE(name);
    assert_true(append_short_native_name(&name, "C", "f"));
    assert_true(append_native_parameters(&name, "(I[Ljava/lang/String;)J"));
    assert_string_equal(text_string(&name), "Java_C_f__I_3Ljava_lang_String_2");
}

static void refuses_names_that_would_read_as_escapes(UNUSED void **state) {
    TEXT_SCOPE(name);
    assert_false(append_short_native_name(&name, "a/1b", "f"));
    assert_false(append_short_native_name(&name, "a", "0f"));
    assert_true(append_short_native_name(&name, "a/4b", "f1"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(escapes_what_c_cannot_spell),
        cmocka_unit_test(long_names_end_in_the_parameters),
        cmocka_unit_test(refuses_names_that_would_read_as_escapes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
