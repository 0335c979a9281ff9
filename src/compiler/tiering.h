// tiering.h: decides when a method moves from the interpreter to starter code, quick code and full code, and back.
//
// All but full code count down, and report when the count runs out; compiler/warm_up.h has the first two. Code that
// traps is retired and its method starts again. The trap is recorded in the profile, so no bet is lost twice; should a
// method keep failing all the same, each attempt waits twice as long as the last.
//
// Every function is called by a RUNNING thread.
#pragma once

#include "code/code.h"
#include "model/method.h"
#include "model/profile.h"

// Returns false if the options rule compiling out. Call it before any class is loaded.
bool tiering_initialize(void);

// The reports of starter code and quick code, about the thread's top frame. May reach a safepoint.
void tiering_hot_compiled_method(Thread *thread);
void tiering_hot_compiled_loop(Thread *thread);

// Every other thread is stopped, and this one has just collected.
void tiering_note_collection(Thread *thread);

// The entry of code of a higher level than `code` for the loop at `bci`, or NULL.
const void *tiering_better_loop_entry(const Code *code, uint32_t bci);

// `code` has lost a bet at `bci` of `method`, its own or an inlined one.
void tiering_trap(Code *code, Method *method, uint32_t bci, TrapReason reason);

// Every thread is stopped, and the loaders that do not survive are about to be freed.
void tiering_forget_dead_loaders(void);
