// text.h: a growable string, for messages and dumps. It may also hold arbitrary bytes.
//
// Invariants:
//  - A zeroed Text is empty and ready.
//  - `characters` is NULL until the first addition, and terminated from then on.
#pragma once

#include "base/common.h"

#include <stdarg.h>
#include <string.h>

typedef struct {
    char *characters;
    size_t length, capacity;
} Text;

void text_append(Text *text, const char *string);
void text_append_bytes(Text *text, const void *bytes, size_t length);
void text_append_char(Text *text, char character);
PRINTF_LIKE(2) void text_printf(Text *text, const char *format, ...);
__attribute__((format(printf, 2, 0))) void text_vprintf(Text *text, const char *format, va_list arguments);
void text_truncate(Text *text, size_t length);

// Valid until the text next changes.
static inline const char *text_string(const Text *text) { return text->characters ? text->characters : ""; }

// Empties the text and hands its string, never NULL, to the caller, who frees it.
char *text_take(Text *text);
void text_free(Text *text);

// Declares a text that is freed when its scope ends.
#define TEXT_SCOPE(name) __attribute__((cleanup(text_free))) Text name = {0}

static inline bool starts_with(const char *string, const char *prefix) {
    return !strncmp(string, prefix, strlen(prefix));
}
