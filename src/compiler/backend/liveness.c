// liveness.c: finds where each value is used and where it dies, and notes which registers it would like.
//
// One backward scan of the instructions leaves each block with the list of values that it mentions. The data flow then
// runs over those lists, with bits only for the values that outlive their block.
#include "compiler/backend/generator.h"

typedef struct {
    Generator *generator;
    Block *block;
    uint32_t mark;  // Of the current block, on lifetimes and on states.
    VECTOR(LastUse) mentions;
} Scan;

static void number_value(Generator *generator, Instruction *value) {
    Lifetime *lifetime = lifetime_of(generator, value);
    if (lifetime->number) return;
    lifetime->number = generator->numbered.count;
    VECTOR_PUSH(&generator->numbered, value);
}

static ALWAYS_INLINE void mention(Scan *scan, Instruction *value, Position position) {
    Lifetime *lifetime = lifetime_of(scan->generator, value);
    if (lifetime->seen_in == scan->mark) return;
    lifetime->seen_in = scan->mark;
    if (value->block != scan->block || value->operation == IR_PHI) number_value(scan->generator, value);
    VECTOR_PUSH(&scan->mentions, (LastUse){value, position});
}

static void note_input(Scan *scan, Instruction *value, Position position) {
    if (!value || is_ubiquitous(value) || is_folded(scan->generator, value)) return;
    mention(scan, value, position);
    Lifetime *lifetime = lifetime_of(scan->generator, value);
    Use *use = ARENA_NEW(scan->generator->arena, Use);
    *use = (Use){lifetime->uses, position, scan->block->frequency};
    lifetime->uses = use;
}

// An access keeps an array in the frame alive, but needs no register for its address.
static void note_inputs(Scan *scan, const Instruction *user, Position position) {
    bool is_in_frame = has_property(user, IS_ACCESS) && is_stack_array(user->inputs[0]);
    if (is_in_frame) mention(scan, user->inputs[0], position);
    for (uint32_t index = is_in_frame; index < user->input_count; index++)
        note_input(scan, user->inputs[index], position);
}

static void note_state_value(Scan *scan, Instruction *value, Position position) {
    if (!value || is_ubiquitous(value)) return;
    if (value->operation != IR_VIRTUAL_OBJECT) {
        mention(scan, value, position);
        return;
    }
    Lifetime *lifetime = lifetime_of(scan->generator, value);
    if (lifetime->seen_in == scan->mark) return;
    lifetime->seen_in = scan->mark;
    for (uint32_t index = 0; index < value->input_count; index++)
        note_state_value(scan, value->inputs[index], position);
}

// A state that a later instruction of the block has shown keeps its values, and its callers', alive already.
static void note_state(Scan *scan, FrameState *state, Position position) {
    for (; state && state->mark != scan->mark; state = state->caller) {
        state->mark = scan->mark;
        uint32_t count = state_value_count(state);
        for (uint32_t index = 0; index < count; index++) note_state_value(scan, state->values[index], position);
    }
}

// A phi's input is used by the jump that leads to the phi.
static void note_phi_inputs(Scan *scan, Position position) {
    Block *successor = scan->block->successors[0];
    if (successor->first->operation != IR_PHI) return;
    uint32_t index = block_predecessor_index(successor, scan->block);
    bool is_scanned = plan_of(scan->generator, successor)->order > plan_of(scan->generator, scan->block)->order;
    FOR_EACH_PHI(successor, phi) {
        Instruction *input = phi->inputs[index];
        note_input(scan, input, position);
        Lifetime *lifetime = lifetime_of(scan->generator, input);
        lifetime->is_widened |= !is_scanned || lifetime_of(scan->generator, phi)->is_widened;
        if (input != phi && (!lifetime->phi || successor->id <= scan->block->id)) lifetime->phi = phi;
    }
}

// Scans an instruction together with those that are folded into it, and returns the one before them.
static Instruction *scan_instruction(Scan *scan, Instruction *instruction, Position position) {
    Generator *generator = scan->generator;
    Instruction *before = instruction;
    do {
        machine_prepare(generator, before);
        lifetime_of(generator, before)->definition = position;
        generator->site_count += before->state != NULL;
        note_state(scan, before->state, position + 1);
        before = before->previous;
    } while (before && is_folded(generator, before));

    if (instruction->type != IR_VOID && !is_ubiquitous(instruction)) mention(scan, instruction, position);
    if (instruction->operation == IR_PHI) return before;
    if (machine_destroys_registers(generator, instruction)) plan_of(generator, scan->block)->first_call = position;
    if (instruction->operation == IR_JUMP) note_phi_inputs(scan, position);
    for (const Instruction *part = instruction; part != before; part = part->previous)
        note_inputs(scan, part, position);
    return before;
}

