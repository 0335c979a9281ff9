#include "classfile/reconstitution.h"

#include "base/string_map.h"

typedef struct {
    Text *bytes;
    const ClassFile *file;
    StringMap texts;  // To their indices in the pool.
} Output;

static void put(Text *bytes, uint64_t value, int size) {
    while (size-- > 0) text_append_char(bytes, (char)(value >> 8 * size));
}

static void patch(Text *bytes, size_t position, uint64_t value, int size) {
    while (size-- > 0) bytes->characters[position++] = (char)(value >> 8 * size);
}

static void put_words(Text *bytes, const void *words, size_t size) {
    for (size_t index = 0; index < size / sizeof(uint16_t); index++) put(bytes, ((const uint16_t *)words)[index], 2);
}

void reconstitute_constant_pool(Text *bytes, const ClassFile *file) {
    for (int index = 1; index < file->constant_count; index++) {
        ConstantTag tag = constant_tag(file, index);
        if (tag == CONSTANT_NONE) continue;
        put(bytes, tag, 1);
        switch (tag) {
        case CONSTANT_UTF8:
            put(bytes, strlen(constant_utf8(file, index)), 2);
            text_append(bytes, constant_utf8(file, index));
            break;
        case CONSTANT_INTEGER:
        case CONSTANT_FLOAT: put(bytes, file->constants[index], 4); break;
        case CONSTANT_LONG:
        case CONSTANT_DOUBLE: put(bytes, (uint64_t)constant_long(file, index), 8); break;
        case CONSTANT_CLASS:
        case CONSTANT_STRING:
        case CONSTANT_METHOD_TYPE: put(bytes, (uint64_t)constant_first_index(file, index), 2); break;
        default:
            put(bytes, (uint64_t)constant_first_index(file, index), tag == CONSTANT_METHOD_HANDLE ? 1 : 2);
            put(bytes, (uint64_t)constant_second_index(file, index), 2);
        }
    }
}

// ---- Attributes ----

// An owner's attributes, as they are being written.
typedef struct {
    Output *output;
    size_t count_position, length_position;
    uint16_t count;
} List;

static List open_list(Output *output) {
    put(output->bytes, 0, 2);
    return (List){.output = output, .count_position = output->bytes->length - 2};
}

// The pool has the name, since the attribute was read by it.
static void open_attribute(List *list, const char *name) {
    Text *bytes = list->output->bytes;
    put(bytes, (uintptr_t)string_map_get(&list->output->texts, name), 2);
    list->length_position = bytes->length;
    put(bytes, 0, 4);
    patch(bytes, list->count_position, ++list->count, 2);
}

static void close_attribute(const List *list) {
    Text *bytes = list->output->bytes;
    patch(bytes, list->length_position, bytes->length - list->length_position - 4, 4);
}

// An attribute that is held as it was read, or as 16-bit words after which a count of elements was dropped.
typedef struct {
    AttributeKind kind;
    const char *name;
    enum { BYTES, WORDS } form;
    uint8_t count_size, element_size;
} PlainAttribute;

// Attributes go in javac's order, so that most classes come out as the very bytes that were read.
static const PlainAttribute owners_attributes[] = {
    {ATTRIBUTE_EXCEPTIONS, "Exceptions", WORDS, 2, sizeof(uint16_t)},
    {ATTRIBUTE_ANNOTATION_DEFAULT, "AnnotationDefault", BYTES, 0, 0},
    {ATTRIBUTE_METHOD_PARAMETERS, "MethodParameters", WORDS, 1, sizeof(MethodParameter)},
    {ATTRIBUTE_SIGNATURE, "Signature", WORDS, 0, 0},
    {ATTRIBUTE_ANNOTATIONS, "RuntimeVisibleAnnotations", BYTES, 0, 0},
    {ATTRIBUTE_TYPE_ANNOTATIONS, "RuntimeVisibleTypeAnnotations", BYTES, 0, 0},
    {ATTRIBUTE_PARAMETER_ANNOTATIONS, "RuntimeVisibleParameterAnnotations", BYTES, 0, 0},
    {ATTRIBUTE_SOURCE_FILE, "SourceFile", WORDS, 0, 0},
    {ATTRIBUTE_SOURCE_DEBUG_EXTENSION, "SourceDebugExtension", BYTES, 0, 0},
    {ATTRIBUTE_ENCLOSING_METHOD, "EnclosingMethod", WORDS, 0, 0},
    {ATTRIBUTE_NEST_HOST, "NestHost", WORDS, 0, 0},
    {ATTRIBUTE_NEST_MEMBERS, "NestMembers", WORDS, 2, sizeof(uint16_t)},
    {ATTRIBUTE_PERMITTED_SUBCLASSES, "PermittedSubclasses", WORDS, 2, sizeof(uint16_t)},
    {0},
};

static const PlainAttribute last_attributes[] = {
    {ATTRIBUTE_INNER_CLASSES, "InnerClasses", WORDS, 2, sizeof(InnerClass)},
    {0},
};

static const PlainAttribute code_attributes[] = {
    {ATTRIBUTE_LOCAL_VARIABLES, "LocalVariableTable", WORDS, 2, sizeof(LocalVariable)},
    {ATTRIBUTE_LOCAL_VARIABLE_TYPES, "LocalVariableTypeTable", WORDS, 2, sizeof(LocalVariable)},
    {ATTRIBUTE_STACK_MAP_TABLE, "StackMapTable", BYTES, 0, 0},
    {0},
};

