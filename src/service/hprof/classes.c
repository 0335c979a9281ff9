// classes.c: the records of classes.
//
// The format knows only a class's static fields. So that every path from a root shows, the other references that a
// class holds appear as static fields with names in angle brackets, as in HotSpot's dumps: the fields of its mirror
// and, if its loader can die, an array of all that the loader's constants refer to.
#include "model/field.h"
#include "service/hprof/dump.h"

typedef struct Entry {
    const char *name;
    BasicType type;
    const void *value;  // Of a static field.
} Entry;

typedef VECTOR(Entry) Entries;

static bool has_record(const Class *class) {
    return !class_is_primitive(class) && class->mirror && class_mirror(class);
}

#define FOR_EACH_CLASS(class)                                                             \
    for (const Loader *loader_ = first_loader(); loader_; loader_ = loader_->next)        \
        for (const Class *class = loader_->classes; class; class = class->next_in_loader) \
            if (has_record(class))

#define FOR_EACH_FIELD(class, field) \
    for (const Field *field = (class)->fields; field != (class)->fields + (class)->field_count; field++)

static bool is_mirror_reference(const Field *field) {
    return !field_is_static(field) && field->type == TYPE_REFERENCE && field->offset != OFFSET_OF(class, class_loader);
}

void declare_class_names(Dump *dump) {
    declare_name(dump, HPROF_CONSTANTS_FIELD);
    dump->mirror_field_names = ARENA_ARRAY(dump->arena, const char *, library.class->field_count);
    FOR_EACH_FIELD(library.class, field) {
        if (!is_mirror_reference(field)) continue;
        const char *name = arena_format(dump->arena, "<%s>", field_name(field));
        declare_name(dump, dump->mirror_field_names[field_index(field)] = name);
    }
    FOR_EACH_CLASS(class) {
        declare_name(dump, class->name);
        FOR_EACH_FIELD(class, field) declare_name(dump, field_name(field));
    }
}

void write_class_list(Dump *dump) {
    Writer *writer = &dump->writer;
    FOR_EACH_CLASS(class) {
        uintptr_t serial = dump->class_serials.count + 1;
        pointer_map_put(&dump->class_serials, class, (void *)serial);
        begin_record(writer, HPROF_LOAD_CLASS, 2 * identifier_size() + 8);
        put_32(writer, (uint32_t)serial);
        put_object(writer, class_mirror(class));
        put_32(writer, NO_TRACE);
        put_name(dump, class->name);
    }
}

// A Loader lies outside the heap, so its address is no object's identifier.
static const Object *constants_of(const Loader *loader) { return (const Object *)loader; }

static void count_root(UNUSED Object **slot, void *count) { ++*(size_t *)count; }
static void put_root(Object **slot, void *writer) { put_object(writer, *slot); }

static void write_constants(Writer *writer, Loader *loader) {
    size_t count = 0;
    root_set_visit(&loader->roots, count_root, &count);
    write_array_header(writer, constants_of(loader), library.object_array, count);
    root_set_visit(&loader->roots, put_root, writer);
}

static void put_entries(Dump *dump, const Entries *entries) {
    put_16(&dump->writer, (uint16_t)entries->count);
    VECTOR_FOR_EACH(entries, entry) {
        put_name(dump, entry->name);
        put_type(&dump->writer, entry->type);
        if (entry->value) put_value(&dump->writer, entry->value, value_size(entry->type));
    }
}

static size_t entries_size(const Entries *entries) {
    size_t size = 2;
    VECTOR_FOR_EACH(entries, entry) size += identifier_size() + 1 + (entry->value ? value_size(entry->type) : 0);
    return size;
}

static void write_class_record(Dump *dump, const Class *class, const Entries *statics, const Entries *fields) {
    Writer *writer = &dump->writer;
    const Object *mirror = class_mirror(class);
    begin_heap_record(writer, HPROF_CLASS_DUMP,
                      7 * identifier_size() + 10 + entries_size(statics) + entries_size(fields));
    put_object(writer, mirror);
    put_32(writer, NO_TRACE);
    put_object(writer, class->super ? class_mirror(class->super) : NULL);
    put_object(writer, loader_object(class->loader));
    put_object(writer, load_reference(mirror, OFFSET_OF(class, signers)));
    put_object(writer, load_reference(mirror, OFFSET_OF(class, protection_domain)));
    put_object(writer, NULL);  // Two are reserved.
    put_object(writer, NULL);
    put_32(writer, (uint32_t)instance_values_size(dump, class));
    put_16(writer, 0);  // Entries of the constant pool.
    put_entries(dump, statics);
    put_entries(dump, fields);
}

static void write_class(Dump *dump, const Class *class) {
    const Object *mirror = class_mirror(class);
    Entries statics = {0}, fields = {0};
    FOR_EACH_FIELD(class, field) {
        Entry entry = {field_name(field), field->type,
                       field_is_static(field) ? (const char *)mirror + field->offset : NULL};
        VECTOR_PUSH(entry.value ? &statics : &fields, entry);
    }
    FOR_EACH_FIELD(library.class, field) {
        const char *name = dump->mirror_field_names[field_index(field)];
        if (name && load_reference(mirror, field->offset))
            VECTOR_PUSH(&statics, (Entry){name, TYPE_REFERENCE, (const char *)mirror + field->offset});
    }
    Object *constants_slot;
    slot_store(references_are_narrow(), &constants_slot, (Object *)constants_of(class->loader));
    if (!class->loader->permanent)
        VECTOR_PUSH(&statics, (Entry){HPROF_CONSTANTS_FIELD, TYPE_REFERENCE, &constants_slot});
    statics.count = MINIMUM(statics.count, UINT16_MAX);
    write_class_record(dump, class, &statics, &fields);
    VECTOR_FREE(&statics);
    VECTOR_FREE(&fields);
}

void write_classes(Dump *dump) {
    FOR_EACH_CLASS(class) write_class(dump, class);
    for (Loader *loader = first_loader(); loader; loader = loader->next)
        if (!loader->permanent) write_constants(&dump->writer, loader);
    for (size_t type = 0; type < COUNT_OF(library.primitives); type++)
        if (library.primitives[type]) write_instance(dump, class_mirror(library.primitives[type]));
}
