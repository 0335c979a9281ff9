// What the assembler encodes is what Zydis decodes, and jumps arrive where they should in their shortest form.
#include "testing.h"

#include <Zydis/Zydis.h>

#include "base/text.h"
#include "compiler/x86_64/assembler.h"

static Arena arena;
static Assembler assembler, *code = &assembler;

static void begin(bool has_avx) {
    arena_release(&arena);
    assembler_initialize(code, &arena, 0, has_avx);
}

static CodeImage finish(uint32_t frame_size) {
    CodeImage image = {.frame_size = frame_size};
    assembler_finish(code, &image);
    return image;
}

static ZydisDisassembledInstruction decode(const CodeImage *image, uint32_t offset) {
    ZydisDisassembledInstruction decoded;
    assert_true(ZYAN_SUCCESS(ZydisDisassembleIntel(ZYDIS_MACHINE_MODE_LONG_64, offset, image->bytes + offset,
                                                   image->size - offset, &decoded)));
    return decoded;
}

static void assert_listing(CodeImage image, const char *expected) {
    TEXT_SCOPE(listing);
    for (uint32_t offset = 0; offset < image.size;) {
        ZydisDisassembledInstruction decoded = decode(&image, offset);
        text_printf(&listing, "%s%s", offset ? "; " : "", decoded.text);
        offset += decoded.info.length;
    }
    assert_string_equal(text_string(&listing), expected);
}

#define ASSERT_ENCODES(statement, expected) (begin(false), (statement), assert_listing(finish(0), expected))
#define ASSERT_ENCODES_WITH_AVX(statement, expected) (begin(true), (statement), assert_listing(finish(0), expected))

static ZydisRegister wide_register(int reg) {
    return reg == NO_REGISTER ? ZYDIS_REGISTER_NONE : ZYDIS_REGISTER_RAX + reg;
}

static void assert_address(int reg, Operand address, bool is_vex) {
    begin(is_vex);
    if (is_vex)
        x86_sse(code, X86_MOVUPS_LOAD, WIDTH_32, XMM0 + reg, NO_REGISTER, address);
    else
        x86_op(code, X86_LOAD, WIDTH_64, reg, address);
    CodeImage image = finish(0);
    ZydisDisassembledInstruction decoded = decode(&image, 0);
    assert_int_equal(decoded.info.length, image.size);
    assert_int_equal(decoded.operands[0].reg.value, (is_vex ? ZYDIS_REGISTER_XMM0 : ZYDIS_REGISTER_RAX) + reg);
    assert_int_equal(decoded.operands[1].mem.base, wide_register(address.base));
    assert_int_equal(decoded.operands[1].mem.index, wide_register(address.index));
    assert_int_equal(decoded.operands[1].mem.disp.value, address.displacement);
    if (address.index != NO_REGISTER) assert_int_equal(decoded.operands[1].mem.scale, 1 << address.shift);
}

static void every_addressing_mode_decodes(void **state) {
    static const int32_t displacements[] = {0, 127, -128, 128, INT32_MIN};
    int turn = 0;
    for (int base = NO_REGISTER; base < REGISTER_COUNT; base++) {
        for (int index = NO_REGISTER; index < REGISTER_COUNT; index++) {
            for (size_t each = 0; index != RSP && each < COUNT_OF(displacements); each++, turn++) {
                Operand address = at_index(base, index, index == NO_REGISTER ? 0 : turn % 4, displacements[each]);
                assert_address(turn % 16, address, false);
                assert_address(turn % 16, address, true);
            }
        }
    }
}

static void widths_choose_their_prefixes(void **state) {
    ASSERT_ENCODES(x86_op(code, X86_STORE, WIDTH_8, RSI, at(RAX, 0)), "mov [rax], sil");
    ASSERT_ENCODES(x86_op(code, X86_STORE, WIDTH_16, R9, at(RAX, 0)), "mov [rax], r9w");
    ASSERT_ENCODES(x86_op(code, X86_MOVZX8, WIDTH_32, RAX, in_register(RDI)), "movzx eax, dil");
    ASSERT_ENCODES(x86_op(code, X86_MOVSX32, WIDTH_64, R8, in_register(RBP)), "movsxd r8, ebp");
    ASSERT_ENCODES(x86_op(code, X86_POPCNT, WIDTH_64, R8, in_register(RCX)), "popcnt r8, rcx");
    ASSERT_ENCODES(x86_unary(code, X86_SET + WHEN_LESS, WIDTH_32, in_register(RBP)), "setl bpl");
    ASSERT_ENCODES(x86_unary(code, X86_IDIV, WIDTH_64, in_register(R12)), "idiv r12");
    ASSERT_ENCODES(x86_byte_swap(code, WIDTH_64, R10), "bswap r10");
    ASSERT_ENCODES((x86_lock(code), x86_op(code, X86_CMPXCHG, WIDTH_32, R11, at(RDX, 0))), "lock cmpxchg [rdx], r11d");
}

