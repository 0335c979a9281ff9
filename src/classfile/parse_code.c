// parse_code.c: reads a Code attribute and the attributes inside it (JVMS 4.7.3, 4.7.4 and 4.7.12 to 4.7.14).
#include "base/memory.h"
#include "classfile/parser.h"

typedef enum {
    LINE_NUMBER_TABLE = 1,
    LOCAL_VARIABLE_TABLE,
    LOCAL_VARIABLE_TYPE_TABLE,
    STACK_MAP_TABLE,
    OTHER_ATTRIBUTE,
} CodeAttribute;

static const struct {
    char name[sizeof "LocalVariableTypeTable"];
    uint8_t since_version;
    uint8_t entry_length;  // If it is a count and that many entries.
} code_attributes[OTHER_ATTRIBUTE + 1] = {
    [LINE_NUMBER_TABLE] = {"LineNumberTable", JAVA_1_VERSION, sizeof(LineNumber)},
    [LOCAL_VARIABLE_TABLE] = {"LocalVariableTable", JAVA_1_VERSION, sizeof(LocalVariable)},
    [LOCAL_VARIABLE_TYPE_TABLE] = {"LocalVariableTypeTable", JAVA_5_VERSION, sizeof(LocalVariable)},
    [STACK_MAP_TABLE] = {"StackMapTable", JAVA_6_VERSION, 0},
};

static CodeAttribute identify(Parser *parser, int name_index) {
    uint8_t *known = &parser->notes[name_index].code_attribute;
    if (!*known) {
        const char *name = constant_utf8(parser->file, name_index);
        *known = LINE_NUMBER_TABLE;
        while (*known < OTHER_ATTRIBUTE && strcmp(name, code_attributes[*known].name) != 0) ++*known;
        if (parser->file->major_version < code_attributes[*known].since_version) *known = OTHER_ATTRIBUTE;
    }
    return *known;
}

// A table may be split over several attributes of one name, anywhere in the list.
typedef struct {
    CodeAttribute kind;
    RawAttribute first;
    size_t entry_count;  // Of them all.
} Table;

typedef struct {
    const Table *table;
    const uint8_t *next;
    const uint8_t *end;  // Of the current attribute.
} TableReader;

static TableReader table_reader(const Table *table) {
    return (TableReader){table, table->first.bytes + 2, table->first.bytes + table->first.length};
}

// Call it entry_count times at most. The attributes that it steps over have been checked.
static const uint8_t *next_entry(Parser *parser, TableReader *reader) {
    while (UNLIKELY(reader->next == reader->end)) {
        const uint8_t *header = reader->end;
        reader->end = header + 6 + read_u4(header + 2);
        reader->next = identify(parser, read_u2(header)) == reader->table->kind ? header + 8 : reader->end;
    }
    const uint8_t *entry = reader->next;
    reader->next += code_attributes[reader->table->kind].entry_length;
    return entry;
}

static bool parse_line_numbers(Parser *parser, const MethodInfo *method, const Table *table) {
    if (!table->entry_count) return true;
    OpenAttribute attribute =
        attribute_open(&parser->writer, ATTRIBUTE_LINE_NUMBERS, table->entry_count * LINE_NUMBER_LENGTH_BOUND);
    TableReader reader = table_reader(table);
    LineNumber previous = {0};
    for (size_t position = 0; position < table->entry_count; position++) {
        const uint8_t *bytes = next_entry(parser, &reader);
        LineNumber entry = {read_u2(bytes), read_u2(bytes + 2)};
        if (entry.start_bci >= method->code_length) return parser_fail(parser, "Invalid pc in LineNumberTable");
        write_line_number(&parser->writer, previous, entry);
        previous = entry;
    }
    attribute_close(&parser->writer, attribute);
    return true;
}

