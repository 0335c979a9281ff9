// compile.h: one compilation of one method, from bytecode to a code image.
#pragma once

#include "compiler/ir/ir.h"

// Why a method was not compiled.
#define BAILOUTS(BAILOUT)                                                           \
    BAILOUT(NONE, "none")                                                           \
    BAILOUT(TOO_LARGE, "the method is too large")                                   \
    BAILOUT(UNBALANCED_LOCKS, "its locking is not block-structured")                \
    BAILOUT(OSR_WITH_OPERANDS, "the operand stack is not empty at the loop header") \
    BAILOUT(REGISTERS_FINALIZERS, "the interpreter registers finalizers in it")     \
    BAILOUT(BACK_END, "the back end cannot encode it")

#define AS_BAILOUT(name, text) BAILOUT_##name,
typedef enum { BAILOUTS(AS_BAILOUT) } Bailout;
#undef AS_BAILOUT

typedef struct Compilation {
    struct Thread *thread;  // The one that compiles.
    struct Method *method;
    CodeLevel level;
    int32_t osr_bci;              // Or NOT_OSR.
    struct Decisions *decisions;  // Optional: see compiler/decisions.h.

    Arena *arena;   // Holds everything below.
    Arena scratch;  // For what a pass releases before it ends.
    Graph graph;
    struct Outline *outlines;     // The builder's, whose flows lie outside the arena.
    struct Fact *facts;           // Every answer that the code relies on (compiler/facts.h), newest first.
    KnownObject *objects;         // Their slots are roots until compilation_finish().
    struct Fact *questions[128];  // A hash table of all that has been asked.
    struct Recalled *recalled;    // compiler/recall.c's.
    uint32_t inlined_bytes, link_count;
    bool is_restored;  // Its facts are being replayed.
    bool is_frugal;    // A first attempt was too large, so this one neither inlines nor profiles.
    CodeImage image;   // The back end fills it, all but the dependencies.
    Bailout bailout;
} Compilation;

// Builds, optimizes and generates code for a linked method with bytecode, given the fields up to `arena`; the others
// must be zero. The thread is RUNNING and polls for safepoints as it goes. Returns false if it bails out.
bool compile(Compilation *compilation);

// Releases the compilation's roots, whether or not it succeeded. Installation must have copied those that it needs.
void compilation_finish(Compilation *compilation);

// Finishes it, and makes it as it was before it began, but for the contents of its arena.
void compilation_reset(Compilation *compilation);

// The highest that the options allow.
CodeLevel last_code_level(void);

const char *bailout_text(Bailout bailout);

// What -XX:+CITime has measured so far, by level and pass.
void print_compiler_times(void);

// Whether a dependency is still true. Installation asks, under the lock that keeps classes from being added, and so
// does whoever has added a subtype of its context or changed a call site's target. The thread is RUNNING.
bool dependency_holds(const Dependency *dependency);

// Defined by the back end: whether this processor has one of the operations that are optional.
bool machine_supports(Operation operation);
