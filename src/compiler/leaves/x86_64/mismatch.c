// mismatch.c: comparing arrays, and memory outside the heap.
#include "compiler/leaves/leaves.h"

#include "compiler/leaves/x86_64/vectors.h"
#include "os/fault_guard.h"

#include <string.h>

enum { BATCH = sizeof(__m128i), WIDE_STRIDE = 4 * sizeof(__m256i), ALL_EQUAL = 0xffff };

// Stops before the first stride that differs.
WITH_AVX2 static NOINLINE size_t skip_equal_strides(const uint8_t *left, const uint8_t *right, size_t size) {
    size_t index = 0;
    for (; size - index >= WIDE_STRIDE; index += WIDE_STRIDE) {
        __m256i difference = _mm256_setzero_si256();
#pragma GCC unroll 4
        for (size_t part = 0; part < WIDE_STRIDE; part += sizeof(__m256i))
            difference |= load_256(left + index + part) ^ load_256(right + index + part);
        if (!_mm256_testz_si256(difference, difference)) break;
    }
    return index;
}

// The index of the first byte that differs, or `size`. The last batch ends where the bytes do.
static ALWAYS_INLINE size_t first_difference(const uint8_t *left, const uint8_t *right, size_t size) {
    size_t index = size >= 2 * WIDE_STRIDE && cpu_has(CPU_AVX2) ? skip_equal_strides(left, right, size) : 0;
    for (; size >= BATCH; index += BATCH) {
        size_t start = MINIMUM(index, size - BATCH);
        uint32_t equal = (uint32_t)_mm_movemask_epi8(_mm_cmpeq_epi8(load_128(left + start), load_128(right + start)));
        if (equal != ALL_EQUAL) return start + (size_t)__builtin_ctz(~equal);
        if (start == size - BATCH) return size;
    }
    if (size >= sizeof(uint64_t) && memcmp(left, right, sizeof(uint64_t)) == 0) index = sizeof(uint64_t);
    while (index < size && left[index] == right[index]) index++;
    return index;
}

typedef struct {
    const uint8_t *left, *right;
    size_t size, result;
} Comparison;

static void run_comparison(void *context) {
    Comparison *comparison = context;
    comparison->result = first_difference(comparison->left, comparison->right, comparison->size);
}

// The index of the first element that differs, or the complement of the number left unchecked: none.
int32_t leaf_mismatch(Object *left, int64_t left_offset, Object *right, int64_t right_offset, int32_t length,
                      int32_t scale) {
    Comparison comparison = {unsafe_bytes(left, left_offset), unsafe_bytes(right, right_offset),
                             .size = (size_t)length << scale};
    if (left && right)
        comparison.result = first_difference(comparison.left, comparison.right, comparison.size);
    else if (!run_guarding_faults(run_comparison, &comparison))
        return LEAF_DECLINED;
    return comparison.result == comparison.size ? ~0 : (int32_t)(comparison.result >> scale);
}

// Texts of one length are mostly equal, so this looks at all, from both ends to the middle.
static ALWAYS_INLINE bool are_equal_batches(const uint8_t *left, const uint8_t *right, size_t size) {
    __m128i difference = _mm_setzero_si128();
#pragma GCC unroll 4
    for (size_t done = 0; done < WIDE_STRIDE / 2; done += BATCH) {
        if (2 * done >= size) break;
        size_t last = size - BATCH - done;
        difference |=
            (load_128(left + done) ^ load_128(right + done)) | (load_128(left + last) ^ load_128(right + last));
    }
    return _mm_testz_si128(difference, difference);
}

// The elements of a byte array start at a word's boundary, and the object ends at one.
int32_t leaf_bytes_equal(Object *left, Object *right) {
    if (UNLIKELY(!left || !right)) return LEAF_DECLINED;
    size_t size = (size_t)array_length(left);
    if (size != (size_t)array_length(right)) return false;
    if (size > WIDE_STRIDE) return memcmp(bytes_at(left, 0), bytes_at(right, 0), size) == 0;
    if (size >= BATCH) return are_equal_batches(bytes_at(left, 0), bytes_at(right, 0), size);
    const uint64_t *left_words = ARRAY_ELEMENTS(uint64_t, left), *right_words = ARRAY_ELEMENTS(uint64_t, right);
    if (size > sizeof(uint64_t) && *left_words++ != *right_words++) return false;
    return !size || (*left_words ^ *right_words) << (-8 * size & 63) == 0;
}
