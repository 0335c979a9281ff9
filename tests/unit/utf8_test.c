#include "base/utf8.h"
#include "unit/testing.h"

static void every_unit_survives_a_round_trip(void **state) {
    for (uint32_t value = 0; value <= UINT16_MAX; value++) {
        uint16_t unit = (uint16_t)value, decoded;
        char bytes[4];
        size_t length = utf8_from_utf16(&unit, 1, bytes);
        assert_int_equal(length, strlen(bytes));
        assert_int_equal(length, utf8_length_of_utf16(&unit, 1));
        assert_true(utf8_is_valid(bytes, length));
        bool is_latin1;
        assert_int_equal(utf8_utf16_count(bytes, length, &is_latin1), 1);
        assert_int_equal(is_latin1, unit <= 0xFF);
        assert_int_equal(utf8_to_utf16(bytes, length, &decoded), 1);
        assert_int_equal(decoded, unit);
    }
}

static void latin1_encodes_zero_in_two_bytes(void **state) {
    const uint8_t units[] = {'a', 0, 0xE9};
    char bytes[6];
    uint8_t decoded[3];
    assert_int_equal(utf8_length_of_latin1(units, 3), 5);
    assert_int_equal(utf8_from_latin1(units, 3, bytes), 5);
    assert_string_equal(bytes, "a\xC0\x80\xC3\xA9");
    assert_int_equal(utf8_to_latin1(bytes, 5, decoded), 3);
    assert_memory_equal(decoded, units, 3);
}

static void malformed_text_is_invalid_but_decodes(void **state) {
    const char *const samples[] = {"\x80", "\xC3", "\xE2\x82", "\xC1\x81", "12345678\xFF", "\xF0\x9F\x98\x80"};
    for (size_t index = 0; index < COUNT_OF(samples); index++) {
        size_t length = strlen(samples[index]);
        uint16_t units[16];
        assert_false(utf8_is_valid(samples[index], length));
        assert_int_equal(utf8_to_utf16(samples[index], length, units), utf8_utf16_count(samples[index], length, NULL));
    }
    assert_false(utf8_is_valid("a\0b", 3));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_unit_survives_a_round_trip),
        cmocka_unit_test(latin1_encodes_zero_in_two_bytes),
        cmocka_unit_test(malformed_text_is_invalid_but_decodes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
