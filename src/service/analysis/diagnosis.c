#include "service/analysis/diagnosis.h"

#include "base/string_map.h"

#define SMALLEST_SUSPECT ((int64_t)(2 * MB))

enum {
    MAX_SUSPECTS = 3,
    MAX_CONTENTS = 4,
    SUSPECT_PERCENT = 15,  // Of the heap.
    VERDICT_PERCENT = 30,
    DESCENT_PERCENT = 70,  // Of its weight, that a holder must owe to one child for that child to be the cause.
    SPREAD_FACTOR = 8,     // A child this many times as numerous as its parent is the parent's items.
    MANY_LOADERS = 10,
    TOO_MANY_LOADERS = 1000,
};

// ---- Totals ----

typedef struct {
    TypeTotals totals;
    StringMap places;  // One more than each name's index.
} Tally;

static void tally_add(Tally *tally, const char *name, int64_t count, int64_t bytes) {
    uint32_t place = low_address(string_map_get(&tally->places, name));
    if (!place) {
        VECTOR_PUSH(&tally->totals, (TypeTotal){.name = arena_strdup(tally->totals.arena, name)});
        string_map_put(&tally->places, VECTOR_LAST(&tally->totals).name, low_pointer(place = tally->totals.count));
    }
    tally->totals.items[place - 1].count += count;
    tally->totals.items[place - 1].bytes += bytes;
}

static int compare_totals(const void *left, const void *right) {
    const TypeTotal *first = left, *second = right;
    return first->bytes == second->bytes ? strcmp(first->name, second->name) : first->bytes < second->bytes ? 1 : -1;
}

static TypeTotals tally_finish(Tally *tally) {
    string_map_free(&tally->places);
    if (tally->totals.count) qsort(tally->totals.items, tally->totals.count, sizeof(TypeTotal), compare_totals);
    return tally->totals;
}

// Returns the totals of each of the graph's types, which the caller frees.
static TypeTotal *count_objects(const RootPaths *paths, Diagnosis *diagnosis) {
    const ObjectGraph *graph = paths->graph;
    TypeTotal *by_type = checked_calloc(graph->types.count, sizeof *by_type);
    for (Node node = ROOT_NODE + 1; node < graph->nodes.count; node++) {
        TypeTotal *total = root_paths_reach(paths, node) ? &by_type[graph->nodes.items[node].type] : &diagnosis->dead;
        total->count += node_type(graph, node)->multiplicity;
        total->bytes += (int64_t)node_size(graph, node);
    }
    Tally tally = {.totals.arena = &diagnosis->arena};
    for (uint32_t index = 0; index < graph->types.count; index++) {
        const NodeType *type = &graph->types.items[index];
        TypeTotal total = by_type[index];
        if (total.count)
            tally_add(&tally, type->kind == NODE_CLASS ? "java.lang.Class" : type->name, total.count, total.bytes);
        diagnosis->live.count += total.count;
        diagnosis->live.bytes += total.bytes;
    }
    diagnosis->histogram = tally_finish(&tally);
    return by_type;
}

static void compare_with(Diagnosis *diagnosis, const Diagnosis *earlier) {
    diagnosis->is_comparison = true;
    holders_compare(&diagnosis->holders, &earlier->holders);
    Tally tally = {.totals.arena = &diagnosis->arena};
    VECTOR_FOR_EACH(&diagnosis->histogram, total) tally_add(&tally, total->name, total->count, total->bytes);
    VECTOR_FOR_EACH(&earlier->histogram, total) tally_add(&tally, total->name, -total->count, -total->bytes);
    TypeTotals all = tally_finish(&tally);
    diagnosis->growth.arena = &diagnosis->arena;
    VECTOR_FOR_EACH(&all, total) {
        if (total->count || total->bytes) VECTOR_PUSH(&diagnosis->growth, *total);
    }
}

// ---- Suspects ----

static void tally_contents(Tally *tally, const Holder *holder) {
    VECTOR_FOR_EACH(&holder->children, child) {
        tally_add(tally, child->name, child->count, (int64_t)child->shallow);
        tally_contents(tally, child);
    }
}

static bool is_share_of(int64_t part, int percent, int64_t whole) { return part >= whole / 100 * percent; }

// The most numerous child, if the holder's memory spreads over it.
static uint32_t count_items(const Holder *holder) {
    uint32_t most = 0;
    VECTOR_FOR_EACH(&holder->children, child) {
        if (is_share_of(child->weight, SUSPECT_PERCENT, holder->weight)) most = MAXIMUM(most, child->count);
    }
    return most / SPREAD_FACTOR >= holder->count ? most : 0;
}

static Suspect follow(const Holder *holder, const RootPaths *paths, Arena *arena) {
    // An array is named by the collection that owns it.
    const Holder *owner = holder;
    while ((holder->kind == NODE_CLASS || !count_items(holder)) && holder->children.count &&
           is_share_of(holder->children.items[0].weight, DESCENT_PERCENT, holder->weight)) {
        const Holder *parent = holder;
        holder = parent->children.items;
        owner = holder->kind == NODE_ARRAY && parent->kind == NODE_INSTANCE ? parent : holder;
    }
    Tally tally = {.totals.arena = arena};
    tally_contents(&tally, owner);
    Suspect suspect = {owner, count_items(holder), tally_finish(&tally), root_path_to(paths, owner->example, arena)};
    suspect.contents.count = MINIMUM(suspect.contents.count, MAX_CONTENTS);
    return suspect;
}

