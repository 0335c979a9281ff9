// parser.c: reads the ClassFile structure and its fields and methods (JVMS 4.1, 4.5 and 4.6).
#include "classfile/parser.h"

#include "base/hash.h"
#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SHORTEST_MEMBER = 8,
    // What expands most is a method without attributes.
    EXPANSION_BOUND = sizeof(MethodInfo) / SHORTEST_MEMBER + 1,
};

// ---- Errors ----

static void record_error(Parser *parser, ParseErrorKind kind, const char *format, va_list arguments) {
    parser->next = parser->end;
    parser->error->kind = kind;
    vsnprintf(parser->error->message, sizeof parser->error->message, format, arguments);
}

bool parser_fail_as(Parser *parser, ParseErrorKind kind, const char *format, ...) {
    if (!parser_is_sound(parser)) return false;
    va_list arguments;
    va_start(arguments, format);
    record_error(parser, kind, format, arguments);
    va_end(arguments);
    return false;
}

bool parser_fail(Parser *parser, const char *format, ...) {
    if (!parser_is_sound(parser)) return false;
    va_list arguments;
    va_start(arguments, format);
    record_error(parser, PARSE_CLASS_FORMAT_ERROR, format, arguments);
    va_end(arguments);
    size_t length = strlen(parser->error->message);
    snprintf(parser->error->message + length, sizeof parser->error->message - length, " in class file %s",
             parser->class_name);
    return false;
}

bool parser_fail_truncated(Parser *parser) {
    return parser_fail_as(parser, PARSE_CLASS_FORMAT_ERROR, "Truncated class file");
}

bool parser_fail_out_of_memory(Parser *parser) {
    return parser_fail_as(parser, PARSE_OUT_OF_MEMORY, "No memory for class %s", parser->class_name);
}

// ---- Duplicates ----

typedef struct {
    uint32_t hash;
    const char *name;
    const char *descriptor;
} Declaration;

typedef Declaration DeclarationAt(const ClassFile *file, int position);

static Declaration interface_at(const ClassFile *file, int position) {
    const char *name = class_file_interface_name(file, position);
    return (Declaration){member_hash(name, ""), name, ""};
}

static Declaration field_at(const ClassFile *file, int position) {
    const FieldInfo *field = class_file_fields(file) + position;
    return (Declaration){field->hash, field_info_name(file, field), field_info_descriptor(file, field)};
}

static Declaration method_at(const ClassFile *file, int position) {
    const MethodInfo *method = class_file_methods(file) + position;
    return (Declaration){method->hash, method_info_name(file, method), method_info_descriptor(file, method)};
}

static bool are_same(Declaration left, Declaration right) {
    return left.hash == right.hash && strcmp(left.name, right.name) == 0 &&
           strcmp(left.descriptor, right.descriptor) == 0;
}

static bool check_distinct(Parser *parser, const char *kind, int count, DeclarationAt *declaration_at) {
    if (parser->options->trusted || count < 2) return true;
    size_t capacity = 8;
    while (capacity < 2 * (size_t)count) capacity *= 2;
    uint16_t *seen = calloc(capacity, sizeof *seen);  // One more than a position.
    if (!seen) return parser_fail_out_of_memory(parser);

    for (int position = 0; position < count && parser_is_sound(parser); position++) {
        Declaration declaration = declaration_at(parser->file, position);
        size_t slot = declaration.hash & (capacity - 1);
        while (seen[slot] && !are_same(declaration, declaration_at(parser->file, seen[slot] - 1)))
            slot = (slot + 1) & (capacity - 1);
        if (seen[slot] && *declaration.descriptor)
            parser_fail(parser, "Duplicate %s name \"%s\" with signature \"%s\"", kind, declaration.name,
                        declaration.descriptor);
        else if (seen[slot])
            parser_fail(parser, "Duplicate %s name \"%s\"", kind, declaration.name);
        seen[slot] = (uint16_t)(position + 1);
    }
    free(seen);
    return parser_is_sound(parser);
}

// ---- Fields and methods ----

