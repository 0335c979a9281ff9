// parse_attributes.c: reads the attributes of classes, fields, methods and record components (JVMS 4.7).
//
// One table says where each attribute counts, from which version, and how it is read. Any other is skipped.
#include "classfile/parser.h"

typedef enum { IN_CLASS = 1 << 0, IN_FIELD = 1 << 1, IN_METHOD = 1 << 2, IN_COMPONENT = 1 << 3 } Place;
enum { IN_MEMBER = IN_FIELD | IN_METHOD, ANYWHERE = IN_CLASS | IN_MEMBER | IN_COMPONENT };

// Whose attributes are being read.
typedef struct {
    Place place;
    uint16_t *flags;
    uint16_t *access_flags;
    FieldInfo *field;
    MethodInfo *method;
    const char *nest_attribute;        // The name of the one that has been read.
    const uint8_t *record_components;  // Of a class: their attributes need lists of their own, so they are read last.
    const uint8_t *record_end;
} Owner;

// The attribute being read; the input is at its content.
typedef struct {
    const char *name;
    AttributeKind kind;
    uint32_t length;
    Owner *owner;
} Reading;

static bool take_attribute_header(Parser *parser, RawAttribute *attribute) {
    if (!parser_has(parser, 6)) return false;
    attribute->name_index = take_u2(parser);
    attribute->length = take_u4(parser);
    attribute->bytes = parser->next;
    return check_index(parser, attribute->name_index, CONSTANT_UTF8, "an attribute's name");
}

bool take_attribute(Parser *parser, RawAttribute *attribute) {
    return take_attribute_header(parser, attribute) && take_bytes(parser, attribute->length);
}

static bool fail_length(Parser *parser, const Reading *reading) {
    if (reading->kind == ATTRIBUTE_BOOTSTRAP_METHODS) return parser_fail(parser, "Bad length on BootstrapMethods");
    return parser_fail(parser, "Wrong %s attribute length %u", reading->name, reading->length);
}

// ---- Shapes that several attributes share ----

static bool read_nothing(UNUSED Parser *parser, UNUSED const Reading *reading) { return true; }
static bool skip_bytes(Parser *parser, const Reading *reading) { return take_bytes(parser, reading->length); }

static bool read_bytes(Parser *parser, const Reading *reading) {
    write_attribute(&parser->writer, reading->kind, take_bytes(parser, reading->length), reading->length);
    return true;
}

static bool read_text(Parser *parser, const Reading *reading) {
    uint16_t index = take_u2(parser);
    write_attribute(&parser->writer, reading->kind, &index, sizeof index);
    return check_index(parser, index, CONSTANT_UTF8, reading->name);
}

// `role` says in a message what each class is.
static bool read_classes(Parser *parser, const Reading *reading, int count, const char *role) {
    OpenAttribute attribute = attribute_open(&parser->writer, reading->kind, count * sizeof(uint16_t));
    for (int position = 0; position < count; position++) {
        uint16_t index = take_u2(parser);
        if (constant_tag(parser->file, index) != CONSTANT_CLASS)
            return parser_fail(parser, "%s class_info_index %d has bad constant type", role, index);
        write_u2(&parser->writer, index);
    }
    attribute_close(&parser->writer, attribute);
    return true;
}

// Copies `count` elements that consist of 16-bit words, and returns the copy; or NULL.
static void *read_table(Parser *parser, const Reading *reading, int count, size_t element_size) {
    size_t size = count * element_size;
    if (size > reading->length) {
        fail_length(parser, reading);
        return NULL;
    }
    OpenAttribute attribute = attribute_open(&parser->writer, reading->kind, size);
    for (size_t word = 0; word < size / 2; word++) write_u2(&parser->writer, take_u2(parser));
    attribute_close(&parser->writer, attribute);
    return writer_at(&parser->writer, attribute.data);
}

// ---- Particular attributes ----

static bool read_synthetic(UNUSED Parser *parser, const Reading *reading) {
    *reading->owner->access_flags |= ACC_SYNTHETIC;
    return true;
}

