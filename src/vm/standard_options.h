// standard_options.h: the arguments that do not start with "-XX:": -D, -X, assertions, -verbose and the module options.
#pragma once

#include "base/common.h"

// Prints the cause of a failure.
bool standard_option_apply(const char *argument, bool ignore_unrecognized);
