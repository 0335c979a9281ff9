#include "service/out_of_memory/object_edges.h"

#include "heap/object_walk.h"
#include "model/field.h"
#include "model/loader.h"

typedef struct {
    Object *object;
    EdgeVisitor visit;
    void *context;
} Visit;

typedef void (*FieldVisitor)(void *context, const Field *field, uint16_t label);

static Class *mirrored_class(const Object *object) {
    return class_of(object)->kind == KIND_MIRROR ? mirror_class(object) : NULL;
}

static bool holds_strongly(const Field *field, bool is_static) {
    if (field->type != TYPE_REFERENCE || field_is_static(field) != is_static) return false;
    return is_static || field_holder(field) != library.reference ||
           (field->offset != OFFSET_OF(reference, referent) && field->offset != OFFSET_OF(reference, discovered));
}

// Labels count a mirror's static fields, and any other object's instance fields.
static ALWAYS_INLINE void visit_fields(const Object *object, FieldVisitor visit, void *context) {
    uint16_t label = 0;
    const Class *mirrored = mirrored_class(object);
    for (int index = 0; mirrored && index < mirrored->field_count; index++) {
        if (!holds_strongly(&mirrored->fields[index], true)) continue;
        visit(context, &mirrored->fields[index], label);
        label += label < EDGE_UNNAMED;
    }
    for (const Class *class = class_of(object); class; class = class->super) {
        for (int index = 0; index < class->field_count; index++) {
            const Field *field = &class->fields[index];
            if (!holds_strongly(field, false)) continue;
            visit(context, field,
                  !mirrored                                         ? label
                  : field->offset == OFFSET_OF(class, class_loader) ? EDGE_TO_LOADER
                                                                    : EDGE_UNNAMED);
            label += label < EDGE_UNNAMED;
        }
    }
}

static void add_field(void *context, const Field *field, uint16_t label) {
    ObjectGraph *graph = context;
    if (label < EDGE_UNNAMED) object_graph_add_field(graph, graph->types.count - 1, field_name(field));
}

uint32_t add_type_of_object(ObjectGraph *graph, Object *object) {
    const Class *class = class_of(object), *mirrored = mirrored_class(object);
    NodeKind kind = mirrored                     ? NODE_CLASS
                    : class->kind == KIND_LOADER ? NODE_LOADER
                    : class_is_array(class)      ? NODE_ARRAY
                                                 : NODE_INSTANCE;
    uint32_t type = object_graph_add_type(graph, (mirrored ? mirrored : class)->name, kind);
    visit_fields(object, add_field, graph);
    return type;
}

static void visit_field(void *context, const Field *field, uint16_t label) {
    const Visit *visit = context;
    Object *target = load_reference(visit->object, field->offset);
    if (target) visit->visit(visit->context, target, label);
}

static void visit_loader_root(Object **slot, void *context) {
    const Visit *visit = context;
    visit->visit(visit->context, *slot, EDGE_TO_CONSTANT);
}

void object_visit_edges(Object *object, int32_t element_limit, EdgeVisitor visit, void *context) {
    const Class *class = class_of(object), *mirrored = mirrored_class(object);
    if (!class->loader->permanent) visit(context, class_mirror(class), EDGE_TO_CLASS);
    if (class->kind == KIND_OBJECT_ARRAY) {
        for (int32_t index = 0; index < MINIMUM(array_length(object), element_limit); index++) {
            Object *element = array_load_reference(object, index);
            if (element) visit(context, element, EDGE_ELEMENT);
        }
    } else if (instances_hold_references(class)) {
        visit_fields(object, visit_field, &(Visit){object, visit, context});
    }
    Loader *loader = class->kind == KIND_LOADER ? class_loader_record(object) : mirrored ? mirrored->loader : NULL;
    if (loader && !loader->permanent && *loader->holder == object)
        root_set_visit(&loader->roots, visit_loader_root, &(Visit){object, visit, context});
}
