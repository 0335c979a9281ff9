// switches.c: tableswitch and lookupswitch, as tests for a dominant case, jump tables and binary search by weight.
#include "compiler/builder/builder.h"

enum { MIN_TABLE_RANGES = 5, MAX_TABLE_ENTRIES_PER_RANGE = 12, MAX_TABLE_LENGTH = 4096 };
// A case that has not been seen is left out only if the switch has run this often for each case that has.
enum { MIN_COUNT_PER_SEEN_CASE = 64 };
// A case that is taken this often is tested for first.
#define DOMINANT_SHARE 0.6f

typedef struct {
    int bci;
    int counter;  // The profile counts all the cases with one target in the first one's cell.
    int range_count;
    float weight;
    Join paths;
    uint32_t successor;  // In the table being built, plus one.
} Destination;

// The ranges cover all ints, in order.
typedef struct {
    int64_t low, high;
    Destination *destination;
} KeyRange;

typedef struct {
    Builder *builder;
    Instruction *key;
    Destination *destinations, **by_block, unseen;
    int destination_count;
    KeyRange *ranges;
    int range_count;
} Dispatch;

#define FOR_EACH_DESTINATION(dispatch, each)           \
    for (Destination *each = (dispatch)->destinations; \
         each < (dispatch)->destinations + (dispatch)->destination_count; each++)

static float weight_of(const KeyRange *range) {
    return range->destination->weight / (float)range->destination->range_count;
}

static float total_weight(const KeyRange *ranges, int count) {
    float total = 0;
    for (int index = 0; index < count; index++) total += weight_of(&ranges[index]);
    return total;
}

static Destination *destination_for(Dispatch *dispatch, int bci, int counter) {
    Destination **known = &dispatch->by_block[flow_block_index_at(dispatch->builder->scope->outline->flow, bci)];
    if (!*known) {
        *known = &dispatch->destinations[dispatch->destination_count++];
        **known = (Destination){.bci = bci, .counter = counter, .weight = 1};
    }
    return *known;
}

static void weigh_destinations(Dispatch *dispatch) {
    Builder *builder = dispatch->builder;
    const uint32_t *counts = is_constant(dispatch->key) ? NULL : profile_at(builder, builder->scope->bci);
    if (!counts) return;
    float total = 0, seen = 0;
    FOR_EACH_DESTINATION(dispatch, each) {
        total += each->weight = (float)counts[each->counter];
        seen += each->weight > 0;
    }
    bool prunes = builder->prunes && total > seen * MIN_COUNT_PER_SEEN_CASE && !has_trapped(builder, TRAP_UNREACHED);
    FOR_EACH_DESTINATION(dispatch, each) {
        if (each->weight == 0 && !prunes) each->weight = 1;
    }
}

static void add_range(Dispatch *dispatch, int64_t low, int64_t high, Destination *destination) {
    if (low > high) return;
    if (destination->weight == 0) destination = &dispatch->unseen;
    if (dispatch->range_count && dispatch->ranges[dispatch->range_count - 1].destination == destination) {
        dispatch->ranges[dispatch->range_count - 1].high = high;
        return;
    }
    dispatch->ranges[dispatch->range_count++] = (KeyRange){low, high, destination};
    destination->range_count++;
}

static void find_ranges(Dispatch *dispatch, const Switch *cases) {
    Destination *fallback = destination_for(dispatch, cases->default_target, cases->case_count);
    for (int index = 0; index < cases->case_count; index++)
        destination_for(dispatch, switch_target(cases, index), index);
    weigh_destinations(dispatch);
    int64_t next = INT32_MIN;
    for (int index = 0; index < cases->case_count; index++) {
        int64_t key = switch_key(cases, index);
        add_range(dispatch, next, key - 1, fallback);
        add_range(dispatch, key, key, destination_for(dispatch, switch_target(cases, index), index));
        next = key + 1;
    }
    add_range(dispatch, next, INT32_MAX, fallback);
}

static Test key_lies_in(const Dispatch *dispatch, int64_t low, int64_t high) {
    Builder *builder = dispatch->builder;
    if (low == high) return test_of(dispatch->key, IF_EQUAL, int_constant(builder, low));
    Instruction *distance = add_binary(builder, IR_SUBTRACT, dispatch->key, int_constant(builder, low));
    return test_of(distance, IF_BELOW_OR_EQUAL, int_constant(builder, high - low));
}

