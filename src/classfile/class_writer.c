#include "classfile/class_writer.h"

static void put_u1(Text *text, unsigned value) { text_append_char(text, (char)value); }

static void put_u2(Text *text, unsigned value) {
    text_append_bytes(text, (uint8_t[]){(uint8_t)(value >> 8), (uint8_t)value}, 2);
}

static void put_u4(Text *text, uint32_t value) {
    put_u2(text, value >> 16);
    put_u2(text, value);
}

static void put_text(Text *text, const Text *content) {
    text_append_bytes(text, text_string(content), content->length);
}

void class_writer_free(ClassWriter *writer) {
    Text *texts[] = {&writer->pool, &writer->interfaces, &writer->fields, &writer->methods, &writer->code};
    for (size_t index = 0; index < COUNT_OF(texts); index++) text_free(texts[index]);
    VECTOR_FREE(&writer->entry_ends);
}

// ---- The constant pool

// Gives an index to the entry that has just been appended to the pool, or drops it for an equal one.
static uint16_t close_entry(ClassWriter *writer) {
    const char *pool = writer->pool.characters;
    uint32_t count = writer->entry_ends.count, start = count ? VECTOR_LAST(&writer->entry_ends) : 0;
    size_t size = writer->pool.length - start;
    for (uint32_t index = 0, other = 0; index < count; other = writer->entry_ends.items[index++]) {
        if (writer->entry_ends.items[index] - other != size || memcmp(pool + other, pool + start, size) != 0) continue;
        text_truncate(&writer->pool, start);
        return (uint16_t)(index + 1);
    }
    uint32_t end = (uint32_t)writer->pool.length;
    VECTOR_PUSH(&writer->entry_ends, end);
    if (pool[start] == CONSTANT_LONG) VECTOR_PUSH(&writer->entry_ends, end);
    writer->overflowed |= writer->entry_ends.count >= UINT16_MAX;
    return (uint16_t)(count + 1);
}

static uint16_t pool_utf8(ClassWriter *writer, const char *text) {
    size_t length = strlen(text);
    writer->overflowed |= length > UINT16_MAX;
    put_u1(&writer->pool, CONSTANT_UTF8);
    put_u2(&writer->pool, (unsigned)length);
    text_append_bytes(&writer->pool, text, length);
    return close_entry(writer);
}

// An entry that refers to one other, or to two.
static uint16_t pool_reference(ClassWriter *writer, ConstantTag tag, uint16_t first, uint16_t second) {
    put_u1(&writer->pool, tag);
    put_u2(&writer->pool, first);
    if (second) put_u2(&writer->pool, second);
    return close_entry(writer);
}

uint16_t pool_class(ClassWriter *writer, const char *name) {
    return pool_reference(writer, CONSTANT_CLASS, pool_utf8(writer, name), 0);
}

uint16_t pool_string(ClassWriter *writer, const char *text) {
    return pool_reference(writer, CONSTANT_STRING, pool_utf8(writer, text), 0);
}

uint16_t pool_long(ClassWriter *writer, int64_t value) {
    put_u1(&writer->pool, CONSTANT_LONG);
    put_u4(&writer->pool, (uint32_t)((uint64_t)value >> 32));
    put_u4(&writer->pool, (uint32_t)value);
    return close_entry(writer);
}

static uint16_t pool_member(ClassWriter *writer, ConstantTag tag, const char *class, const char *name,
                            const char *descriptor) {
    uint16_t class_index = pool_class(writer, class);
    uint16_t name_index = pool_utf8(writer, name);
    uint16_t name_and_type = pool_reference(writer, CONSTANT_NAME_AND_TYPE, name_index, pool_utf8(writer, descriptor));
    return pool_reference(writer, tag, class_index, name_and_type);
}

// ---- Instructions

static void move_stack(ClassWriter *writer, int slots) {
    writer->depth += slots;
    writer->max_stack = MAXIMUM(writer->max_stack, writer->depth);
}

void write_opcode(ClassWriter *writer, Opcode opcode) {
    put_u1(&writer->code, opcode);
    move_stack(writer, opcode_table[opcode].pushes - opcode_table[opcode].pops);
}

void write_with_constant(ClassWriter *writer, Opcode opcode, uint16_t index) {
    write_opcode(writer, opcode);
    put_u2(&writer->code, index);
}

void write_short(ClassWriter *writer, int16_t value) { write_with_constant(writer, OP_SIPUSH, (uint16_t)value); }

// Loads, stores and returns each come in this order of types.
static Opcode typed_opcode(Opcode for_int, BasicType type) {
    static const uint8_t distances[BASIC_TYPE_LIMIT] = {
        [TYPE_LONG] = 1, [TYPE_FLOAT] = 2, [TYPE_DOUBLE] = 3, [TYPE_REFERENCE] = 4, [TYPE_VOID] = 5};
    return for_int + distances[type];
}

static void write_local(ClassWriter *writer, Opcode for_int, BasicType type, int local) {
    write_opcode(writer, typed_opcode(for_int, type));
    put_u1(&writer->code, (unsigned)local);
    writer->overflowed |= local > UINT8_MAX;
    writer->max_locals = MAXIMUM(writer->max_locals, local + basic_type_slots(type));
}

void write_load(ClassWriter *writer, BasicType type, int local) { write_local(writer, OP_ILOAD, type, local); }

void write_store(ClassWriter *writer, BasicType type, int local) { write_local(writer, OP_ISTORE, type, local); }

