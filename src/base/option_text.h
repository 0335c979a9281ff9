// option_text.h: the rows of base/options.h as text: reading and printing their values.
#pragma once

#include "base/options.h"
#include "base/text.h"

// Decimal or 0x digits, with an optional k, m, g or t. Fails on anything else, and on overflow.
bool parse_size(const char *text, size_t *size);

// `text` is what follows the "=". Prints nothing.
bool option_parse_value(Option *option, const char *text);
// What option_parse_value accepts, in words.
const char *option_expected_value(const Option *option);

// As it would be written on the command line.
void option_print(Text *text, const Option *option);
// Without help, the columns are exactly HotSpot's, which start scripts cut apart.
void options_print(Text *text, bool with_help);
// On one line, with the heap's sizes whether given or not.
void options_print_given(Text *text);
