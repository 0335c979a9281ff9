// service.h: what tools see of a running VM: counters, diagnostic commands and dumps. This is the part that vm/ wires.
//
// Invariant: until a tool asks, or the VM has outlived SERVICE_DELAY, there is no thread, file or socket for any of it.
#pragma once

#include "base/text.h"
#include "os/clock.h"
#include "thread/thread.h"

// Where tools look for a VM's files, whatever java.io.tmpdir is.
#define SERVICE_FOLDER "/tmp"

// A program that ends sooner is gone before any tool could have started.
#define SERVICE_DELAY (20 * NANOSECONDS_PER_MILLISECOND)

// What this folder needs from those above it.
typedef struct ServiceHooks {
    // Loads an agent into the running VM, and adds "return code: N\n" or the cause of failure to `reply`. The thread is
    // RUNNING and has an object; no exception is left pending. `arguments` may be NULL.
    void (*load_agent)(Thread *thread, const char *library, bool is_absolute_path, const char *arguments, Text *reply);
} ServiceHooks;

extern ServiceHooks service_hooks;

// Called when the library has booted. The thread is RUNNING, and may reach a safepoint.
void service_start(Thread *thread);

// Makes the VM visible to tools. Whoever waits for signals calls this, not RUNNING, each SERVICE_DELAY until it returns
// true, which it does once the service has started.
bool service_announce(void);

// For a program that is about to read the counters itself. The thread is RUNNING, and may reach a safepoint.
void service_publish_counters(Thread *thread);

// What SIGQUIT means if a tool has sent it. Returns false if none has. The caller is not RUNNING.
bool service_admit_tool(void);
// What it means otherwise.
void service_print_state(Thread *thread);

// As the VM ends, with every other thread stopped: makes the reports that the options ask for, and removes its files.
void service_stop(void);
// The same without locks, for a VM that is ending abruptly.
void service_abandon(void);
