// effects.c: removes stores and lock operations that a later one undoes before anyone can tell.
#include "compiler/passes/optimizations.h"

#include "base/options.h"
#include "compiler/passes/locations.h"

enum { MAX_DISTANCE = 32, MAX_RELEASES = 4 };  // The first is in instructions.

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

// A store truncates by itself. No later pass forwards its value to a load, so the builder's truncation may go.
static void skip_truncation(Instruction *store) {
    const Instruction *value = store->inputs[2];
    MemoryType type = store->access.type;
    if ((type == MEMORY_BYTE && value->operation == IR_EXTEND_BYTE) ||
        (type == MEMORY_SHORT && value->operation == IR_EXTEND_SHORT) ||
        (type == MEMORY_CHAR && value->operation == IR_AND && is_constant_of(value->inputs[1], UINT16_MAX)))
        store->inputs[2] = value->inputs[0];
}

void remove_dead_stores(Compilation *compilation) {
    FOR_EACH_BLOCK(&compilation->graph, block) {
        FOR_EACH_INSTRUCTION(block, store) {
            if (!is_ordinary_store(store)) continue;
            skip_truncation(store);
            if (is_overwritten(store)) instruction_remove(store);
        }
    }
}

typedef struct {
    const Instruction *object;
    Instruction *found[MAX_RELEASES];
    int count, distance;
} Releases;

// Whether the object is released on every path to `position`, with no other way on. What lies between may move into the
// locked region, but must not have a state, which would say that the lock is free.
static bool find_releases(Releases *releases, const Instruction *position) {
    for (Instruction *earlier = position->previous; earlier; earlier = earlier->previous) {
        if (earlier->operation == IR_MONITOR_EXIT && earlier->inputs[0] == releases->object &&
            releases->count < MAX_RELEASES) {
            releases->found[releases->count++] = earlier;
            return true;
        }
        if (++releases->distance > MAX_DISTANCE || earlier == releases->object || earlier->state ||
            has_property(earlier, KILLS_MEMORY))
            return false;
    }
    const Block *block = position->block;
    for (uint32_t index = 0; index < block->predecessor_count; index++) {
        const Block *from = block->predecessors[index];
        if (from->id >= block->id || from->last->operation != IR_JUMP || !find_releases(releases, from->last))
            return false;
    }
    return block->predecessor_count > 0;
}

void coarsen_locks(Compilation *compilation) {
    if (!options.eliminate_locks) return;
    bool changed = false;
    FOR_EACH_BLOCK(&compilation->graph, block) {
        FOR_EACH_INSTRUCTION(block, enter) {
            if (enter->operation != IR_MONITOR_ENTER) continue;
            Releases releases = {.object = enter->inputs[0]};
            if (!find_releases(&releases, enter)) continue;
            while (releases.count) instruction_remove(releases.found[--releases.count]);
            instruction_remove(enter);
            changed = true;
        }
    }
    if (changed) number_values(compilation);
}