static void scan_blocks(Generator *generator) {
    Graph *graph = generator->graph;
    Scan scan = {.generator = generator, .mentions.arena = generator->arena};
    VECTOR_RESERVE(&scan.mentions, 2 * graph->instruction_count);
    Position position = (graph->instruction_count + 1) * POSITION_STEP;
    for (uint32_t order = graph->block_count; order-- > 0;) {
        scan.block = generator->order[order];
        scan.mark = graph_new_mark(graph);
        BlockPlan *plan = plan_of(generator, scan.block);
        plan->first_call = NEVER;
        plan->end = position - 1;
        plan->death_count = scan.mentions.count;
        for (Instruction *instruction = scan.block->last; instruction;)
            instruction = scan_instruction(&scan, instruction, position -= POSITION_STEP);
        plan->start = position;
        plan->death_count = scan.mentions.count - plan->death_count;
    }

    LastUse *mentions = scan.mentions.items;
    for (uint32_t order = graph->block_count; order-- > 0;) {
        BlockPlan *plan = plan_of(generator, generator->order[order]);
        plan->deaths = mentions;
        mentions += plan->death_count;
    }
    generator->global_count = generator->numbered.count;
}

// `live` is empty.
static void find_live_out(const Generator *generator, const Block *block, Bitset *live) {
    for (uint32_t index = 0; index < block->successor_count; index++)
        value_set_add_to(&plan_of(generator, block->successors[index])->live_in, live);
}

static bool update_live_in(const Generator *generator, const Block *block, Bitset *live) {
    BlockPlan *plan = plan_of(generator, block);
    find_live_out(generator, block, live);
    for (uint32_t index = 0; index < plan->death_count; index++) {
        const Instruction *value = plan->deaths[index].value;
        uint32_t number = lifetime_of(generator, value)->number;
        if (value->block == block)
            bitset_remove(live, number);
        else
            bitset_add(live, number);
    }
    return value_set_take(generator->arena, &plan->live_in, live);
}

// Another round is needed only if a block changed after a predecessor had read it.
static bool is_target_of_back_edge(const Block *block) {
    for (uint32_t index = 0; index < block->predecessor_count; index++)
        if (block->predecessors[index]->id >= block->id) return true;
    return false;
}

// Only a value's first call on a path stores it, and in a loop only the first round does.
static void weigh_call(const Generator *generator, const Block *block, const Bitset *live_out) {
    BlockPlan *plan = plan_of(generator, block);
    if (block->dominator && block->id > 0) {
        const BlockPlan *above = plan_of(generator, block->dominator);
        plan->calling_dominator = above->first_call != NEVER ? block->dominator : above->calling_dominator;
    }
    if (plan->first_call == NEVER || plan->is_cold) return;

    FOR_EACH_VALUE_WORD(&plan->live_in, word) {
        FOR_EACH_NUMBER_IN(word, live_out->words[word->index], number) {
            const Instruction *value = generator->numbered.items[number];
            if (plan->calling_dominator && plan->calling_dominator->id > value->block->id) continue;
            float frequency = block->frequency;
            for (const Loop *loop = block->loop; loop && loop->header->id > value->block->id; loop = loop->parent)
                frequency = MINIMUM(frequency, loop->header->dominator->frequency);
            lifetime_of(generator, value)->call_frequency += frequency;
        }
    }
}

static void keep_only_deaths(const Generator *generator, const Block *block, const Bitset *live) {
    BlockPlan *plan = plan_of(generator, block);
    uint32_t count = 0;
    for (uint32_t index = 0; index < plan->death_count; index++)
        if (!bitset_contains(live, lifetime_of(generator, plan->deaths[index].value)->number))
            plan->deaths[count++] = plan->deaths[index];
    plan->death_count = count;
}

static void find_last_blocks(const Generator *generator, Bitset *seen) {
    for (uint32_t id = generator->graph->block_count; id-- > 0;) {
        FOR_EACH_VALUE_WORD(&generator->plans[id].live_in, word) {
            FOR_EACH_NUMBER_IN(word, ~seen->words[word->index], number) {
                lifetime_of(generator, generator->numbered.items[number])->last_block = id;
            }
            seen->words[word->index] |= word->bits;
        }
    }
}

static void find_loop_ends(const Generator *generator) {
    const Graph *graph = generator->graph;
    for (uint32_t index = 0; index < graph->loop_count; index++) {
        const Loop *loop = graph->loops[index];
        BlockPlan *header = plan_of(generator, loop->header);
        uint32_t last = header->order;
        while (last + 1 < graph->block_count && loop_contains(loop, generator->order[last + 1]) &&
               plan_of(generator, generator->order[last + 1])->is_cold == header->is_cold)
            last++;
        header->loop_end = plan_of(generator, generator->order[last])->end;
    }
}

void analyze_liveness(Generator *generator) {
    Graph *graph = generator->graph;
    VECTOR_PUSH(&generator->numbered, NULL);
    scan_blocks(generator);

    Bitset live = bitset_new(generator->arena, generator->global_count);
    for (bool repeat = true; repeat;) {
        repeat = false;
        for (uint32_t id = graph->block_count; id-- > 0;)
            if (update_live_in(generator, graph->blocks[id], &live) && is_target_of_back_edge(graph->blocks[id]))
                repeat = true;
    }
    FOR_EACH_BLOCK(graph, block) {
        find_live_out(generator, block, &live);
        keep_only_deaths(generator, block, &live);
        weigh_call(generator, block, &live);
        bitset_clear(&live);
    }
    find_last_blocks(generator, &live);
    find_loop_ends(generator);
}
