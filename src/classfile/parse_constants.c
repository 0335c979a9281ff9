// parse_constants.c: reads and checks the constant pool (JVMS 4.4).
//
// Entries may refer forward, so there are three passes: read them, check the tags that they refer to, and, unless the
// input is trusted, check their texts.
#include <stdlib.h>

#include "base/hash.h"
#include "base/utf8.h"
#include "classfile/names.h"
#include "classfile/parser.h"

enum { SHORTEST_CONSTANT = 3 };

// ---- Texts ----

static bool scan_text(const char *text, TextRole role, TextNotes *notes) {
    MethodShape shape;
    switch (role) {
    case TEXT_CLASS_NAME: return is_class_name(text);
    case TEXT_FIELD_NAME: return is_field_name(text);
    case TEXT_METHOD_NAME: return is_method_name(text);
    case TEXT_FIELD_DESCRIPTOR: return is_field_descriptor(text);
    case TEXT_METHOD_DESCRIPTOR:
        if (!is_method_descriptor(text, &shape)) return false;
        notes->parameter_slots = (uint16_t)MINIMUM(shape.parameter_slots, UINT16_MAX);
        notes->result_type = shape.result_type;
        return true;
    }
    return false;
}

static bool text_is(Parser *parser, int index, TextRole role) {
    TextNotes *notes = &parser->notes[index];
    if (notes->valid_roles & role) return true;
    if (!scan_text(constant_utf8(parser->file, index), role, notes)) return false;
    notes->valid_roles |= role;
    return true;
}

static bool fail_name(Parser *parser, const char *kind, int name_index) {
    return parser_fail_as(parser, PARSE_CLASS_FORMAT_ERROR, "Illegal %s name \"%s\" in class %s", kind,
                          constant_utf8(parser->file, name_index), parser->class_name);
}

static bool fail_descriptor(Parser *parser, const char *kind, int name_index, int descriptor_index) {
    const char *descriptor = constant_utf8(parser->file, descriptor_index);
    if (has_bad_class_name(descriptor))
        return parser_fail(parser, "Class name is empty or contains illegal character in descriptor \"%s\"",
                           descriptor);
    return parser_fail_as(parser, PARSE_CLASS_FORMAT_ERROR, "%s \"%s\" in class %s has illegal signature \"%s\"", kind,
                          constant_utf8(parser->file, name_index), parser->class_name, descriptor);
}

bool check_field_texts(Parser *parser, int name_index, int descriptor_index) {
    if (parser->options->trusted) return true;
    if (!text_is(parser, name_index, TEXT_FIELD_NAME)) return fail_name(parser, "field", name_index);
    return text_is(parser, descriptor_index, TEXT_FIELD_DESCRIPTOR) ||
           fail_descriptor(parser, "Field", name_index, descriptor_index);
}

// JVMS 2.9: initializers return nothing, and a class's takes nothing.
static bool suits_name(const ClassFile *file, const char *name, const TextNotes *descriptor) {
    if (*name != '<' || (strcmp(name, "<init>") != 0 && strcmp(name, "<clinit>") != 0)) return true;
    if (descriptor->result_type != TYPE_VOID) return false;
    return descriptor->parameter_slots == 0 || file->major_version < JAVA_7_VERSION || strcmp(name, "<clinit>") != 0;
}

bool check_method_texts(Parser *parser, int name_index, int descriptor_index) {
    if (!parser->options->trusted && !text_is(parser, name_index, TEXT_METHOD_NAME))
        return fail_name(parser, "method", name_index);
    if (!text_is(parser, descriptor_index, TEXT_METHOD_DESCRIPTOR) ||
        !suits_name(parser->file, constant_utf8(parser->file, name_index), &parser->notes[descriptor_index]))
        return fail_descriptor(parser, "Method", name_index, descriptor_index);
    return true;
}

// ---- Reading ----

static bool read_text(Parser *parser, int index) {
    size_t length = take_u2(parser);
    const uint8_t *bytes = take_bytes(parser, length);
    if (!bytes) return false;
    if (!parser->options->trusted && !utf8_is_well_formed(bytes, length, parser->file->major_version < JAVA_4_VERSION))
        return parser_fail(parser, "Illegal UTF8 string in constant pool");
    parser->notes[index].length = (uint16_t)length;
    uint32_t *constant = &parser->file->constants[index];
    *constant = parser->texts_end;
    parser->texts_end += (uint32_t)length + 1;
    char *text = writer_at(&parser->writer, *constant);
    memcpy(text, bytes, length);
    text[length] = '\0';
    return true;
}

static uint32_t take_pair(Parser *parser) {
    uint32_t both = take_u4(parser);
    return both >> 16 | both << 16;
}

static bool require_version(Parser *parser, ConstantTag tag, int major_version) {
    return parser->file->major_version >= major_version ||
           parser_fail(parser, "Class file version does not support constant tag %d", tag);
}

