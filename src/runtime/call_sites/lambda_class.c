// lambda_class.c: the class of a lambda. Programs reflect on these and serialize them, so the members and their names
// are those that the library's own factory would give.
#include "runtime/call_sites/lambda.h"

#include "model/library.h"
#include "runtime/boxes.h"

#define OBJECT "Ljava/lang/Object;"
#define STRING "Ljava/lang/String;"
#define SERIALIZED_LAMBDA "java/lang/invoke/SerializedLambda"
#define NOT_SERIALIZABLE "java/io/NotSerializableException"

typedef struct LambdaWriter {
    const Lambda *lambda;
    DynamicSite *site;
    ClassWriter *out;
    const char *class_name;
    const char **field_names, **field_descriptors;  // One for each captured value.
    bool lacks_conversion;
} LambdaWriter;

// ---- Conversions of the value on top of the stack

static void widen(LambdaWriter *writer, BasicType from, BasicType to) {
    static const uint8_t opcodes[BASIC_TYPE_LIMIT][BASIC_TYPE_LIMIT] = {
        [TYPE_INT] = {[TYPE_LONG] = OP_I2L, [TYPE_FLOAT] = OP_I2F, [TYPE_DOUBLE] = OP_I2D},
        [TYPE_LONG] = {[TYPE_FLOAT] = OP_L2F, [TYPE_DOUBLE] = OP_L2D},
        [TYPE_FLOAT] = {[TYPE_DOUBLE] = OP_F2D},
    };
    Opcode opcode = opcodes[basic_type_computational(from)][to];
    writer->lacks_conversion |= !basic_type_widens(from, to);
    if (opcode != OP_NOP) write_opcode(writer->out, opcode);
}

static void box(LambdaWriter *writer, BasicType type) {
    const char *name = box_class_name(type);
    write_call(writer->out, OP_INVOKESTATIC, name, "valueOf",
               arena_format(writer->site->arena, "(%c)L%s;", basic_type_letter(type), name));
}

static void call_unboxing(LambdaWriter *writer, const char *class_name, BasicType type) {
    write_call(writer->out, OP_INVOKEVIRTUAL, class_name,
               arena_format(writer->site->arena, "%sValue", basic_type_name(type)),
               (char[]){'(', ')', basic_type_letter(type), '\0'});
}

static void cast(LambdaWriter *writer, const char *from, const char *to) {
    if (strcmp(from, to) != 0 && strcmp(to, library.object->name) != 0)
        write_with_constant(writer->out, OP_CHECKCAST, pool_class(writer->out, to));
}

static bool is_number(BasicType type) { return type != TYPE_BOOLEAN && type != TYPE_CHAR; }

static void convert_to_primitive(LambdaWriter *writer, const Class *from, BasicType to) {
    BasicType boxed = boxed_type(from);
    if (boxed == TYPE_REFERENCE) {
        const char *expected = is_number(to) ? "java/lang/Number" : box_class_name(to);
        cast(writer, from->name, expected);
        call_unboxing(writer, expected, to);
    } else if (is_number(boxed) && is_number(to)) {
        call_unboxing(writer, from->name, to);
    } else {
        call_unboxing(writer, from->name, boxed);
        widen(writer, boxed, to);
    }
}

static void convert_primitive(LambdaWriter *writer, BasicType from, const Class *to) {
    BasicType wanted = class_is_primitive(to) ? class_basic_type(to) : boxed_type(to);
    if (wanted != TYPE_REFERENCE) widen(writer, from, wanted);
    if (class_is_primitive(to)) return;
    box(writer, wanted == TYPE_REFERENCE ? from : wanted);
    if (wanted == TYPE_REFERENCE) cast(writer, box_class_name(from), to->name);
}

// A reference is first cast to `enforced`, unless that is primitive.
static void convert(LambdaWriter *writer, const Class *from, const Class *enforced, const Class *to) {
    if (class_is_primitive(from)) {
        convert_primitive(writer, class_basic_type(from), to);
        return;
    }
    if (class_is_primitive(enforced)) enforced = from;
    cast(writer, from->name, enforced->name);
    if (class_is_primitive(to))
        convert_to_primitive(writer, enforced, class_basic_type(to));
    else
        cast(writer, enforced->name, to->name);
}

