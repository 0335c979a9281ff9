// hash_codes.c: the polynomial in 31 that is the hash code of a string or an array, eight elements at a time.
#include "compiler/leaves/leaves.h"

#include "compiler/leaves/x86_64/vectors.h"

enum { LANES = 8, MAX_EXPONENT = 4 * LANES };
typedef uint32_t Lanes __attribute__((vector_size(LANES * sizeof(uint32_t))));
typedef enum { UNSIGNED_BYTES, SIGNED_BYTES, CHARS, INTS } Elements;

// From 31^32 down to 1, modulo 2^32. The zeros after them cancel what is read beyond a run that fills no vector.
static const uint32_t powers[MAX_EXPONENT + 1 + LANES] = {
    0x7dd7bc01, 0x88303fdf, 0x14e8c841, 0x00acab9f, 0x294fe481, 0xf0d1075f, 0x395110c1, 0x01d9531f, 0x84304d01,
    0xfc018edf, 0x4a319941, 0x8685ba9f, 0x0c98f581, 0xe7a1d65f, 0xcdaa61c1, 0xc491e21f, 0x50a9de01, 0xe191dddf,
    0x59db6a41, 0xe1ddc99f, 0xee830681, 0x07b1a55f, 0x94e4b2c1, 0xf449711f, 0x94446f01, 0x67e12cdf, 0x34e63b41,
    0x01b4d89f, 0x000e1781, 0x0000745f, 0x000003c1, 0x0000001f, 0x00000001,
};

static uint32_t power(size_t exponent) { return powers[MAX_EXPONENT - exponent]; }

WITH_AVX2 static ALWAYS_INLINE __m256i load_elements(Elements kind, const void *elements, size_t index) {
    switch (kind) {
    case UNSIGNED_BYTES: return _mm256_cvtepu8_epi32(load_64((const uint8_t *)elements + index));
    case SIGNED_BYTES: return _mm256_cvtepi8_epi32(load_64((const int8_t *)elements + index));
    case CHARS: return _mm256_cvtepu16_epi32(load_128((const uint16_t *)elements + index));
    default: return load_256((const int32_t *)elements + index);
    }
}

// The terms of the eight elements at `index`, in a polynomial that has `remaining` terms from there on.
WITH_AVX2 static ALWAYS_INLINE Lanes terms(Elements kind, const void *elements, size_t index, size_t remaining) {
    return (Lanes)load_elements(kind, elements, index) * (Lanes)load_256(powers + MAX_EXPONENT + 1 - remaining);
}

// The hash so far is the sum of the lanes. An array of bytes is padded to whole words, so eight can always be read.
WITH_AVX2 static ALWAYS_INLINE int32_t hash(uint32_t initial, Elements kind, const void *elements, size_t count) {
    if (count < (kind < CHARS ? 1 : LANES)) {
        for (size_t index = 0; index < count; index++)
            initial = 31 * initial +
                      (kind == CHARS ? ((const uint16_t *)elements)[index] : ((const uint32_t *)elements)[index]);
        return (int32_t)initial;
    }
    if (UNLIKELY(count > MAX_UNPOLLED_LENGTH)) return LEAF_DECLINED;
    size_t index = (count - 1) % LANES + 1;
    Lanes sum = terms(kind, elements, 0, index) + (Lanes){initial * power(index)};
    for (; count - index >= MAX_EXPONENT; index += MAX_EXPONENT) {
        Lanes added = {0};
#pragma GCC unroll 4
        for (size_t part = 0; part < MAX_EXPONENT; part += LANES)
            added += terms(kind, elements, index + part, MAX_EXPONENT - part);
        sum = sum * power(MAX_EXPONENT) + added;
    }
    for (; index < count; index += LANES) sum = sum * power(LANES) + terms(kind, elements, index, LANES);
    return (int32_t)sum_of_words((__m256i)sum);
}

WITH_AVX2 int32_t leaf_latin1_hash(Object *text) {
    return text ? hash(0, UNSIGNED_BYTES, bytes_at(text, 0), (size_t)array_length(text)) : LEAF_DECLINED;
}

WITH_AVX2 int32_t leaf_utf16_hash(Object *text) {
    return text ? hash(0, CHARS, bytes_at(text, 0), (size_t)array_length(text) / 2) : LEAF_DECLINED;
}

WITH_AVX2 int32_t leaf_hash_bytes(Object *array) {
    return array ? hash(1, SIGNED_BYTES, bytes_at(array, 0), (size_t)array_length(array)) : 0;
}

WITH_AVX2 int32_t leaf_hash_chars(Object *array) {
    return array ? hash(1, CHARS, chars_at(array, 0), (size_t)array_length(array)) : 0;
}

WITH_AVX2 int32_t leaf_hash_ints(Object *array) {
    return array ? hash(1, INTS, ARRAY_ELEMENTS(int32_t, array), (size_t)array_length(array)) : 0;
}
