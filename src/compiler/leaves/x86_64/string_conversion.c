// string_conversion.c: converting the contents of strings.
//
// The last batch of a run ends where the run does. A run of 4 to 16 characters is covered by four pieces of four, which
// overlap, so that words of any usual length take one path.
#include "compiler/leaves/leaves.h"

#include <string.h>

#include "compiler/leaves/x86_64/vectors.h"

enum { BATCH = sizeof(__m128i), HALF_BATCH = BATCH / 2, PIECE = 4, PIECE_COUNT = BATCH / PIECE };

static ALWAYS_INLINE int32_t start_of_piece(int piece, int32_t count) {
    int32_t inset = count / 2 & -PIECE, last = count - PIECE;
    return piece == 0 ? 0 : piece == 1 ? inset : piece == 2 ? last - inset : last;
}

static ALWAYS_INLINE void widen_batch(const uint8_t *from, uint16_t *to) {
    store_128(to, _mm_cvtepu8_epi16(load_64(from)));
    store_128(to + HALF_BATCH, _mm_cvtepu8_epi16(load_64(from + HALF_BATCH)));
}

static ALWAYS_INLINE void widen_bytes(const uint8_t *from, uint16_t *to, int32_t count) {
    if (count > BATCH) {
        for (ptrdiff_t index = 0; index < count - BATCH; index += BATCH) widen_batch(from + index, to + index);
        widen_batch(from + count - BATCH, to + count - BATCH);
    } else if (count >= PIECE) {
#pragma GCC unroll 4
        for (int piece = 0; piece < PIECE_COUNT; piece++) {
            int32_t start = start_of_piece(piece, count);
            _mm_storeu_si64(to + start, _mm_cvtepu8_epi16(load_32(from + start)));
        }
    } else if (count) {
        to[0] = from[0], to[count / 2] = from[count / 2], to[count - 1] = from[count - 1];
    }
}

int32_t leaf_inflate(Object *bytes, int32_t start, Object *chars, int32_t chars_start, int32_t count) {
    if (!is_valid_range(bytes, start, count) || !is_valid_range(chars, chars_start, count)) return LEAF_DECLINED;
    widen_bytes(bytes_at(bytes, start), chars_at(chars, chars_start), count);
    return 0;
}

static ALWAYS_INLINE bool has_none_of(uint16_t bits, __m128i first, __m128i second) {
    return _mm_testz_si128(first | second, _mm_set1_epi16((int16_t)bits));
}

static ALWAYS_INLINE bool narrow_batch(const uint16_t *from, uint8_t *to, uint16_t forbidden) {
    __m128i first = load_128(from), second = load_128(from + HALF_BATCH);
    if (!has_none_of(forbidden, first, second)) return false;
    store_128(to, _mm_packus_epi16(first, second));
    return true;
}

static ALWAYS_INLINE bool narrow_pieces(const uint16_t *from, uint8_t *to, int32_t count, uint16_t forbidden) {
    __m128i pieces[PIECE_COUNT];
#pragma GCC unroll 4
    for (int piece = 0; piece < PIECE_COUNT; piece++) pieces[piece] = load_64(from + start_of_piece(piece, count));
    if (!has_none_of(forbidden, pieces[0] | pieces[1], pieces[2] | pieces[3])) return false;
#pragma GCC unroll 4
    for (int piece = 0; piece < PIECE_COUNT; piece++)
        store_32(to + start_of_piece(piece, count), _mm_packus_epi16(pieces[piece], pieces[piece]));
    return true;
}

// Copies chars to bytes up to the first that has a `forbidden` bit, and returns how many it copied.
static int32_t narrow_chars(const uint16_t *from, uint8_t *to, int32_t count, uint16_t forbidden) {
    ptrdiff_t index = 0;
    if (count > BATCH) {
        while (index < count - BATCH && narrow_batch(from + index, to + index, forbidden)) index += BATCH;
        if (index >= count - BATCH && narrow_batch(from + count - BATCH, to + count - BATCH, forbidden)) return count;
    } else if (count >= PIECE && narrow_pieces(from, to, count, forbidden)) {
        return count;
    }
    for (; index < count && !(from[index] & forbidden); index++) to[index] = (uint8_t)from[index];
    return (int32_t)index;
}

int32_t leaf_encode_latin1(Object *chars, int32_t start, Object *bytes, int32_t bytes_start, int32_t count) {
    if (!is_valid_range(chars, start, count) || !is_valid_range(bytes, bytes_start, count)) return LEAF_DECLINED;
    return narrow_chars(chars_at(chars, start), bytes_at(bytes, bytes_start), count, 0xff00);
}

int32_t leaf_encode_ascii(Object *chars, int32_t start, Object *bytes, int32_t bytes_start, int32_t count) {
    if (!is_valid_range(chars, start, count) || !is_valid_range(bytes, bytes_start, count)) return LEAF_DECLINED;
    return narrow_chars(chars_at(chars, start), bytes_at(bytes, bytes_start), count, 0xff80);
}

int32_t leaf_has_negatives(Object *bytes, int32_t start, int32_t count) {
    if (!is_valid_range(bytes, start, count)) return LEAF_DECLINED;
    const uint8_t *next = bytes_at(bytes, start), *end = next + count;
    for (; end - next > 4 * BATCH; next += 4 * BATCH)
        if (_mm_movemask_epi8(load_128(next) | load_128(next + BATCH) | load_128(next + 2 * BATCH) |
                              load_128(next + 3 * BATCH)))
            return true;
    // This may begin before the run, in the array's header at the earliest.
    uint32_t signs = (uint32_t)_mm_movemask_epi8(load_128(end - BATCH)) >> MAXIMUM(BATCH - count, 0);
    for (; end - next > BATCH; next += BATCH) signs |= (uint32_t)_mm_movemask_epi8(load_128(next));
    return signs != 0;
}

// ---- Strings in UTF-16, whose chars lie in arrays of bytes ----

static uint16_t *wide_chars_at(Object *text, int32_t index) { return (uint16_t *)bytes_at(text, 0) + index; }

int32_t leaf_utf16_get_chars(Object *text, int32_t start, int32_t end, Object *chars, int32_t chars_start) {
    if (start < 0 || end < start || !holds_text(text, UTF16, 0, end) ||
        !is_valid_range(chars, chars_start, end - start))
        return LEAF_DECLINED;
    memcpy(chars_at(chars, chars_start), wide_chars_at(text, start), (size_t)(end - start) * sizeof(uint16_t));
    return 0;
}

int32_t leaf_inflate_to_utf16(Object *bytes, int32_t start, Object *text, int32_t text_start, int32_t count) {
    if (bytes == text || !is_valid_range(bytes, start, count) || !holds_text(text, UTF16, text_start, count))
        return LEAF_DECLINED;
    widen_bytes(bytes_at(bytes, start), wide_chars_at(text, text_start), count);
    return 0;
}

int32_t leaf_utf16_encode_latin1(Object *text, int32_t start, Object *bytes, int32_t bytes_start, int32_t count) {
    if (bytes == text || !holds_text(text, UTF16, start, count) || !is_valid_range(bytes, bytes_start, count))
        return LEAF_DECLINED;
    return narrow_chars(wide_chars_at(text, start), bytes_at(bytes, bytes_start), count, 0xff00);
}
