// json.h: writes JSON, for the VM, which loads no library to do so.
//
//     json_begin(text, "frame", '{');
//     json_add_integer(text, "pc", 4);
//     json_end(text, '}');
//
// A key is NULL within an array and at the top. Commas come by themselves.
#pragma once

#include "base/text.h"

void json_begin(Text *text, const char *key, char bracket);
static inline void json_end(Text *text, char bracket) { text_append_char(text, bracket); }

void json_add_integer(Text *text, const char *key, int64_t value);
void json_add_flag(Text *text, const char *key, bool value);
// The string is made printable (base/printable.h); NULL is null.
void json_add_string(Text *text, const char *key, const char *value);
PRINTF_LIKE(3) void json_add_format(Text *text, const char *key, const char *format, ...);
// `value` is JSON already.
void json_add_raw(Text *text, const char *key, const char *value);
