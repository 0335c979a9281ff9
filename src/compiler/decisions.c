#include "compiler/decisions.h"

void note_decision(const Compilation *compilation, CompilerDecision decision) {
    if (!compilation->decisions) return;
    VECTOR_FOR_EACH(&compilation->decisions->made, earlier) {
        if (!decision.allocation || earlier->allocation != decision.allocation) continue;
        *earlier = decision;
        return;
    }
    VECTOR_PUSH(&compilation->decisions->made, decision);
}
