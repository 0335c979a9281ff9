#include "heap/thread_names.h"

#include "base/utf8.h"
#include "heap/hprof_records.h"

enum { MAX_NAME_LENGTH = 200 };

// The start of an instance's fields or of an array's elements.
typedef struct {
    uint8_t bytes[2 * MAX_NAME_LENGTH];
    size_t size;
    bool has_chars;  // As strings had before Java 9.
} Contents;

typedef struct {
    HprofStream *stream;
    Arena arena;
    PointerMap wanted;  // Contents by node.
    Node current, last;
} Reader;

typedef struct {
    Node thread;
    const Contents *string, *array;
} Name;

// A subclass's field of that name comes before the one that is meant.
static Node last_field_named(const ObjectGraph *graph, Node node, const char *name) {
    const NodeType *type = node_type(graph, node);
    Node found = ROOT_NODE;
    for (uint32_t edge = node_edges_start(graph, node); node && edge < node_edges_end(graph, node); edge++) {
        uint16_t label = graph->labels.items[edge];
        if (label < EDGE_UNNAMED && !strcmp(type->field_names.items[label], name)) found = graph->edges.items[edge];
    }
    return found;
}

static const Contents *want(Reader *reader, Node node) {
    Contents *contents = pointer_map_get(&reader->wanted, low_pointer(node));
    if (!contents) pointer_map_put(&reader->wanted, low_pointer(node), contents = ARENA_NEW(&reader->arena, Contents));
    reader->last = MAXIMUM(reader->last, node);
    return contents;
}

static bool read_if_wanted(void *context, const HprofObject *object) {
    Reader *reader = context;
    Contents *contents = pointer_map_get(&reader->wanted, low_pointer(++reader->current));
    if (contents && object->kind != HPROF_CLASS) {
        contents->has_chars = object->kind == HPROF_PRIMITIVE_ARRAY && object->element_type == TYPE_CHAR;
        contents->size = MINIMUM((size_t)object->length << contents->has_chars, sizeof contents->bytes);
        for (size_t index = 0; index < contents->size; index++)
            contents->bytes[index] = (uint8_t)hprof_read(reader->stream, 1);
    }
    return reader->current < reader->last;
}

static void name_thread(ObjectGraph *graph, const Name *name, uint64_t coder_offset) {
    const Contents *array = name->array;
    bool is_wide = array->has_chars || (coder_offset < name->string->size && name->string->bytes[coder_offset]);
    uint16_t units[MAX_NAME_LENGTH];
    size_t count = MINIMUM(array->size >> is_wide, MAX_NAME_LENGTH);
    for (size_t index = 0; index < count; index++) {
        // The dump's chars are big-endian, but bytes are as the machine left them.
        const uint8_t *unit = array->bytes + (index << is_wide);
        units[index] = (uint16_t)(is_wide ? unit[array->has_chars] | unit[!array->has_chars] << 8 : *unit);
    }
    char text[3 * MAX_NAME_LENGTH + 1];
    utf8_from_utf16(units, count, text);
    object_graph_name_thread(graph, name->thread, text);
}

void read_thread_names(HprofStream *stream, ObjectGraph *graph, uint64_t coder_offset) {
    Reader reader = {.stream = stream};
    VECTOR(Name) names = {.arena = &reader.arena};
    for (uint32_t root = 0; root < graph->roots.count; root++) {
        if (graph->roots.items[root].kind != ROOT_THREAD) continue;
        Node thread = graph->edges.items[root], string = last_field_named(graph, thread, "name");
        Node array = last_field_named(graph, string, "value");
        if (array) VECTOR_PUSH(&names, (Name){thread, want(&reader, string), want(&reader, array)});
    }
    hprof_walk(stream, &(HprofVisitor){.object = read_if_wanted}, &reader);
    VECTOR_FOR_EACH(&names, name) name_thread(graph, name, coder_offset);
    pointer_map_free(&reader.wanted);
    arena_release(&reader.arena);
}
