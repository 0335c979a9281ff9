// objects.c: the records of instances and arrays.
#include "model/field.h"
#include "service/hprof/dump.h"

typedef struct ShapeField {
    uint32_t offset, size;
} ShapeField;

// The instance fields of a class and then of its superclasses, in the order of their declaration.
typedef struct Shape {
    const Class *class;
    size_t values_size;
    VECTOR(ShapeField) fields;
} Shape;

static NOINLINE const Shape *find_shape(Dump *dump, const Class *class) {
    Shape *shape = pointer_map_get(&dump->shapes, class);
    if (shape) return shape;
    shape = arena_allocate(dump->arena, sizeof *shape);
    *shape = (Shape){.class = class, .fields.arena = dump->arena};
    for (const Class *holder = class; holder; holder = holder->super)
        for (const Field *field = holder->fields; field != holder->fields + holder->field_count; field++) {
            if (field_is_static(field)) continue;
            VECTOR_PUSH(&shape->fields, (ShapeField){field->offset, (uint32_t)value_size(field->type)});
            shape->values_size += value_size(field->type);
        }
    pointer_map_put(&dump->shapes, class, shape);
    return shape;
}

static inline const Shape *shape_of(Dump *dump, const Class *class) {
    const Shape **recent = &dump->recent_shapes[class->name_hash % RECENT_SHAPE_COUNT];
    if (UNLIKELY(!*recent || (*recent)->class != class)) *recent = find_shape(dump, class);
    return *recent;
}

size_t instance_values_size(Dump *dump, const Class *class) { return shape_of(dump, class)->values_size; }

void write_instance(Dump *dump, const Object *object) {
    Writer *writer = &dump->writer;
    const Shape *shape = shape_of(dump, class_of(object));
    begin_heap_record(writer, HPROF_INSTANCE_DUMP, 2 * identifier_size() + 8 + shape->values_size);
    put_object(writer, object);
    put_32(writer, NO_TRACE);
    put_object(writer, class_mirror(shape->class));
    put_32(writer, (uint32_t)shape->values_size);
    VECTOR_FOR_EACH(&shape->fields, field) put_value(writer, (const char *)object + field->offset, field->size);
}

static size_t array_header_size(const Class *class) {
    return identifier_size() + 8 + (class->kind == KIND_OBJECT_ARRAY ? identifier_size() : 1);
}

void write_array_header(Writer *writer, const Object *array, const Class *class, size_t length) {
    bool has_objects = class->kind == KIND_OBJECT_ARRAY;
    begin_heap_record(writer, has_objects ? HPROF_OBJECT_ARRAY_DUMP : HPROF_PRIMITIVE_ARRAY_DUMP,
                      array_header_size(class) + (length << class->element_shift));
    put_object(writer, array);
    put_32(writer, NO_TRACE);
    put_32(writer, (uint32_t)length);
    if (has_objects)
        put_object(writer, class_mirror(class));
    else
        put_type(writer, class->element_type);
}

// The format has no room for the end of an array of more than 4 GB.
static void write_array(Writer *writer, const Object *array, const Class *class) {
    size_t longest = (LARGEST_HEAP_RECORD - 1 - array_header_size(class)) >> class->element_shift;
    size_t length = MINIMUM((size_t)array_length(array), longest);
    write_array_header(writer, array, class, length);
    put_values(writer, (const char *)array + class->array_base, (size_t)1 << class->element_shift, length);
}

// Mirrors are written with their classes.
void write_object(Object *object, void *context) {
    Dump *dump = context;
    const Class *class = class_of(object);
    if (UNLIKELY(dump_file_has_failed(dump->writer.file))) return;
    if (class_is_array(class))
        write_array(&dump->writer, object, class);
    else if (class->kind != KIND_MIRROR)
        write_instance(dump, object);
}
