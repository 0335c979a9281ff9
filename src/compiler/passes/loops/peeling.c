// peeling.c: makes the first trip of a loop ahead of the others, where that helps escape analysis.
//
// In `for (sum = ZERO; ...) sum = sum.plus(next)` the phi cannot be virtual, for its first value is a real object.
// After one trip, all of its values are new.
#include "base/options.h"
#include "compiler/passes/loops/trips.h"
#include "compiler/passes/optimizations.h"

enum { MAX_SIZE = 150, MAX_DEPTH = 2 };

#define MIN_RUNS 4.0f

static bool makes_object(const Instruction *value) { return is_allocation(value) || value->operation == IR_BOX; }

static bool is_new_on_each_trip(const LoopBody *body, const Instruction *value, int depth) {
    if (is_invariant(body, value)) return false;
    if (value->operation != IR_PHI || value->block == body->header || depth == 0) return makes_object(value);
    for (uint32_t index = 0; index < value->input_count; index++)
        if (!is_new_on_each_trip(body, value->inputs[index], depth - 1)) return false;
    return true;
}

// A rough test, which saves copying the loops that build lists.
static bool is_handed_on(const LoopBody *body, const Instruction *phi) {
    VECTOR_FOR_EACH(&body->blocks, block) {
        if ((*block)->frequency < body->header->frequency / 2) continue;
        FOR_EACH_INSTRUCTION((*block), user) {
            if (user->operation != IR_STORE && user->operation != IR_CALL) continue;
            for (uint32_t index = 1; index < user->input_count; index++)
                if (user->inputs[index] == phi || user->inputs[index] == phi->inputs[1]) return true;
        }
    }
    return false;
}

static bool replaces_real_object(const LoopBody *body) {
    FOR_EACH_PHI(body->header, phi) {
        if (phi->type == IR_REFERENCE && !makes_object(phi->inputs[0]) &&
            is_new_on_each_trip(body, phi->inputs[1], MAX_DEPTH) && !is_handed_on(body, phi))
            return true;
    }
    return false;
}

static uint32_t peel(TripCopier *copier) {
    const LoopBody *body = copier->body;
    float runs = runs_per_entry(body, body->header);
    if (copier->size > MAX_SIZE || runs < MIN_RUNS || !replaces_real_object(body)) return 0;
    begin_copies(copier);
    copy_trip(copier, body->preheader->frequency, false);
    end_copies(copier, runs - 2);
    return copier->size;
}

void peel_loops(Compilation *compilation) {
    if (options.do_escape_analysis && options.eliminate_allocations) transform_innermost_loops(compilation, peel);
}
