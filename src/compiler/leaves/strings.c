// strings.c: searching, comparing and converting the contents of strings.
#include "compiler/leaves/leaves.h"

#include <string.h>

// Sixteen characters at a time, in whatever vectors the machine has.
enum { BATCH = 16 };
typedef uint8_t Bytes __attribute__((vector_size(BATCH), aligned(1), may_alias));
typedef uint16_t Chars __attribute__((vector_size(2 * BATCH), aligned(1), may_alias));
typedef uint64_t Word __attribute__((aligned(1), may_alias));

int32_t leaf_latin1_compare(Object *left, Object *right) {
    if (UNLIKELY(!left || !right)) return LEAF_DECLINED;
    int32_t common = MINIMUM(array_length(left), array_length(right));
    int32_t index = (int32_t)first_difference(bytes_at(left, 0), bytes_at(right, 0), (size_t)common);
    return index < common ? *bytes_at(left, index) - *bytes_at(right, index) : array_length(left) - array_length(right);
}

static int32_t index_in(Object *text, const uint8_t *found) {
    return found ? (int32_t)(found - bytes_at(text, 0)) : -1;
}

int32_t leaf_latin1_index_of_char(Object *text, int32_t character, int32_t start, int32_t end) {
    if (start < 0 || end < start || !is_valid_range(text, start, end - start) || (uint32_t)character > UINT8_MAX)
        return LEAF_DECLINED;
    return index_in(text, memchr(bytes_at(text, start), character, (size_t)(end - start)));
}

int32_t leaf_latin1_index_of(Object *text, int32_t length, Object *pattern, int32_t pattern_length, int32_t start) {
    if (!is_valid_range(text, 0, length) || !is_valid_range(pattern, 0, pattern_length) || !pattern_length || start < 0)
        return LEAF_DECLINED;
    const uint8_t *wanted = bytes_at(pattern, 0);
    for (int32_t last = length - pattern_length; start <= last; start++) {
        start = index_in(text, memchr(bytes_at(text, start), wanted[0], (size_t)(last - start) + 1));
        if (start < 0) break;
        if (first_difference(bytes_at(text, start), wanted, (size_t)pattern_length) == (size_t)pattern_length)
            return start;
    }
    return -1;
}

void widen_bytes(const uint8_t *from, uint16_t *to, int32_t count) {
    int32_t index = 0;
    for (; index <= count - BATCH; index += BATCH)
        *(Chars *)(to + index) = __builtin_convertvector(*(const Bytes *)(from + index), Chars);
    for (; index < count; index++) to[index] = from[index];
}

int32_t leaf_inflate(Object *bytes, int32_t start, Object *chars, int32_t chars_start, int32_t count) {
    if (!is_valid_range(bytes, start, count) || !is_valid_range(chars, chars_start, count)) return LEAF_DECLINED;
    widen_bytes(bytes_at(bytes, start), chars_at(chars, chars_start), count);
    return 0;
}

int32_t narrow_chars(const uint16_t *from, uint8_t *to, int32_t count, uint16_t forbidden) {
    int32_t index = 0;
    for (; index <= count - BATCH; index += BATCH) {
        const Word *words = (const Word *)(from + index);
        if ((words[0] | words[1] | words[2] | words[3]) & forbidden * UINT64_C(0x0001000100010001)) break;
        *(Bytes *)(to + index) = __builtin_convertvector(*(const Chars *)(from + index), Bytes);
    }
    for (; index < count && !(from[index] & forbidden); index++) to[index] = (uint8_t)from[index];
    return index;
}

// What the method returns for text that does not fit has changed between releases, so that case is left to it.
int32_t leaf_compress(Object *chars, int32_t start, Object *bytes, int32_t bytes_start, int32_t count) {
    if (!is_valid_range(chars, start, count) || !is_valid_range(bytes, bytes_start, count)) return LEAF_DECLINED;
    return narrow_chars(chars_at(chars, start), bytes_at(bytes, bytes_start), count, 0xff00) == count ? count
                                                                                                      : LEAF_DECLINED;
}

int32_t leaf_encode_ascii(Object *chars, int32_t start, Object *bytes, int32_t bytes_start, int32_t count) {
    if (!is_valid_range(chars, start, count) || !is_valid_range(bytes, bytes_start, count)) return LEAF_DECLINED;
    return narrow_chars(chars_at(chars, start), bytes_at(bytes, bytes_start), count, 0xff80);
}

int32_t leaf_has_negatives(Object *bytes, int32_t start, int32_t count) {
    if (!is_valid_range(bytes, start, count)) return LEAF_DECLINED;
    const uint8_t *next = bytes_at(bytes, start), *end = next + count;
    for (; end - next >= BATCH; next += BATCH)
        if ((((const Word *)next)[0] | ((const Word *)next)[1]) & UINT64_C(0x8080808080808080)) return true;
    uint8_t rest = 0;
    while (next < end) rest |= *next++;
    return rest >> 7;
}
