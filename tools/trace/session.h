// session.h: runs the program, and receives its steps in lockstep with it.
#pragma once

#include "program.h"

#include <jansson.h>

typedef struct {
    // The program waits until this returns. `output` is what it has printed since the last step, if that is captured.
    // The last call, when it has ended, has no step.
    void (*receive)(void *context, json_t *step, const char *output);
    void *context;
    bool captures_output;  // It is passed on as well.
} Receiver;

// Returns the program's status.
int run_traced(Program *program, Receiver receiver);