// ---- Members

static void access_captured(LambdaWriter *writer, Opcode opcode, int index) {
    write_access(writer->out, opcode, writer->class_name, writer->field_names[index], writer->field_descriptors[index]);
}

static void load_captured(LambdaWriter *writer, int index) {
    write_opcode(writer->out, OP_ALOAD_0);
    access_captured(writer, OP_GETFIELD, index);
}

// Returns the next local variable.
static int load_argument(ClassWriter *out, const Class *type, int local) {
    write_load(out, class_basic_type(type), local);
    return local + basic_type_slots(class_basic_type(type));
}

static void allocate(ClassWriter *out, const char *class_name) {
    write_with_constant(out, OP_NEW, pool_class(out, class_name));
    write_opcode(out, OP_DUP);
}

static void write_fields(LambdaWriter *writer) {
    DynamicSite *site = writer->site;
    writer->field_names = ARENA_ARRAY(site->arena, const char *, site->type.count);
    writer->field_descriptors = ARENA_ARRAY(site->arena, const char *, site->type.count);
    for (int index = 0; index < site->type.count; index++) {
        writer->field_names[index] = arena_format(site->arena, "arg$%d", index + 1);
        writer->field_descriptors[index] = descriptor_of_class(site, site->type.parameters[index]);
        declare_field(writer->out, ACC_PRIVATE | ACC_FINAL, writer->field_names[index],
                      writer->field_descriptors[index]);
    }
}

static void write_constructor(LambdaWriter *writer, const char *descriptor) {
    ClassWriter *out = writer->out;
    const Signature *captured = &writer->site->type;
    write_opcode(out, OP_ALOAD_0);
    write_call(out, OP_INVOKESPECIAL, library.object->name, "<init>", "()V");
    for (int index = 0, local = 1; index < captured->count; index++) {
        write_opcode(out, OP_ALOAD_0);
        local = load_argument(out, captured->parameters[index], local);
        access_captured(writer, OP_PUTFIELD, index);
    }
    write_return(out, TYPE_VOID);
    declare_method(out, ACC_PRIVATE, "<init>", descriptor);
}

// Reflection shows no method whose name starts with an angle bracket.
static void write_factory(LambdaWriter *writer, const char *constructor_descriptor) {
    ClassWriter *out = writer->out;
    const Signature *captured = &writer->site->type;
    allocate(out, writer->class_name);
    for (int index = 0, local = 0; index < captured->count; index++)
        local = load_argument(out, captured->parameters[index], local);
    write_call(out, OP_INVOKESPECIAL, writer->class_name, "<init>", constructor_descriptor);
    write_return(out, TYPE_REFERENCE);
    declare_method(out, ACC_PRIVATE | ACC_STATIC | ACC_SYNTHETIC, "<new>", captured->descriptor);
}

static void call_implementation(const Lambda *lambda, ClassWriter *out) {
    bool is_interface = class_is_interface(lambda->class);
    // A nestmate calls a private method as it does any other.
    Opcode opcode = lambda->kind == REF_INVOKE_STATIC        ? OP_INVOKESTATIC
                    : lambda->kind == REF_NEW_INVOKE_SPECIAL ? OP_INVOKESPECIAL
                    : is_interface                           ? OP_INVOKEINTERFACE
                                                             : OP_INVOKEVIRTUAL;
    (is_interface ? write_interface_call : write_call)(out, opcode, lambda->class->name, method_name(lambda->method),
                                                       lambda->type.descriptor);
}

static void write_forwarder(LambdaWriter *writer, const Signature *method) {
    const Lambda *lambda = writer->lambda;
    ClassWriter *out = writer->out;
    int captured_count = writer->site->type.count;
    if (lambda->kind == REF_NEW_INVOKE_SPECIAL) allocate(out, lambda->class->name);
    for (int index = 0; index < captured_count; index++) load_captured(writer, index);
    for (int index = 0, local = 1; index < method->count; index++) {
        local = load_argument(out, method->parameters[index], local);
        convert(writer, method->parameters[index], lambda->dynamic_type.parameters[index],
                lambda->type.parameters[captured_count + index]);
    }
    call_implementation(lambda, out);
    BasicType result = class_basic_type(method->result);
    if (result != TYPE_VOID) convert(writer, lambda->type.result, method->result, method->result);
    write_return(out, result);
    declare_method(out, ACC_PUBLIC, writer->site->name, method->descriptor);
}

