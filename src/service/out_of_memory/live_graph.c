#include "service/out_of_memory/live_graph.h"

#include "base/memory.h"
#include "heap/access.h"
#include "heap/roots.h"
#include "os/clock.h"
#include "runtime/java_thread.h"
#include "runtime/strings.h"
#include "service/out_of_memory/object_edges.h"
#include "thread/frame_iterator.h"

enum { MAX_NODES = 300000, MAX_CROWDS = 200000, MAX_ELEMENTS = 4096, MARKED_SPAN = 256 * KB, CLOCK_INTERVAL = 1 << 16 };
#define TIME_LIMIT_NANOSECONDS 2500000000L

// The objects of one class under one node.
typedef struct {
    Object *example;
    uint64_t count, bytes;
} Crowd;

typedef struct {
    ObjectGraph *graph;
    Arena arena;
    VECTOR(Object *) objects;  // By node.
    PointerMap nodes;          // By object.
    PointerMap types;          // By class; by mirror for a class object.
    GraphRoot root;            // What the roots being visited are.

    PointerMap marks;  // For each span of addresses, a bit for each word.
    VECTOR(Object *) unscanned;
    VECTOR(Crowd) crowds;
    PointerMap crowds_of_node;  // One more than the index, by class.
    int64_t deadline;
    uint32_t steps;
    bool is_late;
} Builder;

// ---- The nodes ----

static Node node_of(const Builder *builder, const Object *object) {
    return low_address(pointer_map_get(&builder->nodes, object));
}

static Node number(Builder *builder, Object *object) {
    Node node = node_of(builder, object);
    if (node) return node;
    VECTOR_PUSH(&builder->objects, object);
    pointer_map_put(&builder->nodes, object, low_pointer(builder->objects.count - 1));
    return builder->objects.count - 1;
}

static void number_if_room(void *context, Object *object, UNUSED uint16_t label) {
    Builder *builder = context;
    if (builder->objects.count < MAX_NODES) number(builder, object);
}

static void add_root(Object **slot, void *context) {
    Builder *builder = context;
    // The heap's list of roots repeats those of the threads.
    if (builder->root.kind != ROOT_VM || !node_of(builder, *slot))
        object_graph_add_root(builder->graph, number(builder, *slot), builder->root);
}

static const char *name_of_method(Builder *builder, const Method *method) {
    return object_graph_method_name(builder->graph, method->holder->name, method_name(method));
}

// What no local variable accounts for is put down to the program's own youngest method.
static void add_thread_roots(Builder *builder, Thread *thread) {
    builder->root = (GraphRoot){.kind = ROOT_THREAD};
    add_root(&thread->java_thread, builder);
    Node node = node_of(builder, thread->java_thread);
    AUTO_FREE char *name = java_thread_name(thread->java_thread);
    object_graph_name_thread(builder->graph, node, name);

    JavaFrame own = java_frame_top(thread);
    while (own.method && own.method->holder->loader->named->trusted) java_frame_next(&own);
    builder->root = (GraphRoot){ROOT_FRAME, own.method ? name_of_method(builder, own.method) : NULL, node};
    thread_visit_roots(thread, add_root, builder);
    for (JavaFrame frame = own; frame.method; java_frame_next(&frame)) {
        builder->root.method = name_of_method(builder, frame.method);
        for (uint32_t index = 0; index < java_frame_local_count(&frame); index++) {
            Slot slot = java_frame_local(&frame, index);
            if (slot.kind == SLOT_REFERENCE && slot.value.ref) add_root(&slot.value.ref, builder);
        }
    }
}

static void add_roots(Builder *builder) {
    builder->root = (GraphRoot){.kind = ROOT_CLASS};
    for (Loader *loader = first_loader(); loader; loader = loader->next)
        for (Class *class = loader->classes; loader->permanent && class; class = class->next_in_loader)
            add_root(class->mirror, builder);
    FOR_EACH_THREAD(thread) if (thread->java_thread) add_thread_roots(builder, thread);
    builder->root = (GraphRoot){.kind = ROOT_VM};
    roots_visit(ROOTS_STRONG, ROOTS_ALL, add_root, builder);
    for (Loader *loader = first_loader(); loader; loader = loader->next)
        if (loader->permanent) root_set_visit(&loader->roots, add_root, builder);
}

