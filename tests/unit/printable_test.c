#include "base/printable.h"
#include "testing.h"

static void assert_shown_as(const char *name, const char *expected) {
    TEXT_SCOPE(text);
    text_append_printable(&text, name);
    assert_string_equal(text_string(&text), expected);
}

static void names_stay_text(UNUSED void **state) {
    assert_shown_as("订单", "订单");
    assert_shown_as("\xED\xA0\xBD\xED\xB8\x80 😀", "😀 😀");
    assert_shown_as("\x1B[2J\n\xC0\x80\xC2\x9B", "\\u001b[2J\\u000a\\u0000\\u009b");
    assert_shown_as("\xED\xA0\xBD!", "\\ud83d!");
    assert_shown_as("caf\xE9", "café");
}

static void figures_have_units_and_separators(UNUSED void **state) {
    assert_string_equal(size_figure(1023).text, "1023 B");
    assert_string_equal(size_figure(-3 * (int64_t)MB / 2).text, "-1.5 MB");
    assert_string_equal(count_figure(-123456).text, "-123,456");
    assert_string_equal(count_figure(INT64_MAX).text, "9,223,372,036,854,775,807");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(names_stay_text),
                                       cmocka_unit_test(figures_have_units_and_separators)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
