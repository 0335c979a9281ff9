// shell.h: runs the commands that the user has asked for in case of an error.
#pragma once

#include "base/common.h"

// Replaces %p by the process id, and %% by %. Returns false if the result does not fit. Allocates nothing.
bool os_expand_process_id(const char *pattern, char *result, size_t capacity);

// Says what it runs, runs it with /bin/sh, and waits. "%p" stands for the process id, and "%%" for "%". It allocates
// nothing, so a process that has crashed may call it.
void os_run_error_command(const char *pattern);