static bool read_annotations(Parser *parser, const Reading *reading) {
    if (parser->options->privileged && reading->owner->flags)
        *reading->owner->flags |= find_vm_annotations(parser->file, parser->next, reading->length);
    return read_bytes(parser, reading);
}

static bool read_constant_value(Parser *parser, const Reading *reading) {
    FieldInfo *field = reading->owner->field;
    if (!(field->access_flags & ACC_STATIC)) return skip_bytes(parser, reading);
    field->constant_value_index = take_u2(parser);
    ConstantTag tag = constant_tag(parser->file, field->constant_value_index);
    bool fits = tag == CONSTANT_STRING ? strcmp(field_info_descriptor(parser->file, field), "Ljava/lang/String;") == 0
                                       : tag >= CONSTANT_INTEGER && tag <= CONSTANT_DOUBLE &&
                                             constant_loadable_type(parser->file, field->constant_value_index) ==
                                                 basic_type_computational(field->type);
    return fits || parser_fail(parser, "Inconsistent constant value type");
}

static bool read_code(Parser *parser, const Reading *reading) { return parse_code(parser, reading->owner->method); }

static bool read_exceptions(Parser *parser, const Reading *reading) {
    return read_classes(parser, reading, take_u2(parser), "Exception");
}

// A class either belongs to a nest or hosts one.
static bool check_one_nest_attribute(Parser *parser, const Reading *reading) {
    const char *earlier = reading->owner->nest_attribute;
    reading->owner->nest_attribute = reading->name;
    return !earlier || parser_fail(parser, "Conflicting %s and %s attributes", earlier, reading->name);
}

static bool read_nest_host(Parser *parser, const Reading *reading) {
    return check_one_nest_attribute(parser, reading) && read_classes(parser, reading, 1, "Nest-host");
}

static bool read_nest_members(Parser *parser, const Reading *reading) {
    return check_one_nest_attribute(parser, reading) && read_classes(parser, reading, take_u2(parser), "Nest member");
}

static bool read_method_parameters(Parser *parser, const Reading *reading) {
    return read_table(parser, reading, take_u1(parser), sizeof(MethodParameter));
}

static bool check_inner_class(Parser *parser, InnerClass *entry) {
    const ClassFile *file = parser->file;
    if (!check_index(parser, entry->inner_class_index, CONSTANT_CLASS, "an inner class") ||
        !check_optional_index(parser, entry->outer_class_index, CONSTANT_CLASS, "an outer class") ||
        !check_optional_index(parser, entry->name_index, CONSTANT_UTF8, "an inner class's name"))
        return false;
    if (entry->access_flags & ACC_INTERFACE && file->major_version < JAVA_6_VERSION)
        entry->access_flags |= ACC_ABSTRACT;
    if (entry->access_flags & ACC_MODULE && file->major_version >= JAVA_9_VERSION)
        return parser_fail_as(parser, PARSE_NO_CLASS_DEF_FOUND_ERROR,
                              "%s is not a class because access_flag ACC_MODULE is set", class_file_name(file));
    entry->access_flags &= CLASS_MODIFIERS | ACC_PRIVATE | ACC_PROTECTED | ACC_STATIC;
    if (parser->options->trusted) return true;

    if (entry->inner_class_index == entry->outer_class_index)
        return parser_fail(parser, "Class is both outer and inner class");
    if (entry->outer_class_index && *constant_class_name(file, entry->outer_class_index) == '[')
        return parser_fail(parser, "Outer class is an array class in InnerClasses attribute");
    return are_legal_class_modifiers(entry->access_flags, file->major_version) ||
           parser_fail(parser, "Illegal inner class modifiers 0x%X", entry->access_flags);
}

static bool read_inner_classes(Parser *parser, const Reading *reading) {
    int count = take_u2(parser);
    InnerClass *entries = read_table(parser, reading, count, sizeof *entries);
    if (!entries) return false;
    bool must_be_distinct = !parser->options->trusted && parser->file->major_version >= JAVA_5_VERSION;
    for (int position = 0; position < count; position++) {
        if (!check_inner_class(parser, &entries[position])) return false;
        for (int earlier = 0; must_be_distinct && earlier < position; earlier++)
            if (memcmp(&entries[earlier], &entries[position], sizeof *entries) == 0)
                return parser_fail(parser, "Duplicate entry in InnerClasses attribute");
    }
    return true;
}

