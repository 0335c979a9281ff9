// root_paths.h: the shortest way from a root to an object.
//
// A path from a frame is given only if there is none that outlasts the call.
#pragma once

#include "service/analysis/object_graph.h"

typedef struct {
    const ObjectGraph *graph;
    Node *predecessor;  // UINT32_MAX for a node that is not reached.
    Node *order;        // The nodes that are, the nearest first.
    uint32_t reached_count;
} RootPaths;

RootPaths root_paths_of(const ObjectGraph *graph);
void root_paths_free(RootPaths *paths);

static inline bool root_paths_reach(const RootPaths *paths, Node node) {
    return paths->predecessor[node] != UINT32_MAX;
}

typedef struct {
    const char *way;   // "static CACHE", ".table", "an element"
    const char *type;  // NULL where the middle of a long path is left out.
    uint32_t repeats;  // Equal steps in a row are one.
} PathStep;

typedef struct {
    const char *root;    // "class Shop", "a local variable of Shop.main in the thread \"main\""
    const char *method;  // NULL if a static field, a thread or the like holds it; else what needs it to go on running.
    VECTOR(PathStep) steps;
} RootPath;

// The node is one that is reached. The result lies wholly in the arena.
RootPath root_path_to(const RootPaths *paths, Node node, Arena *arena);
