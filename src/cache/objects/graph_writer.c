#include "cache/objects/graph.h"

#include "base/hash.h"
#include "base/options.h"
#include "base/vector.h"
#include "cache/objects/graph_format.h"
#include "heap/object_walk.h"
#include "model/loader.h"
#include "runtime/strings.h"

uint64_t layout_key(void) {
    int inputs[] = {reference_size, options.enable_contended, options.restrict_contended,
                    options.contended_padding_width};
    return hash_bytes(inputs, sizeof inputs);
}

typedef VECTOR(Object *) ObjectVector;

typedef struct GraphWriter {
    const GraphPolicy *policy;
    PointerMap codes;  // From each object and class that has been met to its code plus one, once it has one.
    ObjectVector interned, others, outsiders;
    const Class *refused;
    GraphHeader header;
    Text names;

    // While the objects are being copied.
    char *objects;
    uint64_t *bitmap;
    Object *current;
    char *copy;
} GraphWriter;

static bool is_omitted(const GraphWriter *writer, const char *slot) {
    for (const Field *const *field = writer->policy->omitted; field && *field; field++)
        if (slot == (char *)writer->current + (*field)->offset && is_instance(writer->current, field_holder(*field)))
            return true;
    return false;
}

static Object *saved_reference(const GraphWriter *writer, bool narrow, const char *slot) {
    Object *object = slot_load(narrow, slot);
    return object && !is_omitted(writer, slot) ? object : NULL;
}

// ---- Finding the objects

static bool can_be_named(Class *class) {
    return class->loader == boot_loader && !class_element(class)->is_hidden && !class_is_primitive(class);
}

static void meet(GraphWriter *writer, Object *object) {
    if (!object || pointer_map_put(&writer->codes, object, writer)) return;
    const GraphPolicy *policy = writer->policy;
    Class *class = class_of(object);
    bool is_named = !policy->has_fixed_classes;
    if (is_named && class == library.string && is_interned(object)) {
        VECTOR_PUSH(&writer->interned, object);
    } else if (is_named && (class == library.class || pointer_map_get(&policy->constants, object))) {
        if (class == library.class && !can_be_named(mirror_class(object))) writer->refused = class;
        VECTOR_PUSH(&writer->outsiders, object);
    } else {
        if (!can_be_named(class) || class->kind == KIND_REFERENCE || class->has_finalizer ||
            is_subtype(class, library.thread))
            writer->refused = class;
        VECTOR_PUSH(&writer->others, object);
    }
}

static void meet_run(bool narrow, char *start, char *end, void *writer) {
    for (char *slot = start; slot != end; slot += slot_size(narrow))
        meet(writer, saved_reference(writer, narrow, slot));
}

static void visit_references(GraphWriter *writer, Object *object, RunVisitor visit) {
    writer->current = object;
    object_visit_strong(references_are_narrow(), object, class_of(object), visit, writer);
}

static void find_objects(GraphWriter *writer, Object *const *roots, size_t root_count) {
    for (size_t index = 0; index < root_count; index++) meet(writer, roots[index]);
    for (uint32_t others = 0, interned = 0; !writer->refused;) {
        if (others < writer->others.count)
            visit_references(writer, writer->others.items[others++], meet_run);
        else if (interned < writer->interned.count)
            visit_references(writer, writer->interned.items[interned++], meet_run);
        else
            break;
    }
}

// ---- Codes

static uint32_t set_code(GraphWriter *writer, const void *key, CodeKind kind, uint32_t number) {
    uint32_t code = number << CODE_SHIFT | kind;
    pointer_map_put(&writer->codes, key, (void *)((uintptr_t)code + 1));
    return code;
}

static uint32_t code_of(const GraphWriter *writer, const void *key) {
    return key ? (uint32_t)((uintptr_t)pointer_map_get(&writer->codes, key) - 1) : CODE_NULL;
}

static uint32_t class_code(GraphWriter *writer, const Class *class) {
    if (pointer_map_get(&writer->codes, class)) return code_of(writer, class);
    text_append_bytes(&writer->names, class->name, strlen(class->name) + 1);
    return set_code(writer, class, CODE_CLASS, writer->header.class_count++);
}