static bool read_enclosing_method(Parser *parser, const Reading *reading) {
    const EnclosingMethod *enclosing = read_table(parser, reading, 1, sizeof *enclosing);
    return enclosing && check_index(parser, enclosing->class_index, CONSTANT_CLASS, reading->name) &&
           check_optional_index(parser, enclosing->name_and_type_index, CONSTANT_NAME_AND_TYPE, reading->name);
}

static bool read_permitted_subclasses(Parser *parser, const Reading *reading) {
    if (parser->file->access_flags & ACC_FINAL)
        return parser_fail(parser, "PermittedSubclasses attribute in final class");
    return read_classes(parser, reading, take_u2(parser), "Permitted subclass");
}

static bool read_bootstrap_method(Parser *parser) {
    uint16_t method_handle = take_u2(parser);
    uint16_t argument_count = take_u2(parser);
    if (!check_index(parser, method_handle, CONSTANT_METHOD_HANDLE, "a bootstrap method")) return false;
    write_u2(&parser->writer, method_handle);
    write_u2(&parser->writer, argument_count);
    for (int position = 0; position < argument_count; position++) {
        uint16_t argument = take_u2(parser);
        if (!constant_loadable_type(parser->file, argument))
            return parser_fail(parser, "Invalid constant pool index %d for a bootstrap argument", argument);
        write_u2(&parser->writer, argument);
    }
    return true;
}

static bool read_bootstrap_methods(Parser *parser, const Reading *reading) {
    size_t count = take_u2(parser);
    if (4 * count > reading->length) return fail_length(parser, reading);
    if ((int)count < parser->bootstrap_methods_used) return parser_fail(parser, "Short length on BootstrapMethods");
    OpenAttribute attribute =
        attribute_open(&parser->writer, reading->kind, count * sizeof(FileOffset) + reading->length);
    char *offsets = writer_append(&parser->writer, count * sizeof(FileOffset));
    for (size_t position = 0; position < count; position++) {
        memcpy(offsets + position * sizeof(FileOffset), &parser->file->size, sizeof(FileOffset));
        if (!read_bootstrap_method(parser)) return false;
    }
    attribute_close(&parser->writer, attribute);
    return true;
}

enum { SHORTEST_COMPONENT = 6 };

// Only makes room; parse_record_components fills it.
static bool read_record(Parser *parser, const Reading *reading) {
    const uint8_t *end = parser->next + reading->length;
    size_t count = take_u2(parser);
    if (!parser_has(parser, count * SHORTEST_COMPONENT)) return false;
    if (2 + count * SHORTEST_COMPONENT > reading->length) return fail_length(parser, reading);
    OpenAttribute attribute = attribute_open(&parser->writer, reading->kind, count * sizeof(RecordComponent));
    writer_append(&parser->writer, count * sizeof(RecordComponent));
    attribute_close(&parser->writer, attribute);
    reading->owner->record_components = parser->next;
    reading->owner->record_end = parser->next = end;
    return true;
}

// ---- The table ----

typedef struct {
    const char *name;
    uint8_t places;
    uint8_t since_version;
    AttributeKind kind;  // What it is stored as, or ATTRIBUTE_END if it is not.
    bool (*read)(Parser *parser, const Reading *reading);
    uint8_t length;  // 0 unless it is fixed.
    bool may_repeat;
} AttributeRule;

