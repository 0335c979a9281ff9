// named_options.h: the arguments that start with "-XX:".
#pragma once

#include "base/common.h"

// Applies "+Name", "-Name" or "Name=value". Prints the cause of a failure, with the nearest name if it is unknown.
bool named_option_apply(const char *text, bool ignore_unrecognized);

// Switches such as PrintGCDetails take effect once all options are known, since -Xloggc sends theirs to its file.
void log_switches_set_gc_file(const char *path);
bool log_switches_apply(void);
