#include "service/analysis/holders.h"

#include "base/string_map.h"

enum { MAX_DEPTH = 40, SMALLEST_SHARE = 200 };

typedef VECTOR(Node) Nodes;

typedef struct {
    uint32_t type;
    uint64_t retained;
    Nodes members;
} Group;

typedef VECTOR(Group) Groups;

typedef struct {
    const ObjectGraph *graph;
    const DominatorTree *tree;
    Arena *arena;
    uint32_t *namesake;  // For each type, the first one with its name: loaders may each have their copy of a class.
    uint32_t *group_of;  // For each type, one more than its index among the groups being gathered.
} Merger;

static uint32_t type_of(const Merger *merger, Node node) {
    return merger->namesake[merger->graph->nodes.items[node].type];
}

static void add_to_group(Merger *merger, Groups *groups, Node node) {
    uint32_t type = type_of(merger, node);
    if (!merger->group_of[type]) {
        VECTOR_PUSH(groups, (Group){.type = type});
        merger->group_of[type] = groups->count;
    }
    Group *group = &groups->items[merger->group_of[type] - 1];
    group->retained += merger->tree->retained[node];
    VECTOR_PUSH(&group->members, node);
}

// Adds the children of its own type to the group, and returns the others.
static Groups gather_children(Merger *merger, Group *group) {
    Groups children = {0};
    for (uint32_t index = 0; index < group->members.count; index++) {
        for (Node child = merger->tree->first_child[group->members.items[index]]; child;
             child = merger->tree->next_sibling[child]) {
            if (type_of(merger, child) == group->type)
                VECTOR_PUSH(&group->members, child);
            else
                add_to_group(merger, &children, child);
        }
    }
    VECTOR_FOR_EACH(&children, child) merger->group_of[child->type] = 0;
    return children;
}

static Node *largest_member(const Merger *merger, const Group *group) {
    Node *largest = group->members.items;
    VECTOR_FOR_EACH(&group->members, member) {
        if (merger->tree->retained[*member] > merger->tree->retained[*largest]) largest = member;
    }
    return largest;
}

// An object that outweighs all its siblings of the same type is not one of a kind with them.
static void split_off_giants(const Merger *merger, Groups *groups) {
    for (uint32_t index = groups->count; index--;) {
        Group *group = &groups->items[index];
        Node *largest = largest_member(merger, group);
        Group giant = {group->type, merger->tree->retained[*largest], {0}};
        if (group->members.count == 1 || giant.retained < group->retained / 4 * 3) continue;
        VECTOR_PUSH(&giant.members, *largest);
        *largest = VECTOR_POP(&group->members);
        group->retained -= giant.retained;
        VECTOR_PUSH(groups, giant);
    }
}

static Node choose_example(const Merger *merger, const Group *group) {
    Node largest = *largest_member(merger, group);
    bool stands_out = merger->tree->retained[largest] >= group->retained / 10;
    return stands_out ? largest : group->members.items[group->members.count / 2];
}

static int compare_weights(const void *left, const void *right) {
    const Holder *first = left, *second = right;
    return first->weight == second->weight  ? strcmp(first->name, second->name)
           : first->weight < second->weight ? 1
                                            : -1;
}

static void sort_children(Holder *holder) {
    if (holder->children.count) qsort(holder->children.items, holder->children.count, sizeof *holder, compare_weights);
}

static Holder merge(Merger *merger, Group *group, int depth) {
    const NodeType *type = &merger->graph->types.items[group->type];
    Holder holder = {.name = arena_strdup(merger->arena, type->name),
                     .kind = type->kind,
                     .retained = group->retained,
                     .weight = (int64_t)group->retained,
                     .example = choose_example(merger, group),
                     .children.arena = merger->arena};
    Groups children = gather_children(merger, group);
    split_off_giants(merger, &children);
    VECTOR_FOR_EACH(&group->members, member) {
        holder.count += node_type(merger->graph, *member)->multiplicity;
        holder.shallow += node_size(merger->graph, *member);
    }
    VECTOR_FREE(&group->members);

    VECTOR_FOR_EACH(&children, child) {
        if (depth < MAX_DEPTH && child->retained > merger->tree->retained[ROOT_NODE] / SMALLEST_SHARE)
            VECTOR_PUSH(&holder.children, merge(merger, child, depth + 1));
        VECTOR_FREE(&child->members);
    }
    VECTOR_FREE(&children);
    sort_children(&holder);
    return holder;
}

Holder holders_of(const ObjectGraph *graph, const DominatorTree *tree, Arena *arena) {
    AUTO_FREE uint32_t *namesake = checked_calloc(graph->types.count, sizeof *namesake);
    AUTO_FREE uint32_t *group_of = checked_calloc(graph->types.count, sizeof *group_of);
    StringMap first_types = {0};
    for (uint32_t type = 1; type < graph->types.count; type++) {
        const char *name = graph->types.items[type].name;
        namesake[type] = low_address(string_map_get(&first_types, name));
        if (!namesake[type]) string_map_put(&first_types, name, low_pointer(namesake[type] = type));
    }
    string_map_free(&first_types);

    Group roots = {.retained = tree->retained[ROOT_NODE]};
    VECTOR_PUSH(&roots.members, ROOT_NODE);
    return merge(&(Merger){graph, tree, arena, namesake, group_of}, &roots, 0);
}

// The holder of that name that comes after `skipped` others, or NULL.
static const Holder *child_named(const Holder *parent, const char *name, uint32_t skipped) {
    VECTOR_FOR_EACH(&parent->children, child) {
        if (!strcmp(child->name, name) && !skipped--) return child;
    }
    return NULL;
}

void holders_compare(Holder *holder, const Holder *earlier) {
    holder->weight = (int64_t)(holder->retained - earlier->retained);
    VECTOR_FOR_EACH(&holder->children, child) {
        const Holder *match = child_named(earlier, child->name, child != child_named(holder, child->name, 0));
        if (match) holders_compare(child, match);
    }
    sort_children(holder);
}
