// write_seeds.c: writes, into the current directory, small classes with what javac no longer emits, or seldom does.
#include "unit/class_builder.h"

#include <stdio.h>

static void write_seed(const char *name, const ClassRecipe *recipe) {
    TEXT_SCOPE(bytes);
    bytes = assemble(recipe);
    FILE *file = fopen(name, "wb");
    if (!file || !fwrite(bytes.characters, bytes.length, 1, file) || fclose(file)) FATAL("Cannot write %s", name);
}

#define SEED(name, ...) write_seed(name ".class", &(ClassRecipe){__VA_ARGS__})
#define OLD_SEED(name, ...) SEED(name, .version = JAVA_5_VERSION, __VA_ARGS__)

int main(void) {
    OLD_SEED("called-twice",
             .code = BYTES(OP_JSR, U2(7), OP_JSR, U2(4), OP_RETURN, OP_ASTORE_2, OP_IINC, 0, 1, OP_RET, 2),
             .line_tables = {BYTES(U2(0), U2(10), U2(7), U2(20))});
    OLD_SEED("left-by-branch",
             .code = BYTES(OP_JSR, U2(4), OP_RETURN, OP_ASTORE_2, OP_ILOAD_0, OP_IFEQ, U2(-6), OP_RET, 2));
    OLD_SEED("nested",
             .code = BYTES(OP_JSR_W, U4(7), OP_RETURN, OP_ATHROW, OP_ASTORE_2, OP_JSR, U2(8), OP_JSR, U2(5), OP_RET, 2,
                           OP_ASTORE_3, OP_WIDE, OP_RET, U2(3)),
             .handlers = BYTES(U2(0), U2(5), U2(6), U2(0), U2(8), U2(17), U2(6), U2(CLASS_X)));
    OLD_SEED("switches",
             .code = BYTES(OP_JSR, U2(4), OP_RETURN, OP_ASTORE_2, OP_ILOAD_0, OP_ILOAD_0, OP_TABLESWITCH, U4(17), U4(0),
                           U4(0), U4(17), OP_LOOKUPSWITCH, 0, 0, 0, U4(20), U4(1), U4(5), U4(-21), OP_RET, 2));
    SEED("shuffles", .code = BYTES(OP_ALOAD_1, OP_ICONST_0, OP_SWAP, OP_DUP2, OP_POP2, OP_DUP_X1, OP_DUP_X2, OP_WIDE,
                                   OP_ASTORE, U2(3), OP_RETURN));
    SEED("irreducible", .code = BYTES(OP_ILOAD_0, OP_IFEQ, U2(4), OP_NOP, OP_GOTO, U2(-1)),
         .stack_map = BYTES(U2(2), 4, 0));
    SEED("uninitialized", .code = BYTES(OP_NEW, U2(CLASS_X), OP_DUP, OP_INVOKESPECIAL, U2(METHOD_INIT), OP_GETFIELD,
                                        U2(FIELD_NEXT), OP_RETURN));
    return 0;
}