static const AttributeRule rules[] = {
    {"Code", IN_METHOD, JAVA_1_VERSION, ATTRIBUTE_CODE, .read = read_code},
    {"Signature", ANYWHERE, JAVA_5_VERSION, ATTRIBUTE_SIGNATURE, .read = read_text, .length = 2},
    {"ConstantValue", IN_FIELD, JAVA_1_VERSION, ATTRIBUTE_CONSTANT_VALUE, .read = read_constant_value},
    {"Exceptions", IN_METHOD, JAVA_1_VERSION, ATTRIBUTE_EXCEPTIONS, .read = read_exceptions},
    {"SourceFile", IN_CLASS, JAVA_1_VERSION, ATTRIBUTE_SOURCE_FILE, .read = read_text, .length = 2},
    {"InnerClasses", IN_CLASS, JAVA_1_VERSION, ATTRIBUTE_INNER_CLASSES, .read = read_inner_classes},
    {"NestHost", IN_CLASS, JAVA_11_VERSION, ATTRIBUTE_NEST_HOST, .read = read_nest_host, .length = 2},
    {"NestMembers", IN_CLASS, JAVA_11_VERSION, ATTRIBUTE_NEST_MEMBERS, .read = read_nest_members},
    {"BootstrapMethods", IN_CLASS, JAVA_7_VERSION, ATTRIBUTE_BOOTSTRAP_METHODS, .read = read_bootstrap_methods},
    {"EnclosingMethod", IN_CLASS, JAVA_5_VERSION, ATTRIBUTE_ENCLOSING_METHOD, .read = read_enclosing_method,
     .length = 4},
    {"RuntimeVisibleAnnotations", ANYWHERE, JAVA_5_VERSION, ATTRIBUTE_ANNOTATIONS, .read = read_annotations},
    {"RuntimeVisibleTypeAnnotations", ANYWHERE, JAVA_5_VERSION, ATTRIBUTE_TYPE_ANNOTATIONS, .read = read_bytes},
    {"RuntimeVisibleParameterAnnotations", IN_METHOD, JAVA_5_VERSION, ATTRIBUTE_PARAMETER_ANNOTATIONS,
     .read = read_bytes},
    {"AnnotationDefault", IN_METHOD, JAVA_5_VERSION, ATTRIBUTE_ANNOTATION_DEFAULT, .read = read_bytes},
    {"MethodParameters", IN_METHOD, JAVA_1_VERSION, ATTRIBUTE_METHOD_PARAMETERS, .read = read_method_parameters},
    {"SourceDebugExtension", IN_CLASS, JAVA_1_VERSION, ATTRIBUTE_SOURCE_DEBUG_EXTENSION, .read = read_bytes},
    {"Record", IN_CLASS, JAVA_16_VERSION, ATTRIBUTE_RECORD, .read = read_record},
    {"PermittedSubclasses", IN_CLASS, JAVA_17_VERSION, ATTRIBUTE_PERMITTED_SUBCLASSES,
     .read = read_permitted_subclasses},
    {"Synthetic", IN_CLASS | IN_MEMBER, JAVA_1_VERSION, ATTRIBUTE_END, .read = read_synthetic, .may_repeat = true},
    {"Deprecated", IN_CLASS | IN_MEMBER, JAVA_1_VERSION, ATTRIBUTE_END, .read = read_nothing, .may_repeat = true},
    {"RuntimeInvisibleAnnotations", ANYWHERE, JAVA_5_VERSION, ATTRIBUTE_END, .read = skip_bytes},
    {"RuntimeInvisibleTypeAnnotations", ANYWHERE, JAVA_5_VERSION, ATTRIBUTE_END, .read = skip_bytes},
    {"RuntimeInvisibleParameterAnnotations", IN_METHOD, JAVA_5_VERSION, ATTRIBUTE_END, .read = skip_bytes},
};

static const AttributeRule *find_rule(Parser *parser, int name_index, Place place) {
    uint8_t *known = &parser->notes[name_index].attribute_rule;
    if (!*known) {
        const char *name = constant_utf8(parser->file, name_index);
        size_t row = 0;
        while (row < COUNT_OF(rules) && (*rules[row].name != *name || strcmp(rules[row].name, name) != 0)) row++;
        *known = (uint8_t)(row + 1);
    }
    if (*known > COUNT_OF(rules)) return NULL;
    const AttributeRule *rule = &rules[*known - 1];
    return rule->places & place && parser->file->major_version >= rule->since_version ? rule : NULL;
}

