#include "heap/dump_graph.h"

#include "heap/survey.h"
#include "heap/thread_names.h"
#include "service/hprof_format.h"

enum { MAX_HIERARCHY_DEPTH = 10000, MIRROR_SIZE = 96 };

typedef struct {
    uint32_t offset;
    uint16_t label;
} ReferenceField;

// What the instances of a class have in common.
typedef struct Shape {
    uint32_t type;
    uint64_t record_size, heap_size;
    Node class_node;  // ROOT_NODE if the class needs no instance to keep it alive.
    VECTOR(ReferenceField) references;
} Shape;

typedef struct {
    Survey survey;
    ObjectGraph *graph;
    uint32_t primitive_array_types[BASIC_TYPE_LIMIT];
    uint64_t coder_offset;
} Reader;

static size_t heap_size_of(const Survey *survey, BasicType type) {
    return type == TYPE_REFERENCE ? survey->sizes.reference : basic_type_size(type);
}

// The collector's own links between references hold nothing either.
static bool is_weak_field(const char *class_name, const char *name) {
    return !strcmp(class_name, "java/lang/ref/Reference") && (!strcmp(name, "referent") || !strcmp(name, "discovered"));
}

static void add_fields(Reader *reader, Shape *shape, const DumpedClass *class) {
    const Survey *survey = &reader->survey;
    const char *class_name = survey_string(survey, class->name_id);
    if (!strcmp(class_name, "java/lang/ClassLoader")) reader->graph->types.items[shape->type].kind = NODE_LOADER;
    VECTOR_FOR_EACH(&class->fields, field) {
        const char *name = survey_string(survey, field->name_id);
        if (field->type == TYPE_REFERENCE && !is_weak_field(class_name, name))
            VECTOR_PUSH(&shape->references, (ReferenceField){(uint32_t)shape->record_size,
                                                             object_graph_add_field(reader->graph, shape->type, name)});
        if (!strcmp(name, "coder") && !strcmp(class_name, "java/lang/String"))
            reader->coder_offset = shape->record_size;
        shape->record_size += hprof_value_size(survey->stream, field->type);
        shape->heap_size += heap_size_of(survey, field->type);
    }
}

static const Shape *shape_of(Reader *reader, const HprofObject *object) {
    Survey *survey = &reader->survey;
    DumpedClass *class = survey_class(survey, object->class_id);
    if (!class || class->shape) return class ? class->shape : NULL;
    Shape *shape = class->shape = ARENA_NEW(&survey->arena, Shape);
    NodeKind kind = object->kind == HPROF_INSTANCE ? NODE_INSTANCE : NODE_ARRAY;
    shape->type = object_graph_add_type(reader->graph, survey_string(survey, class->name_id), kind);
    shape->heap_size = survey->sizes.header;
    shape->references.arena = &survey->arena;
    if (!survey_is_permanent(survey, class)) shape->class_node = id_table_find(&survey->objects, object->class_id);
    uint32_t size_limit = kind == NODE_INSTANCE ? object->length : 0;
    for (int depth = 0; class && shape->record_size <= size_limit; class = survey_class(survey, class->super_id)) {
        if (++depth > MAX_HIERARCHY_DEPTH) return NULL;
        add_fields(reader, shape, class);
    }
    return shape;
}

static void add_edge(Reader *reader, uint64_t id, uint16_t label) {
    Node target = id_table_find(&reader->survey.objects, id);
    if (UNLIKELY(reader->graph->edges.count >= INT32_MAX))
        hprof_fail(reader->survey.stream, "it has more than two billion references");
    else if (target)
        object_graph_add_edge(reader->graph, target, label);
}

