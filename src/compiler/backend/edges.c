// edges.c: decides where values are on entry to each block, and moves them there along its edges.
//
// A block with one predecessor inherits what that leaves. A merge mostly does too, from the first edge that is emitted,
// which is the likeliest. A loop header is planned for its loop, so that loads and stores stay outside.
#include "compiler/backend/allocator.h"

enum {
    CALL_SEARCH_BLOCKS = 12,  // How far a merge looks ahead for a call.
    NEAR_DISTANCE = 24,       // A stored value that is used within this distance is worth its register at a merge.
    SCRATCH_COUNT = 1,        // Registers that a loop leaves free for literals and temporaries.
};

// An entry state under construction, for the edge from the current block.
typedef struct {
    Generator *generator;
    Block *block;
    uint32_t edge;  // The index of phis' inputs.
    Instruction *registers[ALL_REGISTER_COUNT];
    RegisterSet occupied;
} Entry;

static uint32_t number_of(const Generator *generator, const Instruction *value) {
    return lifetime_of(generator, value)->number;
}

// What holds `value`, of the block being entered, at the end of the current one.
static Instruction *source_of(Instruction *value, const Block *block, uint32_t edge) {
    return value->operation == IR_PHI && value->block == block ? value->inputs[edge] : value;
}

static void put_in_register(Entry *entry, Instruction *value, int reg) {
    entry->registers[reg] = value;
    entry->occupied |= register_bit(reg);
    if (value->block == entry->block || is_loop_header(entry->block))
        lifetime_of(entry->generator, value)->wanted = register_bit(reg);
}

static void put_in_slot(Entry *entry, const Instruction *value) {
    bitset_add(&entry->generator->planned, number_of(entry->generator, value));
}

static bool keep_in_register(Entry *entry, Instruction *value) {
    int reg = register_of(entry->generator, source_of(value, entry->block, entry->edge));
    if (reg == NO_REGISTER || entry->occupied & register_bit(reg)) return false;
    put_in_register(entry, value, reg);
    return true;
}

static void put_in_free_register(Entry *entry, Instruction *value) {
    RegisterSet available = registers_for(value->type) & ~entry->occupied;
    if (available)
        put_in_register(entry, value, choose_register(entry->generator, available, value));
    else
        put_in_slot(entry, value);
}

// How often the value is used within a range of positions.
static float use_weight(const Generator *generator, const Instruction *value, Position start, Position end) {
    float weight = 0;
    for (const Use *use = lifetime_of(generator, value)->uses; use && use->position <= end; use = use->next)
        if (use->position >= start) weight += use->frequency + COLD_FREQUENCY;
    return weight;
}

// The position by which most paths from `block` have made a call, without leaving its loop; or NEVER.
static Position likely_call(const Generator *generator, const Block *block) {
    const BlockPlan *plan = plan_of(generator, block);
    Position end = block->loop ? plan_of(generator, block->loop->header)->loop_end : NEVER;
    uint32_t limit = generator->graph->block_count;
    if (!is_loop_header(block)) limit = MINIMUM(limit, plan->order + CALL_SEARCH_BLOCKS);

    float calling = 0;
    for (uint32_t order = plan->order; order < limit; order++) {
        const Block *later = generator->order[order];
        const BlockPlan *later_plan = plan_of(generator, later);
        if (later != block && later_plan->start > end) break;
        if (later_plan->first_call == NEVER || !block_dominates(block, later)) continue;
        calling += later->frequency;
        if (calling >= block->frequency / 2) return later_plan->first_call;
    }
    return NEVER;
}

// Merges.

// Keeping a value in a register makes the other edges load it, and leaving it out makes them store it.
static bool is_worth_register(const Entry *entry, const Instruction *value, Position call) {
    const Generator *generator = entry->generator;
    Position start = plan_of(generator, entry->block)->start;
    if (call != NEVER) return use_weight(generator, value, start, call) > 0;
    if (value->block == entry->block || !is_stored(generator, value)) return true;
    return lifetime_of(generator, value)->wanted & generator->avoided ||
           use_weight(generator, value, start, start + NEAR_DISTANCE) > 0;
}

