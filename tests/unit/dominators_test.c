// Dominators and retained sizes of random graphs, against their definition.
#include "base/hash.h"
#include "service/analysis/dominators.h"
#include "testing.h"

enum { MAX_NODES = 40 };

static uint32_t below(uint64_t *seed, uint32_t limit) { return (uint32_t)(hash_combine(0, ++*seed) % limit); }

static void make_random_graph(ObjectGraph *graph, uint64_t *seed) {
    object_graph_initialize(graph);
    uint32_t count = 2 + below(seed, MAX_NODES - 1), degree = 2 + below(seed, 3);
    for (uint32_t roots = 1 + below(seed, 3); roots; roots--)
        object_graph_add_root(graph, 1 + below(seed, count - 1), (GraphRoot){0});
    for (Node node = 1; node < count; node++) {
        object_graph_add_node(graph, 0, 8UL * (1 + below(seed, 1000)));
        for (uint32_t edges = below(seed, degree + 1); edges; edges--)
            object_graph_add_edge(graph, 1 + below(seed, count - 1), 0);
    }
}

static uint64_t reachable_size(const ObjectGraph *graph, Node node, bool *is_seen) {
    if (is_seen[node]) return 0;
    is_seen[node] = true;
    uint64_t size = node_size(graph, node);
    for (uint32_t edge = node_edges_start(graph, node); edge < node_edges_end(graph, node); edge++)
        size += reachable_size(graph, graph->edges.items[edge], is_seen);
    return size;
}

static void a_node_retains_what_would_go_with_it(UNUSED void **state) {
    uint64_t seed = 0;
    for (int round = 0; round < 3000; round++) {
        ObjectGraph graph;
        make_random_graph(&graph, &seed);
        DominatorTree tree = dominator_tree_of(&graph);
        uint64_t all = reachable_size(&graph, ROOT_NODE, (bool[MAX_NODES]){0});
        for (Node node = 0; node < graph.nodes.count; node++) {
            bool is_seen[MAX_NODES] = {0};
            is_seen[node] = true;
            assert_int_equal(tree.retained[node], all - reachable_size(&graph, ROOT_NODE, is_seen));
        }
        dominator_tree_free(&tree);
        object_graph_free(&graph);
    }
}

// With recursion this would overflow the stack, and with a plain walk up the tree it would take hours.
static void a_long_list_whose_items_are_also_in_a_table(UNUSED void **state) {
    enum { LENGTH = 1000000, TABLE = 2 * LENGTH + 1 };
    ObjectGraph graph;
    object_graph_initialize(&graph);
    object_graph_add_root(&graph, 1, (GraphRoot){0});
    object_graph_add_root(&graph, TABLE, (GraphRoot){0});
    for (Node link = 1; link < TABLE; link += 2) {
        object_graph_add_node(&graph, 0, 16);
        object_graph_add_edge(&graph, link + 1, 0);
        if (link + 2 < TABLE) object_graph_add_edge(&graph, link + 2, 0);
        object_graph_add_node(&graph, 0, 8);
    }
    object_graph_add_node(&graph, 0, 8);
    for (Node item = 2; item < TABLE; item += 2) object_graph_add_edge(&graph, item, 0);

    DominatorTree tree = dominator_tree_of(&graph);
    assert_int_equal(tree.retained[1], 16 * LENGTH);
    assert_int_equal(tree.retained[TABLE], 8);
    dominator_tree_free(&tree);
    object_graph_free(&graph);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_node_retains_what_would_go_with_it),
        cmocka_unit_test(a_long_list_whose_items_are_also_in_a_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
