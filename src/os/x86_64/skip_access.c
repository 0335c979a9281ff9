// skip_access.c: decodes just enough of an instruction with a memory operand to step over it.
#include "os/x86_64/signal_context.h"

#include <string.h>

typedef enum { MAP_PLAIN, MAP_0F, MAP_0F38, MAP_0F3A } OpcodeMap;

enum { OPERAND_SIZE = 0x66, LOCK = 0xf0, REPNE = 0xf2, REP = 0xf3, VEX_3 = 0xc4, VEX_2 = 0xc5, REX_W = 8, REX_R = 4 };

typedef struct {
    OpcodeMap map;
    uint8_t opcode;
    int reg;  // The register, or the extension of the opcode, in the ModRM byte.
    bool is_16_bit;
} Access;

static const uint8_t *read_opcode(const uint8_t *next, Access *access) {
    for (; *next == OPERAND_SIZE || *next == LOCK || *next == REPNE || *next == REP; next++)
        access->is_16_bit |= *next == OPERAND_SIZE;
    if ((*next & 0xf0) == 0x40) {
        if (*next & REX_W) access->is_16_bit = false;
        access->reg = *next++ & REX_R ? 8 : 0;
    }
    if (*next == VEX_2 || *next == VEX_3) {
        access->map = *next == VEX_2 ? MAP_0F : next[1] & 3;
        next += *next == VEX_2 ? 2 : 3;
    } else if (*next == 0x0f) {
        access->map = next[1] == 0x38 ? MAP_0F38 : next[1] == 0x3a ? MAP_0F3A : MAP_0F;
        next += access->map == MAP_0F ? 1 : 2;
    }
    access->opcode = *next;
    return next + 1;
}

static const uint8_t *read_operand(const uint8_t *next, Access *access) {
    enum { HAS_SIB = 4, NO_BASE = 5 };
    int mode = *next >> 6, base = *next & 7;
    access->reg |= *next++ >> 3 & 7;
    if (base == HAS_SIB) base = *next++ & 7;
    return next + (mode == 1 ? 1 : mode == 2 || base == NO_BASE ? 4 : 0);
}

static bool is_among(Access access, OpcodeMap map, const char *opcodes) {
    return access.map == map && access.opcode && strchr(opcodes, access.opcode);
}

static int immediate_length(Access access) {
    bool is_test = access.reg % 8 < 2;
    if (is_among(access, MAP_PLAIN, is_test ? "\x69\x81\xc7\xf7" : "\x69\x81\xc7")) return access.is_16_bit ? 2 : 4;
    return is_among(access, MAP_PLAIN, "\x6b\x80\x83\xc0\xc1\xc6") ||
           (is_test && is_among(access, MAP_PLAIN, "\xf6")) ||
           is_among(access, MAP_0F, "\x70\xa4\xac\xba\xc2\xc4\xc6") || access.map == MAP_0F3A;
}

void signal_context_skip_access(ucontext_t *context) {
    static const uint8_t registers[] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI,
                                        REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};
    Access access = {0};
    const uint8_t *end = read_operand(read_opcode(signal_context_pc(context), &access), &access);
    context->uc_mcontext.gregs[REG_RIP] = (greg_t)(end + immediate_length(access));
    // mov, movsxd, movzx and movsx. What follows may rely on the range of the result, to index a table unchecked.
    if (is_among(access, MAP_PLAIN, "\x8b\x63") || is_among(access, MAP_0F, "\xb6\xb7\xbe\xbf"))
        context->uc_mcontext.gregs[registers[access.reg]] = 0;
}
