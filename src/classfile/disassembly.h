// disassembly.h: constants and verified instructions as people read them. The text is modified UTF-8.
#pragma once

#include "base/text.h"
#include "classfile/class_file.h"

// "int[]" or "String", without its package, for the start of a descriptor. Returns where that type ends.
const char *append_short_type(Text *text, const char *descriptor);
// The same for a class's name, which may be an array's.
void append_short_class(Text *text, const char *name);
// "(int, String): void"
void append_signature(Text *text, const char *descriptor);
// As few digits as give the same number back.
void append_floating(Text *text, double value, bool is_float);

const char *constant_kind_name(ConstantTag tag);  // "Methodref"
// What the entry stands for: "PrintStream.println(int): void".
void append_constant(Text *text, const ClassFile *file, int index);

// Appends the mnemonic and the operands, "getstatic #7". Returns the index of its constant, or 0.
int append_instruction(Text *text, const uint8_t *code, int bci);
