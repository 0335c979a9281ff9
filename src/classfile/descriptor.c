// descriptor.c: basic types, and field and method descriptors.
#include "classfile/descriptor.h"

const BasicType basic_types_by_letter[256] = {
    ['Z'] = TYPE_BOOLEAN,   ['C'] = TYPE_CHAR,      ['F'] = TYPE_FLOAT, ['D'] = TYPE_DOUBLE,
    ['B'] = TYPE_BYTE,      ['S'] = TYPE_SHORT,     ['I'] = TYPE_INT,   ['J'] = TYPE_LONG,
    ['L'] = TYPE_REFERENCE, ['['] = TYPE_REFERENCE, ['V'] = TYPE_VOID,
};

const char *basic_type_name(BasicType type) {
    static const char names[BASIC_TYPE_LIMIT][sizeof "reference"] = {
        [TYPE_NONE] = "none",     [TYPE_BOOLEAN] = "boolean",     [TYPE_CHAR] = "char",   [TYPE_FLOAT] = "float",
        [TYPE_DOUBLE] = "double", [TYPE_BYTE] = "byte",           [TYPE_SHORT] = "short", [TYPE_INT] = "int",
        [TYPE_LONG] = "long",     [TYPE_REFERENCE] = "reference", [TYPE_VOID] = "void",
    };
    return names[type];
}

int descriptor_parameter_count(const char *method_descriptor) {
    int count = 0;
    for (DescriptorIterator iterator = descriptor_iterate(method_descriptor); descriptor_next(&iterator);) count++;
    return count;
}

int descriptor_parameter_slots(const char *method_descriptor) {
    int slots = 0;
    for (DescriptorIterator iterator = descriptor_iterate(method_descriptor); descriptor_next(&iterator);)
        slots += basic_type_slots(iterator.type);
    return slots;
}

// A class's name may contain a parenthesis, so searching for one would not do.
const char *descriptor_result(const char *method_descriptor) {
    const char *next = method_descriptor + 1;
    while (*next != ')') next = descriptor_skip(next);
    return next + 1;
}