static void load_string(ClassWriter *out, const char *text) {
    write_with_constant(out, OP_LDC_W, pool_string(out, text));
}

static void write_replacement(LambdaWriter *writer) {
    const Lambda *lambda = writer->lambda;
    const DynamicSite *site = writer->site;
    ClassWriter *out = writer->out;
    allocate(out, SERIALIZED_LAMBDA);
    write_with_constant(out, OP_LDC_W, pool_class(out, site->host->name));
    load_string(out, site->type.result->name);
    load_string(out, site->name);
    load_string(out, lambda->methods.items[0].descriptor);
    write_short(out, (int16_t)lambda->kind);
    load_string(out, lambda->class->name);
    load_string(out, method_name(lambda->method));
    load_string(out, lambda->type.descriptor);
    load_string(out, lambda->dynamic_type.descriptor);
    write_short(out, (int16_t)site->type.count);
    write_with_constant(out, OP_ANEWARRAY, pool_class(out, library.object->name));
    for (int index = 0; index < site->type.count; index++) {
        const Class *type = site->type.parameters[index];
        write_opcode(out, OP_DUP);
        write_short(out, (int16_t)index);
        load_captured(writer, index);
        if (class_is_primitive(type)) box(writer, class_basic_type(type));
        write_opcode(out, OP_AASTORE);
    }
    write_call(out, OP_INVOKESPECIAL, SERIALIZED_LAMBDA, "<init>",
               "(Ljava/lang/Class;" STRING STRING STRING "I" STRING STRING STRING STRING "[" OBJECT ")V");
    write_return(out, TYPE_REFERENCE);
    declare_method(out, ACC_PRIVATE | ACC_FINAL, "writeReplace", "()" OBJECT);
}

static void write_refusal(ClassWriter *out, const char *name, const char *descriptor) {
    allocate(out, NOT_SERIALIZABLE);
    load_string(out, "Non-serializable lambda");
    write_call(out, OP_INVOKESPECIAL, NOT_SERIALIZABLE, "<init>", "(" STRING ")V");
    write_opcode(out, OP_ATHROW);
    out->thrown_class = pool_class(out, NOT_SERIALIZABLE);
    declare_method(out, ACC_PRIVATE | ACC_FINAL, name, descriptor);
}

bool lambda_inherits_serializable(const Lambda *lambda) {
    VECTOR_FOR_EACH(&lambda->interfaces, interface)
    if (is_subtype(*interface, library.serializable)) return true;
    return false;
}

bool write_lambda_class(const Lambda *lambda, ClassWriter *out) {
    static uint32_t count;
    DynamicSite *site = lambda->site;
    const char *suffix = arena_format(site->arena, "Lambda$%u", __atomic_add_fetch(&count, 1, __ATOMIC_RELAXED));
    LambdaWriter writer = {lambda, site, out, .class_name = begin_nestmate(site, out, suffix)};
    int parameters_length = (int)(descriptor_result(site->type.descriptor) - site->type.descriptor);
    const char *constructor = arena_format(site->arena, "%.*sV", parameters_length, site->type.descriptor);

    VECTOR_FOR_EACH(&lambda->interfaces, interface) declare_interface(out, (*interface)->name);
    write_fields(&writer);
    write_constructor(&writer, constructor);
    VECTOR_FOR_EACH(&lambda->methods, method) write_forwarder(&writer, method);
    if (lambda->is_serializable) {
        write_replacement(&writer);
    } else if (lambda_inherits_serializable(lambda)) {
        write_refusal(out, "writeObject", "(Ljava/io/ObjectOutputStream;)V");
        write_refusal(out, "readObject", "(Ljava/io/ObjectInputStream;)V");
    }
    if (site->type.count) write_factory(&writer, constructor);
    return !writer.lacks_conversion;
}
