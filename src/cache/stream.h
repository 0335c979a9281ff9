// stream.h: numbers, hashes and bytes, written one after another and read back in the same order.
//
// A number takes 7 bits a byte, least significant first; the high bit says that another byte follows.
#pragma once

#include "base/text.h"

#include <string.h>

static inline void put_number(Text *stream, uint64_t number) {
    for (; number >= 0x80; number >>= 7) text_append_char(stream, (char)(number | 0x80));
    text_append_char(stream, (char)number);
}

static inline void put_hash(Text *stream, uint64_t hash) { text_append_bytes(stream, &hash, sizeof hash); }

// Reading past the end gives zeros, and sets `has_overrun` for good.
typedef struct {
    const uint8_t *next, *end;
    bool has_overrun;
} StreamReader;

// The bytes where they lie, or NULL.
static inline const uint8_t *take_bytes(StreamReader *reader, size_t size) {
    if (size > (size_t)(reader->end - reader->next)) {
        reader->has_overrun = true;
        return NULL;
    }
    reader->next += size;
    return reader->next - size;
}

static inline void take_copy(StreamReader *reader, void *copy, size_t size) {
    const uint8_t *bytes = take_bytes(reader, size);
    if (bytes)
        memcpy(copy, bytes, size);
    else
        memset(copy, 0, size);
}

static inline uint64_t take_number(StreamReader *reader) {
    if (LIKELY(reader->next != reader->end && *reader->next < 0x80)) return *reader->next++;
    uint64_t number = 0;
    uint8_t byte = 0x80;
    for (int shift = 0; byte >= 0x80 && shift < 64; shift += 7) {
        take_copy(reader, &byte, 1);
        number |= (uint64_t)(byte & 0x7f) << shift;
    }
    return number;
}

static inline uint64_t take_hash(StreamReader *reader) {
    uint64_t hash;
    take_copy(reader, &hash, sizeof hash);
    return hash;
}

static inline const char *take_string(StreamReader *reader) {
    const uint8_t *string =
        take_bytes(reader, strnlen((const char *)reader->next, (size_t)(reader->end - reader->next)) + 1);
    return string ? (const char *)string : "";
}
