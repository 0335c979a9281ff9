// fill.c: Arrays.fill.
#include "compiler/leaves/leaves.h"

#include "heap/access.h"
#include "model/class.h"

typedef uint64_t Vector __attribute__((vector_size(16), aligned(1), may_alias));
enum { STRIDE = 4 * sizeof(Vector), MIN_MEMSET_SIZE = 256 };

// By the log2 of an element's size: what repeats it across a word.
static const uint64_t repeaters[] = {0x0101010101010101, 0x0001000100010001, 0x0000000100000001, 1};

static uint64_t repeated(uint64_t bits, int shift) {
    return (bits & UINT64_MAX >> (64 - (8 << shift))) * repeaters[shift];
}

static ALWAYS_INLINE void fill_both_ends(char *start, char *end, Vector pattern, size_t size) {
    memcpy(start, &pattern, size);
    memcpy(end - size, &pattern, size);
}

// Stores may overlap, but each covers whole elements, so that no other thread sees half of one.
static void fill_words(char *start, size_t size, uint64_t word) {
    Vector pattern = {word, word};
    char *end = start + size;
    if (size >= sizeof(Vector)) {
        for (; end - start > STRIDE; start += STRIDE) {
            Vector *vectors = (Vector *)start;
            vectors[0] = vectors[1] = vectors[2] = vectors[3] = pattern;
        }
        for (; start < end - sizeof(Vector); start += sizeof(Vector)) *(Vector *)start = pattern;
        *(Vector *)(end - sizeof(Vector)) = pattern;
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

int32_t leaf_fill(Object *array, int32_t start, int32_t end, uint64_t bits) {
    if (UNLIKELY(!is_short_span(array, start, end))) return LEAF_DECLINED;
    const Class *class = class_of(array);
    char *first = (char *)array + class->array_base + ((size_t)start << class->element_shift);
    size_t size = (size_t)(end - start) << class->element_shift;
    uint64_t word = repeated(bits, class->element_shift);
    if (size >= MIN_MEMSET_SIZE && word == repeated(bits, 0))
        memset(first, (uint8_t)bits, size);
    else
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
