// queue.h: runs the compiler's tasks, on two threads so that nothing waits for full code but other full code.
//
// A thread starts when it is first needed. Of the tasks of one level it takes that of the method that has asked most
// often. Anticipated classes and reviews come before quick code, being short; starter code is compiled only in spare
// time.
//
// The caller of a request is RUNNING and does not hold compiler_lock. Without background compilation it does the task
// at once, and so may reach a safepoint.
#pragma once

#include "compiler/method_record.h"

// Asking again while the task waits moves it ahead.
void request_compilation(Thread *thread, Method *method, CodeLevel level, int32_t osr_bci);
// Asks for review_method.
void request_review(Thread *thread, Method *method, int32_t bci);
// Has the classes of compiler/anticipation.h prepared.
void request_anticipation(void);

// Drops the tasks of methods whose loaders are dying. The caller holds compiler_lock, and every thread is stopped.
void queue_forget_dead(void);

// Runs `body` on a new thread of the VM's own, RUNNING, for as long as the process lasts.
bool start_compiler_thread(const char *name, void (*body)(Thread *thread, void *context), void *context);