static void add_class(Reader *reader, const HprofObject *class) {
    const Survey *survey = &reader->survey;
    const DumpedClass *entry = survey_class(survey, class->id);
    uint32_t type =
        object_graph_add_type(reader->graph, entry ? survey_string(survey, entry->name_id) : "?", NODE_CLASS);
    uint64_t size = MIRROR_SIZE;
    VECTOR_FOR_EACH(&class->statics, field) size += heap_size_of(survey, field->type);
    object_graph_add_node(reader->graph, type, size);
    VECTOR_FOR_EACH(&class->statics, field) {
        if (field->type != TYPE_REFERENCE || !field->value) continue;
        const char *name = survey_string(survey, field->name_id);
        add_edge(reader, field->value,
                 strcmp(name, HPROF_CONSTANTS_FIELD) ? object_graph_add_field(reader->graph, type, name)
                                                     : EDGE_TO_CONSTANT);
    }
    add_edge(reader, class->loader_id, EDGE_TO_LOADER);
    add_edge(reader, class->class_id, EDGE_UNNAMED);
    add_edge(reader, class->signers_id, EDGE_UNNAMED);
    add_edge(reader, class->domain_id, EDGE_UNNAMED);
}

static void add_array_node(Reader *reader, uint32_t type, const HprofObject *array) {
    const Survey *survey = &reader->survey;
    uint64_t size =
        survey->sizes.array_base[array->element_type] + array->length * heap_size_of(survey, array->element_type);
    object_graph_add_node(reader->graph, type, size);
}

static void add_instance_or_object_array(Reader *reader, const HprofObject *object) {
    HprofStream *stream = reader->survey.stream;
    const Shape *shape = shape_of(reader, object);
    if (!shape || (object->kind == HPROF_INSTANCE && shape->record_size != object->length)) {
        hprof_fail(stream, "it is damaged: an object's class is missing, or does not fit it");
        return;
    }
    if (object->kind == HPROF_INSTANCE) {
        object_graph_add_node(reader->graph, shape->type, shape->heap_size);
        uint64_t start = hprof_position(stream);
        VECTOR_FOR_EACH(&shape->references, field) {
            hprof_skip(stream, start + field->offset - hprof_position(stream));
            add_edge(reader, hprof_read_id(stream), field->label);
        }
    } else {
        add_array_node(reader, shape->type, object);
        for (uint32_t index = 0; index < object->length && !stream->fault; index++)
            add_edge(reader, hprof_read_id(stream), EDGE_ELEMENT);
    }
    if (shape->class_node) object_graph_add_edge(reader->graph, shape->class_node, EDGE_TO_CLASS);
}

static bool add_object(void *context, const HprofObject *object) {
    Reader *reader = context;
    if (object->kind == HPROF_CLASS)
        add_class(reader, object);
    else if (object->kind == HPROF_PRIMITIVE_ARRAY)
        add_array_node(reader, reader->primitive_array_types[object->element_type], object);
    else
        add_instance_or_object_array(reader, object);
    return true;
}

static void build_graph(Reader *reader) {
    const Survey *survey = &reader->survey;
    for (BasicType type = TYPE_BOOLEAN; type <= TYPE_LONG; type++)
        reader->primitive_array_types[type] =
            object_graph_add_type(reader->graph, (char[]){'[', basic_type_letter(type), 0}, NODE_ARRAY);
    object_graph_reserve(reader->graph, survey->objects.ids.count,
                         (uint32_t)MINIMUM(survey->most_edges + survey->roots.count, INT32_MAX));
    VECTOR_FOR_EACH(&survey->roots, root) {
        Node target = id_table_find(&survey->objects, root->id);
        if (target) object_graph_add_root(reader->graph, target, survey_describe_root(survey, root, reader->graph));
    }
    hprof_walk(survey->stream, &(HprofVisitor){.object = add_object}, reader);
    if (reader->graph->nodes.count != survey->objects.ids.count + 1)
        hprof_fail(survey->stream, "it changed while it was read");
}

static void begin_reading(HprofStream *stream, double start, double end) {
    stream->progress_start = start;
    stream->progress_span = end - start;
}

char *read_dump_graph(int descriptor, ObjectGraph *graph) {
    HprofStream stream;
    Reader reader = {.graph = graph};
    object_graph_initialize(graph);
    hprof_stream_open(&stream, descriptor);
    begin_reading(&stream, 0, 0.2);
    survey_dump(&reader.survey, &stream);
    begin_reading(&stream, 0.2, 0.6);
    if (!stream.fault) build_graph(&reader);
    survey_free(&reader.survey);
    begin_reading(&stream, 0.6, 0.7);
    if (!stream.fault) read_thread_names(&stream, graph, reader.coder_offset);
    return hprof_stream_close(&stream);
}
