// strings.c: converting the contents of strings.
#include "compiler/leaves/leaves.h"

#include <string.h>

// Sixteen characters at a time, in whatever vectors the machine has.
enum { BATCH = 16 };
typedef uint8_t Bytes __attribute__((vector_size(BATCH), aligned(1), may_alias));
typedef uint16_t Chars __attribute__((vector_size(2 * BATCH), aligned(1), may_alias));
typedef uint64_t Word __attribute__((aligned(1), may_alias));

static void widen_bytes(const uint8_t *from, uint16_t *to, int32_t count) {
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

// Copies chars to bytes up to the first that has a `forbidden` bit, and returns how many it copied.
static int32_t narrow_chars(const uint16_t *from, uint8_t *to, int32_t count, uint16_t forbidden) {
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

// ---- Strings in UTF-16, whose chars lie in arrays of bytes ----

static uint16_t *wide_chars_at(Object *text, int32_t index) { return (uint16_t *)bytes_at(text, 0) + index; }

int32_t leaf_utf16_get_chars(Object *text, int32_t start, int32_t end, Object *chars, int32_t chars_start) {
    if (start < 0 || end < start || !holds_text(text, UTF16, 0, end) ||
        !is_valid_range(chars, chars_start, end - start))
        return LEAF_DECLINED;
    memcpy(chars_at(chars, chars_start), wide_chars_at(text, start), (size_t)(end - start) * sizeof(uint16_t));
    return 0;
}

int32_t leaf_inflate_to_utf16(Object *bytes, int32_t start, Object *text, int32_t text_start, int32_t count) {
    if (bytes == text || !is_valid_range(bytes, start, count) || !holds_text(text, UTF16, text_start, count))
        return LEAF_DECLINED;
    widen_bytes(bytes_at(bytes, start), wide_chars_at(text, text_start), count);
    return 0;
}

int32_t leaf_utf16_encode_latin1(Object *text, int32_t start, Object *bytes, int32_t bytes_start, int32_t count) {
    if (bytes == text || !holds_text(text, UTF16, start, count) || !is_valid_range(bytes, bytes_start, count))
        return LEAF_DECLINED;
    return narrow_chars(wide_chars_at(text, start), bytes_at(bytes, bytes_start), count, 0xff00);
}

// As leaf_compress does, this leaves text that does not fit to the method.
int32_t leaf_utf16_compress(Object *text, int32_t start, Object *bytes, int32_t bytes_start, int32_t count) {
    return leaf_utf16_encode_latin1(text, start, bytes, bytes_start, count) == count ? count : LEAF_DECLINED;
}

int32_t leaf_encode_latin1(Object *chars, int32_t start, Object *bytes, int32_t bytes_start, int32_t count) {
    if (!is_valid_range(chars, start, count) || !is_valid_range(bytes, bytes_start, count)) return LEAF_DECLINED;
    return narrow_chars(chars_at(chars, start), bytes_at(bytes, bytes_start), count, 0xff00);
}
