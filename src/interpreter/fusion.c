#include "interpreter/fusion.h"

#include "classfile/bytecode.h"
#include "interpreter/body.h"
#include "interpreter/instructions.h"

enum { MAX_PARTS = 3 };

typedef struct Fusion {
    uint8_t count;
    uint8_t parts[MAX_PARTS];
} Fusion;

#define AS_PAIR(first, second) {2, {DO_##first, DO_##second}},
#define AS_TRIPLE(first, second, third) {3, {DO_##first, DO_##second, DO_##third}},
static const Fusion fusions[] = {FUSIONS(AS_TRIPLE, AS_PAIR)};

enum { FIRST_FUSED = INSTRUCTION_COUNT - COUNT_OF(fusions) };

uint8_t unfused_at(const Cell *pc) {
    unsigned instruction = instruction_at(pc);
    return instruction >= FIRST_FUSED ? fusions[instruction - FIRST_FUSED].parts[0] : (uint8_t)instruction;
}

// The instruction that does the most of `sequence`.
static uint8_t longest_match(const uint8_t sequence[MAX_PARTS]) {
    uint8_t match = sequence[0];
    for (const Fusion *fusion = fusions; fusion != fusions + COUNT_OF(fusions); fusion++) {
        if (fusion->parts[0] != sequence[0] || fusion->parts[1] != sequence[1]) continue;
        if (fusion->count == 2) match = (uint8_t)(FIRST_FUSED + (fusion - fusions));
        if (fusion->count == 3 && fusion->parts[2] == sequence[2]) return (uint8_t)(FIRST_FUSED + (fusion - fusions));
    }
    return match;
}

void fuse_instructions(Method *method) {
    InterpretedBody *body = method->body;
    if (LOAD_RELAXED(&body->is_fused)) return;
    STORE_RELAXED(&body->is_fused, true);

    const uint8_t *code = method_bytecode(method);
    int end = method->info->code_length;
    for (int bci = 0; bci < end; bci += bytecode_length(code, bci)) {
        // SLOW is part of no sequence, and is left alone, since another thread may be quickening it.
        uint8_t sequence[MAX_PARTS] = {DO_SLOW};
        for (int part = 0, next = bci; part < MAX_PARTS && next < end; part++, next += bytecode_length(code, next))
            if ((sequence[part] = unfused_at(body->cells + next)) == DO_SLOW) break;
        if (sequence[1] != DO_SLOW) STORE_RELEASE((uint8_t *)&body->cells[bci], longest_match(sequence));
    }
}

void unfuse_instructions(Method *method) {
    InterpretedBody *body = method->body;
    const uint8_t *code = method_bytecode(method);
    for (int bci = 0; bci < method->info->code_length; bci += bytecode_length(code, bci))
        *(uint8_t *)&body->cells[bci] = unfused_at(body->cells + bci);
    body->is_fused = false;
}
