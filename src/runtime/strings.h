// strings.h: java.lang.String from C, and the table of interned strings, which does not keep them alive.
#pragma once

#include "model/library.h"
#include "model/root_set.h"

// A string's characters are bytes if they all fit one, else UTF-16 units. The array is valid until the next safepoint.
bool string_is_latin1(const Object *string);
Object *string_value(const Object *string);

// From modified UTF-8.
MAY_THROW Object *string_from_utf8(Thread *thread, const char *text);
MAY_THROW Object *string_from_utf16(Thread *thread, const uint16_t *units, int32_t length);

int32_t string_length(const Object *string);
void string_get_utf16(const Object *string, int32_t start, int32_t count, uint16_t *units);

// To modified UTF-8. string_get_utf8 writes string_utf8_length bytes and a NUL.
size_t string_utf8_length(const Object *string, int32_t start, int32_t count);
void string_get_utf8(const Object *string, int32_t start, int32_t count, char *text);
char *string_to_utf8(const Object *string);  // The caller frees it. NULL for null.

MAY_THROW Object *intern_utf8(Thread *thread, const char *text);
Object *intern_string(Thread *thread, Object *string);  // Never reaches a safepoint.
bool is_interned(const Object *string);
// Enters a string that is in the table neither as itself nor as an equal, and has a root among interned_strings.
void adopt_interned_string(Object **root);

// Weak: the collector clears the slots of dead strings, and the table drops them as it goes.
extern RootSet interned_strings;
