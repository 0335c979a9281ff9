#include "runtime/strings.h"

#include "base/memory.h"
#include "base/utf8.h"
#include "heap/access.h"
#include "runtime/allocation.h"
#include "runtime/exceptions.h"

enum { CODER_LATIN1, CODER_UTF16 };

bool string_is_latin1(const Object *string) {
    return PRIMITIVE_FIELD(int8_t, string, OFFSET_OF(string, coder)) == CODER_LATIN1;
}

Object *string_value(const Object *string) { return load_reference(string, OFFSET_OF(string, value)); }

static uint8_t *latin1_units(const Object *string) { return ARRAY_ELEMENTS(uint8_t, string_value(string)); }
static uint16_t *utf16_units(const Object *string) { return (uint16_t *)latin1_units(string); }

// A debugger may look at a string that is still being constructed.
int32_t string_length(const Object *string) {
    return LIKELY(string_value(string)) ? array_length(string_value(string)) >> !string_is_latin1(string) : 0;
}

// The caller fills in the characters.
MAY_THROW static Object *new_string(Thread *thread, size_t length, bool is_latin1) {
    Object *allocated = new_primitive_array(thread, TYPE_BYTE, (int32_t)MINIMUM(length << !is_latin1, INT32_MAX));
    if (!allocated) return NULL;
    HANDLE_SCOPE(thread);
    Handle value = handle_new(thread, allocated);
    Object *string = new_object(thread, library.string);
    if (!string) return NULL;
    store_reference(string, OFFSET_OF(string, value), handle_get(value));
    PRIMITIVE_FIELD(int8_t, string, OFFSET_OF(string, coder)) = is_latin1 ? CODER_LATIN1 : CODER_UTF16;
    return string;
}

Object *string_from_utf8(Thread *thread, const char *text) {
    size_t size = strlen(text);
    bool is_latin1;
    size_t length = utf8_utf16_count(text, size, &is_latin1);
    Object *string = new_string(thread, length, is_latin1);
    if (!string) return NULL;
    if (is_latin1)
        utf8_to_latin1(text, size, latin1_units(string));
    else
        utf8_to_utf16(text, size, utf16_units(string));
    return string;
}

// At -O2 a compiler vectorizes only loops of a fixed length whose arrays cannot overlap.
enum { LANES = 16 };

static bool fits_latin1(const uint16_t *units, int32_t count) {
    uint16_t all_bits = 0;
    for (; count >= LANES; count -= LANES, units += LANES)
        for (int lane = 0; lane < LANES; lane++) all_bits |= units[lane];
    while (count--) all_bits |= *units++;
    return all_bits <= UINT8_MAX;
}

static NOINLINE void narrow(const uint16_t *restrict units, int32_t count, uint8_t *restrict bytes) {
    for (; count >= LANES; count -= LANES, units += LANES, bytes += LANES)
        for (int lane = 0; lane < LANES; lane++) bytes[lane] = (uint8_t)units[lane];
    while (count--) *bytes++ = (uint8_t)*units++;
}

static NOINLINE void widen(const uint8_t *restrict bytes, int32_t count, uint16_t *restrict units) {
    for (; count >= LANES; count -= LANES, units += LANES, bytes += LANES)
        for (int lane = 0; lane < LANES; lane++) units[lane] = bytes[lane];
    while (count--) *units++ = *bytes++;
}

Object *string_from_utf16(Thread *thread, const uint16_t *units, int32_t length) {
    bool is_latin1 = fits_latin1(units, length);
    Object *string = new_string(thread, (size_t)length, is_latin1);
    if (!string) return NULL;
    uint8_t *bytes = latin1_units(string);
    if (is_latin1)
        narrow(units, length, bytes);
    else
        memcpy(bytes, units, (size_t)length * sizeof *units);
    return string;
}

void string_get_utf16(const Object *string, int32_t start, int32_t count, uint16_t *units) {
    if (string_is_latin1(string))
        widen(latin1_units(string) + start, count, units);
    else
        memcpy(units, utf16_units(string) + start, (size_t)count * sizeof *units);
}

size_t string_utf8_length(const Object *string, int32_t start, int32_t count) {
    return string_is_latin1(string) ? utf8_length_of_latin1(latin1_units(string) + start, (size_t)count)
                                    : utf8_length_of_utf16(utf16_units(string) + start, (size_t)count);
}

void string_get_utf8(const Object *string, int32_t start, int32_t count, char *text) {
    if (string_is_latin1(string))
        utf8_from_latin1(latin1_units(string) + start, (size_t)count, text);
    else
        utf8_from_utf16(utf16_units(string) + start, (size_t)count, text);
}

char *string_to_utf8(const Object *string) {
    if (!string) return NULL;
    char *text = checked_malloc(string_utf8_length(string, 0, string_length(string)) + 1);
    string_get_utf8(string, 0, string_length(string), text);
    return text;
}