// Reads a count of members, and appends that many zeroed elements.
static bool reserve_members(Parser *parser, size_t element_size, uint16_t *count, FileOffset *members) {
    *count = take_u2(parser);
    if (!parser_has(parser, (size_t)*count * SHORTEST_MEMBER)) return false;
    *members = writer_align(&parser->writer, sizeof(uint32_t));
    memset(writer_append(&parser->writer, *count * element_size), 0, *count * element_size);
    return true;
}

static bool parse_field(Parser *parser, FieldInfo *field) {
    const ClassFile *file = parser->file;
    field->access_flags = take_u2(parser) & FIELD_MODIFIERS;
    field->name_index = take_u2(parser);
    field->descriptor_index = take_u2(parser);
    if (!parser->options->trusted && !are_legal_field_modifiers(field->access_flags, file))
        return parser_fail_as(parser, PARSE_CLASS_FORMAT_ERROR, "Illegal field modifiers in class %s: 0x%X",
                              parser->class_name, field->access_flags);
    if (!check_index(parser, field->name_index, CONSTANT_UTF8, "field name") ||
        !check_index(parser, field->descriptor_index, CONSTANT_UTF8, "field signature") ||
        !check_field_texts(parser, field->name_index, field->descriptor_index))
        return false;
    field->hash = member_hash(field_info_name(file, field), field_info_descriptor(file, field));
    field->type = basic_type_of(*field_info_descriptor(file, field));
    return parse_field_attributes(parser, field);
}

static bool parse_fields(Parser *parser) {
    ClassFile *file = parser->file;
    if (!reserve_members(parser, sizeof(FieldInfo), &file->field_count, &file->fields)) return false;
    FieldInfo *fields = writer_at(&parser->writer, file->fields);
    for (int position = 0; position < file->field_count; position++)
        if (!parse_field(parser, &fields[position])) return false;
    return check_distinct(parser, "field", file->field_count, field_at);
}

static bool check_method_modifiers(Parser *parser, MethodInfo *method, const char *name) {
    const ClassFile *file = parser->file;
    if (*name == '<' && strcmp(name, "<clinit>") == 0) {
        if (file->major_version >= JAVA_7_VERSION && !(method->access_flags & ACC_STATIC))
            return parser_fail(parser, "Method <clinit> is not static");
        method->access_flags = ACC_STATIC;  // JVMS 4.6 has the others ignored.
        return true;
    }
    if (parser->options->trusted) return true;
    if (!are_legal_method_modifiers(method->access_flags, *name == '<', file))
        return parser_fail_as(parser, PARSE_CLASS_FORMAT_ERROR, "Method %s in class %s has illegal modifiers: 0x%X",
                              name, parser->class_name, method->access_flags);

    return true;
}

static bool parse_method(Parser *parser, MethodInfo *method) {
    const ClassFile *file = parser->file;
    method->access_flags = take_u2(parser) & METHOD_MODIFIERS;
    method->name_index = take_u2(parser);
    method->descriptor_index = take_u2(parser);
    if (!check_index(parser, method->name_index, CONSTANT_UTF8, "method name") ||
        !check_index(parser, method->descriptor_index, CONSTANT_UTF8, "method signature"))
        return false;
    const char *name = method_info_name(file, method);
    if (file->access_flags & ACC_INTERFACE && strcmp(name, "<init>") == 0)
        return parser_fail(parser, "Interface cannot have a method named <init>");
    if (!check_method_texts(parser, method->name_index, method->descriptor_index) ||
        !check_method_modifiers(parser, method, name))
        return false;

    const TextNotes *shape = &parser->notes[method->descriptor_index];
    int argument_slots = shape->parameter_slots + !(method->access_flags & ACC_STATIC);
    if (argument_slots > MAX_ARGUMENT_SLOTS) return parser_fail(parser, "Too many arguments in method signature");
    if (method->access_flags & ACC_FINAL) parser->file->flags |= CLASS_HAS_FINAL_METHODS;
    method->argument_slots = (uint8_t)argument_slots;
    method->result_type = shape->result_type;
    method->hash = member_hash(name, method_info_descriptor(file, method));

    if (!parse_method_attributes(parser, method)) return false;
    if (!method->code && !(method->access_flags & (ACC_NATIVE | ACC_ABSTRACT)))
        return parser_fail(parser, "Absent Code attribute in method that is not native or abstract");
    return true;
}

