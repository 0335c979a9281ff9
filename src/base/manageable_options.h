// manageable_options.h: the options that tools may change while the VM runs. Whoever uses one reads it anew each time.
#pragma once

#include "base/options.h"
#include "base/text.h"

bool option_is_manageable(const Option *option);

// A switch takes "true", "false", "1" or "0". Returns false, with the cause in `fault`, and changes nothing if the
// option is not manageable or the value does not suit it. The caller is RUNNING, so no collection sees the change.
bool option_change(Option *option, const char *text, Text *fault);