static bool read_attribute(Parser *parser, Owner *owner, const AttributeRule *rule, const RawAttribute *raw) {
    Reading reading = {rule->name, rule->kind, raw->length, owner};
    if (rule->length && raw->length != rule->length) return fail_length(parser, &reading);
    if (!parser_has(parser, raw->length) || !rule->read(parser, &reading) || !parser_is_sound(parser)) return false;
    return parser->next == raw->bytes + raw->length || fail_length(parser, &reading);
}

static bool fail_repetition(Parser *parser, const AttributeRule *rule, Place place) {
    const char *owner = place == IN_FIELD       ? " for field"
                        : place == IN_METHOD    ? " for method"
                        : place == IN_COMPONENT ? " for Record component"
                                                : "";
    return parser_fail(parser, "Multiple %s attributes%s", rule->name, owner);
}

static bool parse_attributes(Parser *parser, Owner *owner, AttributeList *list) {
    FileOffset start = writer_align(&parser->writer, 2);
    bool is_seen[COUNT_OF(rules)] = {0};
    for (int remaining = take_u2(parser); remaining > 0; remaining--) {
        RawAttribute raw;
        if (!take_attribute_header(parser, &raw)) return false;
        const AttributeRule *rule = find_rule(parser, raw.name_index, owner->place);
        if (!rule) {
            if (!take_bytes(parser, raw.length)) return false;
            continue;
        }
        if (is_seen[rule - rules] && !rule->may_repeat) return fail_repetition(parser, rule, owner->place);
        is_seen[rule - rules] = true;
        if (!read_attribute(parser, owner, rule, &raw)) return false;
    }
    *list = attribute_list_close(&parser->writer, start);
    return true;
}

bool parse_field_attributes(Parser *parser, FieldInfo *field) {
    Owner owner = {.place = IN_FIELD, .flags = &field->flags, .access_flags = &field->access_flags, .field = field};
    return parse_attributes(parser, &owner, &field->attributes);
}

bool parse_method_attributes(Parser *parser, MethodInfo *method) {
    Owner owner = {
        .place = IN_METHOD, .flags = &method->flags, .access_flags = &method->access_flags, .method = method};
    return parse_attributes(parser, &owner, &method->attributes);
}

static bool parse_record_components(Parser *parser, const Owner *class_owner) {
    const uint8_t *resume = parser->next;
    parser->next = class_owner->record_components;
    Attribute record = attribute_find(parser->file, parser->file->attributes, ATTRIBUTE_RECORD);
    RecordComponent *components = (RecordComponent *)record.data;
    for (int position = 0; position < ATTRIBUTE_COUNT(record, RecordComponent); position++) {
        uint16_t name_index = take_u2(parser);
        uint16_t descriptor_index = take_u2(parser);
        AttributeList attributes;
        if (!check_index(parser, name_index, CONSTANT_UTF8, "name in Record attribute") ||
            !check_index(parser, descriptor_index, CONSTANT_UTF8, "descriptor in Record attribute") ||
            !check_field_texts(parser, name_index, descriptor_index) ||
            !parse_attributes(parser, &(Owner){.place = IN_COMPONENT}, &attributes))
            return false;
        components[position] = (RecordComponent){name_index, descriptor_index, attributes};
    }
    if (parser->next != class_owner->record_end) return parser_fail(parser, "Record attribute has wrong length");
    parser->next = resume;
    return true;
}

bool parse_class_attributes(Parser *parser) {
    ClassFile *file = parser->file;
    Owner owner = {.place = IN_CLASS, .flags = &file->flags, .access_flags = &file->access_flags};
    if (!parse_attributes(parser, &owner, &file->attributes) || !parser_is_sound(parser)) return false;
    if (parser->bootstrap_methods_used && !attribute_find(file, file->attributes, ATTRIBUTE_BOOTSTRAP_METHODS).data)
        return parser_fail(parser, "Missing BootstrapMethods attribute");
    return !owner.record_components || parse_record_components(parser, &owner);
}
