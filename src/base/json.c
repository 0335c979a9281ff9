#include "base/json.h"

#include "base/printable.h"

#include <inttypes.h>
#include <string.h>

static void begin_value(Text *text, const char *key) {
    if (text->length && !strchr("[{\n", text->characters[text->length - 1])) text_append_char(text, ',');
    if (!key) return;
    text_append_char(text, '"');
    text_append(text, key);
    text_append(text, "\":");
}

void json_begin(Text *text, const char *key, char bracket) {
    begin_value(text, key);
    text_append_char(text, bracket);
}

void json_add_raw(Text *text, const char *key, const char *value) {
    begin_value(text, key);
    text_append(text, value);
}

void json_add_integer(Text *text, const char *key, int64_t value) {
    begin_value(text, key);
    text_printf(text, "%" PRId64, value);
}

void json_add_flag(Text *text, const char *key, bool value) { json_add_raw(text, key, value ? "true" : "false"); }

void json_add_string(Text *text, const char *key, const char *value) {
    json_add_raw(text, key, value ? "\"" : "null");
    if (!value) return;
    TEXT_SCOPE(printable);
    text_append_printable(&printable, value);
    for (const char *next = text_string(&printable); *next; next++) {
        if (*next == '"' || *next == '\\') text_append_char(text, '\\');
        text_append_char(text, *next);
    }
    text_append_char(text, '"');
}

void json_add_format(Text *text, const char *key, const char *format, ...) {
    TEXT_SCOPE(value);
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&value, format, arguments);
    va_end(arguments);
    json_add_string(text, key, text_string(&value));
}
