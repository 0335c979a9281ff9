// signals.h: hands signals to jdk.internal.misc.Signal, and answers SIGQUIT with a thread dump.
//
// The "Signal Dispatcher" thread is made when the first signal arrives, so a program that gets none pays nothing.
#pragma once

#include "base/common.h"

// Ignores SIGPIPE and SIGXFSZ and, without -Xrs, catches SIGQUIT. Call it before System.initPhase1.
void signals_initialize(void);
