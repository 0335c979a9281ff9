// option_values.h: giving the rows of base/options.h their values at start-up, and checking them.
#pragma once

#include "base/option_text.h"

// Sets a field of `options` as if the user had given it.
#define OPTION_GIVE(field, value) (options.field = (value), OPTION_IS_GIVEN(field) = true)

// Checks that each value is in its range, and that they agree. Prints the cause if not.
bool options_check(void);
