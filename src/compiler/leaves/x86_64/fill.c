// fill.c: Arrays.fill.
#include "compiler/leaves/leaves.h"

#include "compiler/leaves/x86_64/vectors.h"
#include "heap/access.h"
#include "model/class.h"

enum { MIN_WIDE_SIZE = 256, WIDE_STRIDE = 4 * sizeof(__m256i) };

// By the log2 of an element's size: what repeats it across a word.
static const uint64_t repeaters[] = {0x0101010101010101, 0x0001000100010001, 0x0000000100000001, 1};

static uint64_t repeated(uint64_t bits, int shift) {
    return (bits & UINT64_MAX >> (64 - (8 << shift))) * repeaters[shift];
}

static ALWAYS_INLINE void fill_both_ends(char *start, char *end, __m128i pattern, size_t size) {
    memcpy(start, &pattern, size);
    memcpy(end - size, &pattern, size);
}

// The stores between the first and the last are aligned, so that none straddles two lines of the cache.
WITH_AVX2 static void fill_wide(char *start, char *end, uint64_t word) {
    __m256i pattern = _mm256_set1_epi64x((int64_t)word);
    _mm256_storeu_si256((__m256i *)start, pattern);
    for (__m256i *next = (__m256i *)align_up((uintptr_t)start, sizeof pattern); end - (char *)next > WIDE_STRIDE;
         next += WIDE_STRIDE / sizeof pattern)
        next[0] = next[1] = next[2] = next[3] = pattern;
#pragma GCC unroll 4
    for (size_t rest = WIDE_STRIDE; rest; rest -= sizeof pattern) _mm256_storeu_si256((__m256i *)(end - rest), pattern);
}

// Stores may overlap, but each covers whole elements, so that no other thread sees half of one.
static ALWAYS_INLINE void fill_words(char *start, size_t size, uint64_t word) {
    __m128i pattern = from_halves(word, word);
    char *end = start + size;
    if (size >= MIN_WIDE_SIZE && cpu_has(CPU_AVX2)) {
        fill_wide(start, end, word);
    } else if (size >= sizeof pattern) {
        // From both ends to the middle.
        for (; start < end; start += sizeof pattern, end -= sizeof pattern)
            fill_both_ends(start, end, pattern, sizeof pattern);
    } else if (size >= 8) {
        fill_both_ends(start, end, pattern, 8);
    } else if (size >= 4) {
        fill_both_ends(start, end, pattern, 4);
    } else if (size >= 2) {
        fill_both_ends(start, end, pattern, 2);
    } else if (size) {
        *start = (char)word;
    }
}

static bool is_short_span(const Object *array, int32_t start, int32_t end) {
    return is_valid_span(array, start, end) && end - start <= MAX_UNPOLLED_LENGTH;
}

static NOINLINE int32_t fill_many(char *first, size_t size, uint64_t word) {
    if (word == repeated(word, 0))
        memset(first, (uint8_t)word, size);
    else
        fill_words(first, size, word);
    return 0;
}

int32_t leaf_fill(Object *array, int32_t start, int32_t end, uint64_t bits) {
    if (UNLIKELY(!is_short_span(array, start, end))) return LEAF_DECLINED;
    const Class *class = class_of(array);
    char *first = (char *)array + class->array_base + ((size_t)start << class->element_shift);
    size_t size = (size_t)(end - start) << class->element_shift;
    uint64_t word = repeated(bits, class->element_shift);
    if (size >= MIN_WIDE_SIZE) return fill_many(first, size, word);
    fill_words(first, size, word);
    return 0;
}

int32_t leaf_fill_references(Object *array, int32_t start, int32_t end, Object *value) {
    if (UNLIKELY(!is_short_span(array, start, end)) || (value && !is_instance(value, class_of(array)->component_type)))
        return LEAF_DECLINED;
    if (UNLIKELY(heap_barrier.is_logging)) snapshot_log_elements(array, start, end - start);
    char *first = (char *)array + reference_element_offset(start);
    size_t size = (size_t)(end - start) * reference_size;
    fill_words(first, size, references_are_narrow() ? repeated(reference_encode(value), 2) : (uintptr_t)value);
    if (value && size) card_mark_range(first, size);
    return 0;
}