static void find_suspects(const RootPaths *paths, Diagnosis *diagnosis) {
    diagnosis->suspects.arena = &diagnosis->arena;
    if (diagnosis->holders.weight < SMALLEST_SUSPECT) return;
    VECTOR_FOR_EACH(&diagnosis->holders.children, holder) {
        if (diagnosis->suspects.count < MAX_SUSPECTS && holder->weight >= SMALLEST_SUSPECT &&
            is_share_of(holder->weight, SUSPECT_PERCENT, diagnosis->holders.weight))
            VECTOR_PUSH(&diagnosis->suspects, follow(holder, paths, &diagnosis->arena));
    }
}

// The instance that comes after `skipped` others, counting from the roots; ROOT_NODE if there is none.
static Node find_instance(const RootPaths *paths, const char *name, uint32_t skipped) {
    const ObjectGraph *graph = paths->graph;
    AUTO_FREE bool *matches = checked_calloc(graph->types.count, sizeof *matches);
    for (uint32_t type = 0; type < graph->types.count; type++)
        matches[type] = !strcmp(graph->types.items[type].name, name);
    for (uint32_t index = 0; index < paths->reached_count; index++)
        if (matches[graph->nodes.items[paths->order[index]].type] && !skipped--) return paths->order[index];
    return ROOT_NODE;
}

// The JDK makes a loader for each method that is called by reflection, which is no leak.
static TypeTotal most_numerous(const ObjectGraph *graph, const TypeTotal *by_type, NodeKind kind, Arena *arena) {
    Tally tally = {.totals.arena = arena};
    for (uint32_t index = 0; index < graph->types.count; index++) {
        const NodeType *type = &graph->types.items[index];
        if (type->kind == kind && by_type[index].count && !strstr(type->name, "jdk.internal.reflect."))
            tally_add(&tally, type->name, by_type[index].count, by_type[index].count);
    }
    TypeTotals totals = tally_finish(&tally);
    return totals.count ? totals.items[0] : (TypeTotal){0};
}

static void find_loaders(const RootPaths *paths, const TypeTotal *by_type, Diagnosis *diagnosis) {
    Arena *arena = &diagnosis->arena;
    TypeTotal loaders = most_numerous(paths->graph, by_type, NODE_LOADER, arena);
    if (loaders.count < MANY_LOADERS) return;
    TypeTotal classes = most_numerous(paths->graph, by_type, NODE_CLASS, arena);
    // The nearest loader is likely to be the one still in use.
    Node typical = find_instance(paths, loaders.name, MANY_LOADERS / 2);
    if (!typical) typical = find_instance(paths, loaders.name, 0);
    diagnosis->loaders = (LoaderSuspect){loaders.name, (uint32_t)loaders.count, classes.name, (uint32_t)classes.count,
                                         root_path_to(paths, typical, arena)};
}

static Verdict judge(const Diagnosis *diagnosis, const Diagnosis *earlier) {
    const LoaderSuspect *loaders = &diagnosis->loaders;
    bool loaders_pile_up = loaders->repeat_count >= MANY_LOADERS || loaders->count >= TOO_MANY_LOADERS;
    if (loaders_pile_up && (!earlier || loaders->count > earlier->loaders.count)) return VERDICT_LOADER_LEAK;
    if (diagnosis->holders.weight < SMALLEST_SUSPECT * (earlier ? 1 : 2)) return VERDICT_STEADY;

    const Suspect *suspect = diagnosis->suspects.items;
    if (!diagnosis->suspects.count || !is_share_of(suspect->holder->weight, VERDICT_PERCENT, diagnosis->holders.weight))
        return VERDICT_SPREAD;
    if (suspect->path.method) return VERDICT_IN_USE;
    return suspect->item_count || suspect->holder->count >= SPREAD_FACTOR || earlier ? VERDICT_LEAK
                                                                                     : VERDICT_LARGE_OBJECT;
}

void diagnose(const ObjectGraph *graph, const Diagnosis *earlier, const char *wanted_type, Diagnosis *diagnosis) {
    *diagnosis = (Diagnosis){0};
    DominatorTree tree = dominator_tree_of(graph);
    diagnosis->holders = holders_of(graph, &tree, &diagnosis->arena);
    dominator_tree_free(&tree);

    RootPaths paths = root_paths_of(graph);
    AUTO_FREE TypeTotal *by_type = count_objects(&paths, diagnosis);
    if (earlier) compare_with(diagnosis, earlier);
    find_suspects(&paths, diagnosis);
    find_loaders(&paths, by_type, diagnosis);
    Node wanted = wanted_type ? find_instance(&paths, wanted_type, 0) : ROOT_NODE;
    if (wanted) diagnosis->wanted_path = root_path_to(&paths, wanted, &diagnosis->arena);
    root_paths_free(&paths);
    diagnosis->verdict = judge(diagnosis, earlier);
}