static bool take_local_variable(Parser *parser, const MethodInfo *method, TableReader *reader,
                                LocalVariable *variable) {
    const uint8_t *bytes = next_entry(parser, reader);
    *variable =
        (LocalVariable){read_u2(bytes), read_u2(bytes + 2), read_u2(bytes + 4), read_u2(bytes + 6), read_u2(bytes + 8)};
    const char *table = code_attributes[reader->table->kind].name;
    if (!check_index(parser, variable->name_index, CONSTANT_UTF8, table) ||
        !check_index(parser, variable->descriptor_index, CONSTANT_UTF8, table))
        return false;
    if (parser->options->trusted) return true;

    if (variable->start_bci >= method->code_length)
        return parser_fail(parser, "Invalid pc %d in %s", variable->start_bci, table);
    if (variable->start_bci + variable->length > method->code_length)
        return parser_fail(parser, "Invalid length %d in %s", variable->length, table);
    int slots = 1;
    if (reader->table->kind == LOCAL_VARIABLE_TABLE) {
        if (!check_field_texts(parser, variable->name_index, variable->descriptor_index)) return false;
        slots = basic_type_slots(basic_type_of(*constant_utf8(parser->file, variable->descriptor_index)));
    }
    return variable->local + slots <= method->max_locals ||
           parser_fail(parser, "Invalid index %d in %s", variable->local, table);
}

// What tells a variable from all others of its method.
static uint64_t variable_key(const LocalVariable *variable) {
    return (uint64_t)variable->start_bci << 48 | (uint64_t)variable->length << 32 | (uint64_t)variable->local << 16 |
           variable->name_index;
}

static int compare_keys(const void *left, const void *right) {
    uint64_t left_key = *(const uint64_t *)left, right_key = *(const uint64_t *)right;
    return (left_key > right_key) - (left_key < right_key);
}

// Sorts the keys.
static bool check_distinct(Parser *parser, uint64_t *keys, size_t count, CodeAttribute table) {
    qsort(keys, count, sizeof *keys, compare_keys);
    for (size_t position = 1; position < count; position++)
        if (keys[position] == keys[position - 1])
            return parser_fail(parser, "Duplicated %s attribute entry for '%s'", code_attributes[table].name,
                               constant_utf8(parser->file, (uint16_t)keys[position]));
    return true;
}

// No variable may be listed twice. Each of the generic `types` must belong to one of `variables`.
static bool check_local_variables(Parser *parser, const MethodInfo *method, const LocalVariable *variables,
                                  size_t count, const Table *types) {
    if (parser->options->trusted || parser->file->major_version < JAVA_5_VERSION) return true;
    AUTO_FREE uint64_t *keys = checked_malloc((count + types->entry_count) * sizeof *keys);
    for (size_t position = 0; position < count; position++) keys[position] = variable_key(&variables[position]);
    if (!check_distinct(parser, keys, count, LOCAL_VARIABLE_TABLE)) return false;
    if (!types->entry_count) return true;

    uint64_t *typed_keys = keys + count;
    TableReader reader = table_reader(types);
    for (size_t position = 0; position < types->entry_count; position++) {
        LocalVariable typed;
        if (!take_local_variable(parser, method, &reader, &typed)) return false;
        typed_keys[position] = variable_key(&typed);
        if (!bsearch(&typed_keys[position], keys, count, sizeof *keys, compare_keys))
            return parser_fail_as(parser, PARSE_CLASS_FORMAT_ERROR,
                                  "LVTT entry for '%s' in class file %s does not match any LVT entry",
                                  constant_utf8(parser->file, typed.name_index), parser->class_name);
    }
    return check_distinct(parser, typed_keys, types->entry_count, LOCAL_VARIABLE_TYPE_TABLE);
}

// Returns the copy, or NULL.
static LocalVariable *copy_variables(Parser *parser, const MethodInfo *method, const Table *table, AttributeKind kind) {
    size_t size = table->entry_count * sizeof(LocalVariable);
    OpenAttribute attribute = attribute_open(&parser->writer, kind, size);
    LocalVariable *variables = writer_append(&parser->writer, size);
    attribute_close(&parser->writer, attribute);
    TableReader reader = table_reader(table);
    for (size_t position = 0; position < table->entry_count; position++)
        if (!take_local_variable(parser, method, &reader, &variables[position])) return NULL;
    return variables;
}

