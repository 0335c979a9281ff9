// effects.c: removes stores and lock operations that a later one in the same block undoes before anyone can tell.
#include "compiler/passes/optimizations.h"

#include "base/options.h"
#include "compiler/passes/locations.h"

enum { MAX_DISTANCE = 32 };  // In instructions.

// With a state, an instruction may hand over to the interpreter, which reads anything.
static bool may_read(const Instruction *instruction, const Instruction *store) {
    if (instruction->operation == IR_LOAD && is_ordinary_access(instruction)) return may_overlap(instruction, store);
    if (instruction->operation == IR_LOAD) return instruction->access.alias != ALIAS_IMMUTABLE;
    return instruction->operation != IR_STORE && !has_property(instruction, IS_PURE);
}

static bool is_overwritten(const Instruction *store) {
    const Instruction *later = store->next;
    for (int distance = 0; later && distance < MAX_DISTANCE && !may_read(later, store); later = later->next, distance++)
        if (later->operation == IR_STORE && is_same_location(later, store)) return true;
    return false;
}

void remove_dead_stores(Compilation *compilation) {
    FOR_EACH_BLOCK(&compilation->graph, block) {
        FOR_EACH_INSTRUCTION(block, store) {
            if (is_ordinary_store(store) && is_overwritten(store)) instruction_remove(store);
        }
    }
}

// The release of the same object just before, or NULL. What lies between may move into the locked region, but must not
// have a state, which would say that the lock is free.
static Instruction *release_before(const Instruction *enter) {
    Instruction *earlier = enter->previous;
    for (int distance = 0; earlier && distance < MAX_DISTANCE; earlier = earlier->previous, distance++) {
        if (earlier->operation == IR_MONITOR_EXIT) return earlier->inputs[0] == enter->inputs[0] ? earlier : NULL;
        if (earlier->state || has_property(earlier, KILLS_MEMORY)) break;
    }
    return NULL;
}

void coarsen_locks(Compilation *compilation) {
    if (!options.eliminate_locks) return;
    bool changed = false;
    FOR_EACH_BLOCK(&compilation->graph, block) {
        FOR_EACH_INSTRUCTION(block, enter) {
            Instruction *release = enter->operation == IR_MONITOR_ENTER ? release_before(enter) : NULL;
            if (!release) continue;
            instruction_remove(release);
            instruction_remove(enter);
            changed = true;
        }
    }
    if (changed) number_values(compilation);
}