static bool read_constant(Parser *parser, ConstantTag tag, int index) {
    uint32_t *constant = &parser->file->constants[index];
    switch (tag) {
    case CONSTANT_UTF8: return read_text(parser, index);
    case CONSTANT_INTEGER:
    case CONSTANT_FLOAT: *constant = take_u4(parser); return true;
    case CONSTANT_LONG:
    case CONSTANT_DOUBLE: {
        if (index + 1 >= parser->file->constant_count)
            return parser_fail(parser, "Invalid constant pool entry %d", index);
        uint64_t bits = (uint64_t)take_u4(parser) << 32;
        bits |= take_u4(parser);
        memcpy(constant, &bits, sizeof bits);
        return true;
    }
    case CONSTANT_CLASS:
    case CONSTANT_STRING: *constant = take_u2(parser); return true;
    case CONSTANT_FIELDREF:
    case CONSTANT_METHODREF:
    case CONSTANT_INTERFACE_METHODREF:
    case CONSTANT_NAME_AND_TYPE: *constant = take_pair(parser); return true;
    case CONSTANT_METHOD_HANDLE:
        *constant = take_u1(parser);
        *constant |= (uint32_t)take_u2(parser) << 16;
        return require_version(parser, tag, JAVA_7_VERSION);
    case CONSTANT_METHOD_TYPE: *constant = take_u2(parser); return require_version(parser, tag, JAVA_7_VERSION);
    case CONSTANT_DYNAMIC:
    case CONSTANT_INVOKE_DYNAMIC:
        *constant = take_pair(parser);
        parser->bootstrap_methods_used =
            MAXIMUM(parser->bootstrap_methods_used, constant_first_index(parser->file, index) + 1);
        return require_version(parser, tag, tag == CONSTANT_DYNAMIC ? JAVA_11_VERSION : JAVA_7_VERSION);
    case CONSTANT_MODULE:
    case CONSTANT_PACKAGE:
        // Which error this is depends on the access flags, which come later.
        if (parser->file->major_version < JAVA_9_VERSION) break;
        if (!parser->module_constant_tag) parser->module_constant_tag = tag;
        *constant = take_u2(parser);
        return true;
    case CONSTANT_NONE: break;
    }
    return parser_fail(parser, "Unknown constant tag %d", tag);
}

static bool read_constants(Parser *parser) {
    ClassFile *file = parser->file;
    int count = file->constant_count = take_u2(parser);
    if (count == 0) return parser_fail(parser, "Illegal constant pool size 0");
    if (!parser_has(parser, (size_t)(count - 1) * SHORTEST_CONSTANT)) return false;
    parser->notes = calloc(count, sizeof *parser->notes);
    if (!parser->notes) return parser_fail_out_of_memory(parser);

    writer_append(&parser->writer, count * sizeof *file->constants);
    file->tags = file->size;
    uint8_t *tags = writer_append(&parser->writer, count);
    file->constants[0] = tags[0] = CONSTANT_NONE;
    for (int index = 1; index < count; index++) {
        ConstantTag tag = tags[index] = take_u1(parser);
        if (!read_constant(parser, tag, index)) return false;
        if (tag == CONSTANT_LONG || tag == CONSTANT_DOUBLE) tags[++index] = CONSTANT_NONE;
    }
    return parser_is_sound(parser);
}

// ---- Checking ----

static bool can_refer_to(const ClassFile *file, ReferenceKind kind, ConstantTag member) {
    switch (kind) {
    case REF_GET_FIELD:
    case REF_GET_STATIC:
    case REF_PUT_FIELD:
    case REF_PUT_STATIC: return member == CONSTANT_FIELDREF;
    case REF_INVOKE_VIRTUAL:
    case REF_NEW_INVOKE_SPECIAL: return member == CONSTANT_METHODREF;
    case REF_INVOKE_STATIC:
    case REF_INVOKE_SPECIAL:
        return member == CONSTANT_METHODREF ||
               (member == CONSTANT_INTERFACE_METHODREF && file->major_version >= JAVA_8_VERSION);
    case REF_INVOKE_INTERFACE: return member == CONSTANT_INTERFACE_METHODREF;
    }
    return false;
}

static bool check_tags(Parser *parser, int index) {
    const ClassFile *file = parser->file;
    int first = constant_first_index(file, index);
    int second = constant_second_index(file, index);
    switch (constant_tag(file, index)) {
    case CONSTANT_CLASS:
    case CONSTANT_STRING:
    case CONSTANT_METHOD_TYPE: return check_index(parser, first, CONSTANT_UTF8, "a text");
    case CONSTANT_FIELDREF:
    case CONSTANT_METHODREF:
    case CONSTANT_INTERFACE_METHODREF:
        return check_index(parser, first, CONSTANT_CLASS, "a class") &&
               check_index(parser, second, CONSTANT_NAME_AND_TYPE, "a name and type");
    case CONSTANT_NAME_AND_TYPE:
        return check_index(parser, first, CONSTANT_UTF8, "a name") &&
               check_index(parser, second, CONSTANT_UTF8, "a signature");
    case CONSTANT_METHOD_HANDLE:
        return can_refer_to(file, first, constant_tag(file, second)) ||
               parser_fail(parser, "Bad method handle kind at constant pool index %d", index);
    case CONSTANT_DYNAMIC:
    case CONSTANT_INVOKE_DYNAMIC: return check_index(parser, second, CONSTANT_NAME_AND_TYPE, "a name and type");
    default: return true;
    }
}