static void immediates_take_their_shortest_form(void **state) {
    ASSERT_ENCODES(x86_move_immediate(code, R8, UINT32_MAX), "mov r8d, 0xFFFFFFFF");
    ASSERT_ENCODES(x86_move_immediate(code, RAX, -2), "mov rax, 0xFFFFFFFFFFFFFFFE");
    ASSERT_ENCODES(x86_move_immediate(code, RCX, INT64_C(1) << 32), "mov rcx, 0x100000000");
    ASSERT_ENCODES(x86_alu_immediate(code, ALU_SUB, WIDTH_32, at(RAX, 0), 128), "sub dword ptr [rax], 0x80");
    ASSERT_ENCODES(x86_alu_immediate(code, ALU_CMP, WIDTH_8, at(RAX, 0), 1), "cmp byte ptr [rax], 0x01");
    ASSERT_ENCODES(x86_store_immediate(code, WIDTH_16, at(RAX, 0), 0x1234), "mov word ptr [rax], 0x1234");
    ASSERT_ENCODES(x86_test_immediate(code, WIDTH_64, in_register(RSI), 1), "test sil, 0x01");
    ASSERT_ENCODES(x86_multiply_immediate(code, WIDTH_32, RAX, in_register(R9), 1000), "imul eax, r9d, 0x3E8");
    ASSERT_ENCODES(x86_shift_immediate(code, SHIFT_RIGHT_SIGNED, WIDTH_64, R13, 63), "sar r13, 0x3F");
}

static void vector_instructions_have_both_forms(void **state) {
    ASSERT_ENCODES(x86_sse(code, X86_FADD | PREFIX_F2, WIDTH_32, XMM0 + 9, XMM0 + 9, in_register(XMM0 + 1)),
                   "addsd xmm9, xmm1");
    ASSERT_ENCODES(x86_sse(code, X86_TRUNCATE | PREFIX_F3, WIDTH_64, R8, NO_REGISTER, in_register(XMM0)),
                   "cvttss2si r8, xmm0");
    ASSERT_ENCODES_WITH_AVX(x86_sse(code, X86_FMUL | PREFIX_F3, WIDTH_32, XMM0 + 1, XMM0 + 10, in_register(XMM0 + 11)),
                            "vmulss xmm1, xmm10, xmm11");
    ASSERT_ENCODES_WITH_AVX(x86_sse(code, X86_MOVD_TO_VECTOR, WIDTH_64, XMM0 + 15, NO_REGISTER, in_register(RAX)),
                            "vmovq xmm15, rax");
    ASSERT_ENCODES_WITH_AVX(x86_vex(code, X86_FMADD231, WIDTH_64, XMM0, XMM0 + 1, in_register(XMM0 + 2)),
                            "vfmadd231sd xmm0, xmm1, xmm2");
    ASSERT_ENCODES_WITH_AVX(x86_vex(code, X86_SARX, WIDTH_32, RAX, R9, in_register(RBX)), "sarx eax, ebx, r9d");
}

