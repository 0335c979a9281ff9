#include "service/analysis/object_graph.h"

#include "base/printable.h"
#include "classfile/descriptor.h"
#include "os/virtual_memory.h"

void object_graph_initialize(ObjectGraph *graph) {
    *graph = (ObjectGraph){0};
    object_graph_add_node(graph, object_graph_add_type(graph, "roots", NODE_INSTANCE), 0);
}

void object_graph_free(ObjectGraph *graph) {
    arena_release(&graph->arena);
    VECTOR_FREE(&graph->types);
    VECTOR_FREE(&graph->nodes);
    VECTOR_FREE(&graph->edges);
    VECTOR_FREE(&graph->labels);
    VECTOR_FREE(&graph->roots);
    pointer_map_free(&graph->thread_names);
}

void *new_table(size_t count, size_t item_size) {
    char *table = checked_calloc(count, item_size);
    size_t skipped = align_up((uintptr_t)table, OS_PAGE_SIZE) - (uintptr_t)table, size = count * item_size;
    if (size > 4 * OS_HUGE_PAGE_SIZE)
        os_advise_huge_pages(table + skipped, align_down(size - skipped, OS_PAGE_SIZE), true);
    return table;
}

void object_graph_reserve(ObjectGraph *graph, uint32_t node_count, uint32_t edge_count) {
    GraphNode roots = graph->nodes.items[ROOT_NODE];
    free(graph->nodes.items);
    graph->nodes.items = new_table(graph->nodes.capacity = node_count + 1, sizeof roots);
    graph->nodes.items[ROOT_NODE] = roots;
    graph->edges.items = new_table(graph->edges.capacity = edge_count + 1, sizeof(Node));
}

static char *keep_printable(ObjectGraph *graph, const char *name) {
    TEXT_SCOPE(text);
    text_append_printable(&text, name);
    return arena_strdup(&graph->arena, text_string(&text));
}

// The name comes from a file, and may be malformed.
static char *keep_source_name(ObjectGraph *graph, const char *name) {
    size_t dimensions = strspn(name, "[");
    const char *element = name + dimensions;
    TEXT_SCOPE(text);
    if (dimensions && *element && strchr("ZBCSIJFD", *element)) {
        text_append(&text, basic_type_name(basic_type_of(*element)));
    } else {
        if (dimensions && *element == 'L') element++;
        for (; *element && *element != ';'; element++) text_append_char(&text, *element == '/' ? '.' : *element);
    }
    while (dimensions--) text_append(&text, "[]");
    return keep_printable(graph, text_string(&text));
}

uint32_t object_graph_add_type(ObjectGraph *graph, const char *name, NodeKind kind) {
    const char *kept = keep_source_name(graph, name);
    if (kind == NODE_CLASS) kept = arena_format(&graph->arena, "class %s", kept);
    VECTOR_PUSH(&graph->types, (NodeType){kept, kind, 1, {.arena = &graph->arena}});
    return graph->types.count - 1;
}

uint16_t object_graph_add_field(ObjectGraph *graph, uint32_t type, const char *name) {
    NodeType *owner = &graph->types.items[type];
    if (owner->field_names.count == EDGE_UNNAMED) return EDGE_UNNAMED;
    VECTOR_PUSH(&owner->field_names, keep_printable(graph, name));
    return (uint16_t)(owner->field_names.count - 1);
}

void object_graph_name_thread(ObjectGraph *graph, Node thread, const char *name) {
    pointer_map_put(&graph->thread_names, low_pointer(thread), keep_printable(graph, name));
}

const char *object_graph_method_name(ObjectGraph *graph, const char *class_name, const char *method_name) {
    return arena_format(&graph->arena, "%s.%s", keep_source_name(graph, class_name),
                        keep_printable(graph, method_name));
}

void object_graph_add_root(ObjectGraph *graph, Node target, GraphRoot root) {
    ASSERT(graph->nodes.count == 1);
    VECTOR_PUSH(&graph->roots, root);
    object_graph_add_edge(graph, target, EDGE_UNNAMED);
}

void object_graph_add_crowd(ObjectGraph *graph, uint32_t type, uint64_t count, uint64_t size) {
    NodeType crowd = graph->types.items[type];
    crowd.multiplicity = (uint32_t)MINIMUM(count, UINT32_MAX);
    VECTOR_PUSH(&graph->types, crowd);
    object_graph_add_node(graph, graph->types.count - 1, size);
}
