#include "base/utf8.h"

#include <string.h>

static bool is_continuation(uint8_t byte) { return (byte & 0xC0) == 0x80; }
static size_t encoded_length(uint16_t unit) { return unit >= 0x800 ? 3 : unit >= 0x80 || unit == 0 ? 2 : 1; }

static inline uint16_t decode(const char **cursor, const char *end) {
    const uint8_t *bytes = (const uint8_t *)*cursor;
    ptrdiff_t available = end - *cursor;
    if (UNLIKELY(bytes[0] >= 0xC0) && available >= 2 && is_continuation(bytes[1])) {
        if (bytes[0] < 0xE0) {
            *cursor += 2;
            return (uint16_t)((bytes[0] & 0x1F) << 6 | (bytes[1] & 0x3F));
        }
        if (bytes[0] < 0xF0 && available >= 3 && is_continuation(bytes[2])) {
            *cursor += 3;
            return (uint16_t)((bytes[0] & 0x0F) << 12 | (bytes[1] & 0x3F) << 6 | (bytes[2] & 0x3F));
        }
    }
    *cursor += 1;
    return bytes[0];
}

static inline size_t encode(uint16_t unit, char *bytes) {
    size_t length = encoded_length(unit);
    if (LIKELY(length == 1)) {
        bytes[0] = (char)unit;
    } else {
        bytes[0] = (char)(length == 2 ? 0xC0 | unit >> 6 : 0xE0 | unit >> 12);
        if (length == 3) bytes[1] = (char)(0x80 | (unit >> 6 & 0x3F));
        bytes[length - 1] = (char)(0x80 | (unit & 0x3F));
    }
    return length;
}

bool utf8_is_ascii(const char *bytes, size_t length) {
    uint64_t seen = 0, word;
    for (; length >= sizeof word; bytes += sizeof word, length -= sizeof word) {
        memcpy(&word, bytes, sizeof word);
        seen |= word;
    }
    while (length) seen |= (uint8_t)bytes[--length];
    return !(seen & UINT64_C(0x8080808080808080));
}

// Whether eight bytes all lie between 1 and 127: only a zero borrows into its top bit.
static bool are_plain_ascii(const uint8_t *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return ((word | (word - 0x0101010101010101)) & 0x8080808080808080) == 0;
}

bool utf8_is_well_formed(const uint8_t *bytes, size_t length, bool allow_overlong) {
    size_t index = 0;
    while (length - index >= 8 && are_plain_ascii(bytes + index)) index += 8;
    while (index < length) {
        unsigned first = bytes[index++];
        if (first >= 1 && first < 0x80) continue;
        if (first < 0xc0 || first >= 0xf0) return false;
        size_t continuations = first < 0xe0 ? 1 : 2;
        if (length - index < continuations) return false;
        unsigned character = first & (continuations == 1 ? 0x1f : 0x0f);
        for (size_t count = 0; count < continuations; count++) {
            if ((bytes[index] & 0xc0) != 0x80) return false;
            character = character << 6 | (bytes[index++] & 0x3f);
        }
        bool is_shortest = continuations == 1 ? character == 0 || character >= 0x80 : character >= 0x800;
        if (!is_shortest && !allow_overlong) return false;
    }
    return true;
}

bool utf8_is_valid(const char *bytes, size_t length) {
    return utf8_is_well_formed((const uint8_t *)bytes, length, false);
}

uint16_t utf8_next(const char **cursor, const char *end) { return decode(cursor, end); }

size_t utf8_utf16_count(const char *bytes, size_t length, bool *is_latin1) {
    size_t count = length;
    uint16_t seen = 0;
    if (!utf8_is_ascii(bytes, length)) {
        count = 0;
        for (const char *end = bytes + length; bytes < end; count++) seen |= decode(&bytes, end);
    }
    if (is_latin1) *is_latin1 = seen <= 0xFF;
    return count;
}

size_t utf8_to_utf16(const char *bytes, size_t length, uint16_t *units) {
    size_t count = 0;
    for (const char *end = bytes + length; bytes < end;) units[count++] = decode(&bytes, end);
    return count;
}

size_t utf8_to_latin1(const char *bytes, size_t length, uint8_t *units) {
    if (utf8_is_ascii(bytes, length)) {
        memcpy(units, bytes, length);
        return length;
    }
    size_t count = 0;
    for (const char *end = bytes + length; bytes < end;) units[count++] = (uint8_t)decode(&bytes, end);
    return count;
}

size_t utf8_length_of_utf16(const uint16_t *units, size_t count) {
    size_t length = 0;
    for (size_t index = 0; index < count; index++) length += encoded_length(units[index]);
    return length;
}

static bool is_own_encoding(const uint8_t *units, size_t count) {
    return utf8_is_ascii((const char *)units, count) && !memchr(units, 0, count);
}

size_t utf8_length_of_latin1(const uint8_t *units, size_t count) {
    if (is_own_encoding(units, count)) return count;
    size_t length = 0;
    for (size_t index = 0; index < count; index++) length += encoded_length(units[index]);
    return length;
}

size_t utf8_from_utf16(const uint16_t *units, size_t count, char *bytes) {
    size_t length = 0;
    for (size_t index = 0; index < count; index++) length += encode(units[index], bytes + length);
    bytes[length] = '\0';
    return length;
}

size_t utf8_from_latin1(const uint8_t *units, size_t count, char *bytes) {
    size_t length = is_own_encoding(units, count) ? count : 0;
    memcpy(bytes, units, length);
    for (size_t index = length; index < count; index++) length += encode(units[index], bytes + length);
    bytes[length] = '\0';
    return length;
}
