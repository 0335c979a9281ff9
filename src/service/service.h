// service.h: what tools see of a running VM: counters, diagnostic commands and dumps. This is the part that vm/ wires.
//
// Invariant: until a tool asks, or the VM has outlived SERVICE_DELAY, there is no thread, file or socket for any of it.
#pragma once

#include "base/text.h"
#include "thread/thread.h"

// What this folder needs from those above it.
typedef struct ServiceHooks {
    // Loads an agent into the running VM, and adds "return code: N\n" or the cause of failure to `reply`. The thread is
    // RUNNING and has an object; no exception is left pending. `arguments` may be NULL.
    void (*load_agent)(Thread *thread, const char *library, bool is_absolute_path, const char *arguments, Text *reply);
} ServiceHooks;

extern ServiceHooks service_hooks;
