// trace.h: records each step of the program's own code, for `cezve trace`.
//
// A step goes to the socket that -XX:TraceDescriptor names as one line of JSON (tools/web/src/trace/recording.ts), and
// its thread waits for a byte in answer, which keeps steps and the program's own output in order.
#pragma once

#include "thread/thread.h"

// Called once the library has booted.
void trace_start(void);
