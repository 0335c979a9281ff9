#include "compiler/working_memory.h"

#include <setjmp.h>

typedef struct {
    ArenaBudget budget;
    jmp_buf start;
} Attempt;

static void abandon(ArenaBudget *budget) { longjmp(((Attempt *)budget)->start, 1); }

void run_within_working_memory(Compilation *compilation, void (*attempt)(Compilation *compilation)) {
    Attempt limited = {.budget = {MAX_WORKING_MEMORY - compilation->arena->size, abandon}};
    compilation->arena->budget = compilation->scratch.budget = &limited.budget;
    if (setjmp(limited.start))
        compilation->bailout = BAILOUT_TOO_LARGE;
    else
        attempt(compilation);
    compilation->arena->budget = compilation->scratch.budget = NULL;
    arena_release(&compilation->scratch);
}
