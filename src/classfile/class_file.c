// class_file.c: the queries on a ClassFile that search or compute.
#include "classfile/class_file.h"

static uint64_t mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 32;
}

// Reads a word at a time; the last read overlaps the one before, so that none passes the end.
static uint64_t mix_text(uint64_t hash, const char *text) {
    size_t length = strlen(text);
    uint64_t word = 0;
    if (length < sizeof word) {
        for (size_t index = 0; index < length; index++) word = word << 8 | (uint8_t)text[index];
        return mix(hash, word);
    }
    for (size_t index = 0; index + sizeof word < length; index += sizeof word) {
        memcpy(&word, text + index, sizeof word);
        hash = mix(hash, word);
    }
    memcpy(&word, text + length - sizeof word, sizeof word);
    return mix(hash + length, word);
}

uint32_t member_hash(const char *name, const char *descriptor) {
    return (uint32_t)mix_text(mix_text(0, name), descriptor);
}

BasicType constant_loadable_type(const ClassFile *file, int index) {
    switch (constant_tag(file, index)) {
    case CONSTANT_INTEGER: return TYPE_INT;
    case CONSTANT_FLOAT: return TYPE_FLOAT;
    case CONSTANT_LONG: return TYPE_LONG;
    case CONSTANT_DOUBLE: return TYPE_DOUBLE;
    case CONSTANT_CLASS:
    case CONSTANT_STRING:
    case CONSTANT_METHOD_HANDLE:
    case CONSTANT_METHOD_TYPE: return TYPE_REFERENCE;
    case CONSTANT_DYNAMIC: return basic_type_of(*constant_member_descriptor(file, index));
    default: return TYPE_NONE;
    }
}

// The attribute starts with the offset of each entry.
BootstrapMethod constant_bootstrap_method(const ClassFile *file, int index) {
    const char *offsets = attribute_find(file, file->attributes, ATTRIBUTE_BOOTSTRAP_METHODS).data;
    FileOffset offset;
    memcpy(&offset, offsets + sizeof offset * constant_first_index(file, index), sizeof offset);
    const uint16_t *entry = class_file_at(file, offset);
    return (BootstrapMethod){.method_handle_index = entry[0], .arguments = {entry + 2, entry[1]}};
}

IndexList attribute_indices(const ClassFile *file, AttributeList list, AttributeKind kind) {
    Attribute attribute = attribute_find(file, list, kind);
    return (IndexList){attribute.data, ATTRIBUTE_COUNT(attribute, uint16_t)};
}

const char *attribute_text(const ClassFile *file, AttributeList list, AttributeKind kind) {
    IndexList text = attribute_indices(file, list, kind);
    return text.count ? constant_utf8(file, text.items[0]) : NULL;
}

// As in HotSpot, the first entry that starts at bci wins, and failing that the last of the nearest before it.
int method_info_line_number(const ClassFile *file, const MethodInfo *method, int bci) {
    int best_bci = 0;
    int best_line = -1;
    for (LineNumberIterator iterator = line_numbers_iterate(file, method); line_numbers_next(&iterator);) {
        LineNumber entry = iterator.entry;
        if (entry.start_bci == bci) return entry.line;
        if (entry.start_bci < bci && entry.start_bci >= best_bci) {
            best_bci = entry.start_bci;
            best_line = entry.line;
        }
    }
    return best_line;
}

const char *method_info_local_name(const ClassFile *file, const MethodInfo *method, int local, int bci) {
    Attribute table = attribute_find(file, method->attributes, ATTRIBUTE_LOCAL_VARIABLES);
    for (int index = 0; index < ATTRIBUTE_COUNT(table, LocalVariable); index++) {
        const LocalVariable *variable = (const LocalVariable *)table.data + index;
        if (variable->local == local && bci >= variable->start_bci && bci <= variable->start_bci + variable->length)
            return constant_utf8(file, variable->name_index);
    }
    return NULL;
}

const MethodInfo *class_file_method_flagged(const ClassFile *file, unsigned any_of_flags) {
    for (int index = 0; index < file->method_count; index++)
        if (class_file_methods(file)[index].flags & any_of_flags) return class_file_methods(file) + index;
    return NULL;
}

MethodInfo class_file_original_code(const ClassFile *file, const MethodInfo *method) {
    MethodInfo original = *method;
    if (method->flags & METHOD_SUBROUTINES_INLINED)
        memcpy(&original, attribute_find(file, method->attributes, ATTRIBUTE_ORIGINAL_CODE).data, sizeof original);
    return original;
}

const InnerClass *class_file_own_inner_class(const ClassFile *file) {
    Attribute attribute = attribute_find(file, file->attributes, ATTRIBUTE_INNER_CLASSES);
    const InnerClass *entries = attribute.data;
    for (int index = 0; index < ATTRIBUTE_COUNT(attribute, InnerClass); index++)
        if (strcmp(constant_class_name(file, entries[index].inner_class_index), class_file_name(file)) == 0)
            return &entries[index];
    return NULL;
}
