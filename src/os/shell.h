// shell.h: runs the commands that the user has asked for in case of an error.
#pragma once

// Says what it runs, runs it with /bin/sh, and waits. "%p" stands for the process id, and "%%" for "%". It allocates
// nothing, so a process that has crashed may call it.
void os_run_error_command(const char *pattern);
