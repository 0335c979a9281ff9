// utf8.c: UTF-8 from strings in UTF-16, and to strings of both codings. What is malformed is left to the library.
//
// Measuring takes the input for well formed. Filling checks it, and the room, for which a thread that changes the bytes
// in between would otherwise have to be trusted. A last batch may begin in the array's header.
#include "compiler/leaves/leaves.h"

#include "compiler/leaves/x86_64/vectors.h"

enum {
    BATCH = sizeof(__m128i),
    BATCH_CHARS = BATCH / sizeof(uint16_t),
    MAX_SIZE = 1 << 27,
    ASCII_LIMIT = 0x80,
    CONTINUATION = 0x80,
    PAYLOAD = 0x3f
};
enum { HIGH_SURROGATE = 0xd800, LOW_SURROGATE = 0xdc00, SURROGATE_BITS = 10, SUPPLEMENTARY = 0x10000 };

// By the number of bytes in a sequence: what marks the first, and the least code point.
static const uint8_t markers[] = {[2] = 0xc0, [3] = 0xe0, [4] = 0xf0};
static const uint32_t least_code_points[] = {[2] = ASCII_LIMIT, [3] = 0x800, [4] = SUPPLEMENTARY};

static ALWAYS_INLINE bool is_surrogate(uint32_t code_point) { return code_point >> 11 == HIGH_SURROGATE >> 11; }

// The batch at `next` or, if that would pass `end`, the last one. `bits` has a bit for each byte from `next` on.
static ALWAYS_INLINE __m128i batch_before(const uint8_t *next, const uint8_t *end, uint32_t *bits) {
    const uint8_t *start = MINIMUM(next, end - BATCH);
    *bits = UINT32_MAX << (next - start);
    return load_128(start);
}

static ALWAYS_INLINE uint32_t signs_of(__m128i bytes) { return (uint32_t)_mm_movemask_epi8(bytes); }

// ---- Encoding ----

// Two bits for each character that has none of the mask's bits but these.
static ALWAYS_INLINE uint32_t chars_like(__m128i chars, uint16_t mask, uint16_t bits) {
    return signs_of(_mm_cmpeq_epi16(chars & _mm_set1_epi16((int16_t)mask), _mm_set1_epi16((int16_t)bits)));
}

int32_t leaf_utf8_size(Object *text) {
    if (UNLIKELY(!text || array_length(text) > MAX_SIZE)) return LEAF_DECLINED;
    int32_t length = array_length(text) >> UTF16, savings = 0;  // On three bytes for each character, counted twice.
    uint32_t bits;
    for (const uint8_t *next = bytes_at(text, 0), *end = next + (length << UTF16); next < end; next += BATCH) {
        __m128i batch = batch_before(next, end, &bits);
        uint32_t within_two = chars_like(batch, 0xf800, 0) | chars_like(batch, 0xf800, HIGH_SURROGATE);
        savings += __builtin_popcount(within_two & bits) + __builtin_popcount(chars_like(batch, 0xff80, 0) & bits);
    }
    return 3 * length - savings / 2;
}

static ALWAYS_INLINE uint8_t *put_sequence(uint8_t *to, uint32_t code_point, int size) {
    for (int index = size - 1; index > 0; index--, code_point >>= 6) to[index] = CONTINUATION | (code_point & PAYLOAD);
    to[0] = (uint8_t)(markers[size] | code_point);
    return to + size;
}

// Characters of one or two bytes each, without a branch that the spaces between words would make unpredictable.
static ALWAYS_INLINE uint8_t *put_short_sequences(uint8_t *to, __m128i chars) {
    __m128i is_pair = _mm_cmpgt_epi16(chars, _mm_set1_epi16(ASCII_LIMIT - 1));
    uint32_t pair_bits = signs_of(is_pair);
    if (!pair_bits) {
        _mm_storeu_si64(to, _mm_packus_epi16(chars, chars));
        return to + BATCH_CHARS;
    }
    __m128i payloads = _mm_srli_epi16(chars, 6) | _mm_slli_epi16(chars & _mm_set1_epi16(PAYLOAD), 8);
    __m128i pairs = payloads | _mm_set1_epi16((int16_t)(markers[2] | CONTINUATION << 8));
    uint16_t sequences[BATCH_CHARS];
    store_128(sequences, _mm_blendv_epi8(chars, pairs, is_pair));
#pragma GCC unroll 8
    for (int index = 0; index < BATCH_CHARS; to += 1 + (pair_bits >> 2 * index & 1), index++)
        memcpy(to, &sequences[index], sizeof *sequences);
    return to;
}