static bool parse_methods(Parser *parser) {
    ClassFile *file = parser->file;
    if (!reserve_members(parser, sizeof(MethodInfo), &file->method_count, &file->methods)) return false;
    MethodInfo *methods = writer_at(&parser->writer, file->methods);
    for (int position = 0; position < file->method_count; position++)
        if (!parse_method(parser, &methods[position])) return false;
    return check_distinct(parser, "method", file->method_count, method_at);
}

// ---- The class ----

static bool parse_version(Parser *parser) {
    if (!parser_has(parser, 8)) return false;
    uint32_t magic = take_u4(parser);
    if (magic != CLASS_FILE_MAGIC) return parser_fail(parser, "Incompatible magic value %u", magic);
    int minor = parser->file->minor_version = take_u2(parser);
    int major = parser->file->major_version = take_u2(parser);

    const ParseErrorKind kind = PARSE_UNSUPPORTED_CLASS_VERSION_ERROR;
    const char *name = parser->class_name;
    if (major < JAVA_1_VERSION)
        return parser_fail_as(parser, kind, "%s (class file version %d.%d) was compiled with an invalid major version",
                              name, major, minor);
    if (major > LATEST_MAJOR_VERSION)
        return parser_fail_as(
            parser, kind,
            "%s has been compiled by a more recent version of the Java Runtime (class file version %d.%d), "
            "this version of the Java Runtime only recognizes class file versions up to %d.0",
            name, major, minor, LATEST_MAJOR_VERSION);
    if (major < JAVA_12_VERSION || minor == 0) return true;
    if (minor != PREVIEW_MINOR_VERSION)
        return parser_fail_as(parser, kind,
                              "%s (class file version %d.%d) was compiled with an invalid non-zero minor version", name,
                              major, minor);
    if (major != LATEST_MAJOR_VERSION)
        return parser_fail_as(
            parser, kind,
            "%s (class file version %d.%d) was compiled with preview features that are unsupported. "
            "This version of the Java Runtime only recognizes preview features for class file version %d.%d",
            name, major, minor, LATEST_MAJOR_VERSION, minor);
    if (!parser->options->enable_preview)
        return parser_fail_as(
            parser, kind,
            "Preview features are not enabled for %s (class file version %d.%d). Try running with '--enable-preview'",
            name, major, minor);
    return true;
}

static bool parse_class_modifiers(Parser *parser) {
    ClassFile *file = parser->file;
    unsigned flags = take_u2(parser);
    if (flags & ACC_MODULE && file->major_version >= JAVA_9_VERSION)
        return parser_fail_as(parser, PARSE_NO_CLASS_DEF_FOUND_ERROR,
                              "%s is not a class because access_flag ACC_MODULE is set", parser->class_name);
    if (parser->module_constant_tag) return parser_fail(parser, "Unknown constant tag %d", parser->module_constant_tag);

    // Old compilers did not mark interfaces as abstract.
    if (flags & ACC_INTERFACE && file->major_version < JAVA_6_VERSION) flags |= ACC_ABSTRACT;
    file->access_flags = flags & CLASS_MODIFIERS;
    if (!parser->options->trusted && !are_legal_class_modifiers(file->access_flags, file->major_version))
        return parser_fail_as(parser, PARSE_CLASS_FORMAT_ERROR, "Illegal class modifiers in class %s: 0x%X",
                              parser->class_name, file->access_flags);
    return true;
}

// A class can neither be an array nor inherit from one.
static bool check_declarable_class(Parser *parser, int index, const char *use) {
    if (!check_index(parser, index, CONSTANT_CLASS, use)) return false;
    return *constant_class_name(parser->file, index) != '[' || parser_fail(parser, "Bad %s name", use);
}

