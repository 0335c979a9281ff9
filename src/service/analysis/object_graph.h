// object_graph.h: a heap reduced to who holds whom, whether it comes from a dump or from the running VM.
//
// Nothing in this folder depends on the VM, so the `cezve` command shares it.
//
// Invariants:
//  - Node 0 stands for the roots, and its edges are parallel to `roots`. So all roots are added before any other node.
//  - A node's edges are added right after it. They may lead to nodes that come later.
//  - Only what keeps an object alive is an edge: the referent of a soft, weak or phantom reference is none.
//  - Names are printable (base/printable.h).
#pragma once

#include "base/pointer_map.h"
#include "base/vector.h"

typedef uint32_t Node;
enum { ROOT_NODE = 0 };

// Each class object has a NODE_CLASS type of its own, named as that class, whose fields are the static ones.
typedef enum { NODE_INSTANCE, NODE_ARRAY, NODE_CLASS, NODE_LOADER } NodeKind;

typedef struct {
    const char *name;
    NodeKind kind;
    uint32_t multiplicity;  // How many objects each node stands for.
    VECTOR(const char *) field_names;
} NodeType;

// An edge's label is an index into its source's field_names, or one of these.
// EDGE_TO_CONSTANT leads from a class or a loader to what its constant pools and compiled code refer to.
enum { EDGE_UNNAMED = UINT16_MAX - 4, EDGE_TO_CONSTANT, EDGE_ELEMENT, EDGE_TO_CLASS, EDGE_TO_LOADER };

// Those that best explain why an object lives come first. The VM's own mostly repeat others, as compiled constants do.
typedef enum { ROOT_CLASS, ROOT_THREAD, ROOT_JNI, ROOT_FRAME, ROOT_VM } RootKind;

typedef struct {
    RootKind kind;
    const char *method;  // Of a frame; NULL if unknown.
    Node thread;         // The same; ROOT_NODE if unknown.
} GraphRoot;

typedef struct {
    uint32_t type, first_edge;
    uint32_t words;  // Of 8 bytes.
} GraphNode;

typedef struct {
    Arena arena;
    VECTOR(NodeType) types;
    VECTOR(GraphNode) nodes;
    VECTOR(Node) edges;
    VECTOR(uint16_t) labels;  // Parallel to `edges`.
    VECTOR(GraphRoot) roots;
    PointerMap thread_names;  // By node.
} ObjectGraph;

void object_graph_initialize(ObjectGraph *graph);
void object_graph_free(ObjectGraph *graph);

// Makes room once, for a graph whose size is known or bounded. The roots are not yet added.
void object_graph_reserve(ObjectGraph *graph, uint32_t node_count, uint32_t edge_count);

// A zeroed array that will be read at random, so in huge pages. The caller frees it.
void *new_table(size_t count, size_t item_size);

// These take the names of class files, such as "[Ljava/lang/String;", in modified UTF-8.
uint32_t object_graph_add_type(ObjectGraph *graph, const char *name, NodeKind kind);
// Returns the label of the field's edges.
uint16_t object_graph_add_field(ObjectGraph *graph, uint32_t type, const char *name);
void object_graph_name_thread(ObjectGraph *graph, Node thread, const char *name);
const char *object_graph_method_name(ObjectGraph *graph, const char *class_name, const char *method_name);

void object_graph_add_root(ObjectGraph *graph, Node target, GraphRoot root);

// One node for many objects of a type.
void object_graph_add_crowd(ObjectGraph *graph, uint32_t type, uint64_t count, uint64_t size);

static inline void object_graph_add_node(ObjectGraph *graph, uint32_t type, uint64_t size) {
    VECTOR_PUSH(&graph->nodes, (GraphNode){type, graph->edges.count, (uint32_t)MINIMUM((size + 7) / 8, UINT32_MAX)});
}

static inline void object_graph_add_edge(ObjectGraph *graph, Node target, uint16_t label) {
    VECTOR_PUSH(&graph->edges, target);
    VECTOR_PUSH(&graph->labels, label);
}

static inline uint32_t node_edges_start(const ObjectGraph *graph, Node node) {
    return graph->nodes.items[node].first_edge;
}

static inline uint32_t node_edges_end(const ObjectGraph *graph, Node node) {
    return node + 1 < graph->nodes.count ? node_edges_start(graph, node + 1) : graph->edges.count;
}

static inline uint64_t node_size(const ObjectGraph *graph, Node node) { return graph->nodes.items[node].words * 8UL; }

static inline const NodeType *node_type(const ObjectGraph *graph, Node node) {
    return &graph->types.items[graph->nodes.items[node].type];
}

// NULL unless the node is a thread.
static inline const char *node_thread_name(const ObjectGraph *graph, Node node) {
    return node ? pointer_map_get(&graph->thread_names, low_pointer(node)) : NULL;
}