static bool parse_local_variables(Parser *parser, const MethodInfo *method, const Table *table, const Table *types) {
    if (!table->entry_count) return true;
    const LocalVariable *variables = copy_variables(parser, method, table, ATTRIBUTE_LOCAL_VARIABLES);
    if (!variables || !check_local_variables(parser, method, variables, table->entry_count, types)) return false;
    return !parser->options->for_agents || !types->entry_count ||
           copy_variables(parser, method, types, ATTRIBUTE_LOCAL_VARIABLE_TYPES);
}

static bool parse_code_attributes(Parser *parser, const MethodInfo *method) {
    Table tables[OTHER_ATTRIBUTE + 1] = {0};
    for (int remaining = take_u2(parser); remaining > 0; remaining--) {
        RawAttribute raw;
        if (!take_attribute(parser, &raw)) return false;
        CodeAttribute kind = identify(parser, raw.name_index);
        Table *table = &tables[kind];
        if (!table->kind)
            *table = (Table){.kind = kind, .first = raw};
        else if (kind == STACK_MAP_TABLE)
            return parser_fail(parser, "Multiple 'StackMapTable' attributes");

        size_t entry_length = code_attributes[kind].entry_length;
        if (!entry_length) continue;
        if (raw.length < 2 || raw.length != 2 + read_u2(raw.bytes) * entry_length)
            return parser_fail(parser, "%s has wrong length", code_attributes[kind].name);
        table->entry_count += read_u2(raw.bytes);
    }
    if (!parse_line_numbers(parser, method, &tables[LINE_NUMBER_TABLE]) ||
        !parse_local_variables(parser, method, &tables[LOCAL_VARIABLE_TABLE], &tables[LOCAL_VARIABLE_TYPE_TABLE]))
        return false;
    const RawAttribute *stack_map = &tables[STACK_MAP_TABLE].first;
    if (stack_map->bytes && (!parser->options->trusted || parser->options->for_agents))
        write_attribute(&parser->writer, ATTRIBUTE_STACK_MAP_TABLE, stack_map->bytes, stack_map->length);
    return true;
}

static bool parse_handler(Parser *parser, const MethodInfo *method) {
    const uint8_t *bytes = take_bytes(parser, sizeof(ExceptionHandler));
    if (!bytes) return false;
    ExceptionHandler handler = {read_u2(bytes), read_u2(bytes + 2), read_u2(bytes + 4), read_u2(bytes + 6)};
    if (handler.start_bci >= handler.end_bci || handler.end_bci > method->code_length)
        return parser_fail(parser, "Illegal exception table range");
    if (handler.handler_bci >= method->code_length) return parser_fail(parser, "Illegal exception table handler");
    write_bytes(&parser->writer, &handler, sizeof handler);
    return check_optional_index(parser, handler.catch_type, CONSTANT_CLASS, "a catch type");
}

bool parse_code(Parser *parser, MethodInfo *method) {
    if (method->access_flags & (ACC_NATIVE | ACC_ABSTRACT))
        return parser_fail(parser, "Code attribute in native or abstract methods");
    method->max_stack = take_u2(parser);
    method->max_locals = take_u2(parser);
    uint32_t code_length = take_u4(parser);
    if (method->argument_slots > method->max_locals) return parser_fail(parser, "Arguments can't fit into locals");
    if (code_length == 0 || code_length > UINT16_MAX)
        return parser_fail(parser, "Invalid method Code length %u", code_length);
    method->code_length = (uint16_t)code_length;
    const uint8_t *code = take_bytes(parser, code_length);
    if (!code) return false;

    method->handler_count = take_u2(parser);
    OpenAttribute attribute =
        attribute_open(&parser->writer, ATTRIBUTE_CODE, method->handler_count * sizeof(ExceptionHandler) + code_length);
    for (int position = 0; position < method->handler_count; position++)
        if (!parse_handler(parser, method)) return false;
    method->code = parser->file->size;
    write_bytes(&parser->writer, code, code_length);
    attribute_close(&parser->writer, attribute);
    return parse_code_attributes(parser, method);
}