static bool parse_this_class(Parser *parser) {
    parser->file->this_class = take_u2(parser);
    if (!check_declarable_class(parser, parser->file->this_class, "class")) return false;
    const char *name = class_file_name(parser->file);
    const char *expected = parser->options->expected_name;
    if (expected && strcmp(name, expected) != 0)
        return parser_fail_as(parser, PARSE_NO_CLASS_DEF_FOUND_ERROR, "%s (wrong name: %s)", expected, name);
    parser->class_name = name;
    return true;
}

static bool parse_super_class(Parser *parser) {
    ClassFile *file = parser->file;
    file->super_class = take_u2(parser);
    if (file->super_class == 0)
        return strcmp(class_file_name(file), "java/lang/Object") == 0 ||
               parser_fail(parser, "Invalid superclass index 0");
    if (!check_declarable_class(parser, file->super_class, "superclass")) return false;
    if (file->access_flags & ACC_INTERFACE && strcmp(class_file_super_name(file), "java/lang/Object") != 0)
        return parser_fail(parser, "Interfaces must have java.lang.Object as superclass");
    return true;
}

static bool parse_interfaces(Parser *parser) {
    ClassFile *file = parser->file;
    file->interface_count = take_u2(parser);
    file->interfaces = writer_align(&parser->writer, sizeof(uint16_t));
    for (int position = 0; position < file->interface_count; position++) {
        uint16_t index = take_u2(parser);
        if (!check_declarable_class(parser, index, "interface")) return false;
        write_u2(&parser->writer, index);
    }
    return check_distinct(parser, "interface", file->interface_count, interface_at);
}

static bool parse_class(Parser *parser) {
    size_t length = (size_t)(parser->end - parser->next);
    if (!writer_reserve(&parser->writer, 2 * sizeof(ClassFile) + (EXPANSION_BOUND + 1) * length))
        return parser_fail_out_of_memory(parser);
    parser->writer.capacity -= length;
    parser->file = parser->writer.file;
    *parser->file = (ClassFile){.content_hash = hash_bytes(parser->next, length), .size = sizeof(ClassFile)};
    parser->texts_end = (FileOffset)parser->writer.capacity;

    if (!parse_version(parser) || !parse_constant_pool(parser) || !parse_class_modifiers(parser) ||
        !parse_this_class(parser) || !parse_super_class(parser) || !parse_interfaces(parser) || !parse_fields(parser) ||
        !parse_methods(parser) || !parse_class_attributes(parser))
        return false;
    if (parser->next != parser->end)
        return parser_fail_as(parser, PARSE_CLASS_FORMAT_ERROR, "Extra bytes at the end of class file %s",
                              parser->class_name);
    return parser_is_sound(parser);
}

static ClassFile *finish(Parser *parser) {
    append_texts(parser);
    Writer *writer = &parser->writer;
    const ParseOptions *options = parser->options;
    // From Java 7 on, the verifier rejects subroutines, and the JDK's own classes have none.
    bool may_run_subroutines =
        writer->file->major_version < JAVA_7_VERSION || (options->trusted && !options->privileged);
    bool has_memory = !may_run_subroutines || inline_subroutines(writer);
    parser->class_name = class_file_name(writer->file);
    // No engine can run them, and no verifier will turn this class away.
    if (may_run_subroutines && options->trusted && class_file_method_flagged(writer->file, METHOD_BAD_SUBROUTINES)) {
        parser_fail(parser, "Subroutines cannot be inlined");
        return NULL;
    }

    size_t size = writer_align(writer, sizeof(uint32_t));
    void *memory = has_memory ? malloc(size) : NULL;
    if (memory) return memcpy(memory, writer->file, size);
    parser_fail_out_of_memory(parser);
    return NULL;
}

ClassFile *class_file_parse(const uint8_t *bytes, size_t length, const ParseOptions *options, ParseError *error) {
    error->kind = 0;
    Parser parser = {
        .next = bytes,
        .end = bytes + length,
        .options = options,
        .error = error,
        .class_name = options->expected_name ? options->expected_name : "<Unknown>",
    };
    ClassFile *file = parse_class(&parser) ? finish(&parser) : NULL;
    free(parser.notes);
    free_with_pages(parser.writer.file);
    return file;
}