static void assign_codes(GraphWriter *writer) {
    GraphHeader *header = &writer->header;
    VECTOR_FOR_EACH(&writer->interned, string) set_code(writer, *string, CODE_OUTSIDER, header->interned_count++);
    VECTOR_FOR_EACH(&writer->outsiders, outsider)
    set_code(writer, *outsider, CODE_OUTSIDER, header->interned_count + header->outsider_count++);
    header->objects_size = header->interned_count * library.string->instance_size;
    VECTOR_FOR_EACH(&writer->others, object) {
        set_code(writer, *object, CODE_OBJECT, header->objects_size / OBJECT_ALIGNMENT);
        header->objects_size += (uint32_t)object_size(*object);
    }
}

// ---- Copying

static void put_code(GraphWriter *writer, void *word, uint32_t code) {
    size_t index = (size_t)((char *)word - writer->objects) / PATCH_WORD_SIZE;
    writer->bitmap[index / 64] |= UINT64_C(1) << index % 64;
    *(uint32_t *)word = code;
}

static void encode_run(bool narrow, char *start, char *end, void *context) {
    GraphWriter *writer = context;
    for (char *slot = start; slot != end; slot += slot_size(narrow)) {
        char *copy = writer->copy + (slot - (char *)writer->current);
        Object *object = saved_reference(writer, narrow, slot);
        slot_store(narrow, copy, NULL);
        if (object) put_code(writer, copy, code_of(writer, object));
    }
}

static void copy_objects(GraphWriter *writer, const ObjectVector *objects) {
    VECTOR_FOR_EACH(objects, each) {
        const Class *class = class_of(*each);
        size_t size = object_size(*each);
        Object *copy = memcpy(writer->copy, *each, size);
        copy->mark = copy->mark >> MARK_HASH_SHIFT << MARK_HASH_SHIFT;
        if (!writer->policy->has_fixed_classes) put_code(writer, &copy->class_address, class_code(writer, class));
        // The VM's records of loaders and modules belong to this run.
        if (class->kind == KIND_LOADER) PRIMITIVE_FIELD(LowAddress, copy, OFFSET_OF(class_loader, vm_loader)) = 0;
        if (class == library.module) PRIMITIVE_FIELD(LowAddress, copy, OFFSET_OF(module, vm_module)) = 0;
        visit_references(writer, *each, encode_run);
        writer->copy += size;
    }
}

static Outsider describe_outsider(GraphWriter *writer, const Object *object) {
    const Field *field = class_of(object) == library.class ? NULL : pointer_map_get(&writer->policy->constants, object);
    uint32_t code = class_code(writer, field ? field_holder(field) : mirror_class(object));
    return (Outsider){(uint16_t)(code >> CODE_SHIFT), field ? field_index(field) : OUTSIDER_IS_MIRROR,
                      object->mark >> MARK_HASH_SHIFT};
}

static void write_parts(GraphWriter *writer, Arena *arena, Text *record, Object *const *roots) {
    GraphHeader *header = &writer->header;
    writer->copy = writer->objects = arena_allocate(arena, header->objects_size);
    writer->bitmap = arena_allocate(arena, bitmap_size(header));
    copy_objects(writer, &writer->interned);
    copy_objects(writer, &writer->others);
    Outsider *outsiders = ARENA_ARRAY(arena, Outsider, header->outsider_count);
    for (uint32_t index = 0; index < header->outsider_count; index++)
        outsiders[index] = describe_outsider(writer, writer->outsiders.items[index]);
    header->names_size = (uint32_t)writer->names.length;

    text_append_bytes(record, header, sizeof *header);
    text_append_bytes(record, writer->bitmap, bitmap_size(header));
    text_append_bytes(record, outsiders, header->outsider_count * sizeof *outsiders);
    for (uint32_t index = 0; index < header->root_count; index++)
        text_append_bytes(record, &(uint32_t){code_of(writer, roots[index])}, sizeof(uint32_t));
    text_append_bytes(record, text_string(&writer->names), writer->names.length);
    text_append_bytes(record, writer->objects, header->objects_size);
}

const Class *graph_write(Text *record, Object *const *roots, size_t root_count, const GraphPolicy *policy) {
    ARENA_SCOPE(arena);
    GraphWriter writer = {.policy = policy,
                          .interned.arena = &arena,
                          .others.arena = &arena,
                          .outsiders.arena = &arena,
                          .header.root_count = (uint32_t)root_count};
    find_objects(&writer, roots, root_count);
    if (!writer.refused) {
        assign_codes(&writer);
        write_parts(&writer, &arena, record, roots);
    }
    pointer_map_free(&writer.codes);
    text_free(&writer.names);
    return writer.refused;
}
