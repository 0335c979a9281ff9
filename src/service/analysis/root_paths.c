#include "service/analysis/root_paths.h"

// A long path keeps this many steps at each end.
enum { KEPT_STEPS = 8 };

typedef struct {
    Node source, target;
} Link;

typedef VECTOR(Link) Links;

static void reach(RootPaths *paths, Node node, Node predecessor) {
    if (root_paths_reach(paths, node)) return;
    paths->predecessor[node] = predecessor;
    paths->order[paths->reached_count++] = node;
}

static void search_breadth_first(RootPaths *paths, RootKind last_kind, Links *constants) {
    const ObjectGraph *graph = paths->graph;
    // Constants come last, with the VM's own roots: most of them repeat a static field.
    bool takes_constants = last_kind == ROOT_VM;
    uint32_t next = paths->reached_count;
    VECTOR_FOR_EACH(constants, constant) {
        if (takes_constants) reach(paths, constant->target, constant->source);
    }
    for (uint32_t root = 0; root < graph->roots.count; root++)
        if (graph->roots.items[root].kind <= last_kind) reach(paths, graph->edges.items[root], ROOT_NODE);
    for (; next < paths->reached_count; next++) {
        Node node = paths->order[next];
        for (uint32_t edge = node_edges_start(graph, node), end = node_edges_end(graph, node); edge < end; edge++) {
            if (graph->labels.items[edge] == EDGE_TO_CONSTANT && !takes_constants)
                VECTOR_PUSH(constants, (Link){node, graph->edges.items[edge]});
            else
                reach(paths, graph->edges.items[edge], node);
        }
    }
}

RootPaths root_paths_of(const ObjectGraph *graph) {
    size_t count = graph->nodes.count;
    RootPaths paths = {graph, new_table(count, sizeof(Node)), new_table(count, sizeof(Node)), 0};
    memset(paths.predecessor, 0xFF, count * sizeof(Node));
    Links constants = {0};
    for (RootKind kind = ROOT_JNI; kind <= ROOT_VM; kind++) search_breadth_first(&paths, kind, &constants);
    VECTOR_FREE(&constants);
    return paths;
}

void root_paths_free(RootPaths *paths) {
    free(paths->predecessor);
    free(paths->order);
}

// Of frames, the oldest comes last.
static const GraphRoot *most_lasting_root(const ObjectGraph *graph, Node node) {
    const GraphRoot *best = NULL;
    for (uint32_t root = 0; root < graph->roots.count; root++)
        if (graph->edges.items[root] == node && (!best || graph->roots.items[root].kind <= best->kind))
            best = &graph->roots.items[root];
    return best;
}

static const char *describe_thread(const ObjectGraph *graph, Node thread, Arena *arena) {
    const char *name = node_thread_name(graph, thread);
    return name ? arena_format(arena, "the thread \"%s\"", name) : "a thread";
}

static void describe_root(const ObjectGraph *graph, Node node, RootPath *path, Arena *arena) {
    const GraphRoot *root = most_lasting_root(graph, node);
    const char *type = arena_strdup(arena, node_type(graph, node)->name), *way = "a root of the VM";
    switch (root->kind) {
    case ROOT_CLASS: path->root = type; return;
    case ROOT_THREAD: path->root = describe_thread(graph, node, arena); return;
    case ROOT_JNI: way = "a global reference of native code"; break;
    case ROOT_VM: break;
    case ROOT_FRAME:
        path->method = root->method ? arena_strdup(arena, root->method) : "a running method";
        way = arena_format(arena, "a local variable of %s in %s", path->method,
                           describe_thread(graph, root->thread, arena));
        break;
    }
    path->root = arena_format(arena, "%s: %s", way, type);
}

static uint16_t label_between(const ObjectGraph *graph, Node source, Node target) {
    uint32_t edge = node_edges_start(graph, source);
    while (graph->edges.items[edge] != target) edge++;
    return graph->labels.items[edge];
}

static const char *describe_way(const NodeType *source, uint16_t label, Arena *arena) {
    switch (label) {
    case EDGE_UNNAMED: return "through the VM";
    case EDGE_TO_CONSTANT: return "a constant";
    case EDGE_ELEMENT: return "an element";
    case EDGE_TO_CLASS: return "its class";
    case EDGE_TO_LOADER: return "its loader";
    default:
        return arena_format(arena, "%s%s", source->kind == NODE_CLASS ? "static " : ".",
                            source->field_names.items[label]);
    }
}

typedef struct {
    const NodeType *source, *target;
    uint16_t label;
    uint32_t repeats;
} Hop;

RootPath root_path_to(const RootPaths *paths, Node node, Arena *arena) {
    const ObjectGraph *graph = paths->graph;
    VECTOR(Hop) hops = {0};
    bool passes_static_field = false;
    for (Node source; (source = paths->predecessor[node]) != ROOT_NODE; node = source) {
        Hop hop = {node_type(graph, source), node_type(graph, node), label_between(graph, source, node), 1};
        passes_static_field |= hop.source->kind == NODE_CLASS && hop.label < EDGE_UNNAMED;
        Hop *later = hops.count ? &VECTOR_LAST(&hops) : NULL;
        if (later && later->source == hop.source && later->target == hop.target && later->label == hop.label)
            later->repeats++;
        else
            VECTOR_PUSH(&hops, hop);
    }

    RootPath path = {.steps.arena = arena};
    describe_root(graph, node, &path, arena);
    if (passes_static_field) path.method = NULL;
    while (hops.count) {
        if (path.steps.count == KEPT_STEPS && hops.count > KEPT_STEPS + 1) {
            VECTOR_PUSH(&path.steps, (PathStep){"more steps", NULL, hops.count - KEPT_STEPS});
            hops.count = KEPT_STEPS;
        }
        Hop hop = VECTOR_POP(&hops);
        VECTOR_PUSH(&path.steps, (PathStep){describe_way(hop.source, hop.label, arena),
                                            arena_strdup(arena, hop.target->name), hop.repeats});
    }
    VECTOR_FREE(&hops);
    return path;
}
