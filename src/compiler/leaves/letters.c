// letters.c: changing the case of ASCII text, and replacing a character in Latin-1 text, a word at a time.
//
// Each measure is 0 if nothing would change. Arrays of bytes take up whole words, and what pads the last stays zero.
#include "compiler/leaves/leaves.h"

#include "heap/access.h"
#include "model/library.h"

enum { WORD_SIZE = sizeof(uint64_t), LETTER_COUNT = 26, CASE_BIT = 'a' - 'A', SIGN_BIT = 0x80 };
#define EACH_BYTE(value) ((uint64_t)(value)*UINT64_C(0x0101010101010101))

static size_t word_count(const Object *bytes) { return ((size_t)array_length(bytes) + WORD_SIZE - 1) / WORD_SIZE; }

// The bit that tells the cases apart, in each ASCII byte that is in the alphabet that begins with `first`.
static uint64_t case_bits(uint64_t word, char first) {
    uint64_t signs = (word + EACH_BYTE(SIGN_BIT - first)) & ~(word + EACH_BYTE(SIGN_BIT - first - LETTER_COUNT));
    return signs / (SIGN_BIT / CASE_BIT) & EACH_BYTE(CASE_BIT);
}

// Only these languages have rules of their own for ASCII: their I has no dot in either case.
static bool is_turkic(const Object *language) {
    Object *code = load_reference(language, OFFSET_OF(string, value));
    return array_length(code) == 2 && (!memcmp(bytes_at(code, 0), "tr", 2) || !memcmp(bytes_at(code, 0), "az", 2));
}

static ALWAYS_INLINE int32_t measure_case(Object *text, const Object *language, char first) {
    if (UNLIKELY(!text || !language)) return LEAF_DECLINED;
    uint64_t all = 0, changes = 0;
    for (size_t index = 0; index < word_count(text); index++) {
        all |= ARRAY_ELEMENTS(uint64_t, text)[index];
        changes |= case_bits(ARRAY_ELEMENTS(uint64_t, text)[index], first);
    }
    if (all & EACH_BYTE(SIGN_BIT)) return LEAF_DECLINED;
    return !changes ? 0 : is_turkic(language) ? LEAF_DECLINED : array_length(text);
}

static ALWAYS_INLINE int32_t change_case(Object *text, Object *result, char first) {
    const uint64_t *words = ARRAY_ELEMENTS(uint64_t, text);
    for (size_t index = 0, count = word_count(text); index < count; index++)
        ARRAY_ELEMENTS(uint64_t, result)[index] = words[index] ^ case_bits(words[index], first);
    return 0;
}

int32_t leaf_lower_case_length(Object *text, Object *language) { return measure_case(text, language, 'A'); }
int32_t leaf_upper_case_length(Object *text, Object *language) { return measure_case(text, language, 'a'); }
int32_t leaf_to_lower_case(Object *text, Object *language, Object *result) { return change_case(text, result, 'A'); }
int32_t leaf_to_upper_case(Object *text, Object *language, Object *result) { return change_case(text, result, 'a'); }

// A zero would be found in the padding too.
int32_t leaf_replaced_length(Object *text, uint32_t old, uint32_t new) {
    if (UNLIKELY(!text || !old || (old | new) > UINT8_MAX)) return LEAF_DECLINED;
    return leaf_latin1_index_of_char(text, (int32_t)old, 0, array_length(text)) < 0 ? 0 : array_length(text);
}

int32_t leaf_replace(Object *text, uint32_t old, uint32_t new, Object *result) {
    const uint64_t *words = ARRAY_ELEMENTS(uint64_t, text), low_bits = ~EACH_BYTE(SIGN_BIT);
    for (size_t index = 0, count = word_count(text); index < count; index++) {
        uint64_t difference = words[index] ^ EACH_BYTE(old);
        uint64_t matches = ~(((difference & low_bits) + low_bits) | difference | low_bits) / SIGN_BIT;
        ARRAY_ELEMENTS(uint64_t, result)[index] = words[index] ^ matches * (old ^ new);
    }
    return 0;
}
