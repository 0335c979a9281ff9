// record_methods.c: the equals, hashCode and toString that ObjectMethods gives a record. The components' own methods
// are called in the order that the library has.
#include "runtime/call_sites/site.h"

#include "model/library.h"
#include "runtime/boxes.h"
#include "runtime/method_types.h"

#define OBJECT "Ljava/lang/Object;"
#define STRING "Ljava/lang/String;"
#define OBJECTS "java/util/Objects"
#define BUILDER "java/lang/StringBuilder"

enum { CLASS_ARGUMENT, NAMES_ARGUMENT, FIRST_GETTER_ARGUMENT };

typedef struct Record {
    DynamicSite *site;
    ClassWriter *out;
    const char *names;  // Separated by semicolons.
    Field **components;
    int count;
} Record;

static bool resolve_components(Record *record) {
    DynamicSite *site = record->site;
    const ClassFile *file = site->file;
    uint16_t class_index = site_argument(site, CLASS_ARGUMENT, CONSTANT_CLASS);
    uint16_t names = site_argument(site, NAMES_ARGUMENT, CONSTANT_STRING);
    if (!names || class_index != file->this_class) return false;
    record->names = constant_string(file, names);
    record->count = site->arguments.count - FIRST_GETTER_ARGUMENT;
    record->components = ARENA_ARRAY(site->arena, Field *, record->count);
    for (int index = 0; index < record->count; index++) {
        uint16_t getter = site_argument(site, FIRST_GETTER_ARGUMENT + index, CONSTANT_METHOD_HANDLE);
        Class *class;
        Field *field;
        if (!getter || constant_method_handle_kind(file, getter) != REF_GET_FIELD ||
            !resolve_handle_member(site->thread, class_version(site->host, file), getter, &class, (void **)&field) ||
            !resolve_type(site->thread, site->host, field_descriptor(field)))
            return false;
        if (class != site->host || field_holder(field) != class || field_is_static(field)) return false;
        record->components[index] = field;
    }
    return true;
}

static void load_component(const Record *record, int local, const Field *field) {
    write_load(record->out, TYPE_REFERENCE, local);
    write_access(record->out, OP_GETFIELD, record->site->host->name, field_name(field), field_descriptor(field));
}

// The static method of Objects or of the component's box, which takes `arity` components.
static void call_for_component(const Record *record, const Field *field, const char *name, int arity,
                               const char *result) {
    bool is_reference = field->type == TYPE_REFERENCE;
    const char *parameter = is_reference ? OBJECT : field_descriptor(field);
    write_call(record->out, OP_INVOKESTATIC, is_reference ? OBJECTS : box_class_name(field->type), name,
               arena_format(record->site->arena, "(%s%s)%s", parameter, arity == 2 ? parameter : "", result));
}

// Returns `answer` unless the branch is taken.
static void answer_unless(ClassWriter *out, Opcode branch_opcode, bool answer) {
    size_t branch = write_branch(out, branch_opcode);
    write_opcode(out, answer ? OP_ICONST_1 : OP_ICONST_0);
    write_return(out, TYPE_BOOLEAN);
    class_writer_land(out, branch);
}

// Compares two values, and gives the branch that is taken if they are equal.
static Opcode compare(const Record *record, const Field *field) {
    switch (field->type) {
    case TYPE_REFERENCE: call_for_component(record, field, "equals", 2, "Z"); return OP_IFNE;
    case TYPE_FLOAT:
    case TYPE_DOUBLE: call_for_component(record, field, "compare", 2, "I"); return OP_IFEQ;
    case TYPE_LONG: write_opcode(record->out, OP_LCMP); return OP_IFEQ;
    default: return OP_IF_ICMPEQ;
    }
}