static void plan_merge(Entry *entry, Position call) {
    Generator *generator = entry->generator;
    FOR_EACH_REGISTER(reg, generator->occupied) {
        Instruction *value = generator->registers[reg];
        if (!is_live_in(generator, entry->block, value)) continue;
        if (!is_loop_header(entry->block) && is_worth_register(entry, value, call))
            put_in_register(entry, value, reg);
        else
            put_in_slot(entry, value);
    }

    Instruction *homeless[ALL_REGISTER_COUNT];
    uint32_t homeless_count = 0;
    FOR_EACH_PHI(entry->block, phi) {
        bool is_left_in_slot =
            is_slot(location_of(generator, phi->inputs[entry->edge])) && !is_loop_header(entry->block);
        if (is_left_in_slot || homeless_count == COUNT_OF(homeless) || !is_worth_register(entry, phi, call))
            put_in_slot(entry, phi);
        else if (!keep_in_register(entry, phi))
            homeless[homeless_count++] = phi;
    }
    for (uint32_t index = 0; index < homeless_count; index++) put_in_free_register(entry, homeless[index]);
}

// Loops without a likely call.

typedef struct {
    Instruction *value;
    float weight;
} Candidate;

typedef struct {
    int peak[2];  // The most values live at once: general, then floating.
    bool has_call;
} Pressure;

static void measure_block(const Generator *generator, const Block *block, Pressure *pressure) {
    const BlockPlan *plan = plan_of(generator, block);
    int live[2] = {0, 0};
    FOR_EACH_NUMBER(&plan->live_in, number) live[is_floating(generator->numbered.items[number]->type)]++;
    uint32_t deaths = plan->death_count;
    FOR_EACH_INSTRUCTION(block, instruction) {
        const Lifetime *lifetime = lifetime_of(generator, instruction);
        if (lifetime->is_folded || is_ubiquitous(instruction)) continue;
        for (; deaths > 0 && plan->deaths[deaths - 1].position <= lifetime->definition; deaths--)
            live[is_floating(plan->deaths[deaths - 1].value->type)]--;
        if (instruction->type != IR_VOID) live[is_floating(instruction->type)]++;
        for (int kind = 0; kind < 2; kind++) pressure->peak[kind] = MAXIMUM(pressure->peak[kind], live[kind]);
    }
    pressure->has_call |= plan->first_call != NEVER;
}

static Pressure measure_loop(const Generator *generator, const Block *header) {
    Pressure pressure = {{0, 0}, false};
    const BlockPlan *plan = plan_of(generator, header);
    for (uint32_t order = plan->order; order < generator->graph->block_count; order++) {
        if (plan_of(generator, generator->order[order])->start > plan->loop_end) break;
        measure_block(generator, generator->order[order], &pressure);
    }
    return pressure;
}

// Keeps the heaviest candidates, in order, and sends the rest to their slots.
typedef struct {
    Candidate best[ALL_REGISTER_COUNT];
    int count, capacity, offered;
} Ranking;

static void rank(Entry *entry, Ranking *ranking, Instruction *value) {
    const BlockPlan *plan = plan_of(entry->generator, entry->block);
    Candidate candidate = {value, use_weight(entry->generator, value, plan->start, plan->loop_end)};
    if (value->block == entry->block) candidate.weight *= 2;  // It would be stored as well as loaded.
    ranking->offered++;
    if (candidate.weight == 0 && is_slot(location_of(entry->generator, source_of(value, entry->block, entry->edge)))) {
        put_in_slot(entry, value);
        return;
    }
    int index = ranking->count++;
    for (; index > 0 && ranking->best[index - 1].weight < candidate.weight; index--)
        ranking->best[index] = ranking->best[index - 1];
    ranking->best[index] = candidate;
    if (ranking->count > ranking->capacity) put_in_slot(entry, ranking->best[--ranking->count].value);
}