static uint32_t type_of(Builder *builder, Object *object) {
    const void *key = class_of(object)->kind == KIND_MIRROR ? (void *)object : class_of(object);
    uint32_t type = low_address(pointer_map_get(&builder->types, key));
    if (type) return type;
    type = add_type_of_object(builder->graph, object);
    pointer_map_put(&builder->types, key, low_pointer(type));
    return type;
}

// ---- The crowds ----

// Returns false if it was marked already.
static bool mark(Builder *builder, const Object *object) {
    const void *span = (const char *)object - (uintptr_t)object % MARKED_SPAN;
    uint64_t *bits = pointer_map_get(&builder->marks, span);
    if (!bits) pointer_map_put(&builder->marks, span, bits = arena_allocate(&builder->arena, MARKED_SPAN / 64));
    size_t word = (uintptr_t)object % MARKED_SPAN / 8;
    uint64_t before = bits[word / 64];
    return (bits[word / 64] |= 1UL << word % 64) != before;
}

static void push_if_unmarked(void *context, Object *object, UNUSED uint16_t label) {
    Builder *builder = context;
    if (mark(builder, object)) VECTOR_PUSH(&builder->unscanned, object);
}

static void count_in_crowd(Builder *builder, Object *object) {
    Class *class = class_of(object);
    uint32_t place = low_address(pointer_map_get(&builder->crowds_of_node, class));
    if (!place) {
        VECTOR_PUSH(&builder->crowds, (Crowd){.example = object});
        pointer_map_put(&builder->crowds_of_node, class, low_pointer(place = builder->crowds.count));
        object_graph_add_edge(builder->graph, builder->objects.count + place - 1, EDGE_UNNAMED);
    }
    builder->crowds.items[place - 1].count++;
    builder->crowds.items[place - 1].bytes += object_size(object);
}

static void add_edge(void *context, Object *target, uint16_t label) {
    Builder *builder = context;
    if (!mark(builder, target)) {
        Node node = builder->is_late && label == EDGE_ELEMENT ? ROOT_NODE : node_of(builder, target);
        if (node) object_graph_add_edge(builder->graph, node, label);
        return;
    }
    VECTOR_PUSH(&builder->unscanned, target);
    while (builder->unscanned.count) {
        Object *object = VECTOR_POP(&builder->unscanned);
        if (++builder->steps % CLOCK_INTERVAL == 0) builder->is_late |= os_monotonic_nanoseconds() > builder->deadline;
        if (builder->is_late) continue;
        count_in_crowd(builder, object);
        object_visit_edges(object, INT32_MAX, push_if_unmarked, builder);
    }
}

static void add_nodes(Builder *builder) {
    for (Node node = ROOT_NODE + 1; node < builder->objects.count; node++) mark(builder, builder->objects.items[node]);
    for (Node node = ROOT_NODE + 1; node < builder->objects.count; node++) {
        Object *object = builder->objects.items[node];
        object_graph_add_node(builder->graph, type_of(builder, object), object_size(object));
        // Once there are too many crowds, a node's objects join those of its neighbours.
        if (builder->crowds.count < MAX_CROWDS) pointer_map_free(&builder->crowds_of_node);
        object_visit_edges(object, builder->is_late ? MAX_ELEMENTS : INT32_MAX, add_edge, builder);
    }
    VECTOR_FOR_EACH(&builder->crowds, crowd) {
        object_graph_add_crowd(builder->graph, type_of(builder, crowd->example), crowd->count, crowd->bytes);
    }
}

bool build_live_graph(ObjectGraph *graph) {
    Builder builder = {.graph = graph, .deadline = os_monotonic_nanoseconds() + TIME_LIMIT_NANOSECONDS};
    object_graph_initialize(graph);
    VECTOR_PUSH(&builder.objects, NULL);
    add_roots(&builder);
    for (Node node = ROOT_NODE + 1; node < builder.objects.count && builder.objects.count < MAX_NODES; node++)
        object_visit_edges(builder.objects.items[node], MAX_ELEMENTS, number_if_room, &builder);
    add_nodes(&builder);

    PointerMap *maps[] = {&builder.nodes, &builder.types, &builder.marks, &builder.crowds_of_node};
    for (size_t index = 0; index < COUNT_OF(maps); index++) pointer_map_free(maps[index]);
    VECTOR_FREE(&builder.objects);
    VECTOR_FREE(&builder.unscanned);
    VECTOR_FREE(&builder.crowds);
    arena_release(&builder.arena);
    return !builder.is_late;
}
