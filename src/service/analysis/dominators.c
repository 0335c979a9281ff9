// The Semi-NCA algorithm (Georgiadis, Tarjan and Werneck, "Finding Dominators in Practice"), on the numbers of a
// depth-first search. Two changes suit it to heaps: only the edges that lead to lower numbers are kept in reverse, and
// ancestors are found by jumps, since a list whose items are also in a table would otherwise cost its length squared.
#include "service/analysis/dominators.h"

enum { UNVISITED, ROOT_NUMBER };

typedef struct {
    uint32_t source, next;
} BackEdge;

// The arrays are indexed by number.
typedef struct {
    uint32_t last_number;
    Node *node;
    uint32_t *parent;  // In the search, and at the end in the dominator tree.
    uint32_t *semidominator;
    uint32_t *first_back_edge;  // 0 if there is none.
    VECTOR(BackEdge) back_edges;
} Search;

static uint32_t *new_numbers(size_t count) { return new_table(count + 1, sizeof(uint32_t)); }

static void note_edge(Search *search, uint32_t source, uint32_t target) {
    if (source < target) {
        search->semidominator[target] = MINIMUM(search->semidominator[target], source);
    } else if (search->semidominator[target] != ROOT_NUMBER) {
        VECTOR_PUSH(&search->back_edges, (BackEdge){source, search->first_back_edge[target]});
        search->first_back_edge[target] = search->back_edges.count - 1;
    }
}

static void search_depth_first(const ObjectGraph *graph, Search *search) {
    AUTO_FREE uint32_t *number_of = new_numbers(graph->nodes.count);
    AUTO_FREE uint32_t *next_edge = new_numbers(graph->nodes.count);
    VECTOR_PUSH(&search->back_edges, (BackEdge){0});
    number_of[ROOT_NODE] = search->semidominator[ROOT_NUMBER] = search->last_number = ROOT_NUMBER;
    for (uint32_t current = ROOT_NUMBER; current;) {
        if (next_edge[current] == node_edges_end(graph, search->node[current])) {
            current = search->parent[current];
            continue;
        }
        Node target = graph->edges.items[next_edge[current]++];
        if (number_of[target] != UNVISITED) {
            note_edge(search, current, number_of[target]);
            continue;
        }
        uint32_t number = number_of[target] = ++search->last_number;
        search->node[number] = target;
        search->parent[number] = search->semidominator[number] = current;
        next_edge[number] = node_edges_start(graph, target);
        current = number;
    }
}

// A forest over the numbers above `limit`, in which each knows the least semidominator on its way to `ancestor`.
typedef struct {
    uint32_t *ancestor, *least;
    VECTOR(uint32_t) path;
} Forest;

static uint32_t least_above(Forest *forest, uint32_t number, uint32_t limit) {
    for (uint32_t each = number; forest->ancestor[each] > limit; each = forest->ancestor[each])
        VECTOR_PUSH(&forest->path, each);
    while (forest->path.count) {
        uint32_t each = VECTOR_POP(&forest->path), ancestor = forest->ancestor[each];
        forest->least[each] = MINIMUM(forest->least[each], forest->least[ancestor]);
        forest->ancestor[each] = forest->ancestor[ancestor];
    }
    return forest->least[number];
}

static void find_semidominators(Search *search) {
    Forest forest = {.ancestor = new_numbers(search->last_number), .least = new_numbers(search->last_number)};
    for (uint32_t number = search->last_number; number > ROOT_NUMBER; number--) {
        uint32_t best = search->semidominator[number];
        for (uint32_t edge = search->first_back_edge[number]; edge; edge = search->back_edges.items[edge].next) {
            uint32_t source = search->back_edges.items[edge].source;
            uint32_t least = source == number ? best : least_above(&forest, source, number);
            best = MINIMUM(best, least);
        }
        search->semidominator[number] = forest.least[number] = best;
        forest.ancestor[number] = search->parent[number];
    }
    free(forest.ancestor);
    free(forest.least);
    VECTOR_FREE(&forest.path);
}

// The jumps are those of Myers's random-access stack: any ancestor is a logarithmic number of them away.
static void find_dominators(Search *search) {
    AUTO_FREE uint32_t *jump = new_numbers(search->last_number);
    AUTO_FREE uint32_t *depth = new_numbers(search->last_number);
    jump[ROOT_NUMBER] = ROOT_NUMBER;
    for (uint32_t number = ROOT_NUMBER + 1; number <= search->last_number; number++) {
        uint32_t dominator = search->parent[number], limit = search->semidominator[number];
        while (dominator > limit) dominator = jump[dominator] > limit ? jump[dominator] : search->parent[dominator];
        search->parent[number] = dominator;
        depth[number] = depth[dominator] + 1;
        uint32_t far = jump[dominator];
        jump[number] = depth[dominator] - depth[far] == depth[far] - depth[jump[far]] ? jump[far] : dominator;
    }
}

static DominatorTree link_tree(const ObjectGraph *graph, const Search *search) {
    uint32_t count = graph->nodes.count;
    DominatorTree tree = {new_numbers(count), new_numbers(count), new_table(count, sizeof *tree.retained)};
    for (uint32_t number = search->last_number; number > ROOT_NUMBER; number--) {
        Node node = search->node[number], dominator = search->node[search->parent[number]];
        tree.retained[node] += node_size(graph, node);
        tree.retained[dominator] += tree.retained[node];
        tree.next_sibling[node] = dominator + 1;
    }
    // Siblings in the order of their nodes are walked through memory, rather than all over it.
    for (Node node = count; --node != ROOT_NODE;) {
        if (!tree.next_sibling[node]) continue;
        Node dominator = tree.next_sibling[node] - 1;
        tree.next_sibling[node] = tree.first_child[dominator];
        tree.first_child[dominator] = node;
    }
    return tree;
}

DominatorTree dominator_tree_of(const ObjectGraph *graph) {
    uint32_t count = graph->nodes.count;
    Search search = {.node = new_numbers(count),
                     .parent = new_numbers(count),
                     .semidominator = new_numbers(count),
                     .first_back_edge = new_numbers(count)};
    search_depth_first(graph, &search);
    find_semidominators(&search);
    free(search.first_back_edge);
    VECTOR_FREE(&search.back_edges);
    find_dominators(&search);
    free(search.semidominator);
    DominatorTree tree = link_tree(graph, &search);
    free(search.node);
    free(search.parent);
    return tree;
}

void dominator_tree_free(DominatorTree *tree) {
    free(tree->first_child);
    free(tree->next_sibling);
    free(tree->retained);
}
