#include "base/printable.h"

#include "base/utf8.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static bool is_high_surrogate(uint32_t unit) { return unit >= 0xD800 && unit < 0xDC00; }
static bool is_low_surrogate(uint32_t unit) { return unit >= 0xDC00 && unit < 0xE000; }

static bool needs_escape(uint32_t unit) {
    bool is_control = unit < 0x20 || (unit >= 0x7F && unit < 0xA0);
    bool changes_line_or_direction = (unit >= 0x2028 && unit <= 0x202E) || (unit >= 0x2066 && unit <= 0x2069);
    return is_control || changes_line_or_direction || is_high_surrogate(unit) || is_low_surrogate(unit);
}

static void append_pair(Text *text, uint32_t high, uint32_t low) {
    uint32_t point = 0x10000 + ((high & 0x3FF) << 10 | (low & 0x3FF));
    text_append_char(text, (char)(0xF0 | point >> 18));
    for (int shift = 12; shift >= 0; shift -= 6) text_append_char(text, (char)(0x80 | (point >> shift & 0x3F)));
}

// Standard UTF-8 has these for what modified UTF-8 writes as a pair.
static bool starts_with_four_bytes(const uint8_t *bytes) {
    if (bytes[0] < 0xF0 || bytes[0] > 0xF4) return false;
    for (int index = 1; index < 4; index++)
        if ((bytes[index] & 0xC0) != 0x80) return false;
    int plane = (bytes[0] & 7) << 2 | (bytes[1] >> 4 & 3);
    return plane >= 1 && plane <= 16;
}

void text_append_printable(Text *text, const char *name) {
    for (const char *end = name + strlen(name); name != end;) {
        if (starts_with_four_bytes((const uint8_t *)name)) {
            text_append_bytes(text, name, 4);
            name += 4;
            continue;
        }
        uint16_t unit = utf8_next(&name, end);
        const char *after_next = name;
        uint16_t next = is_high_surrogate(unit) && name != end ? utf8_next(&after_next, end) : 0;
        if (is_low_surrogate(next)) {
            append_pair(text, unit, next);
            name = after_next;
        } else if (needs_escape(unit)) {
            text_printf(text, "\\u%04x", unit);
        } else {
            char bytes[4];
            text_append_bytes(text, bytes, utf8_from_utf16(&unit, 1, bytes));
        }
    }
}

Figure size_figure(int64_t bytes) {
    static const char *const units[] = {"B", "KB", "MB", "GB", "TB"};
    double amount = (double)bytes;
    size_t unit = 0;
    for (; __builtin_fabs(amount) >= KB && unit + 1 < COUNT_OF(units); unit++) amount /= KB;
    Figure figure;
    snprintf(figure.text, sizeof figure.text, "%.*f %s", unit > 0, amount, units[unit]);
    return figure;
}

Figure count_figure(int64_t count) {
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRId64, count);
    Figure figure = {0};
    char *next = figure.text;
    for (int index = 0; index < length; index++) {
        if (index > (count < 0) && (length - index) % 3 == 0) *next++ = ',';
        *next++ = digits[index];
    }
    return figure;
}
