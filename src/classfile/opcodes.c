// opcodes.c: the expansions of the opcode table.
#include "classfile/opcodes.h"

#define AS_INFO(identifier, name, length, pops, pushes, type, flags) {length, pops, pushes, type, flags},
const OpcodeInfo opcode_table[256] = {OPCODES(AS_INFO)};

// Arrays rather than pointers, which the dynamic linker would have to relocate at every start.
#define AS_NAME(identifier, name, length, pops, pushes, type, flags) name,
static const char opcode_names[][sizeof "invokeinterface"] = {OPCODES(AS_NAME)};

const char *opcode_name(Opcode opcode) { return opcode < OPCODE_COUNT ? opcode_names[opcode] : "<illegal>"; }
