#include "classfile/disassembly.h"

#include "classfile/bytecode.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_CASES_SHOWN = 12 };

static void append_last_part(Text *text, const char *name, size_t length) {
    const char *slash = memrchr(name, '/', length), *start = slash ? slash + 1 : name;
    text_append_bytes(text, start, (size_t)(name + length - start));
}

const char *append_short_type(Text *text, const char *descriptor) {
    size_t dimensions = strspn(descriptor, "[");
    const char *element = descriptor + dimensions, *end = descriptor_skip(descriptor);
    if (*element == 'L')
        append_last_part(text, element + 1, (size_t)(end - element - 2));
    else
        text_append(text, basic_type_name(basic_type_of(*element)));
    while (dimensions--) text_append(text, "[]");
    return end;
}

void append_short_class(Text *text, const char *name) {
    if (*name == '[')
        append_short_type(text, name);
    else
        append_last_part(text, name, strlen(name));
}

void append_signature(Text *text, const char *descriptor) {
    text_append_char(text, *descriptor++);
    while (*descriptor != ')') {
        descriptor = append_short_type(text, descriptor);
        if (*descriptor != ')') text_append(text, ", ");
    }
    text_append(text, "): ");
    append_short_type(text, descriptor + 1);
}

void append_floating(Text *text, double value, bool is_float) {
    if (!isfinite(value)) {
        text_append(text, isnan(value) ? "NaN" : value < 0 ? "-Infinity" : "Infinity");
        return;
    }
    char digits[32];
    for (int precision = is_float ? FLT_DIG : DBL_DIG; precision <= DBL_DECIMAL_DIG; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, value);
        if ((is_float ? strtof(digits, NULL) : strtod(digits, NULL)) == value) break;
    }
    // The process's locale may have another decimal point.
    char *comma = strchr(digits, ',');
    if (comma) *comma = '.';
    text_printf(text, "%s%s", digits, strpbrk(digits, ".e") ? "" : ".0");
}

const char *constant_kind_name(ConstantTag tag) {
    static const char *const names[] = {[CONSTANT_UTF8] = "Utf8",
                                        [CONSTANT_INTEGER] = "Integer",
                                        [CONSTANT_FLOAT] = "Float",
                                        [CONSTANT_LONG] = "Long",
                                        [CONSTANT_DOUBLE] = "Double",
                                        [CONSTANT_CLASS] = "Class",
                                        [CONSTANT_STRING] = "String",
                                        [CONSTANT_FIELDREF] = "Fieldref",
                                        [CONSTANT_METHODREF] = "Methodref",
                                        [CONSTANT_INTERFACE_METHODREF] = "InterfaceMethodref",
                                        [CONSTANT_NAME_AND_TYPE] = "NameAndType",
                                        [CONSTANT_METHOD_HANDLE] = "MethodHandle",
                                        [CONSTANT_METHOD_TYPE] = "MethodType",
                                        [CONSTANT_DYNAMIC] = "Dynamic",
                                        [CONSTANT_INVOKE_DYNAMIC] = "InvokeDynamic",
                                        [CONSTANT_MODULE] = "Module",
                                        [CONSTANT_PACKAGE] = "Package"};
    return names[tag];
}

static void append_name_and_type(Text *text, const ClassFile *file, int index) {
    const char *descriptor = constant_utf8(file, constant_second_index(file, index));
    text_append(text, constant_utf8(file, constant_first_index(file, index)));
    if (*descriptor == '(') {
        append_signature(text, descriptor);
    } else {
        text_append(text, ": ");
        append_short_type(text, descriptor);
    }
}

void append_constant(Text *text, const ClassFile *file, int index) {
    switch (constant_tag(file, index)) {
    case CONSTANT_UTF8: text_append(text, constant_utf8(file, index)); break;
    case CONSTANT_INTEGER: text_printf(text, "%" PRId32, constant_integer(file, index)); break;
    case CONSTANT_FLOAT: append_floating(text, constant_float(file, index), true); break;
    case CONSTANT_LONG: text_printf(text, "%" PRId64, constant_long(file, index)); break;
    case CONSTANT_DOUBLE: append_floating(text, constant_double(file, index), false); break;
    case CONSTANT_CLASS: append_short_class(text, constant_class_name(file, index)); break;
    case CONSTANT_STRING: text_printf(text, "\"%s\"", constant_string(file, index)); break;
    case CONSTANT_METHOD_TYPE: append_signature(text, constant_method_type(file, index)); break;
    case CONSTANT_METHOD_HANDLE: append_constant(text, file, constant_method_handle_member(file, index)); break;
    case CONSTANT_NAME_AND_TYPE: append_name_and_type(text, file, index); break;
    case CONSTANT_FIELDREF ... CONSTANT_INTERFACE_METHODREF:
        append_short_class(text, constant_member_class_name(file, index));
        text_append_char(text, '.');
        __attribute__((fallthrough));
    case CONSTANT_DYNAMIC:
    case CONSTANT_INVOKE_DYNAMIC: append_name_and_type(text, file, constant_second_index(file, index)); break;
    default: break;
    }
}

static void append_switch(Text *text, Switch decoded) {
    for (int index = 0; index < MINIMUM(decoded.case_count, MAX_CASES_SHOWN); index++)
        text_printf(text, " %" PRId32 ":%d", switch_key(&decoded, index), switch_target(&decoded, index));
    text_printf(text, "%s default:%d", decoded.case_count > MAX_CASES_SHOWN ? " ..." : "", decoded.default_target);
}

int append_instruction(Text *text, const uint8_t *code, int bci) {
    Opcode opcode = bytecode_opcode(code, bci);
    int constant = opcode_has_constant(opcode) ? bytecode_constant_index(code, bci) : 0;
    text_printf(text, "%s%s", code[bci] == OP_WIDE ? "wide " : "", opcode_name(opcode));
    if (constant) text_printf(text, " #%d", constant);
    if (opcode == OP_IINC)
        text_printf(text, " %d, %d", bytecode_local(code, bci), bytecode_increment(code, bci));
    else if (opcode_has(opcode, OPCODE_LOADS | OPCODE_STORES) && bytecode_length(code, bci) > 1)
        text_printf(text, " %d", bytecode_local(code, bci));
    else if (opcode_has(opcode, OPCODE_BRANCHES))
        text_printf(text, " %d", bytecode_branch_target(code, bci));
    else if (opcode_has(opcode, OPCODE_SWITCHES))
        append_switch(text, bytecode_switch(code, bci));
    else if (opcode == OP_BIPUSH || opcode == OP_SIPUSH)
        text_printf(text, " %d", opcode == OP_BIPUSH ? (int8_t)code[bci + 1] : read_s2(code + bci + 1));
    else if (opcode == OP_NEWARRAY)
        text_printf(text, " %s", basic_type_name(code[bci + 1]));
    else if (opcode == OP_MULTIANEWARRAY)
        text_printf(text, ", %d", code[bci + 3]);
    return constant;
}
