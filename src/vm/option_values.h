// option_values.h: the rows of base/options.h as text: reading, checking and printing their values.
#pragma once

#include "base/options.h"

// Decimal or 0x digits, with an optional k, m, g or t. Fails on anything else, and on overflow.
bool parse_size(const char *text, size_t *size);

// `text` is what follows the "=". Prints nothing.
bool option_parse_value(Option *option, const char *text);
// What option_parse_value accepts, in words.
const char *option_expected_value(const Option *option);

// Sets a field of `options` as if the user had given it.
#define OPTION_GIVE(field, value) (options.field = (value), OPTION_IS_GIVEN(field) = true)

// Checks that each value is in its range, and that they agree. Prints the cause if not.
bool options_check(void);

// Without help, the columns are exactly HotSpot's, which start scripts cut apart.
void options_print(bool with_help);
// On one line, as they would be written, with the heap's sizes whether given or not.
void options_print_given(void);
