#include "interpreter/traps.h"

#include "classfile/bytecode.h"
#include "interpreter/body.h"
#include "interpreter/fusion.h"
#include "interpreter/quicken.h"
#include "model/class_versions.h"
#include "model/loader.h"

typedef struct Covered {
    Loader *loader;
    uint8_t instructions[];  // By bci, where there is a trap.
} Covered;

static PointerMap covered_by_body;

#define FOR_EACH_BCI(method, bci) \
    for (uint32_t bci = 0; bci < (method)->info->code_length; bci += bytecode_length(method_bytecode(method), (int)bci))

static bool is_call(const Method *method, uint32_t bci) {
    return opcode_has(method_bytecode(method)[bci], OPCODE_INVOKES);
}

static void set_opcode(Cell *pc, Instruction instruction) { set_instruction(pc, instruction, byte_operand(pc)); }

Instruction plain_instruction(const Method *method, uint32_t bci) {
    const Cell *pc = method->body->cells + bci;
    if (is_call(method, bci)) return DO_SLOW;
    if (instruction_at(pc) != DO_TRAP) return unfused_at(pc);
    return ((const Covered *)pointer_map_get(&covered_by_body, method->body))->instructions[bci];
}

static Covered *covered_of(const Method *method) {
    Covered *covered = pointer_map_get(&covered_by_body, method->body);
    if (covered) return covered;
    covered = checked_malloc(sizeof *covered + method->info->code_length);
    covered->loader = method->holder->loader;
    pointer_map_put(&covered_by_body, method->body, covered);
    return covered;
}

void set_traps(Method *method, bool (*is_wanted)(Method *method, uint32_t bci)) {
    Cell *cells = method_body(method)->cells;
    bool has_traps = false, was_bypassed = interpreter_bypasses(method);
    unfuse_instructions(method);
    FOR_EACH_BCI(method, bci) {
        bool is_trapped = instruction_at(cells + bci) == DO_TRAP;
        if (is_wanted(method, bci)) {
            if (!is_trapped) covered_of(method)->instructions[bci] = plain_instruction(method, bci);
            set_opcode(cells + bci, DO_TRAP);
            has_traps = true;
        } else if (is_trapped) {
            set_opcode(cells + bci, plain_instruction(method, bci));
        }
    }
    if (!has_traps) free(pointer_map_remove(&covered_by_body, method->body));
    method->is_debugged = has_traps || method->holder->is_obsolete;
    if (has_traps && was_bypassed) forget_bypasses();
}

static void forget_bypasses_in(Method *method) {
    if (method_is_native(method) || !method->body) return;
    FOR_EACH_BCI(method, bci) {
        Cell *pc = method->body->cells + bci;
        Instruction instruction = unfused_at(pc);
        bool makes_frame = instruction >= DO_INVOKE_STATIC && instruction < DO_CALL_NATIVE;
        if (!is_call(method, bci) || makes_frame || instruction == DO_SLOW || instruction == DO_TRAP) continue;
        unfuse_instructions(method);
        set_opcode(pc, DO_SLOW);
    }
}

void forget_bypasses(void) {
    for (Loader *loader = first_loader(); loader; loader = loader->next)
        for (Class *class = loader->classes; class; class = class->next_in_loader) FOR_EACH_VERSION(class, version)
    for (int index = 0; index < version->method_count; index++) forget_bypasses_in(&version->methods[index]);
}

void traps_forget_dead(void) {
    PointerMap survivors = {0};
    POINTER_MAP_FOR_EACH(&covered_by_body, entry) {
        if (loader_survives(((Covered *)entry->value)->loader))
            pointer_map_put(&survivors, entry->key, entry->value);
        else
            free(entry->value);
    }
    pointer_map_free(&covered_by_body);
    covered_by_body = survivors;
}
