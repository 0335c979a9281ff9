// leaves.h: library methods written in C, which compiled code calls without a safepoint.
//
// Each takes its method's arguments and returns its result, or 0 for none. If the method would throw, or the case is
// one that it does not handle, it returns LEAF_DECLINED, having done nothing that matters; then the method itself is
// called.
#pragma once

#include "model/object.h"

enum { LEAF_DECLINED = INT32_MIN };
typedef enum { READS, WRITES } LeafEffect;

// LEAF(intrinsic, function, effect)
// clang-format off
#define LEAF_INTRINSICS(LEAF) \
    LEAF(ARRAYCOPY, leaf_array_copy, WRITES) \
    LEAF(VECTORIZED_MISMATCH, leaf_mismatch, READS) \
    LEAF(LATIN1_EQUALS, leaf_bytes_equal, READS) \
    LEAF(UTF16_EQUALS, leaf_bytes_equal, READS) \
    LEAF(LATIN1_COMPARE_TO, leaf_latin1_compare, READS) \
    LEAF(LATIN1_INDEX_OF_CHAR, leaf_latin1_index_of_char, READS) \
    LEAF(LATIN1_INDEX_OF, leaf_latin1_index_of, READS) \
    LEAF(LATIN1_INFLATE, leaf_inflate, WRITES) \
    LEAF(UTF16_COMPRESS, leaf_compress, WRITES) \
    LEAF(HAS_NEGATIVES, leaf_has_negatives, READS) \
    LEAF(ENCODE_ASCII, leaf_encode_ascii, WRITES)
// clang-format on

static inline bool is_valid_range(const Object *array, int32_t start, int32_t count) {
    return array && start >= 0 && count >= 0 && count <= array_length(array) - start;
}

static inline uint8_t *bytes_at(Object *array, int32_t index) { return ARRAY_ELEMENTS(uint8_t, array) + index; }
static inline uint16_t *chars_at(Object *array, int32_t index) { return ARRAY_ELEMENTS(uint16_t, array) + index; }

// The index of the first byte that differs, or `size`.
size_t first_difference(const uint8_t *left, const uint8_t *right, size_t size);
void widen_bytes(const uint8_t *from, uint16_t *to, int32_t count);
// Copies chars to bytes up to the first that has a `forbidden` bit, and returns how many it copied.
int32_t narrow_chars(const uint16_t *from, uint8_t *to, int32_t count, uint16_t forbidden);

int32_t leaf_array_copy(Object *source, int32_t source_index, Object *destination, int32_t destination_index,
                        int32_t count);
int32_t leaf_mismatch(Object *left, int64_t left_offset, Object *right, int64_t right_offset, int32_t length,
                      int32_t scale);
int32_t leaf_bytes_equal(Object *left, Object *right);

int32_t leaf_latin1_compare(Object *left, Object *right);
int32_t leaf_latin1_index_of_char(Object *text, int32_t character, int32_t start, int32_t end);
int32_t leaf_latin1_index_of(Object *text, int32_t length, Object *pattern, int32_t pattern_length, int32_t start);
int32_t leaf_inflate(Object *bytes, int32_t start, Object *chars, int32_t chars_start, int32_t count);
int32_t leaf_compress(Object *chars, int32_t start, Object *bytes, int32_t bytes_start, int32_t count);
int32_t leaf_has_negatives(Object *bytes, int32_t start, int32_t count);
int32_t leaf_encode_ascii(Object *chars, int32_t start, Object *bytes, int32_t bytes_start, int32_t count);