static void plan_loop_registers(Entry *entry, bool floating, const Pressure *pressure) {
    Generator *generator = entry->generator;
    int capacity = __builtin_popcount(floating ? FLOAT_REGISTERS : GENERAL_REGISTERS) - SCRATCH_COUNT;
    Ranking ranking = {.capacity = capacity};
    FOR_EACH_NUMBER(&plan_of(generator, entry->block)->live_in, number) {
        Instruction *value = generator->numbered.items[number];
        if (is_floating(value->type) == floating) rank(entry, &ranking, value);
    }
    FOR_EACH_PHI(entry->block, phi) {
        if (is_floating(phi->type) == floating) rank(entry, &ranking, phi);
    }

    // The loop's own values need room too, but not at the price of every register that the header could fill.
    int excess = pressure->peak[floating] - capacity, room = ranking.offered - MAXIMUM(excess, 0);
    while (ranking.count > MAXIMUM(room, 0) &&
           (ranking.count > capacity / 2 || ranking.best[ranking.count - 1].weight == 0))
        put_in_slot(entry, ranking.best[--ranking.count].value);

    int homeless_count = 0;
    for (int index = 0; index < ranking.count; index++) {
        Instruction *value = ranking.best[index].value;
        // An invariant that the loop may have to give up is stored now, once.
        if (value->block != entry->block && (ranking.count > room || pressure->has_call)) put_in_slot(entry, value);
        if (!keep_in_register(entry, value)) ranking.best[homeless_count++].value = value;
    }
    for (int index = 0; index < homeless_count; index++) put_in_free_register(entry, ranking.best[index].value);
}

static EntryState *plan_entry(Generator *generator, Block *block, uint32_t edge) {
    Entry entry;
    entry.generator = generator;
    entry.block = block;
    entry.edge = edge;
    entry.occupied = 0;
    FOR_EACH_VALUE_WORD(&plan_of(generator, block)->live_in, word) {
        generator->planned.words[word->index] = generator->stored.words[word->index] & word->bits;
    }

    if (block->predecessor_count == 1 && block->first->operation != IR_PHI) {
        FOR_EACH_REGISTER(reg, generator->occupied) {
            if (is_live_in(generator, block, generator->registers[reg]))
                put_in_register(&entry, generator->registers[reg], reg);
        }
    } else {
        Position call = likely_call(generator, block);
        if (is_loop_header(block) && call == NEVER) {
            Pressure pressure = measure_loop(generator, block);
            plan_loop_registers(&entry, false, &pressure);
            plan_loop_registers(&entry, true, &pressure);
        } else {
            plan_merge(&entry, call);
        }
    }

    EntryState *state = ARENA_NEW(generator->arena, EntryState);
    Instruction **values = ARENA_ARRAY(generator->arena, Instruction *, __builtin_popcount(entry.occupied));
    *state = (EntryState){.occupied = entry.occupied, .values = values};
    value_set_take(generator->arena, &state->stored, &generator->planned);
    FOR_EACH_REGISTER(reg, entry.occupied) *values++ = entry.registers[reg];
    return state;
}

void leave_for(Generator *generator, Block *successor) {
    BlockPlan *plan = plan_of(generator, successor);
    bool is_merge = successor->predecessor_count > 1 || successor->first->operation == IR_PHI;
    uint32_t edge = is_merge ? block_predecessor_index(successor, generator->block) : 0;
    if (!plan->entry) plan->entry = plan_entry(generator, successor, edge);
    if (!is_merge) return;

    CHECK(generator->block->successor_count == 1);
    Instruction **values = plan->entry->values;
    FOR_EACH_REGISTER(reg, plan->entry->occupied) add_move(generator, reg, source_of(*values++, successor, edge));
    FOR_EACH_NUMBER(&plan->entry->stored, number) {
        Instruction *value = generator->numbered.items[number];
        if (value->block == successor || !bitset_contains(&generator->stored, number))
            add_move(generator, slot_of(generator, value), source_of(value, successor, edge));
    }
    emit_moves(generator, 0);
}

void begin_block(Generator *generator, Block *block) {
    const Block *previous = generator->block;
    generator->block = block;
    generator->numbered.count = generator->global_count;
    generator->avoided = block->loop ? plan_of(generator, block->loop->header)->entry->occupied : 0;
    const EntryState *entry = plan_of(generator, block)->entry;
    if (!entry) return;

    if (block->predecessor_count > 1 || block->predecessors[0] != previous) generator->epoch++;
    FOR_EACH_REGISTER(reg, generator->occupied) generator->registers[reg] = NULL;
    generator->occupied = entry->occupied;
    Instruction **values = entry->values;
    FOR_EACH_REGISTER(reg, entry->occupied) {
        generator->registers[reg] = *values;
        lifetime_of(generator, *values++)->reg = (int8_t)reg;
    }
    memset(generator->stored.words, 0, bitset_word_count(generator->global_count) * sizeof(uint64_t));
    value_set_add_to(&entry->stored, &generator->stored);
}