void write_return(ClassWriter *writer, BasicType type) { write_opcode(writer, typed_opcode(OP_IRETURN, type)); }

void write_access(ClassWriter *writer, Opcode opcode, const char *class, const char *name, const char *descriptor) {
    int slots = basic_type_slots(basic_type_of(*descriptor));
    put_u1(&writer->code, opcode);
    put_u2(&writer->code, pool_member(writer, CONSTANT_FIELDREF, class, name, descriptor));
    move_stack(writer, (opcode == OP_GETFIELD ? slots : -slots) - 1);
}

static void write_invoke(ClassWriter *writer, Opcode opcode, uint16_t index, const char *descriptor) {
    int argument_slots = descriptor_parameter_slots(descriptor) + (opcode != OP_INVOKESTATIC);
    put_u1(&writer->code, opcode);
    put_u2(&writer->code, index);
    if (opcode == OP_INVOKEINTERFACE) put_u2(&writer->code, (unsigned)argument_slots << 8);
    move_stack(writer, basic_type_slots(descriptor_result_type(descriptor)) - argument_slots);
}

void write_call(ClassWriter *writer, Opcode opcode, const char *class, const char *name, const char *descriptor) {
    write_invoke(writer, opcode, pool_member(writer, CONSTANT_METHODREF, class, name, descriptor), descriptor);
}

void write_interface_call(ClassWriter *writer, Opcode opcode, const char *class, const char *name,
                          const char *descriptor) {
    write_invoke(writer, opcode, pool_member(writer, CONSTANT_INTERFACE_METHODREF, class, name, descriptor),
                 descriptor);
}

size_t write_branch(ClassWriter *writer, Opcode opcode) {
    size_t branch = writer->code.length;
    write_with_constant(writer, opcode, 0);
    return branch;
}

void class_writer_land(ClassWriter *writer, size_t branch) {
    size_t distance = writer->code.length - branch;
    writer->overflowed |= distance > INT16_MAX;
    writer->code.characters[branch + 1] = (char)(distance >> 8);
    writer->code.characters[branch + 2] = (char)distance;
}

// ---- The class and its members

void class_writer_begin(ClassWriter *writer, uint16_t access_flags, const char *name) {
    writer->access_flags = access_flags;
    writer->this_class = pool_class(writer, name);
    writer->super_class = pool_class(writer, "java/lang/Object");
}

void declare_interface(ClassWriter *writer, const char *name) {
    put_u2(&writer->interfaces, pool_class(writer, name));
    writer->interface_count++;
}

static void put_member(ClassWriter *writer, Text *members, uint16_t access_flags, const char *name,
                       const char *descriptor, unsigned attribute_count) {
    put_u2(members, access_flags);
    put_u2(members, pool_utf8(writer, name));
    put_u2(members, pool_utf8(writer, descriptor));
    put_u2(members, attribute_count);
}

void declare_field(ClassWriter *writer, uint16_t access_flags, const char *name, const char *descriptor) {
    put_member(writer, &writer->fields, access_flags, name, descriptor, 0);
    writer->field_count++;
}

void declare_method(ClassWriter *writer, uint16_t access_flags, const char *name, const char *descriptor) {
    enum { CODE_ATTRIBUTE_OVERHEAD = 12, ONE_EXCEPTION_SIZE = 4 };
    Text *methods = &writer->methods, *code = &writer->code;
    int argument_slots = descriptor_parameter_slots(descriptor) + !(access_flags & ACC_STATIC);
    writer->overflowed |= argument_slots > MAX_ARGUMENT_SLOTS || code->length > UINT16_MAX;

    put_member(writer, methods, access_flags, name, descriptor, writer->thrown_class ? 2 : 1);
    put_u2(methods, pool_utf8(writer, "Code"));
    put_u4(methods, (uint32_t)code->length + CODE_ATTRIBUTE_OVERHEAD);
    put_u2(methods, (unsigned)writer->max_stack);
    put_u2(methods, (unsigned)MAXIMUM(writer->max_locals, argument_slots));
    put_u4(methods, (uint32_t)code->length);
    put_text(methods, code);
    put_u4(methods, 0);  // No handlers, and no attributes.
    if (writer->thrown_class) {
        put_u2(methods, pool_utf8(writer, "Exceptions"));
        put_u4(methods, ONE_EXCEPTION_SIZE);
        put_u2(methods, 1);
        put_u2(methods, writer->thrown_class);
    }
    writer->method_count++;
    text_truncate(code, 0);
    writer->depth = writer->max_stack = writer->max_locals = writer->thrown_class = 0;
}

bool class_writer_finish(ClassWriter *writer, Text *bytes) {
    put_u4(bytes, CLASS_FILE_MAGIC);
    put_u4(bytes, LATEST_MAJOR_VERSION);
    put_u2(bytes, writer->entry_ends.count + 1);
    put_text(bytes, &writer->pool);
    put_u2(bytes, writer->access_flags);
    put_u2(bytes, writer->this_class);
    put_u2(bytes, writer->super_class);
    put_u2(bytes, writer->interface_count);
    put_text(bytes, &writer->interfaces);
    put_u2(bytes, writer->field_count);
    put_text(bytes, &writer->fields);
    put_u2(bytes, writer->method_count);
    put_text(bytes, &writer->methods);
    put_u2(bytes, 0);  // No attributes.
    return !writer->overflowed;
}
