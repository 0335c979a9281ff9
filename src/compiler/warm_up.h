// warm_up.h: tiering below quick code: when a method leaves the interpreter, and what its starter code asks for.
//
// Starter code exists for the sake of the cache. A method that has it from an earlier run begins there, and goes on as
// compiler/review.h decides. Any other gets it at StarterThreshold, from the boot image or in the compiler's spare
// time.
//
// Every function is called by a RUNNING thread, but for the first two.
#pragma once

#include "code/code.h"
#include "model/method.h"

// How far compiled code counts between reports from a loop. A prime, so that they fall on all the loops of a nest.
enum { REPORT_INTERVAL = 2039 };

// These come before any class is loaded; the second only once compiler/hooks.h is filled in.
void warm_up_initialize(void);
void use_starter_code(void);
// The library's first phase is over, so what starter code relies on is there.
void warm_up_begin_program(void);

// The level that follows starter code.
CodeLevel first_code_level(void);

// The interpreter's reports: see InterpreterHooks.
bool report_first_call(Thread *thread, Method *method);
bool report_hot_method(Thread *thread, Method *method);
const void *report_hot_loop(Thread *thread, Method *method, uint32_t bci);

// `bci` is NOT_OSR unless the report comes from a loop that other code could take over. May reach a safepoint.
void report_from_starter(Thread *thread, Method *method, int32_t bci);
