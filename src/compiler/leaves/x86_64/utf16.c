// utf16.c: comparing, searching and converting strings that take two bytes for each char.
#include "compiler/leaves/library_leaves.h"

#include <string.h>

#include "compiler/leaves/x86_64/vectors.h"

enum { BATCH = 8, WHOLE_BATCH = 0xffff };

// The contents of a string in either coding. Functions on it are inlined, so that `is_wide` is a constant.
typedef struct {
    const uint8_t *bytes;
    bool is_wide;
} Text;

static ALWAYS_INLINE Text text_in(Object *array, int32_t index, bool is_wide) {
    return (Text){bytes_at(array, index << is_wide), is_wide};
}

static ALWAYS_INLINE int32_t length_of(const Object *array, bool is_wide) { return array_length(array) >> is_wide; }

static ALWAYS_INLINE bool holds_text(const Object *array, int32_t start, int32_t count, bool is_wide) {
    return array && start >= 0 && count >= 0 && count <= length_of(array, is_wide) - start;
}

static ALWAYS_INLINE uint16_t char_in(Text text, ptrdiff_t index) {
    return text.is_wide ? ((const uint16_t *)text.bytes)[index] : text.bytes[index];
}

static ALWAYS_INLINE __m128i batch_in(Text text, ptrdiff_t index) {
    return text.is_wide ? load_128(text.bytes + 2 * index) : _mm_cvtepu8_epi16(load_64(text.bytes + index));
}

// Two bits for each char that is equal.
static ALWAYS_INLINE uint32_t matches(__m128i left, __m128i right) {
    return (uint32_t)_mm_movemask_epi8(_mm_cmpeq_epi16(left, right));
}

static ALWAYS_INLINE int32_t common_prefix(Text left, Text right, int32_t count) {
    int32_t index = 0;
    for (; index <= count - BATCH; index += BATCH) {
        uint32_t equal = matches(batch_in(left, index), batch_in(right, index));
        if (equal != WHOLE_BATCH) return index + __builtin_ctz(~equal) / 2;
    }
    while (index < count && char_in(left, index) == char_in(right, index)) index++;
    return index;
}

static ALWAYS_INLINE int32_t compare(Object *left, bool is_left_wide, Object *right) {
    if (UNLIKELY(!left || !right)) return LEAF_DECLINED;
    Text first = text_in(left, 0, is_left_wide), second = text_in(right, 0, true);
    int32_t left_length = length_of(left, is_left_wide), right_length = length_of(right, true);
    int32_t common = MINIMUM(left_length, right_length), index = common_prefix(first, second, common);
    return index < common ? char_in(first, index) - char_in(second, index) : left_length - right_length;
}

int32_t leaf_utf16_compare(Object *left, Object *right) { return compare(left, true, right); }
int32_t leaf_latin1_compare_to_utf16(Object *left, Object *right) { return compare(left, false, right); }

// The first index below `end` that has `first`, with `last` at `distance` after it; or -1.
static ALWAYS_INLINE int32_t find_pair(Text text, int32_t index, int32_t end, uint16_t first, uint16_t last,
                                       ptrdiff_t distance) {
    for (; index <= end - BATCH; index += BATCH) {
        uint32_t found = matches(batch_in(text, index), _mm_set1_epi16((int16_t)first)) &
                         matches(batch_in(text, index + distance), _mm_set1_epi16((int16_t)last));
        if (found) return index + __builtin_ctz(found) / 2;
    }
    for (; index < end; index++)
        if (char_in(text, index) == first && char_in(text, index + distance) == last) return index;
    return -1;
}

int32_t leaf_utf16_index_of_char(Object *text, int32_t character, int32_t start, int32_t end) {
    if (start < 0 || end < start || !holds_text(text, 0, end, true) || (uint32_t)character > UINT16_MAX)
        return LEAF_DECLINED;
    return find_pair(text_in(text, 0, true), start, end, (uint16_t)character, (uint16_t)character, 0);
}

// Text that keeps almost matching makes the search quadratic. That is left to Java, which can stop at a safepoint.
static ALWAYS_INLINE int32_t search(Object *text, int32_t length, Object *pattern, int32_t pattern_length,
                                    int32_t start, bool is_pattern_wide) {
    if (!holds_text(text, 0, length, true) || !holds_text(pattern, 0, pattern_length, is_pattern_wide) ||
        !pattern_length || start < 0)
        return LEAF_DECLINED;
    Text wanted = text_in(pattern, 0, is_pattern_wide);
    int32_t distance = pattern_length - 1;
    for (int64_t allowance = (int64_t)BATCH * length; allowance >= 0; start++) {
        start = find_pair(text_in(text, 0, true), start, length - distance, char_in(wanted, 0),
                          char_in(wanted, distance), distance);
        if (start < 0) return -1;
        int32_t matched = common_prefix(text_in(text, start, true), wanted, distance);
        if (matched == distance) return start;
        allowance -= matched;
    }
    return LEAF_DECLINED;
}

int32_t leaf_utf16_index_of(Object *text, int32_t length, Object *pattern, int32_t pattern_length, int32_t start) {
    return search(text, length, pattern, pattern_length, start, true);
}

int32_t leaf_utf16_index_of_latin1(Object *text, int32_t length, Object *pattern, int32_t pattern_length,
                                   int32_t start) {
    return search(text, length, pattern, pattern_length, start, false);
}

static uint16_t *wide_chars_at(Object *text, int32_t index) { return (uint16_t *)bytes_at(text, 0) + index; }

int32_t leaf_utf16_get_chars(Object *text, int32_t start, int32_t end, Object *chars, int32_t chars_start) {
    if (start < 0 || end < start || !holds_text(text, 0, end, true) || !is_valid_range(chars, chars_start, end - start))
        return LEAF_DECLINED;
    memcpy(chars_at(chars, chars_start), wide_chars_at(text, start), (size_t)(end - start) * sizeof(uint16_t));
    return 0;
}

int32_t leaf_inflate_to_utf16(Object *bytes, int32_t start, Object *text, int32_t text_start, int32_t count) {
    if (bytes == text || !is_valid_range(bytes, start, count) || !holds_text(text, text_start, count, true))
        return LEAF_DECLINED;
    widen_bytes(bytes_at(bytes, start), wide_chars_at(text, text_start), count);
    return 0;
}

int32_t leaf_utf16_encode_latin1(Object *text, int32_t start, Object *bytes, int32_t bytes_start, int32_t count) {
    if (bytes == text || !holds_text(text, start, count, true) || !is_valid_range(bytes, bytes_start, count))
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