static void add_table(Dispatch *dispatch, const KeyRange *ranges, int count) {
    Builder *builder = dispatch->builder;
    if (!is_reachable(builder)) return;
    int64_t low = ranges[0].low;
    Instruction *index = add_binary(builder, IR_SUBTRACT, dispatch->key, int_constant(builder, low));
    Instruction *jump = make(builder, IR_SWITCH, IR_VOID, INPUTS(index));
    jump->table.length = (uint32_t)(ranges[count - 1].high - low + 1);
    jump->table.targets = ARENA_ARRAY(builder->arena, uint16_t, jump->table.length);
    uint32_t successor_count = 0;
    for (const KeyRange *range = ranges; range < ranges + count; range++) {
        if (!range->destination->successor) range->destination->successor = ++successor_count;
        for (int64_t key = range->low; key <= range->high; key++)
            jump->table.targets[key - low] = (uint16_t)(range->destination->successor - 1);
    }
    Path from = suspend(builder);
    block_terminate(builder->graph, from.block, jump, successor_count);
    float total = total_weight(ranges, count);
    for (const KeyRange *range = ranges; range < ranges + count; range++) {
        Destination *destination = range->destination;
        if (!destination->successor) continue;
        float probability = MINIMUM(destination->weight / total, 1);
        join_path(builder, &destination->paths, new_successor(builder, from, destination->successor - 1, probability),
                  NULL);
        destination->successor = 0;
    }
}

static bool suits_table(const Dispatch *dispatch, const KeyRange *ranges, int count) {
    int64_t length = ranges[count - 1].high - ranges[0].low + 1;
    return count >= MIN_TABLE_RANGES && length <= MINIMUM(count * MAX_TABLE_ENTRIES_PER_RANGE, MAX_TABLE_LENGTH) &&
           !is_constant(dispatch->key);
}

// The key is known to lie in one of the ranges.
static void select_range(Dispatch *dispatch, const KeyRange *ranges, int count) {
    Builder *builder = dispatch->builder;
    if (!is_reachable(builder)) return;
    const KeyRange *last = &ranges[count - 1];
    float total = total_weight(ranges, count);
    if (count == 1) {
        join(builder, &ranges->destination->paths, NULL);
    } else if (count >= 3 && ranges->destination == last->destination &&
               (count == 3 || suits_table(dispatch, ranges + 1, count - 2))) {
        Test is_outside = test_negated(key_lies_in(dispatch, ranges[1].low, last[-1].high));
        join_if(builder, is_outside, (weight_of(ranges) + weight_of(last)) / total, &last->destination->paths, NULL);
        select_range(dispatch, ranges + 1, count - 2);
    } else if (suits_table(dispatch, ranges, count)) {
        add_table(dispatch, ranges, count);
    } else {
        int middle = 1;
        float below = weight_of(ranges);
        // A wide range at either end is cut off if that leaves a table; otherwise the weight is halved.
        if (count > 2 && suits_table(dispatch, ranges, count - 1))
            below = total_weight(ranges, middle = count - 1);
        else if (count > 2 && !suits_table(dispatch, ranges + 1, count - 2))
            for (; middle < count - 1 && below + weight_of(&ranges[middle]) / 2 < total / 2; middle++)
                below += weight_of(&ranges[middle]);
        Path lower =
            split(builder, test_of(dispatch->key, IF_LESS, int_constant(builder, ranges[middle].low)), below / total);
        select_range(dispatch, ranges + middle, count - middle);
        resume(builder, lower);
        select_range(dispatch, ranges, middle);
    }
}

static void test_dominant_range(Dispatch *dispatch) {
    float total = total_weight(dispatch->ranges, dispatch->range_count);
    for (const KeyRange *range = dispatch->ranges + 1; range < dispatch->ranges + dispatch->range_count - 1; range++) {
        Destination *destination = range->destination;
        if (dispatch->range_count <= 3 || destination->range_count > 1 || destination->weight < DOMINANT_SHARE * total)
            continue;
        join_if(dispatch->builder, key_lies_in(dispatch, range->low, range->high), destination->weight / total,
                &destination->paths, NULL);
        destination->weight = dispatch->unseen.weight;
    }
}

void build_switch(Builder *builder) {
    const Scope *scope = builder->scope;
    Switch cases = bytecode_switch(scope->code, scope->bci);
    Dispatch dispatch = {
        .builder = builder,
        .key = pop(builder),
        .destinations = ARENA_ARRAY(builder->arena, Destination, cases.case_count + 1),
        .by_block = ARENA_ARRAY(builder->arena, Destination *, scope->outline->flow->block_count),
        .unseen.weight = 0.01f,
        .ranges = ARENA_ARRAY(builder->arena, KeyRange, 2 * cases.case_count + 1),
    };
    find_ranges(&dispatch, &cases);
    test_dominant_range(&dispatch);
    select_range(&dispatch, dispatch.ranges, dispatch.range_count);

    merge(builder, &dispatch.unseen.paths, IR_VOID);
    add_deoptimization(builder, TRAP_UNREACHED);
    FOR_EACH_DESTINATION(&dispatch, each) {
        merge(builder, &each->paths, IR_VOID);
        add_count(builder, scope->bci, (size_t)each->counter * sizeof(uint32_t));
        go_to(builder, each->bci);
    }
}
