// string_search.c: comparing and searching the contents of strings, in either coding.
//
// The last batch of a run ends where the run does, and so may begin before it. That stays within the array's object,
// whose header is as large as a vector.
#include "compiler/leaves/leaves.h"

#include <string.h>

#include "compiler/leaves/x86_64/vectors.h"

_Static_assert(ARRAY_BASE_ALIGNED >= sizeof(__m128i), "a batch may begin in the header");

// The C library's search is the faster once its start is paid for. A delimiter is mostly found before that.
enum { MIN_MEMCHR_LENGTH = 128, NEAR_LENGTH = 32 };

// Every function on a Text is inlined, so that its coding is a constant.
typedef struct {
    const uint8_t *bytes;
    Coding coding;
} Text;

static ALWAYS_INLINE Text text_in(Object *array, int32_t index, Coding coding) {
    return (Text){bytes_at(array, index << coding), coding};
}

static ALWAYS_INLINE uint16_t char_in(Text text, ptrdiff_t index) {
    return text.coding == UTF16 ? ((const uint16_t *)text.bytes)[index] : text.bytes[index];
}

static ALWAYS_INLINE int32_t batch_length(Coding coding) { return (int32_t)sizeof(__m128i) >> coding; }

static ALWAYS_INLINE __m128i batch_in(Text text, ptrdiff_t index, Coding coding) {
    if (coding != text.coding) return _mm_cvtepu8_epi16(load_64(text.bytes + index));
    return load_128(text.bytes + index * (1 << coding));
}

static ALWAYS_INLINE __m128i batch_of(uint16_t character, Coding coding) {
    return coding == UTF16 ? _mm_set1_epi16((int16_t)character) : _mm_set1_epi8((char)character);
}

// A bit for each byte of the characters that are equal.
static ALWAYS_INLINE uint32_t matches(__m128i left, __m128i right, Coding coding) {
    return (uint32_t)_mm_movemask_epi8(coding == UTF16 ? _mm_cmpeq_epi16(left, right) : _mm_cmpeq_epi8(left, right));
}

static ALWAYS_INLINE int32_t common_prefix(Text left, Text right, int32_t count) {
    Coding coding = MAXIMUM(left.coding, right.coding);
    int32_t last = count - batch_length(coding);
    for (int32_t index = 0;; index += batch_length(coding)) {
        int32_t start = MINIMUM(index, last);
        uint32_t different = matches(batch_in(left, start, coding), batch_in(right, start, coding), coding) ^ 0xffff;
        different >>= (index - start) << coding;
        if (different) return index + (__builtin_ctz(different) >> coding);
        if (index >= last) return count;
    }
}

// The first index from `index` up to `end` that has `first`, with `second` at `distance` after it; or -1.
static ALWAYS_INLINE int32_t find_pair(Text text, int32_t index, int32_t end, uint16_t first, uint16_t second,
                                       ptrdiff_t distance) {
    Coding coding = text.coding;
    if (index >= end) return -1;
    for (int32_t last = end - batch_length(coding);; index += batch_length(coding)) {
        int32_t start = MINIMUM(index, last);
        uint32_t found = matches(batch_in(text, start, coding), batch_of(first, coding), coding) &
                         matches(batch_in(text, start + distance, coding), batch_of(second, coding), coding);
        found >>= (index - start) << coding;
        if (found) return index + (__builtin_ctz(found) >> coding);
        if (index >= last) return -1;
    }
}

static ALWAYS_INLINE int32_t compare(Object *left, Coding left_coding, Object *right, Coding right_coding) {
    if (UNLIKELY(!left || !right)) return LEAF_DECLINED;
    Text first = text_in(left, 0, left_coding), second = text_in(right, 0, right_coding);
    int32_t left_length = array_length(left) >> left_coding, right_length = array_length(right) >> right_coding;
    int32_t common = MINIMUM(left_length, right_length);
    // In a sort or a search, most pairs differ at once.
    int32_t index = common && char_in(first, 0) != char_in(second, 0) ? 0 : common_prefix(first, second, common);
    return index < common ? char_in(first, index) - char_in(second, index) : left_length - right_length;
}

int32_t leaf_latin1_compare(Object *left, Object *right) { return compare(left, LATIN1, right, LATIN1); }
int32_t leaf_latin1_compare_to_utf16(Object *left, Object *right) { return compare(left, LATIN1, right, UTF16); }
int32_t leaf_utf16_compare(Object *left, Object *right) { return compare(left, UTF16, right, UTF16); }

static NOINLINE int32_t find_far_byte(Object *text, uint32_t byte, int32_t start, int32_t end) {
    const uint8_t *found = memchr(bytes_at(text, start), (int)byte, (size_t)(end - start));
    return found ? (int32_t)(found - bytes_at(text, 0)) : -1;
}

static ALWAYS_INLINE int32_t find_char(Object *text, Coding coding, uint32_t character, int32_t start, int32_t end) {
    if (UNLIKELY(start < 0 || end < start || !holds_text(text, coding, 0, end) || character >> (8 << coding)))
        return LEAF_DECLINED;
    bool is_long = coding == LATIN1 && end - start >= MIN_MEMCHR_LENGTH;
    int32_t near_end = is_long ? start + NEAR_LENGTH : end;
    int32_t index = find_pair(text_in(text, 0, coding), start, near_end, (uint16_t)character, (uint16_t)character, 0);
    return index < 0 && is_long ? find_far_byte(text, character, near_end, end) : index;
}

int32_t leaf_latin1_index_of_char(Object *text, int32_t character, int32_t start, int32_t end) {
    return find_char(text, LATIN1, (uint32_t)character, start, end);
}

int32_t leaf_utf16_index_of_char(Object *text, int32_t character, int32_t start, int32_t end) {
    return find_char(text, UTF16, (uint32_t)character, start, end);
}

// Compares the pattern wherever both of its ends match. Text that keeps almost matching makes that quadratic, and is
// left to Java, which can stop at a safepoint.
static ALWAYS_INLINE int32_t search(Object *text, Coding coding, int32_t length, Object *pattern, Coding pattern_coding,
                                    int32_t pattern_length, int32_t start) {
    if (UNLIKELY(!holds_text(text, coding, 0, length) || !holds_text(pattern, pattern_coding, 0, pattern_length) ||
                 !pattern_length || start < 0))
        return LEAF_DECLINED;
    Text wanted = text_in(pattern, 0, pattern_coding);
    int32_t distance = pattern_length - 1;
    for (int64_t allowance = (int64_t)batch_length(coding) * length; allowance >= 0; start++) {
        start = find_pair(text_in(text, 0, coding), start, length - distance, char_in(wanted, 0),
                          char_in(wanted, distance), distance);
        if (start < 0) return -1;
        int32_t matched = common_prefix(text_in(text, start, coding), wanted, distance);
        if (matched == distance) return start;
        allowance -= matched;
    }
    return LEAF_DECLINED;
}

int32_t leaf_latin1_index_of(Object *text, int32_t length, Object *pattern, int32_t pattern_length, int32_t start) {
    return search(text, LATIN1, length, pattern, LATIN1, pattern_length, start);
}

int32_t leaf_utf16_index_of(Object *text, int32_t length, Object *pattern, int32_t pattern_length, int32_t start) {
    return search(text, UTF16, length, pattern, UTF16, pattern_length, start);
}

int32_t leaf_utf16_index_of_latin1(Object *text, int32_t length, Object *pattern, int32_t pattern_length,
                                   int32_t start) {
    return search(text, UTF16, length, pattern, LATIN1, pattern_length, start);
}
