// base64.c: whole groups of Base64 (RFC 4648), eight at a time. A group is three bytes, or four characters.
#include "compiler/leaves/leaves.h"

#include <string.h>

#include "compiler/leaves/x86_64/vectors.h"

enum { GROUPS = 8, BATCH_BYTES = 3 * GROUPS, BATCH_CHARACTERS = 4 * GROUPS };
typedef int8_t Bytes __attribute__((vector_size(BATCH_CHARACTERS), aligned(1), may_alias));
typedef uint32_t Groups __attribute__((vector_size(BATCH_CHARACTERS)));

// The two characters in which the alphabets differ.
typedef struct {
    int8_t for_62, for_63;
} Alphabet;

static Alphabet alphabet_for(int32_t is_url) { return is_url ? (Alphabet){'-', '_'} : (Alphabet){'+', '/'}; }

WITH_AVX2 static ALWAYS_INLINE void encode_batch(const uint8_t *from, uint8_t *to, Alphabet alphabet) {
    __m256i halves = _mm256_set_m128i(load_128(from + BATCH_BYTES - sizeof(__m128i)), load_128(from));
    Groups bits =
        (Groups)_mm256_shuffle_epi8(halves, _mm256_setr_epi8(2, 1, 0, -1, 5, 4, 3, -1, 8, 7, 6, -1, 11, 10, 9, -1,  //
                                                             6, 5, 4, -1, 9, 8, 7, -1, 12, 11, 10, -1, 15, 14, 13, -1));
    Bytes values = (Bytes)(bits >> 18 | (bits >> 4 & 0x3f00) | (bits << 10 & 0x3f0000) | (bits << 24 & 0x3f000000));
    *(Bytes *)to = ((values < 26) & (values + 'A')) | ((values >= 26) & (values < 52) & (values + ('a' - 26))) |
                   ((values >= 52) & (values < 62) & (values + ('0' - 52))) | ((values == 62) & alphabet.for_62) |
                   ((values == 63) & alphabet.for_63);
}

WITH_AVX2 int32_t leaf_base64_encode(Object *encoder, Object *bytes, int32_t start, int32_t end, Object *text,
                                     int32_t text_start, int32_t is_url) {
    if (bytes == text || !is_valid_span(bytes, start, end) || !is_valid_range(text, text_start, 0))
        return LEAF_DECLINED;
    size_t groups = (size_t)(end - start) / 3;
    if ((end - start) % 3 || groups > (size_t)(array_length(text) - text_start) / 4) return LEAF_DECLINED;
    uint8_t *from = bytes_at(bytes, start), *to = bytes_at(text, text_start);
    for (; groups >= GROUPS; groups -= GROUPS, from += BATCH_BYTES, to += BATCH_CHARACTERS)
        encode_batch(from, to, alphabet_for(is_url));
    if (groups) {
        uint8_t rest[BATCH_CHARACTERS] = {0};
        encode_batch(memcpy(rest, from, 3 * groups), rest, alphabet_for(is_url));
        memcpy(to, rest, 4 * groups);
    }
    return 0;
}

// Decodes the groups that come before the first character outside the alphabet, and returns their number.
WITH_AVX2 static ALWAYS_INLINE size_t decode_batch(const uint8_t *from, uint8_t *to, Alphabet alphabet) {
    Bytes text = *(const Bytes *)from;
    Bytes is_upper = (text >= 'A') & (text <= 'Z'), is_lower = (text >= 'a') & (text <= 'z');
    Bytes is_digit = (text >= '0') & (text <= '9'), is_62 = text == alphabet.for_62, is_63 = text == alphabet.for_63;
    Groups values = (Groups)(((is_upper & text) - (is_upper & 'A')) | ((is_lower & text) - (is_lower & ('a' - 26))) |
                             ((is_digit & text) + (is_digit & (52 - '0'))) | (is_62 & 62) | (is_63 & 63));
    Groups bits = values << 18 | (values << 4 & 0x3f000) | (values >> 10 & 0xfc0) | values >> 24;
    __m256i halves = _mm256_shuffle_epi8(
        (__m256i)bits, _mm256_broadcastsi128_si256(_mm_setr_epi8(2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, 0, 0, 0, 0)));
    __m256i decoded = _mm256_permutevar8x32_epi32(halves, _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 0, 0));

    uint32_t invalid = ~(uint32_t)_mm256_movemask_epi8((__m256i)(is_upper | is_lower | is_digit | is_62 | is_63));
    if (LIKELY(!invalid)) {
        store_128(to, _mm256_castsi256_si128(decoded));
        _mm_storel_epi64((void *)(to + sizeof(__m128i)), _mm256_extracti128_si256(decoded, 1));
        return GROUPS;
    }
    size_t groups = (size_t)__builtin_ctz(invalid) / 4;
    uint8_t all[sizeof decoded];
    _mm256_storeu_si256((void *)all, decoded);
    memcpy(to, all, 3 * groups);
    return groups;
}

// Returns the number of bytes. The caller goes on from wherever this stops, and reports any error.
WITH_AVX2 int32_t leaf_base64_decode(Object *decoder, Object *text, int32_t start, int32_t end, Object *bytes,
                                     int32_t bytes_start, int32_t is_url, int32_t is_mime) {
    if (bytes == text || !is_valid_span(text, start, end) || !is_valid_range(bytes, bytes_start, 0))
        return LEAF_DECLINED;
    size_t groups = (size_t)MINIMUM((end - start) / 4, (array_length(bytes) - bytes_start) / 3), done = 0;
    uint8_t *from = bytes_at(text, start), *to = bytes_at(bytes, bytes_start);
    for (; done + GROUPS <= groups; done += GROUPS) {
        size_t decoded = decode_batch(from + 4 * done, to + 3 * done, alphabet_for(is_url));
        if (decoded < GROUPS) return (int32_t)(3 * (done + decoded));
    }
    uint8_t rest[BATCH_CHARACTERS] = {0};
    done += decode_batch(memcpy(rest, from + 4 * done, 4 * (groups - done)), to + 3 * done, alphabet_for(is_url));
    return (int32_t)(3 * done);
}
