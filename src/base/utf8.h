// utf8.h: modified UTF-8 (JVMS 4.4.7), the encoding of class files and JNI.
//
// Each UTF-16 unit takes one to three bytes, surrogates included; U+0000 takes two, so no byte is zero.
// Decoding trusts nothing: a byte that starts no complete sequence stands for itself, as in Latin-1.
#pragma once

#include "base/common.h"

// Lengths of encoded text are in bytes, without a terminator; counts are in UTF-16 units.
bool utf8_is_ascii(const char *bytes, size_t length);
bool utf8_is_valid(const char *bytes, size_t length);

// The same for a class file. Old compilers wrote some characters with more bytes than they need.
bool utf8_is_well_formed(const uint8_t *bytes, size_t length, bool allow_overlong);

// Returns the unit at *cursor, which is before `end`, and moves past it.
uint16_t utf8_next(const char **cursor, const char *end);
// The number of units encoded. Unless it is NULL, *is_latin1 tells whether each fits a byte.
size_t utf8_utf16_count(const char *bytes, size_t length, bool *is_latin1);
// These return the number of units written.
size_t utf8_to_utf16(const char *bytes, size_t length, uint16_t *units);
size_t utf8_to_latin1(const char *bytes, size_t length, uint8_t *units);

size_t utf8_length_of_utf16(const uint16_t *units, size_t count);
size_t utf8_length_of_latin1(const uint8_t *units, size_t count);
// These write the encoding and a terminator, and return the encoding's length.
size_t utf8_from_utf16(const uint16_t *units, size_t count, char *bytes);
size_t utf8_from_latin1(const uint8_t *units, size_t count, char *bytes);
