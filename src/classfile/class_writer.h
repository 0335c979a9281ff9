// class_writer.h: writes the bytes of a small class file, for the classes that the VM generates.
//
// Invariants:
//  - A zeroed ClassWriter is ready for class_writer_begin. Fields and methods then come one at a time, in any order.
//  - It writes no stack maps, so its classes cannot be verified.
//  - It follows the depth of the operand stack in a straight line: branch only where the stack is empty.
#pragma once

#include "base/text.h"
#include "base/vector.h"
#include "classfile/class_file.h"
#include "classfile/opcodes.h"

typedef struct ClassWriter {
    Text pool, interfaces, fields, methods;
    VECTOR(uint32_t) entry_ends;  // Where each entry of the pool ends. A long's second index has an empty one.
    uint16_t access_flags, this_class, super_class, interface_count, field_count, method_count;
    bool overflowed;

    Text code;  // Of the current method, as are the rest.
    int depth, max_stack, max_locals;
    uint16_t thrown_class;  // For its throws clause; 0 for none.
} ClassWriter;

void class_writer_free(ClassWriter *writer);
#define CLASS_WRITER_SCOPE(name) __attribute__((cleanup(class_writer_free))) ClassWriter name = {0}

// The class extends Object.
void class_writer_begin(ClassWriter *writer, uint16_t access_flags, const char *name);
void declare_interface(ClassWriter *writer, const char *name);
void declare_field(ClassWriter *writer, uint16_t access_flags, const char *name, const char *descriptor);
// Makes a method of the instructions written since the last one.
void declare_method(ClassWriter *writer, uint16_t access_flags, const char *name, const char *descriptor);
// Appends the class file to `bytes`. Returns false if it exceeds a limit of the format.
bool class_writer_finish(ClassWriter *writer, Text *bytes);

// Indices in the constant pool. Equal constants get the same one.
uint16_t pool_class(ClassWriter *writer, const char *name);
uint16_t pool_string(ClassWriter *writer, const char *text);
uint16_t pool_long(ClassWriter *writer, int64_t value);

void write_opcode(ClassWriter *writer, Opcode opcode);  // One that has no operands.
// ldc_w, ldc2_w, new, anewarray, checkcast or instanceof.
void write_with_constant(ClassWriter *writer, Opcode opcode, uint16_t index);
void write_short(ClassWriter *writer, int16_t value);
void write_load(ClassWriter *writer, BasicType type, int local);
void write_store(ClassWriter *writer, BasicType type, int local);
void write_return(ClassWriter *writer, BasicType type);
// getfield or putfield.
void write_access(ClassWriter *writer, Opcode opcode, const char *class, const char *name, const char *descriptor);
void write_call(ClassWriter *writer, Opcode opcode, const char *class, const char *name, const char *descriptor);
// The same where `class` is an interface.
void write_interface_call(ClassWriter *writer, Opcode opcode, const char *class, const char *name,
                          const char *descriptor);

// A forward branch, which goes to where class_writer_land is given its result.
size_t write_branch(ClassWriter *writer, Opcode opcode);
void class_writer_land(ClassWriter *writer, size_t branch);