static void put_plain_attributes(List *list, AttributeList held, const PlainAttribute *rows) {
    Text *bytes = list->output->bytes;
    for (const PlainAttribute *row = rows; row->name; row++) {
        Attribute attribute = attribute_find(list->output->file, held, row->kind);
        if (!attribute.data) continue;
        open_attribute(list, row->name);
        if (row->count_size) put(bytes, attribute.length / row->element_size, row->count_size);
        if (row->form == WORDS)
            put_words(bytes, attribute.data, attribute.length);
        else
            text_append_bytes(bytes, attribute.data, attribute.length);
        close_attribute(list);
    }
}

static List put_attributes(Output *output, AttributeList held) {
    List list = open_list(output);
    put_plain_attributes(&list, held, owners_attributes);
    return list;
}

static void put_line_numbers(List *list, const MethodInfo *method) {
    if (!attribute_find(list->output->file, method->attributes, ATTRIBUTE_LINE_NUMBERS).length) return;
    Text *bytes = list->output->bytes;
    open_attribute(list, "LineNumberTable");
    size_t count_position = bytes->length, count = 0;
    put(bytes, 0, 2);
    for (LineNumberIterator lines = line_numbers_iterate(list->output->file, method); line_numbers_next(&lines);
         count++)
        put_words(bytes, &lines.entry, sizeof lines.entry);
    patch(bytes, count_position, count, 2);
    close_attribute(list);
}

static void put_code(List *list, const MethodInfo *method) {
    Output *output = list->output;
    open_attribute(list, "Code");
    put(output->bytes, method->max_stack, 2);
    put(output->bytes, method->max_locals, 2);
    put(output->bytes, method->code_length, 4);
    text_append_bytes(output->bytes, method_info_code(output->file, method), method->code_length);
    put(output->bytes, method->handler_count, 2);
    put_words(output->bytes, method_info_handlers(output->file, method),
              method->handler_count * sizeof(ExceptionHandler));
    List inner = open_list(output);
    put_line_numbers(&inner, method);
    put_plain_attributes(&inner, method->attributes, code_attributes);
    close_attribute(list);
}

// It is held as the offset of each entry, and then the entries.
static void put_bootstrap_methods(List *list) {
    const ClassFile *file = list->output->file;
    Attribute attribute = attribute_find(file, file->attributes, ATTRIBUTE_BOOTSTRAP_METHODS);
    if (!attribute.length) return;
    FileOffset first;
    memcpy(&first, attribute.data, sizeof first);
    size_t offsets_size = (size_t)((const char *)class_file_at(file, first) - (const char *)attribute.data);
    open_attribute(list, "BootstrapMethods");
    put(list->output->bytes, offsets_size / sizeof first, 2);
    put_words(list->output->bytes, class_file_at(file, first), attribute.length - offsets_size);
    close_attribute(list);
}

static void put_record(List *list) {
    Output *output = list->output;
    Attribute record = attribute_find(output->file, output->file->attributes, ATTRIBUTE_RECORD);
    if (!record.data) return;
    open_attribute(list, "Record");
    put(output->bytes, (uint64_t)ATTRIBUTE_COUNT(record, RecordComponent), 2);
    for (int index = 0; index < ATTRIBUTE_COUNT(record, RecordComponent); index++) {
        const RecordComponent *component = (const RecordComponent *)record.data + index;
        put(output->bytes, component->name_index, 2);
        put(output->bytes, component->descriptor_index, 2);
        put_attributes(output, component->attributes);
    }
    close_attribute(list);
}

// ---- The class ----

static void put_members(Output *output) {
    const ClassFile *file = output->file;
    put(output->bytes, file->field_count, 2);
    for (const FieldInfo *field = class_file_fields(file), *end = field + file->field_count; field != end; field++) {
        put_words(output->bytes, (uint16_t[]){field->access_flags, field->name_index, field->descriptor_index}, 6);
        List list = open_list(output);
        if (field->constant_value_index) {
            open_attribute(&list, "ConstantValue");
            put(output->bytes, field->constant_value_index, 2);
            close_attribute(&list);
        }
        put_plain_attributes(&list, field->attributes, owners_attributes);
    }
    put(output->bytes, file->method_count, 2);
    for (const MethodInfo *method = class_file_methods(file), *end = method + file->method_count; method != end;
         method++) {
        put_words(output->bytes, (uint16_t[]){method->access_flags, method->name_index, method->descriptor_index}, 6);
        List list = open_list(output);
        if (method->code_length) put_code(&list, method);
        put_plain_attributes(&list, method->attributes, owners_attributes);
    }
}

void reconstitute_class_file(Text *bytes, const ClassFile *file) {
    Output output = {bytes, file, {0}};
    for (intptr_t index = 1; index < file->constant_count; index++)
        if (constant_tag(file, (int)index) == CONSTANT_UTF8)
            string_map_put(&output.texts, constant_utf8(file, (int)index), (void *)index);

    put(bytes, CLASS_FILE_MAGIC, 4);
    put_words(bytes, (uint16_t[]){file->minor_version, file->major_version, file->constant_count}, 6);
    reconstitute_constant_pool(bytes, file);
    put_words(bytes, (uint16_t[]){file->access_flags, file->this_class, file->super_class, file->interface_count}, 8);
    put_words(bytes, class_file_at(file, file->interfaces), file->interface_count * sizeof(uint16_t));
    put_members(&output);
    List list = put_attributes(&output, file->attributes);
    put_record(&list);
    put_bootstrap_methods(&list);
    put_plain_attributes(&list, file->attributes, last_attributes);
    string_map_free(&output.texts);
}
