#include "runtime/assertions.h"
#include "runtime/input_arguments.h"
#include "runtime/properties.h"
#include "unit/testing.h"
#include "vm/command_line.h"
#include "vm/option_values.h"

#define PARSE(ignore_unrecognized, ...) parse(ignore_unrecognized, (const char *[]){__VA_ARGS__, NULL})

static bool parse(bool ignore_unrecognized, const char *const *words) {
    JavaVMOption given[16] = {0};
    JavaVMInitArgs arguments = {JNI_VERSION_10, 0, given, ignore_unrecognized};
    while (*words) given[arguments.nOptions++].optionString = (char *)*words++;
    return command_line_parse(&arguments);
}

static void sizes_have_units_and_do_not_overflow(void **state) {
    size_t size;
    assert_true(parse_size("12", &size) && size == 12);
    assert_true(parse_size("3G", &size) && size == 3 * GB);
    assert_true(parse_size("0x10k", &size) && size == 16 * KB);
    const char *const malformed[] = {"", "m", "-1", " 1", "1.5g", "1mb", "0x", "17179869184g", "18446744073709551616"};
    for (size_t index = 0; index < COUNT_OF(malformed); index++) assert_false(parse_size(malformed[index], &size));
}

static void later_options_win(void **state) {
    setenv("JAVA_TOOL_OPTIONS", "-Da='one two' -Db=tool -Xmx1g", true);
    assert_true(PARSE(false, "-Db=line", "-Dsun.java.command=Main", "-Xmx64m", "-Xss1000000", "-Xint", "-Xcomp"));
    unsetenv("JAVA_TOOL_OPTIONS");
    assert_string_equal(property_get("a"), "one two");
    assert_string_equal(property_get("b"), "line");
    assert_true(options.max_heap_size == 64 * MB && OPTION_IS_GIVEN(max_heap_size) && !OPTION_IS_GIVEN(new_size));
    assert_true(options.thread_stack_size == 977 && options.use_compiler && !options.use_interpreter);
    assert_int_equal(input_arguments.count, 8);
}

static void module_options_become_properties(void **state) {
    assert_true(PARSE(false, "--add-opens=a/b=c", "-Djdk.module.addopens.1=forged", "--add-opens=d/e=f",
                      "-Djdk.module.main=m", "-Xbootclasspath/a:x", "-Xbootclasspath/a:y"));
    assert_string_equal(property_get("jdk.module.addopens.0"), "a/b=c");
    assert_string_equal(property_get("jdk.module.addopens.1"), "d/e=f");
    assert_string_equal(property_get("jdk.module.main"), "m");
    assert_string_equal(property_get("jdk.boot.class.path.append"), "x:y");
}

static void the_most_specific_assertion_directive_wins(void **state) {
    assert_true(PARSE(false, "-ea:a.b.Kept", "-da:a.b...", "-ea:a...", "-ea:...", "-esa"));
    assert_true(assertions_enabled_for("a/b/Kept", false) && assertions_enabled_for("a/bc/Other", false));
    assert_false(assertions_enabled_for("a/b/c/Other", true) || assertions_enabled_for("z/Other", false));
    assert_true(assertions_enabled_for("Unnamed", false) && assertions_enabled_for("z/Other", true));
}

static void a_host_can_have_only_unknown_extensions_ignored(void **state) {
    assert_true(PARSE(true, "-Xunknown", "_unknown", "-XX:+Unknown", "-XX:+UseG1GC", "-XX:MaxGCPauseMillis=1"));
    assert_false(PARSE(true, "-unknown"));
    assert_false(PARSE(true, "-Xmx1q"));
    assert_false(PARSE(false, "-XX:+UseG2GC"));
    assert_false(PARSE(false, "-XX:"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_have_units_and_do_not_overflow),
        cmocka_unit_test(later_options_win),
        cmocka_unit_test(module_options_become_properties),
        cmocka_unit_test(the_most_specific_assertion_directive_wins),
        cmocka_unit_test(a_host_can_have_only_unknown_extensions_ignored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