int32_t leaf_encode_utf8(Object *text, int32_t replaces, Object *bytes) {
    const uint16_t *next = (const uint16_t *)bytes_at(text, 0), *end = next + (array_length(text) >> UTF16);
    uint8_t *to = bytes_at(bytes, 0), *limit = to + array_length(bytes);
    while (next < end) {
        if (*next < least_code_points[3] && end - next >= BATCH_CHARS && limit - to >= BATCH &&
            chars_like(load_128(next), 0xf800, 0) == UINT16_MAX) {
            to = put_short_sequences(to, load_128(next));
            next += BATCH_CHARS;
            continue;
        }
        uint32_t character = *next++;
        if (character < ASCII_LIMIT && to < limit) {
            *to++ = (uint8_t)character;
        } else if (character < least_code_points[3] && limit - to >= 2) {
            to = put_sequence(to, character, 2);
        } else if (!is_surrogate(character) && limit - to >= 3) {
            to = put_sequence(to, character, 3);
        } else {
            uint32_t high = character - HIGH_SURROGATE, low = (next < end ? *next++ : 0u) - LOW_SURROGATE;
            if ((high | low) >> SURROGATE_BITS || limit - to < 4) return LEAF_DECLINED;
            to = put_sequence(to, SUPPLEMENTARY + (high << SURROGATE_BITS | low), 4);
        }
    }
    return 0;
}

// ---- Decoding ----

// A bit for each byte from `least` up.
static ALWAYS_INLINE uint32_t bytes_from(__m128i batch, uint8_t least) {
    return signs_of(_mm_cmpeq_epi8(_mm_max_epu8(batch, _mm_set1_epi8((char)least)), batch));
}

int32_t leaf_plan_decoding(Object *bytes, int32_t start, int32_t count) {
    enum { FIRST_BEYOND_LATIN1 = 0xc4 };
    if (UNLIKELY(!is_valid_range(bytes, start, count) || count > MAX_SIZE)) return LEAF_DECLINED;
    if (!leaf_has_negatives(bytes, start, count)) return count << DECODED_SIZE_SHIFT | DECODED_IS_ASCII;
    uint32_t wide = 0, bits;
    int32_t length = count;
    for (const uint8_t *next = bytes_at(bytes, start), *end = next + count; next < end; next += BATCH) {
        __m128i batch = batch_before(next, end, &bits);
        length -= __builtin_popcount(signs_of(batch) & ~bytes_from(batch, markers[2]) & bits);
        length += __builtin_popcount(bytes_from(batch, markers[4]) & bits);
        wide |= bytes_from(batch, FIRST_BEYOND_LATIN1) & bits;
    }
    Coding coding = wide ? UTF16 : LATIN1;
    return length << coding << DECODED_SIZE_SHIFT | (int32_t)coding;
}

// Returns 0 unless it is well formed.
static ALWAYS_INLINE uint32_t take_sequence(const uint8_t **next, const uint8_t *end, uint32_t first, int size) {
    if (UNLIKELY(end - *next < size)) return 0;
    uint32_t code_point = first - markers[size], strays = 0;
    for (int index = 1; index < size; index++) {
        uint32_t payload = (*next)[index] ^ CONTINUATION;
        strays |= payload;
        code_point = code_point << 6 | payload;
    }
    *next += size;
    bool is_scalar =
        code_point - least_code_points[size] <= 0x10ffff - least_code_points[size] && !is_surrogate(code_point);
    return is_scalar && strays <= PAYLOAD ? code_point : 0;
}

static ALWAYS_INLINE uint8_t *put_char(Coding coding, uint8_t *to, uint32_t character) {
    memcpy(to, &character, 1 << coding);
    return to + (1 << coding);
}

// One word's worth makes it likely that a batch will pay.
static ALWAYS_INLINE bool starts_ascii_run(const uint8_t *bytes) { return !signs_of(load_64(bytes)); }

static ALWAYS_INLINE int32_t decode(const uint8_t *next, const uint8_t *end, Object *text, Coding coding) {
    uint8_t *to = bytes_at(text, 0), *limit = to + array_length(text);
    while (next < end && to < limit) {
        uint32_t first = *next;
        if (first < ASCII_LIMIT && end - next >= BATCH && limit - to >= BATCH << coding && starts_ascii_run(next)) {
            __m128i batch = load_128(next);
            int run = signs_of(batch) ? __builtin_ctz(signs_of(batch)) : BATCH;
            store_128(to, coding == UTF16 ? _mm_cvtepu8_epi16(batch) : batch);
            if (coding == UTF16) store_128(to + BATCH, _mm_unpackhi_epi8(batch, _mm_setzero_si128()));
            next += run, to += run << coding;
        } else if (first < ASCII_LIMIT) {
            to = put_char(coding, to, first), next++;
        } else {
            uint32_t code_point = first < markers[3]   ? take_sequence(&next, end, first, 2)
                                  : first < markers[4] ? take_sequence(&next, end, first, 3)
                                                       : take_sequence(&next, end, first, 4);
            if (UNLIKELY(!code_point)) return LEAF_DECLINED;
            if (code_point >= SUPPLEMENTARY) {
                if (limit - to < 2 << coding) return LEAF_DECLINED;
                to = put_char(coding, to, HIGH_SURROGATE + ((code_point - SUPPLEMENTARY) >> SURROGATE_BITS));
                code_point = LOW_SURROGATE + code_point % (1 << SURROGATE_BITS);
            }
            to = put_char(coding, to, code_point);
        }
    }
    return next == end && to == limit ? 0 : LEAF_DECLINED;
}

int32_t leaf_decode_utf8(Object *bytes, int32_t start, int32_t count, Object *text, Coding coding) {
    const uint8_t *first = bytes_at(bytes, start);
    return coding == UTF16 ? decode(first, first + count, text, UTF16) : decode(first, first + count, text, LATIN1);
}
