// child.h: runs the JDK's programs, which are those beside this one.
#pragma once

#include "base/vector.h"

#include <sys/types.h>

typedef VECTOR(const char *) Words;

// Starts `tool`, such as "java". Its output and errors go to `output`, unless that is -1. Returns 0, having said why,
// if it cannot be started.
pid_t child_start(const char *tool, const Words *arguments, int output);

// Returns the status, as a shell reports it.
int child_wait(pid_t child);

// Starts it and waits. Control-C meanwhile ends only the child, so that this program can tidy up.
int child_run(const char *tool, const Words *arguments);
