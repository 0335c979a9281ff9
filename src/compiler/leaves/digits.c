// digits.c: the decimal text of an int or a long. Its length is hard to predict, so up to eight digits take no branch.
#include "compiler/leaves/leaves.h"

#include <string.h>

enum { GROUP_LENGTH = 8, GROUP_LIMIT = 100000000 };
#define ZEROS UINT64_C(0x3030303030303030)

_Static_assert(ARRAY_BASE_ALIGNED - GROUP_LENGTH >= OBJECT_HEADER_SIZE, "a group never reaches back to the mark");

static uint64_t magnitude_of(int64_t value) { return value < 0 ? -(uint64_t)value : (uint64_t)value; }

int32_t leaf_long_string_size(int64_t value) {
    // clang-format off
    static const uint64_t powers_of_ten[] = {
        1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000, 1000000000, 10000000000, 100000000000,
        1000000000000, 10000000000000, 100000000000000, 1000000000000000, 10000000000000000, 100000000000000000,
        1000000000000000000, 10000000000000000000u};
    // clang-format on
    uint64_t magnitude = magnitude_of(value) | 1;
    int estimate = (64 - __builtin_clzll(magnitude)) * 1233 >> 12;  // That is log10(2), from below.
    return estimate + (magnitude >= powers_of_ten[estimate]) + (value < 0);
}

int32_t leaf_int_string_size(int32_t value) { return leaf_long_string_size(value); }

// A digit in each byte, the most significant lowest. Each step splits all lanes in two, dividing by multiplication.
static uint64_t digits_of(uint32_t group) {
    uint64_t lanes = group / 10000 | (uint64_t)(group % 10000) << 32;
    uint64_t hundreds = (lanes * 10486 >> 20) & 0x0000007f0000007f;
    lanes = hundreds | (lanes - 100 * hundreds) << 16;
    uint64_t tens = (lanes * 103 >> 10) & 0x000f000f000f000f;
    return tens | (lanes - 10 * tens) << 8;
}

// What lies before the first digit, in the text or in the array's header, is written back as it was.
static ALWAYS_INLINE int32_t write_decimal(int64_t value, int32_t end, Object *text) {
    if (UNLIKELY(!is_valid_range(text, 0, end))) return LEAF_DECLINED;
    uint64_t rest = magnitude_of(value), word;
    for (; rest >= GROUP_LIMIT; rest /= GROUP_LIMIT, end -= GROUP_LENGTH) {
        if (UNLIKELY(end < GROUP_LENGTH)) return LEAF_DECLINED;
        word = digits_of((uint32_t)(rest % GROUP_LIMIT)) | ZEROS;
        memcpy(bytes_at(text, end - GROUP_LENGTH), &word, sizeof word);
    }
    uint64_t digits = digits_of((uint32_t)rest);
    int unused_bits = __builtin_ctzll(digits | UINT64_C(1) << 56) & -8;
    int32_t start = end - GROUP_LENGTH + unused_bits / 8 - (value < 0);
    if (UNLIKELY(start < 0)) return LEAF_DECLINED;

    uint64_t used = UINT64_MAX << unused_bits;
    memcpy(&word, bytes_at(text, end - GROUP_LENGTH), sizeof word);
    word = (word & ~used) | ((digits | ZEROS) & used);
    memcpy(bytes_at(text, end - GROUP_LENGTH), &word, sizeof word);
    if (value < 0) *bytes_at(text, start) = '-';
    return start;
}

int32_t leaf_int_get_chars(int32_t value, int32_t end, Object *text) { return write_decimal(value, end, text); }
int32_t leaf_long_get_chars(int64_t value, int32_t end, Object *text) { return write_decimal(value, end, text); }
