// body.c: translates bytecode into the interpreter's instructions, as far as that needs no resolution.
#include "interpreter/body.h"

#include "classfile/bytecode.h"
#include "interpreter/fusion.h"
#include "interpreter/instructions.h"
#include "interpreter/interpreter.h"
#include "model/loader.h"

// Room for the appendix that a call may push.
enum { EXTRA_OPERANDS = 1 };

// clang-format off
#define SAME(name) [OP_##name] = DO_##name
#define NUMERIC(name) SAME(I##name), SAME(L##name), SAME(F##name), SAME(D##name)
#define INTEGRAL(name) SAME(I##name), SAME(L##name)
#define LOCAL(name, instruction, first) \
    [OP_##name##_0] = FIRST_CELL(instruction, (first)),     [OP_##name##_1] = FIRST_CELL(instruction, (first) - 1), \
    [OP_##name##_2] = FIRST_CELL(instruction, (first) - 2), [OP_##name##_3] = FIRST_CELL(instruction, (first) - 3), \
    [OP_##name] = instruction + 1
#define CONDITION(name, when) \
    [OP_IF##name] = FIRST_CELL(DO_IF, when), [OP_IF_ICMP##name] = FIRST_CELL(DO_IF_ICMP, when)

_Static_assert(DO_LOAD_2 == DO_LOAD_1 + 1 && DO_LLOAD_2 == DO_LLOAD_1 + 1 &&
               DO_STORE_2 == DO_STORE_1 + 1 && DO_LSTORE_2 == DO_LSTORE_1 + 1, "the long form follows the short");

// By opcode; SLOW where none is given. For most bytecodes, this is the whole translation.
static const Cell first_cells[256] = {
    [OP_NOP] = DO_NOP_1,
    [OP_ACONST_NULL] = FIRST_CELL(DO_CONST_1, 0), [OP_ICONST_M1] = FIRST_CELL(DO_CONST_1, -1),
    [OP_ICONST_0] = FIRST_CELL(DO_CONST_1, 0), [OP_ICONST_1] = FIRST_CELL(DO_CONST_1, 1),
    [OP_ICONST_2] = FIRST_CELL(DO_CONST_1, 2), [OP_ICONST_3] = FIRST_CELL(DO_CONST_1, 3),
    [OP_ICONST_4] = FIRST_CELL(DO_CONST_1, 4), [OP_ICONST_5] = FIRST_CELL(DO_CONST_1, 5),
    [OP_LCONST_0] = FIRST_CELL(DO_LCONST, 0), [OP_LCONST_1] = FIRST_CELL(DO_LCONST, 1),
    [OP_FCONST_0] = FIRST_CELL(DO_FCONST, 0), [OP_FCONST_1] = FIRST_CELL(DO_FCONST, 1),
    [OP_FCONST_2] = FIRST_CELL(DO_FCONST, 2),
    [OP_DCONST_0] = FIRST_CELL(DO_DCONST, 0), [OP_DCONST_1] = FIRST_CELL(DO_DCONST, 1),

    LOCAL(ILOAD, DO_LOAD_1, 0), LOCAL(FLOAD, DO_LOAD_1, 0), LOCAL(ALOAD, DO_LOAD_1, 0),
    LOCAL(LLOAD, DO_LLOAD_1, -1), LOCAL(DLOAD, DO_LLOAD_1, -1),
    LOCAL(ISTORE, DO_STORE_1, 0), LOCAL(FSTORE, DO_STORE_1, 0), LOCAL(ASTORE, DO_STORE_1, 0),
    LOCAL(LSTORE, DO_LSTORE_1, -1), LOCAL(DSTORE, DO_LSTORE_1, -1), SAME(IINC),

    SAME(BALOAD), SAME(CALOAD), SAME(SALOAD), SAME(IALOAD), SAME(LALOAD), SAME(AALOAD),
    [OP_FALOAD] = DO_IALOAD, [OP_DALOAD] = DO_LALOAD,
    SAME(BASTORE), SAME(CASTORE), SAME(IASTORE), SAME(LASTORE), SAME(AASTORE),
    [OP_SASTORE] = DO_CASTORE, [OP_FASTORE] = DO_IASTORE, [OP_DASTORE] = DO_LASTORE,
    SAME(ARRAYLENGTH), SAME(MONITORENTER), SAME(MONITOREXIT),

    SAME(POP), SAME(POP2), SAME(SWAP), SAME(DUP), SAME(DUP_X1), SAME(DUP_X2), SAME(DUP2), SAME(DUP2_X1), SAME(DUP2_X2),

    NUMERIC(ADD), NUMERIC(SUB), NUMERIC(MUL), NUMERIC(DIV), NUMERIC(REM), NUMERIC(NEG),
    INTEGRAL(SHL), INTEGRAL(SHR), INTEGRAL(USHR), INTEGRAL(AND), INTEGRAL(OR), INTEGRAL(XOR),
    SAME(I2L), SAME(I2F), SAME(I2D), SAME(L2I), SAME(L2F), SAME(L2D), SAME(F2I), SAME(F2L), SAME(F2D),
    SAME(D2I), SAME(D2L), SAME(D2F), SAME(I2B), SAME(I2C), SAME(I2S), SAME(LCMP),
    [OP_FCMPL] = FIRST_CELL(DO_FCMP, -1), [OP_FCMPG] = FIRST_CELL(DO_FCMP, 1),
    [OP_DCMPL] = FIRST_CELL(DO_DCMP, -1), [OP_DCMPG] = FIRST_CELL(DO_DCMP, 1),

    CONDITION(EQ, WHEN_EQUAL), CONDITION(NE, WHEN_LESS | WHEN_GREATER),
    CONDITION(LT, WHEN_LESS), CONDITION(GE, WHEN_EQUAL | WHEN_GREATER),
    CONDITION(GT, WHEN_GREATER), CONDITION(LE, WHEN_LESS | WHEN_EQUAL),
    [OP_IFNULL] = FIRST_CELL(DO_IF_NULL, WHEN_EQUAL), [OP_IFNONNULL] = FIRST_CELL(DO_IF_NULL, WHEN_GREATER),
    [OP_IF_ACMPEQ] = FIRST_CELL(DO_IF_ACMP, WHEN_EQUAL), [OP_IF_ACMPNE] = FIRST_CELL(DO_IF_ACMP, WHEN_GREATER),
    SAME(GOTO), [OP_GOTO_W] = DO_GOTO, SAME(TABLESWITCH), SAME(LOOKUPSWITCH),
};
// clang-format on

typedef struct Translation {
    const ClassFile *file;
    const uint8_t *code;
    Cell *cells;
    Cell return_cell;
} Translation;

// Only a method that takes locks has to check them when it returns.
static Cell return_cell(const Method *method, bool takes_locks) {
    BasicType type = method->return_type;
    if (method_is_synchronized(method)) return FIRST_CELL(DO_RETURN_ANY, type | RETURNS_FROM_SYNCHRONIZED);
    if (takes_locks || type == TYPE_BYTE || type == TYPE_SHORT) return FIRST_CELL(DO_RETURN_ANY, type);
    if (type == TYPE_BOOLEAN || type == TYPE_CHAR) return FIRST_CELL(DO_MASKED_RETURN, type == TYPE_CHAR ? 16 : 1);
    return type == TYPE_VOID ? DO_RETURN : basic_type_slots(type) == 2 ? DO_LRETURN : DO_IRETURN;
}

static int32_t local_offset(const uint8_t *code, int bci) {
    return 1 - bytecode_local(code, bci) - basic_type_slots(opcode_table[bytecode_opcode(code, bci)].type);
}

static void translate_switch(const Translation *translation, int bci) {
    Cell *cells = translation->cells, *pc = cells + bci;
    Switch decoded = bytecode_switch(translation->code, bci);
    set_word_operand(pc, SWITCH_DEFAULT, low_address(cells + decoded.default_target));
    set_word_operand(pc, SWITCH_COUNT, (uint32_t)decoded.case_count);
    set_word_operand(pc, SWITCH_LOW, (uint32_t)decoded.low);
    size_t word = SWITCH_CASES;
    for (int index = 0; index < decoded.case_count; index++) {
        if (!decoded.is_table) set_word_operand(pc, word++, (uint32_t)switch_key(&decoded, index));
        set_word_operand(pc, word++, low_address(cells + switch_target(&decoded, index)));
    }
}

// Other constants are left to be resolved.
static void translate_number(const Translation *translation, int bci) {
    Cell *pc = translation->cells + bci;
    int index = bytecode_constant_index(translation->code, bci);
    ConstantTag tag = constant_tag(translation->file, index);
    if (tag == CONSTANT_LONG || tag == CONSTANT_DOUBLE) {
        pc[0] = DO_LDC_WIDE_NUMBER;
        pc[1] = (Cell)index;
    } else if ((tag == CONSTANT_INTEGER || tag == CONSTANT_FLOAT) && translation->code[bci] == OP_LDC) {
        pc[0] = FIRST_CELL(DO_LDC_NUMBER, index);
    } else if (tag == CONSTANT_INTEGER || tag == CONSTANT_FLOAT) {
        pc[0] = DO_CONST_3;
        set_word_operand(pc, 0, translation->file->constants[index]);
    }
}

static void translate_operands(const Translation *translation, int bci) {
    const uint8_t *code = translation->code;
    Cell *pc = translation->cells + bci;
    switch (code[bci]) {
    case OP_BIPUSH: *pc = FIRST_CELL(DO_CONST_2, code[bci + 1]); break;
    case OP_NEWARRAY: *pc = FIRST_CELL(DO_NEWARRAY, code[bci + 1]); break;
    case OP_SIPUSH:
        *pc = DO_CONST_3;
        set_word_operand(pc, 0, (uint32_t)read_s2(code + bci + 1));
        break;
    case OP_LDC ... OP_LDC2_W: translate_number(translation, bci); break;
    case OP_ILOAD ... OP_ALOAD:
    case OP_ISTORE ... OP_ASTORE: pc[1] = (Cell)local_offset(code, bci); break;
    case OP_IINC:
        pc[0] = FIRST_CELL(DO_IINC, bytecode_increment(code, bci));
        pc[1] = (Cell)local_offset(code, bci);
        break;
    case OP_WIDE:
        *pc = FIRST_CELL(DO_WIDE, first_cells[code[bci + 1]]);
        set_word_operand(pc, 0, (uint32_t)local_offset(code, bci));
        if (code[bci + 1] == OP_IINC) set_word_operand(pc, 1, (uint32_t)bytecode_increment(code, bci));
        break;
    case OP_IFEQ ... OP_GOTO:
    case OP_IFNULL ... OP_GOTO_W:
        set_word_operand(pc, 0, low_address(translation->cells + bytecode_branch_target(code, bci)));
        break;
    case OP_TABLESWITCH:
    case OP_LOOKUPSWITCH: translate_switch(translation, bci); break;
    case OP_IRETURN ... OP_RETURN: *pc = translation->return_cell; break;
    default: break;
    }
}

// Returns whether the method takes locks.
static bool translate(const Method *method, Cell *cells, bool takes_locks) {
    Translation translation = {method->holder->file, method_bytecode(method), cells, return_cell(method, takes_locks)};
    const uint8_t *code = translation.code;
    for (int bci = 0, end = method->info->code_length; bci < end; bci += bytecode_length(code, bci)) {
        cells[bci] = first_cells[code[bci]];
        translate_operands(&translation, bci);
        takes_locks |= code[bci] == OP_MONITORENTER;
    }
    return takes_locks;
}

static InterpretedBody *allocate_body(const Method *method, size_t local_count, size_t operand_count,
                                      size_t cell_count) {
    InterpretedBody *body = loader_allocate(method->holder->loader, sizeof *body + cell_count * sizeof(Cell));
    body->locals_size = (uint32_t)(local_count * sizeof(Value) + sizeof(Frame) - sizeof(Value));
    body->frame_size = body->locals_size + (uint32_t)(operand_count * sizeof(Value));
    return body;
}

InterpretedBody *make_body(Method *method) {
    const MethodInfo *info = method->info;
    InterpretedBody *body, *first = NULL;
    if (method_is_native(method)) {
        int result_slots = basic_type_slots(method->return_type);
        body = allocate_body(method, method->argument_slots, (size_t)result_slots, 2);
        body->cells[0] = FIRST_CELL(DO_CALL_NATIVE, result_slots);
        body->cells[1] = return_cell(method, false);
        body->is_fused = true;
    } else {
        body = allocate_body(method, info->max_locals, info->max_stack + EXTRA_OPERANDS, info->code_length);
        if (translate(method, body->cells, false)) translate(method, body->cells, true);
        if (!interpreter_hooks.hot_method) method->hotness = FUSION_INTERVAL;
    }
    return COMPARE_AND_SET(&method->body, &first, body) ? body : first;
}

void interpreter_reset_method(Method *method) {
    method->entry = method_initial_entry;
    method->hotness = method->body && !interpreter_hooks.hot_method ? FUSION_INTERVAL : method_initial_hotness;
}

const BasicType *list_argument_types(const Method *method, BasicType *types) {
    BasicType *next = types;
    if (!method_is_static(method)) *next++ = TYPE_REFERENCE;
    for (DescriptorIterator parameter = descriptor_iterate(method_descriptor(method)); descriptor_next(&parameter);)
        *next++ = parameter.type;
    *next = TYPE_NONE;
    return types;
}

const BasicType *remember_argument_types(Method *method) {
    BasicType *types = loader_allocate(method->holder->loader, (method->argument_slots + 1u) * sizeof *types);
    STORE_RELEASE(&method->body->argument_types, low_address(list_argument_types(method, types)));
    return types;
}
