// trial.h: finds out what an action would do, without doing it to this process.
#pragma once

#include "base/common.h"

// Runs the action in a forked process that has only the calling thread and prints nothing, and returns its answer.
// A crash, a hang or a failure to fork counts as false.
bool os_try_in_copy_of_process(bool (*action)(void *context), void *context);
