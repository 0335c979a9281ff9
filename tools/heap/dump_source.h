// dump_source.h: opens the dump that the user names, which may first have to be taken from a process.
#pragma once

#include "base/text.h"

// Returns a descriptor of a regular file, or -1 with the cause appended to `fault`. A dump that is taken for the
// purpose is private, and already has no name.
int open_dump(const char *source, Text *fault);
