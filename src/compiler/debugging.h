// debugging.h: keeps compiled code away from the methods that agents debug or replace.
//
// While there are agents, each compilation notes the methods that its code stands for. Code without such a note, which
// is older than the agent or was restored, is taken to stand for any method.
#pragma once

#include "code/code.h"
#include "model/method.h"

struct Compilation;

// Every compilation runs between these two, from its first look at a method to the installation of its code. The first
// may reach a safepoint.
void compilation_begin(Thread *thread);
void compilation_end(void);

// Whether the method may be compiled now, for a loop that was reported before any change to it.
bool is_compilable(const Method *method, int32_t osr_bci);

void note_compiled_methods(const struct Compilation *compilation, const Code *code);

// Runs `operation` with the world stopped and no compilation under way, so that it may change methods.
void stop_the_compilers(Thread *thread, void (*operation)(void *context), void *context);

// For such an operation. Invalidates the code that stands for a method which is affected, and its frames.
void invalidate_methods(bool (*is_affected)(const Method *method, void *context), void *context);

// The same for all code.
void invalidate_all_code(void);
