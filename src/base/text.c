#include "base/text.h"

#include "base/memory.h"

#include <stdio.h>
#include <string.h>

// Makes room for `extra` more characters and the terminator.
static void reserve(Text *text, size_t extra) {
    if (text->characters && extra < text->capacity - text->length) return;
    text->capacity = MAXIMUM(text->length + extra + 1, text->capacity * 2 + 64);
    text->characters = checked_realloc(text->characters, text->capacity);
}

void text_append(Text *text, const char *string) { text_append_bytes(text, string, strlen(string)); }

void text_append_bytes(Text *text, const void *bytes, size_t length) {
    reserve(text, length);
    if (length) memcpy(text->characters + text->length, bytes, length);
    text->length += length;
    text->characters[text->length] = '\0';
}

void text_append_char(Text *text, char character) { text_append_bytes(text, &character, 1); }

void text_printf(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(text, format, arguments);
    va_end(arguments);
}

void text_vprintf(Text *text, const char *format, va_list arguments) {
    // The first attempt usually fits; if not, it tells the length that the second needs.
    for (size_t length = 0;;) {
        reserve(text, length);
        size_t room = text->capacity - text->length;
        va_list copy;
        va_copy(copy, arguments);
        int printed = vsnprintf(text->characters + text->length, room, format, copy);
        va_end(copy);
        CHECK(printed >= 0);
        length = (size_t)printed;
        if (length < room) {
            text->length += length;
            return;
        }
    }
}

void text_truncate(Text *text, size_t length) {
    if (length >= text->length) return;
    text->length = length;
    text->characters[length] = '\0';
}

char *text_take(Text *text) {
    char *string = text->characters ? text->characters : checked_strdup("");
    *text = (Text){0};
    return string;
}

void text_free(Text *text) {
    free_with_pages(text->characters);
    *text = (Text){0};
}