static void packed_instructions_take_evex_only_if_they_must(void **state) {
    const Encoding packed_38 = PREFIX_66 | ESCAPE_0F38, multiply = packed_38 | 0x40 | EVEX_W | EVEX_ONLY;
    ASSERT_ENCODES(x86_packed(code, X86_FADD | PREFIX_66 | EVEX_W | VEX_256, XMM0, XMM0 + 1, in_register(XMM0 + 2)),
                   "vaddpd ymm0, ymm1, ymm2");
    ASSERT_ENCODES(
        x86_packed(code, X86_FADD | PREFIX_66 | EVEX_W | EVEX_512, XMM0 + 8, XMM0 + 9, in_register(XMM0 + 15)),
        "vaddpd zmm8, zmm9, zmm15");
    ASSERT_ENCODES(x86_packed(code, multiply, XMM0 + 1, XMM0 + 2, in_register(XMM0 + 3)), "vpmullq xmm1, xmm2, xmm3");
    ASSERT_ENCODES(x86_packed(code, multiply | VEX_256, XMM0 + 1, XMM0 + 12, in_register(XMM0 + 3)),
                   "vpmullq ymm1, ymm12, ymm3");
    ASSERT_ENCODES(x86_packed(code, X86_MOVUPS_LOAD | EVEX_512, XMM0 + 7, NO_REGISTER, at_index(R13, R9, 2, 0)),
                   "vmovups zmm7, zmmword ptr [r13+r9*4]");
    ASSERT_ENCODES(x86_packed(code, packed_38 | 0x37 | EVEX_W | EVEX_512, MASK_REGISTER, XMM0, in_register(XMM0 + 10)),
                   "vpcmpgtq k1, zmm0, zmm10");
    ASSERT_ENCODES(x86_packed(code, packed_38 | 0x64 | EVEX_MASKED | EVEX_512, XMM0, XMM0 + 1, in_register(XMM0 + 2)),
                   "vpblendmd zmm0 {k1}, zmm1, zmm2");
}

static void pad(int size) {
    while (size-- > 0) x86_bytes(code, "\x90", 1);
}

static void jumps_are_short_exactly_when_they_can_be(void **state) {
    for (int distance = 120; distance < 136; distance++) {
        begin(false);
        Label start = label_here(code), end = new_label(code);
        pad(distance);
        x86_jump(code, WHEN_EQUAL, start);
        Label middle = label_here(code);
        x86_jump(code, WHEN_LESS, end);
        pad(distance);
        bind_label(code, end);
        x86_return(code);
        CodeImage image = finish(0);

        ZydisDisassembledInstruction backward = decode(&image, (uint32_t)distance);
        ZydisDisassembledInstruction forward = decode(&image, label_offset(code, middle));
        assert_int_equal(backward.operands[0].imm.value.s, -(distance + backward.info.length));
        assert_int_equal(backward.info.length, distance + 2 <= 128 ? 2 : 6);
        assert_int_equal(forward.operands[0].imm.value.s, distance);
        assert_int_equal(forward.info.length, distance <= 127 ? 2 : 6);
    }
}

static void an_empty_block_leaves_no_jump(void **state) {
    begin(false);
    Label empty = new_label(code), other = new_label(code), merge = new_label(code);
    x86_push_frame(code);
    x86_jump(code, WHEN_EQUAL, empty);
    x86_jump(code, ALWAYS, other);
    bind_label(code, empty);
    x86_jump(code, ALWAYS, merge);
    bind_label(code, other);
    x86_pause(code);
    x86_jump(code, ALWAYS, merge);
    bind_label(code, merge);
    x86_pop_frame(code);
    x86_return(code);
    assert_listing(finish(24), "sub rsp, 0x18; jz 0x0000000000000008; pause; add rsp, 0x18; ret");
}

static void slow_paths_come_last_with_their_relocations(void **state) {
    begin(false);
    Label slow = new_label(code);
    x86_jump(code, WHEN_SIGN, slow);
    switch_section(code);
    bind_label(code, slow);
    x86_move_address(code, RBX, at_target(TARGET_METHOD, &arena, 8));
    switch_section(code);
    x86_return(code);
    CodeImage image = finish(0);
    assert_listing(image, "js 0x0000000000000003; ret; mov ebx, 0x00");
    assert_int_equal(image.relocation_count, 1);
    assert_int_equal(image.relocations[0].offset, 4);
    assert_int_equal(image.relocations[0].addend, 8);
    assert_ptr_equal(image.relocations[0].target, &arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_addressing_mode_decodes),
        cmocka_unit_test(widths_choose_their_prefixes),
        cmocka_unit_test(immediates_take_their_shortest_form),
        cmocka_unit_test(vector_instructions_have_both_forms),
        cmocka_unit_test(packed_instructions_take_evex_only_if_they_must),
        cmocka_unit_test(jumps_are_short_exactly_when_they_can_be),
        cmocka_unit_test(an_empty_block_leaves_no_jump),
        cmocka_unit_test(slow_paths_come_last_with_their_relocations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
