// opcodes.h: the one table of the instruction set (JVMS 6.5), in the order of the opcodes' values.
#pragma once

#include "classfile/descriptor.h"

enum {
    OPCODE_LOADS = 1 << 0,     // Reads a local variable.
    OPCODE_STORES = 1 << 1,    // Writes a local variable.
    OPCODE_BRANCHES = 1 << 2,  // Has one branch target.
    OPCODE_SWITCHES = 1 << 3,
    OPCODE_RETURNS = 1 << 4,
    OPCODE_ENDS = 1 << 5,      // Never continues with the next instruction.
    OPCODE_THROWS = 1 << 6,    // May throw a linkage error or a run-time exception.
    OPCODE_ACCESSES = 1 << 7,  // Gets or puts a field.
    OPCODE_INVOKES = 1 << 8,
    OPCODE_SHUFFLES = 1 << 9,  // Pops, duplicates or swaps slots of any type.
};

enum { VARIES = -1 };  // A stack effect that depends on the operands: see bytecode_stack_effect.

// Columns: identifier, mnemonic, length (0 if it varies), slots popped, slots pushed, type, flags.
// The type is that of the value pushed, or else of the value consumed; TYPE_NONE if the opcode does not tell.
// clang-format off
#define OPCODES(OPCODE) \
    OPCODE(NOP,             "nop",             1, 0,      0,      TYPE_VOID,      0) \
    OPCODE(ACONST_NULL,     "aconst_null",     1, 0,      1,      TYPE_REFERENCE, 0) \
    OPCODE(ICONST_M1,       "iconst_m1",       1, 0,      1,      TYPE_INT,       0) \
    OPCODE(ICONST_0,        "iconst_0",        1, 0,      1,      TYPE_INT,       0) \
    OPCODE(ICONST_1,        "iconst_1",        1, 0,      1,      TYPE_INT,       0) \
    OPCODE(ICONST_2,        "iconst_2",        1, 0,      1,      TYPE_INT,       0) \
    OPCODE(ICONST_3,        "iconst_3",        1, 0,      1,      TYPE_INT,       0) \
    OPCODE(ICONST_4,        "iconst_4",        1, 0,      1,      TYPE_INT,       0) \
    OPCODE(ICONST_5,        "iconst_5",        1, 0,      1,      TYPE_INT,       0) \
    OPCODE(LCONST_0,        "lconst_0",        1, 0,      2,      TYPE_LONG,      0) \
    OPCODE(LCONST_1,        "lconst_1",        1, 0,      2,      TYPE_LONG,      0) \
    OPCODE(FCONST_0,        "fconst_0",        1, 0,      1,      TYPE_FLOAT,     0) \
    OPCODE(FCONST_1,        "fconst_1",        1, 0,      1,      TYPE_FLOAT,     0) \
    OPCODE(FCONST_2,        "fconst_2",        1, 0,      1,      TYPE_FLOAT,     0) \
    OPCODE(DCONST_0,        "dconst_0",        1, 0,      2,      TYPE_DOUBLE,    0) \
    OPCODE(DCONST_1,        "dconst_1",        1, 0,      2,      TYPE_DOUBLE,    0) \
    OPCODE(BIPUSH,          "bipush",          2, 0,      1,      TYPE_INT,       0) \
    OPCODE(SIPUSH,          "sipush",          3, 0,      1,      TYPE_INT,       0) \
    OPCODE(LDC,             "ldc",             2, 0,      1,      TYPE_NONE,      OPCODE_THROWS) \
    OPCODE(LDC_W,           "ldc_w",           3, 0,      1,      TYPE_NONE,      OPCODE_THROWS) \
    OPCODE(LDC2_W,          "ldc2_w",          3, 0,      2,      TYPE_NONE,      OPCODE_THROWS) \
    OPCODE(ILOAD,           "iload",           2, 0,      1,      TYPE_INT,       OPCODE_LOADS) \
    OPCODE(LLOAD,           "lload",           2, 0,      2,      TYPE_LONG,      OPCODE_LOADS) \
    OPCODE(FLOAD,           "fload",           2, 0,      1,      TYPE_FLOAT,     OPCODE_LOADS) \
    OPCODE(DLOAD,           "dload",           2, 0,      2,      TYPE_DOUBLE,    OPCODE_LOADS) \
    OPCODE(ALOAD,           "aload",           2, 0,      1,      TYPE_REFERENCE, OPCODE_LOADS) \
    OPCODE(ILOAD_0,         "iload_0",         1, 0,      1,      TYPE_INT,       OPCODE_LOADS) \
    OPCODE(ILOAD_1,         "iload_1",         1, 0,      1,      TYPE_INT,       OPCODE_LOADS) \
    OPCODE(ILOAD_2,         "iload_2",         1, 0,      1,      TYPE_INT,       OPCODE_LOADS) \
    OPCODE(ILOAD_3,         "iload_3",         1, 0,      1,      TYPE_INT,       OPCODE_LOADS) \
    OPCODE(LLOAD_0,         "lload_0",         1, 0,      2,      TYPE_LONG,      OPCODE_LOADS) \
    OPCODE(LLOAD_1,         "lload_1",         1, 0,      2,      TYPE_LONG,      OPCODE_LOADS) \
    OPCODE(LLOAD_2,         "lload_2",         1, 0,      2,      TYPE_LONG,      OPCODE_LOADS) \
    OPCODE(LLOAD_3,         "lload_3",         1, 0,      2,      TYPE_LONG,      OPCODE_LOADS) \
    OPCODE(FLOAD_0,         "fload_0",         1, 0,      1,      TYPE_FLOAT,     OPCODE_LOADS) \
    OPCODE(FLOAD_1,         "fload_1",         1, 0,      1,      TYPE_FLOAT,     OPCODE_LOADS) \
    OPCODE(FLOAD_2,         "fload_2",         1, 0,      1,      TYPE_FLOAT,     OPCODE_LOADS) \
    OPCODE(FLOAD_3,         "fload_3",         1, 0,      1,      TYPE_FLOAT,     OPCODE_LOADS) \
    OPCODE(DLOAD_0,         "dload_0",         1, 0,      2,      TYPE_DOUBLE,    OPCODE_LOADS) \
    OPCODE(DLOAD_1,         "dload_1",         1, 0,      2,      TYPE_DOUBLE,    OPCODE_LOADS) \
    OPCODE(DLOAD_2,         "dload_2",         1, 0,      2,      TYPE_DOUBLE,    OPCODE_LOADS) \
    OPCODE(DLOAD_3,         "dload_3",         1, 0,      2,      TYPE_DOUBLE,    OPCODE_LOADS) \
    OPCODE(ALOAD_0,         "aload_0",         1, 0,      1,      TYPE_REFERENCE, OPCODE_LOADS) \
    OPCODE(ALOAD_1,         "aload_1",         1, 0,      1,      TYPE_REFERENCE, OPCODE_LOADS) \
    OPCODE(ALOAD_2,         "aload_2",         1, 0,      1,      TYPE_REFERENCE, OPCODE_LOADS) \
    OPCODE(ALOAD_3,         "aload_3",         1, 0,      1,      TYPE_REFERENCE, OPCODE_LOADS) \
    OPCODE(IALOAD,          "iaload",          1, 2,      1,      TYPE_INT,       OPCODE_THROWS) \
    OPCODE(LALOAD,          "laload",          1, 2,      2,      TYPE_LONG,      OPCODE_THROWS) \
    OPCODE(FALOAD,          "faload",          1, 2,      1,      TYPE_FLOAT,     OPCODE_THROWS) \
    OPCODE(DALOAD,          "daload",          1, 2,      2,      TYPE_DOUBLE,    OPCODE_THROWS) \
    OPCODE(AALOAD,          "aaload",          1, 2,      1,      TYPE_REFERENCE, OPCODE_THROWS) \
    OPCODE(BALOAD,          "baload",          1, 2,      1,      TYPE_BYTE,      OPCODE_THROWS) \
    OPCODE(CALOAD,          "caload",          1, 2,      1,      TYPE_CHAR,      OPCODE_THROWS) \
    OPCODE(SALOAD,          "saload",          1, 2,      1,      TYPE_SHORT,     OPCODE_THROWS) \
    OPCODE(ISTORE,          "istore",          2, 1,      0,      TYPE_INT,       OPCODE_STORES) \
    OPCODE(LSTORE,          "lstore",          2, 2,      0,      TYPE_LONG,      OPCODE_STORES) \
    OPCODE(FSTORE,          "fstore",          2, 1,      0,      TYPE_FLOAT,     OPCODE_STORES) \
    OPCODE(DSTORE,          "dstore",          2, 2,      0,      TYPE_DOUBLE,    OPCODE_STORES) \
    OPCODE(ASTORE,          "astore",          2, 1,      0,      TYPE_REFERENCE, OPCODE_STORES) \
    OPCODE(ISTORE_0,        "istore_0",        1, 1,      0,      TYPE_INT,       OPCODE_STORES) \
    OPCODE(ISTORE_1,        "istore_1",        1, 1,      0,      TYPE_INT,       OPCODE_STORES) \
    OPCODE(ISTORE_2,        "istore_2",        1, 1,      0,      TYPE_INT,       OPCODE_STORES) \
    OPCODE(ISTORE_3,        "istore_3",        1, 1,      0,      TYPE_INT,       OPCODE_STORES) \
    OPCODE(LSTORE_0,        "lstore_0",        1, 2,      0,      TYPE_LONG,      OPCODE_STORES) \
    OPCODE(LSTORE_1,        "lstore_1",        1, 2,      0,      TYPE_LONG,      OPCODE_STORES) \
    OPCODE(LSTORE_2,        "lstore_2",        1, 2,      0,      TYPE_LONG,      OPCODE_STORES) \
    OPCODE(LSTORE_3,        "lstore_3",        1, 2,      0,      TYPE_LONG,      OPCODE_STORES) \
    OPCODE(FSTORE_0,        "fstore_0",        1, 1,      0,      TYPE_FLOAT,     OPCODE_STORES) \
    OPCODE(FSTORE_1,        "fstore_1",        1, 1,      0,      TYPE_FLOAT,     OPCODE_STORES) \
    OPCODE(FSTORE_2,        "fstore_2",        1, 1,      0,      TYPE_FLOAT,     OPCODE_STORES) \
    OPCODE(FSTORE_3,        "fstore_3",        1, 1,      0,      TYPE_FLOAT,     OPCODE_STORES) \
    OPCODE(DSTORE_0,        "dstore_0",        1, 2,      0,      TYPE_DOUBLE,    OPCODE_STORES) \
    OPCODE(DSTORE_1,        "dstore_1",        1, 2,      0,      TYPE_DOUBLE,    OPCODE_STORES) \
    OPCODE(DSTORE_2,        "dstore_2",        1, 2,      0,      TYPE_DOUBLE,    OPCODE_STORES) \
    OPCODE(DSTORE_3,        "dstore_3",        1, 2,      0,      TYPE_DOUBLE,    OPCODE_STORES) \
    OPCODE(ASTORE_0,        "astore_0",        1, 1,      0,      TYPE_REFERENCE, OPCODE_STORES) \
    OPCODE(ASTORE_1,        "astore_1",        1, 1,      0,      TYPE_REFERENCE, OPCODE_STORES) \
    OPCODE(ASTORE_2,        "astore_2",        1, 1,      0,      TYPE_REFERENCE, OPCODE_STORES) \
    OPCODE(ASTORE_3,        "astore_3",        1, 1,      0,      TYPE_REFERENCE, OPCODE_STORES) \
    OPCODE(IASTORE,         "iastore",         1, 3,      0,      TYPE_INT,       OPCODE_THROWS) \
    OPCODE(LASTORE,         "lastore",         1, 4,      0,      TYPE_LONG,      OPCODE_THROWS) \
    OPCODE(FASTORE,         "fastore",         1, 3,      0,      TYPE_FLOAT,     OPCODE_THROWS) \
    OPCODE(DASTORE,         "dastore",         1, 4,      0,      TYPE_DOUBLE,    OPCODE_THROWS) \
    OPCODE(AASTORE,         "aastore",         1, 3,      0,      TYPE_REFERENCE, OPCODE_THROWS) \
    OPCODE(BASTORE,         "bastore",         1, 3,      0,      TYPE_BYTE,      OPCODE_THROWS) \
    OPCODE(CASTORE,         "castore",         1, 3,      0,      TYPE_CHAR,      OPCODE_THROWS) \
    OPCODE(SASTORE,         "sastore",         1, 3,      0,      TYPE_SHORT,     OPCODE_THROWS) \
    OPCODE(POP,             "pop",             1, 1,      0,      TYPE_NONE,      OPCODE_SHUFFLES) \
    OPCODE(POP2,            "pop2",            1, 2,      0,      TYPE_NONE,      OPCODE_SHUFFLES) \
    OPCODE(DUP,             "dup",             1, 1,      2,      TYPE_NONE,      OPCODE_SHUFFLES) \
    OPCODE(DUP_X1,          "dup_x1",          1, 2,      3,      TYPE_NONE,      OPCODE_SHUFFLES) \
    OPCODE(DUP_X2,          "dup_x2",          1, 3,      4,      TYPE_NONE,      OPCODE_SHUFFLES) \
    OPCODE(DUP2,            "dup2",            1, 2,      4,      TYPE_NONE,      OPCODE_SHUFFLES) \
    OPCODE(DUP2_X1,         "dup2_x1",         1, 3,      5,      TYPE_NONE,      OPCODE_SHUFFLES) \
    OPCODE(DUP2_X2,         "dup2_x2",         1, 4,      6,      TYPE_NONE,      OPCODE_SHUFFLES) \
    OPCODE(SWAP,            "swap",            1, 2,      2,      TYPE_NONE,      OPCODE_SHUFFLES) \
    OPCODE(IADD,            "iadd",            1, 2,      1,      TYPE_INT,       0) \
    OPCODE(LADD,            "ladd",            1, 4,      2,      TYPE_LONG,      0) \
    OPCODE(FADD,            "fadd",            1, 2,      1,      TYPE_FLOAT,     0) \
    OPCODE(DADD,            "dadd",            1, 4,      2,      TYPE_DOUBLE,    0) \
    OPCODE(ISUB,            "isub",            1, 2,      1,      TYPE_INT,       0) \
    OPCODE(LSUB,            "lsub",            1, 4,      2,      TYPE_LONG,      0) \
    OPCODE(FSUB,            "fsub",            1, 2,      1,      TYPE_FLOAT,     0) \
    OPCODE(DSUB,            "dsub",            1, 4,      2,      TYPE_DOUBLE,    0) \
    OPCODE(IMUL,            "imul",            1, 2,      1,      TYPE_INT,       0) \
    OPCODE(LMUL,            "lmul",            1, 4,      2,      TYPE_LONG,      0) \
    OPCODE(FMUL,            "fmul",            1, 2,      1,      TYPE_FLOAT,     0) \
    OPCODE(DMUL,            "dmul",            1, 4,      2,      TYPE_DOUBLE,    0) \
    OPCODE(IDIV,            "idiv",            1, 2,      1,      TYPE_INT,       OPCODE_THROWS) \
    OPCODE(LDIV,            "ldiv",            1, 4,      2,      TYPE_LONG,      OPCODE_THROWS) \
    OPCODE(FDIV,            "fdiv",            1, 2,      1,      TYPE_FLOAT,     0) \
    OPCODE(DDIV,            "ddiv",            1, 4,      2,      TYPE_DOUBLE,    0) \
    OPCODE(IREM,            "irem",            1, 2,      1,      TYPE_INT,       OPCODE_THROWS) \
    OPCODE(LREM,            "lrem",            1, 4,      2,      TYPE_LONG,      OPCODE_THROWS) \
    OPCODE(FREM,            "frem",            1, 2,      1,      TYPE_FLOAT,     0) \
    OPCODE(DREM,            "drem",            1, 4,      2,      TYPE_DOUBLE,    0) \
    OPCODE(INEG,            "ineg",            1, 1,      1,      TYPE_INT,       0) \
    OPCODE(LNEG,            "lneg",            1, 2,      2,      TYPE_LONG,      0) \
    OPCODE(FNEG,            "fneg",            1, 1,      1,      TYPE_FLOAT,     0) \
    OPCODE(DNEG,            "dneg",            1, 2,      2,      TYPE_DOUBLE,    0) \
    OPCODE(ISHL,            "ishl",            1, 2,      1,      TYPE_INT,       0) \
    OPCODE(LSHL,            "lshl",            1, 3,      2,      TYPE_LONG,      0) \
    OPCODE(ISHR,            "ishr",            1, 2,      1,      TYPE_INT,       0) \
    OPCODE(LSHR,            "lshr",            1, 3,      2,      TYPE_LONG,      0) \
    OPCODE(IUSHR,           "iushr",           1, 2,      1,      TYPE_INT,       0) \
    OPCODE(LUSHR,           "lushr",           1, 3,      2,      TYPE_LONG,      0) \
    OPCODE(IAND,            "iand",            1, 2,      1,      TYPE_INT,       0) \
    OPCODE(LAND,            "land",            1, 4,      2,      TYPE_LONG,      0) \
    OPCODE(IOR,             "ior",             1, 2,      1,      TYPE_INT,       0) \
    OPCODE(LOR,             "lor",             1, 4,      2,      TYPE_LONG,      0) \
    OPCODE(IXOR,            "ixor",            1, 2,      1,      TYPE_INT,       0) \
    OPCODE(LXOR,            "lxor",            1, 4,      2,      TYPE_LONG,      0) \
    OPCODE(IINC,            "iinc",            3, 0,      0,      TYPE_INT,       OPCODE_LOADS | OPCODE_STORES) \
    OPCODE(I2L,             "i2l",             1, 1,      2,      TYPE_LONG,      0) \
    OPCODE(I2F,             "i2f",             1, 1,      1,      TYPE_FLOAT,     0) \
    OPCODE(I2D,             "i2d",             1, 1,      2,      TYPE_DOUBLE,    0) \
    OPCODE(L2I,             "l2i",             1, 2,      1,      TYPE_INT,       0) \
    OPCODE(L2F,             "l2f",             1, 2,      1,      TYPE_FLOAT,     0) \
    OPCODE(L2D,             "l2d",             1, 2,      2,      TYPE_DOUBLE,    0) \
    OPCODE(F2I,             "f2i",             1, 1,      1,      TYPE_INT,       0) \
    OPCODE(F2L,             "f2l",             1, 1,      2,      TYPE_LONG,      0) \
    OPCODE(F2D,             "f2d",             1, 1,      2,      TYPE_DOUBLE,    0) \
    OPCODE(D2I,             "d2i",             1, 2,      1,      TYPE_INT,       0) \
    OPCODE(D2L,             "d2l",             1, 2,      2,      TYPE_LONG,      0) \
    OPCODE(D2F,             "d2f",             1, 2,      1,      TYPE_FLOAT,     0) \
    OPCODE(I2B,             "i2b",             1, 1,      1,      TYPE_BYTE,      0) \
    OPCODE(I2C,             "i2c",             1, 1,      1,      TYPE_CHAR,      0) \
    OPCODE(I2S,             "i2s",             1, 1,      1,      TYPE_SHORT,     0) \
    OPCODE(LCMP,            "lcmp",            1, 4,      1,      TYPE_INT,       0) \
    OPCODE(FCMPL,           "fcmpl",           1, 2,      1,      TYPE_INT,       0) \
    OPCODE(FCMPG,           "fcmpg",           1, 2,      1,      TYPE_INT,       0) \
    OPCODE(DCMPL,           "dcmpl",           1, 4,      1,      TYPE_INT,       0) \
    OPCODE(DCMPG,           "dcmpg",           1, 4,      1,      TYPE_INT,       0) \
    OPCODE(IFEQ,            "ifeq",            3, 1,      0,      TYPE_INT,       OPCODE_BRANCHES) \
    OPCODE(IFNE,            "ifne",            3, 1,      0,      TYPE_INT,       OPCODE_BRANCHES) \
    OPCODE(IFLT,            "iflt",            3, 1,      0,      TYPE_INT,       OPCODE_BRANCHES) \
    OPCODE(IFGE,            "ifge",            3, 1,      0,      TYPE_INT,       OPCODE_BRANCHES) \
    OPCODE(IFGT,            "ifgt",            3, 1,      0,      TYPE_INT,       OPCODE_BRANCHES) \
    OPCODE(IFLE,            "ifle",            3, 1,      0,      TYPE_INT,       OPCODE_BRANCHES) \
    OPCODE(IF_ICMPEQ,       "if_icmpeq",       3, 2,      0,      TYPE_INT,       OPCODE_BRANCHES) \
    OPCODE(IF_ICMPNE,       "if_icmpne",       3, 2,      0,      TYPE_INT,       OPCODE_BRANCHES) \
    OPCODE(IF_ICMPLT,       "if_icmplt",       3, 2,      0,      TYPE_INT,       OPCODE_BRANCHES) \
    OPCODE(IF_ICMPGE,       "if_icmpge",       3, 2,      0,      TYPE_INT,       OPCODE_BRANCHES) \
    OPCODE(IF_ICMPGT,       "if_icmpgt",       3, 2,      0,      TYPE_INT,       OPCODE_BRANCHES) \
    OPCODE(IF_ICMPLE,       "if_icmple",       3, 2,      0,      TYPE_INT,       OPCODE_BRANCHES) \
    OPCODE(IF_ACMPEQ,       "if_acmpeq",       3, 2,      0,      TYPE_REFERENCE, OPCODE_BRANCHES) \
    OPCODE(IF_ACMPNE,       "if_acmpne",       3, 2,      0,      TYPE_REFERENCE, OPCODE_BRANCHES) \
    OPCODE(GOTO,            "goto",            3, 0,      0,      TYPE_VOID,      OPCODE_BRANCHES | OPCODE_ENDS) \
    OPCODE(JSR,             "jsr",             3, 0,      1,      TYPE_NONE,      OPCODE_BRANCHES) \
    OPCODE(RET,             "ret",             2, 0,      0,      TYPE_VOID,      OPCODE_ENDS) \
    OPCODE(TABLESWITCH,     "tableswitch",     0, 1,      0,      TYPE_INT,       OPCODE_SWITCHES | OPCODE_ENDS) \
    OPCODE(LOOKUPSWITCH,    "lookupswitch",    0, 1,      0,      TYPE_INT,       OPCODE_SWITCHES | OPCODE_ENDS) \
    OPCODE(IRETURN,         "ireturn",         1, 1,      0,      TYPE_INT,       OPCODE_RETURNS | OPCODE_ENDS) \
    OPCODE(LRETURN,         "lreturn",         1, 2,      0,      TYPE_LONG,      OPCODE_RETURNS | OPCODE_ENDS) \
    OPCODE(FRETURN,         "freturn",         1, 1,      0,      TYPE_FLOAT,     OPCODE_RETURNS | OPCODE_ENDS) \
    OPCODE(DRETURN,         "dreturn",         1, 2,      0,      TYPE_DOUBLE,    OPCODE_RETURNS | OPCODE_ENDS) \
    OPCODE(ARETURN,         "areturn",         1, 1,      0,      TYPE_REFERENCE, OPCODE_RETURNS | OPCODE_ENDS) \
    OPCODE(RETURN,          "return",          1, 0,      0,      TYPE_VOID,      OPCODE_RETURNS | OPCODE_ENDS) \
    OPCODE(GETSTATIC,       "getstatic",       3, VARIES, VARIES, TYPE_NONE,      OPCODE_ACCESSES | OPCODE_THROWS) \
    OPCODE(PUTSTATIC,       "putstatic",       3, VARIES, VARIES, TYPE_NONE,      OPCODE_ACCESSES | OPCODE_THROWS) \
    OPCODE(GETFIELD,        "getfield",        3, VARIES, VARIES, TYPE_NONE,      OPCODE_ACCESSES | OPCODE_THROWS) \
    OPCODE(PUTFIELD,        "putfield",        3, VARIES, VARIES, TYPE_NONE,      OPCODE_ACCESSES | OPCODE_THROWS) \
    OPCODE(INVOKEVIRTUAL,   "invokevirtual",   3, VARIES, VARIES, TYPE_NONE,      OPCODE_INVOKES | OPCODE_THROWS) \
    OPCODE(INVOKESPECIAL,   "invokespecial",   3, VARIES, VARIES, TYPE_NONE,      OPCODE_INVOKES | OPCODE_THROWS) \
    OPCODE(INVOKESTATIC,    "invokestatic",    3, VARIES, VARIES, TYPE_NONE,      OPCODE_INVOKES | OPCODE_THROWS) \
    OPCODE(INVOKEINTERFACE, "invokeinterface", 5, VARIES, VARIES, TYPE_NONE,      OPCODE_INVOKES | OPCODE_THROWS) \
    OPCODE(INVOKEDYNAMIC,   "invokedynamic",   5, VARIES, VARIES, TYPE_NONE,      OPCODE_INVOKES | OPCODE_THROWS) \
    OPCODE(NEW,             "new",             3, 0,      1,      TYPE_REFERENCE, OPCODE_THROWS) \
    OPCODE(NEWARRAY,        "newarray",        2, 1,      1,      TYPE_REFERENCE, OPCODE_THROWS) \
    OPCODE(ANEWARRAY,       "anewarray",       3, 1,      1,      TYPE_REFERENCE, OPCODE_THROWS) \
    OPCODE(ARRAYLENGTH,     "arraylength",     1, 1,      1,      TYPE_INT,       OPCODE_THROWS) \
    OPCODE(ATHROW,          "athrow",          1, 1,      0,      TYPE_REFERENCE, OPCODE_THROWS | OPCODE_ENDS) \
    OPCODE(CHECKCAST,       "checkcast",       3, 1,      1,      TYPE_REFERENCE, OPCODE_THROWS) \
    OPCODE(INSTANCEOF,      "instanceof",      3, 1,      1,      TYPE_INT,       OPCODE_THROWS) \
    OPCODE(MONITORENTER,    "monitorenter",    1, 1,      0,      TYPE_REFERENCE, OPCODE_THROWS) \
    OPCODE(MONITOREXIT,     "monitorexit",     1, 1,      0,      TYPE_REFERENCE, OPCODE_THROWS) \
    OPCODE(WIDE,            "wide",            0, VARIES, VARIES, TYPE_NONE,      0) \
    OPCODE(MULTIANEWARRAY,  "multianewarray",  4, VARIES, 1,      TYPE_REFERENCE, OPCODE_THROWS) \
    OPCODE(IFNULL,          "ifnull",          3, 1,      0,      TYPE_REFERENCE, OPCODE_BRANCHES) \
    OPCODE(IFNONNULL,       "ifnonnull",       3, 1,      0,      TYPE_REFERENCE, OPCODE_BRANCHES) \
    OPCODE(GOTO_W,          "goto_w",          5, 0,      0,      TYPE_VOID,      OPCODE_BRANCHES | OPCODE_ENDS) \
    OPCODE(JSR_W,           "jsr_w",           5, 0,      1,      TYPE_NONE,      OPCODE_BRANCHES)
// clang-format on

#define AS_OPCODE(identifier, name, length, pops, pushes, type, flags) OP_##identifier,
typedef enum { OPCODES(AS_OPCODE) OPCODE_COUNT } Opcode;
#undef AS_OPCODE

typedef struct {
    uint8_t length;
    int8_t pops;
    int8_t pushes;
    BasicType type;
    uint16_t flags;
} OpcodeInfo;

extern const OpcodeInfo opcode_table[256];  // Zero from OPCODE_COUNT on.

const char *opcode_name(Opcode opcode);
static inline bool opcode_has(Opcode opcode, unsigned any_of_flags) {
    return opcode_table[opcode].flags & any_of_flags;
}
