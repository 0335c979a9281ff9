// signals.h: hands signals to jdk.internal.misc.Signal, and answers SIGQUIT with a thread dump.
//
// A handler may not start a thread, so one waits from the start; but it becomes the Java thread "Signal Dispatcher"
// only when the first signal arrives.
#pragma once

#include "base/common.h"

// Starts that thread early, to run an errand before it waits.
void signals_start_dispatcher(void (*errand)(void));

// Ignores SIGPIPE and SIGXFSZ and, without -Xrs, catches SIGQUIT. Call it before System.initPhase1.
void signals_initialize(void);
