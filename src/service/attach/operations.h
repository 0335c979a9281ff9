// operations.h: what an attach request may ask for. Most operations are older spellings of a diagnostic command.
#pragma once

#include "base/text.h"
#include "thread/thread.h"

enum { OPERATION_ARGUMENT_COUNT = 3 };

// An argument that was not given is empty. On failure the output ends with the cause, and no exception is pending.
bool operation_perform(Thread *thread, const char *name, const char *const *arguments, Text *output);
