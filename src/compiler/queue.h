// queue.h: runs compilations, on a thread for each level so that quick code never waits for full code.
//
// A thread starts when its first task arrives. It takes the task of the method that has asked most often.
#pragma once

#include "compiler/method_record.h"

// Asks for code. The caller is RUNNING and does not hold compiler_lock. Asking again while the task waits moves it
// ahead. Without background compilation this compiles at once, and so may reach a safepoint.
void request_compilation(Thread *thread, Method *method, CodeLevel level, int32_t osr_bci);

// The time that all compilations have taken so far.
int64_t compilation_nanoseconds(void);

// Drops the tasks of methods whose loaders are dying. The caller holds compiler_lock, and every thread is stopped.
void queue_forget_dead(void);

// Runs `body` on a new thread of the VM's own, RUNNING, for as long as the process lasts.
bool start_compiler_thread(const char *name, void (*body)(Thread *thread, void *context), void *context);