static bool check_name_and_type(Parser *parser, int index, bool is_method) {
    int name = constant_first_index(parser->file, index);
    int descriptor = constant_second_index(parser->file, index);
    return is_method ? check_method_texts(parser, name, descriptor) : check_field_texts(parser, name, descriptor);
}

static bool check_method_handle_name(Parser *parser, int index) {
    ReferenceKind kind = constant_method_handle_kind(parser->file, index);
    const char *name = constant_member_name(parser->file, constant_method_handle_member(parser->file, index));
    if (kind == REF_NEW_INVOKE_SPECIAL)
        return strcmp(name, "<init>") == 0 ||
               parser_fail(parser, "Bad constructor name at constant pool index %d", index);
    return kind < REF_INVOKE_VIRTUAL || *name != '<' ||
           parser_fail(parser, "Bad method name at constant pool index %d", index);
}

static bool check_texts(Parser *parser, int index) {
    const ClassFile *file = parser->file;
    int first = constant_first_index(file, index);
    int second = constant_second_index(file, index);
    switch (constant_tag(file, index)) {
    case CONSTANT_CLASS:
        return text_is(parser, first, TEXT_CLASS_NAME) ||
               parser_fail(parser, "Illegal class name \"%s\"", constant_utf8(file, first));
    case CONSTANT_NAME_AND_TYPE: return check_name_and_type(parser, index, *constant_utf8(file, second) == '(');
    case CONSTANT_FIELDREF:
    case CONSTANT_DYNAMIC: return check_name_and_type(parser, second, false);
    case CONSTANT_METHODREF: {
        const char *name = constant_member_name(file, index);
        if (*name == '<' && strcmp(name, "<init>") != 0)
            return parser_fail(parser, "Bad method name at constant pool index %d", index);
        return check_name_and_type(parser, second, true);
    }
    case CONSTANT_INTERFACE_METHODREF:
    case CONSTANT_INVOKE_DYNAMIC: return check_name_and_type(parser, second, true);
    case CONSTANT_METHOD_HANDLE: return check_method_handle_name(parser, index);
    case CONSTANT_METHOD_TYPE:
        return text_is(parser, first, TEXT_METHOD_DESCRIPTOR) ||
               parser_fail(parser, "Illegal method type \"%s\"", constant_utf8(file, first));
    default: return true;
    }
}

bool parse_constant_pool(Parser *parser) {
    if (!read_constants(parser)) return false;
    int count = parser->file->constant_count;
    for (int index = 1; index < count; index++)
        if (!check_tags(parser, index)) return false;
    if (parser->options->trusted) return true;
    for (int index = 1; index < count; index++)
        if (!check_texts(parser, index)) return false;
    return true;
}

// ---- Placing the texts ----

static bool is_long_text(const Parser *parser, int index) { return parser->notes[index].length >= sizeof(uint64_t); }

static void move_text(Parser *parser, int index) {
    const char *text = constant_utf8(parser->file, index);
    parser->file->constants[index] = parser->file->size;
    write_bytes(&parser->writer, text, parser->notes[index].length + 1U);
}

void append_texts(Parser *parser) {
    ClassFile *file = parser->file;
    for (int index = 1; index < file->constant_count; index++)
        if (constant_tag(file, index) == CONSTANT_UTF8 && !is_long_text(parser, index)) move_text(parser, index);
    file->long_texts = writer_align(&parser->writer, sizeof(uint64_t));
    for (int index = 1; index < file->constant_count; index++) {
        if (!is_long_text(parser, index)) continue;
        size_t last_word = file->size + align_down(parser->notes[index].length, sizeof(uint64_t));
        memset(writer_at(&parser->writer, (FileOffset)last_word), 0, sizeof(uint64_t));
        move_text(parser, index);
        file->size = (uint32_t)(last_word + sizeof(uint64_t));
    }
    file->long_text_list = file->size;
    for (int index = 1; index < file->constant_count; index++) {
        if (!is_long_text(parser, index)) continue;
        size_t length = parser->notes[index].length;
        LongText text = {(uint16_t)index, (uint16_t)(length / sizeof(uint64_t) + 1),
                         (uint16_t)hash_bytes(constant_utf8(file, index), length)};
        write_bytes(&parser->writer, &text, sizeof text);
        file->long_text_count++;
    }
}