static bool write_equals(const Record *record) {
    enum { SELF, OTHER };
    ClassWriter *out = record->out;
    write_load(out, TYPE_REFERENCE, SELF);
    write_load(out, TYPE_REFERENCE, OTHER);
    answer_unless(out, OP_IF_ACMPNE, true);
    uint16_t class = pool_class(out, record->site->host->name);
    write_load(out, TYPE_REFERENCE, OTHER);
    write_with_constant(out, OP_INSTANCEOF, class);
    answer_unless(out, OP_IFNE, false);
    write_load(out, TYPE_REFERENCE, OTHER);
    write_with_constant(out, OP_CHECKCAST, class);
    write_store(out, TYPE_REFERENCE, OTHER);
    for (int index = record->count; index--;) {
        load_component(record, SELF, record->components[index]);
        load_component(record, OTHER, record->components[index]);
        answer_unless(out, compare(record, record->components[index]), false);
    }
    write_opcode(out, OP_ICONST_1);
    return true;
}

static bool write_hash_code(const Record *record) {
    enum { MULTIPLIER = 31 };
    write_opcode(record->out, OP_ICONST_0);
    for (int index = 0; index < record->count; index++) {
        write_short(record->out, MULTIPLIER);
        write_opcode(record->out, OP_IMUL);
        load_component(record, 0, record->components[index]);
        call_for_component(record, record->components[index], "hashCode", 1, "I");
        write_opcode(record->out, OP_IADD);
    }
    return true;
}

static void append_string(ClassWriter *out) {
    write_call(out, OP_INVOKEVIRTUAL, BUILDER, "append", "(" STRING ")L" BUILDER ";");
}

static void append_text(ClassWriter *out, const char *text) {
    write_with_constant(out, OP_LDC_W, pool_string(out, text));
    append_string(out);
}

// As Class.getSimpleName has it. NULL for an anonymous class.
static const char *simple_name(const Class *class) {
    const InnerClass *entry = class_file_own_inner_class(class->file);
    if (entry) return constant_utf8_or_null(class->file, entry->name_index);
    const char *slash = strrchr(class->name, '/');
    return slash ? slash + 1 : class->name;
}

static bool write_to_string(const Record *record) {
    ClassWriter *out = record->out;
    Arena *arena = record->site->arena;
    const char *class_name = simple_name(record->site->host), *names = record->names;
    // The library passes the names through String.format.
    if (!class_name || strchr(class_name, '%') || strchr(names, '%')) return false;
    write_with_constant(out, OP_NEW, pool_class(out, BUILDER));
    write_opcode(out, OP_DUP);
    write_call(out, OP_INVOKESPECIAL, BUILDER, "<init>", "()V");
    const char *opening = arena_format(arena, "%s[", class_name);
    for (int index = 0; index < record->count; index++) {
        int length = (int)strcspn(names, ";");
        if (!length) return false;
        append_text(out, arena_format(arena, "%s%.*s=", index ? ", " : opening, length, names));
        names += length + (names[length] == ';');
        load_component(record, 0, record->components[index]);
        call_for_component(record, record->components[index], "toString", 1, STRING);
        append_string(out);
    }
    append_text(out, arena_format(arena, "%s]", record->count ? "" : opening));
    write_call(out, OP_INVOKEVIRTUAL, BUILDER, "toString", "()" STRING);
    return !*names;
}

bool link_record_method(DynamicSite *site) {
    static const struct {
        const char *name, *after_record;  // The latter is the rest of its descriptor.
        bool (*write)(const Record *record);
    } methods[] = {
        {"equals", OBJECT ")Z", write_equals},
        {"hashCode", ")I", write_hash_code},
        {"toString", ")" STRING, write_to_string},
    };
    if (!site->type.count || site->type.parameters[0] != site->host) return false;
    for (size_t index = 0; index < COUNT_OF(methods); index++) {
        if (strcmp(site->name, methods[index].name) != 0 ||
            strcmp(descriptor_skip(site->type.descriptor + 1), methods[index].after_record) != 0)
            continue;
        CLASS_WRITER_SCOPE(out);
        Record record = {.site = site, .out = &out};
        begin_nestmate(site, &out, "RecordMethod");
        if (!resolve_components(&record) || !methods[index].write(&record)) return false;
        write_return(&out, class_basic_type(site->type.result));
        declare_method(&out, ACC_STATIC, site->name, site->type.descriptor);
        return site_calls_last_method(site, define_nestmate(site, &out));
    }
    return false;
}
