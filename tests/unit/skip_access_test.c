// Zydis is the judge of how long each instruction is.
#include "os/x86_64/signal_context.h"
#include "testing.h"

#include <Zydis/Zydis.h>

static bool addresses_memory(const ZydisDisassembledInstruction *decoded) {
    if (decoded->info.encoding == ZYDIS_INSTRUCTION_ENCODING_3DNOW) return false;
    for (int index = 0; index < decoded->info.operand_count; index++)
        if (decoded->operands[index].type == ZYDIS_OPERAND_TYPE_MEMORY &&
            decoded->operands[index].encoding == ZYDIS_OPERAND_ENCODING_MODRM_RM)
            return true;
    return false;
}

static ucontext_t skip_one(const uint8_t *bytes) {
    ucontext_t context;
    memset(&context, 0xff, sizeof context);
    context.uc_mcontext.gregs[REG_RIP] = (greg_t)bytes;
    signal_context_skip_access(&context);
    return context;
}

static void every_form_has_its_length(UNUSED void **state) {
    static const char *const leads[] = {"",
                                        "\x66",
                                        "\x48",
                                        "\x66\x41",
                                        "\xf0\x4c",
                                        "\x0f",
                                        "\x66\x0f",
                                        "\xf3\x48\x0f",
                                        "\xf0\x0f",
                                        "\x66\x0f\x38",
                                        "\x66\x0f\x3a",
                                        "\xc5\xfa",
                                        "\xc4\xe2\x79",
                                        "\xc4\xe3\xfb"};
    for (size_t lead = 0; lead < COUNT_OF(leads); lead++)
        for (int rest = 0; rest < 0x20000; rest += 3) {
            uint8_t bytes[24] = {0}, *next = mempcpy(bytes, leads[lead], strlen(leads[lead]));
            next[0] = rest & 0xff;
            next[1] = rest >> 8 & 0xff;
            next[2] = rest >> 16 ? 0x25 : 0x88;  // As a SIB byte, without a base and with one.
            ZydisDisassembledInstruction decoded;
            if (!ZYAN_SUCCESS(ZydisDisassembleIntel(ZYDIS_MACHINE_MODE_LONG_64, 0, bytes, sizeof bytes, &decoded)) ||
                !addresses_memory(&decoded) || bytes + decoded.info.raw.modrm.offset != next + 1)
                continue;
            ucontext_t context = skip_one(bytes);
            if (signal_context_pc(&context) != bytes + decoded.info.length) fail_msg("%s", decoded.text);
        }
}

static void a_load_yields_zero(UNUSED void **state) {
    assert_int_equal(skip_one((const uint8_t[]){0x44, 0x0f, 0xb6, 0x0e}).uc_mcontext.gregs[REG_R9],
                     0);                                                                       // movzx r9d, [rsi]
    assert_int_equal(skip_one((const uint8_t[]){0x89, 0x0e}).uc_mcontext.gregs[REG_RCX], -1);  // mov [rsi], ecx
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_has_its_length),
        cmocka_unit_test(a_load_yields_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
