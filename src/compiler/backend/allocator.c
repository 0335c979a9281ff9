#include "compiler/backend/allocator.h"

// How much further away a use counts for each loop that must end before it.
enum { LOOP_EXIT_DISTANCE = 1 << 16, MAX_PHI_CHAIN = 4 };

// The share of its paths on which a value must meet a call to be stored at once. Quick code would rather be small.
#define FULL_STORE_SHARE 0.5f
#define QUICK_STORE_SHARE 0.1f

Location location_of(const Generator *generator, const Instruction *value) {
    if (is_literal(value)) return LITERAL;
    if (value->operation == IR_THREAD) return THREAD_REGISTER;
    int reg = register_of(generator, value);
    if (reg != NO_REGISTER) return reg;
    CHECK(is_stored(generator, value));
    return lifetime_of(generator, value)->slot;
}

static void occupy(Generator *generator, int reg, Instruction *value) {
    generator->registers[reg] = value;
    generator->occupied |= register_bit(reg);
    lifetime_of(generator, value)->reg = (int8_t)reg;
}

static void vacate(Generator *generator, int reg) {
    generator->registers[reg] = NULL;
    generator->occupied &= ~register_bit(reg);
}

static int pin(Generator *generator, int reg) {
    generator->pinned |= register_bit(reg);
    return reg;
}

static RegisterSet free_registers(const Generator *generator, RegisterSet allowed) {
    return allowed & ~(generator->occupied | generator->pinned);
}

static void mark_stored(Generator *generator, Instruction *value) {
    Lifetime *lifetime = lifetime_of(generator, value);
    if (!lifetime->number) {
        lifetime->number = generator->numbered.count;
        VECTOR_PUSH(&generator->numbered, value);
    }
    bitset_add(&generator->stored, lifetime->number);
}

static void store(Generator *generator, int reg) {
    Instruction *value = generator->registers[reg];
    if (is_stored(generator, value)) return;
    machine_move(generator, slot_of(generator, value), reg, value);
    mark_stored(generator, value);
}

// Takes the value out of `reg`: into a free register among `refuges` if there is one, and else into its slot.
static void displace(Generator *generator, int reg, RegisterSet refuges) {
    Instruction *value = generator->registers[reg];
    RegisterSet available = free_registers(generator, refuges & registers_for(value->type));
    if (available) {
        int refuge = choose_register(generator, available, value);
        machine_move(generator, refuge, reg, value);
        occupy(generator, refuge, value);
    } else {
        store(generator, reg);
    }
    vacate(generator, reg);
    generator->epoch++;
}

// Along the order of emission, which is mostly that of execution. A use earlier in a loop comes round again.
static uint32_t distance_to_next_use(const Generator *generator, const Instruction *value) {
    Lifetime *lifetime = lifetime_of(generator, value);
    Position now = generator->position;
    for (; lifetime->uses && lifetime->uses->position < now; lifetime->uses = lifetime->uses->next)
        lifetime->passed_use = lifetime->uses->position;
    Position next = lifetime->uses ? lifetime->uses->position : NEVER;

    uint32_t exits = 0;
    for (const Loop *loop = generator->block->loop; loop; loop = loop->parent, exits += LOOP_EXIT_DISTANCE) {
        const BlockPlan *header = plan_of(generator, loop->header);
        if (now > header->loop_end || next <= header->loop_end) break;
        if (lifetime->definition < header->start && lifetime->passed_use >= header->start)
            return exits + (header->loop_end - now) + (lifetime->passed_use - header->start);
    }
    return next == NEVER ? NEVER : exits + (next - now);
}

// Belady's rule, leaning towards values that need no store.
static int evict(Generator *generator, RegisterSet allowed) {
    int victim = NO_REGISTER;
    uint64_t furthest = 0;
    FOR_EACH_REGISTER(reg, allowed & ~generator->pinned) {
        const Instruction *value = generator->registers[reg];
        uint64_t distance = (uint64_t)distance_to_next_use(generator, value) << is_stored(generator, value);
        if (victim != NO_REGISTER && distance <= furthest) continue;
        victim = reg;
        furthest = distance;
    }
    CHECK(victim != NO_REGISTER);
    displace(generator, victim, 0);
    return victim;
}

RegisterSet wanted_register(const Generator *generator, const Instruction *value) {
    for (int link = 0; value && link < MAX_PHI_CHAIN; link++) {
        const Lifetime *lifetime = lifetime_of(generator, value);
        if (lifetime->wanted) return lifetime->wanted;
        value = lifetime->phi;
    }
    return 0;
}

int choose_register(const Generator *generator, RegisterSet available, const Instruction *value) {
    RegisterSet wanted = wanted_register(generator, value) & available;
    if (wanted) return first_register(wanted);
    if (available & ~generator->avoided) available &= ~generator->avoided;
    return machine_preferred_register(available);
}

int take_register(Generator *generator, RegisterSet allowed, const Instruction *result) {
    RegisterSet available = free_registers(generator, allowed);
    return pin(generator, available ? choose_register(generator, available, result) : evict(generator, allowed));
}

void copy_to(Generator *generator, int reg, Instruction *value) {
    machine_move(generator, reg, location_of(generator, value), value);
}

int use_register(Generator *generator, Instruction *value) {
    Location location = location_of(generator, value);
    if (is_register(location)) return pin(generator, location);
    int reg = take_register(generator, registers_for(value->type), value);
    machine_move(generator, reg, location, value);
    if (location != LITERAL) occupy(generator, reg, value);
    return reg;
}

Location use_location(Generator *generator, Instruction *value) {
    Location location = location_of(generator, value);
    bool stays = is_slot(location) && (is_dying(generator, value) ||
                                       !free_registers(generator, registers_for(value->type) & ~generator->avoided));
    return stays ? location : use_register(generator, value);
}

int use_changeable(Generator *generator, Instruction *value, const Instruction *result) {
    int own = register_of(generator, value);
    if (own != NO_REGISTER && !(generator->pinned & register_bit(own))) {
        if (is_dying(generator, value)) return pin(generator, own);
        // If the value is the one to be evicted, its register can be had without a copy.
        int reg = take_register(generator, registers_for(value->type), result);
        if (reg != own) machine_move(generator, reg, own, value);
        return reg;
    }
    int reg = take_register(generator, registers_for(value->type), result);
    copy_to(generator, reg, value);
    return reg;
}

void define(Generator *generator, Instruction *result, int reg) {
    ASSERT(!generator->registers[reg] || is_dying(generator, generator->registers[reg]));
    occupy(generator, pin(generator, reg), result);
}

void define_in_slot(Generator *generator, Instruction *result) {
    slot_of(generator, result);
    mark_stored(generator, result);
}

int define_anywhere(Generator *generator, Instruction *result) {
    RegisterSet allowed = registers_for(result->type), reusable = 0;
    FOR_EACH_REGISTER(reg, generator->pinned & allowed) {
        if (!generator->registers[reg] || is_dying(generator, generator->registers[reg])) reusable |= register_bit(reg);
    }
    RegisterSet available = reusable | free_registers(generator, allowed);
    if (!(available & wanted_register(generator, result)) && reusable & ~generator->avoided) available = reusable;
    int reg = available ? choose_register(generator, available, result) : evict(generator, allowed);
    define(generator, result, reg);
    return reg;
}

void reserve_registers(Generator *generator, RegisterSet registers) {
    ASSERT(!generator->pinned);
    generator->pinned = registers;
    FOR_EACH_REGISTER(reg, registers & generator->occupied) displace(generator, reg, GENERAL_REGISTERS);
}

void save_registers(Generator *generator, RegisterSet destroyed) {
    FOR_EACH_REGISTER(reg, destroyed & generator->occupied) {
        Instruction *value = generator->registers[reg];
        if (is_dying(generator, value)) continue;
        if (free_registers(generator, registers_for(value->type) & ~destroyed))
            displace(generator, reg, ~destroyed);
        else
            store(generator, reg);
    }
}

void forget_registers(Generator *generator, RegisterSet destroyed) {
    FOR_EACH_REGISTER(reg, destroyed & generator->occupied) vacate(generator, reg);
    generator->epoch++;
}

void store_if_likely_needed(Generator *generator, Instruction *value) {
    float frequency = lifetime_of(generator, value)->call_frequency;
    if (frequency == 0 || register_of(generator, value) == NO_REGISTER) return;
    float share = generator->compilation->level == CODE_LEVEL_FULL ? FULL_STORE_SHARE : QUICK_STORE_SHARE;
    if (frequency >= share * value->block->frequency) store(generator, register_of(generator, value));
}

void release_value(Generator *generator, Instruction *value) {
    Lifetime *lifetime = lifetime_of(generator, value);
    if (generator->registers[lifetime->reg] == value) vacate(generator, lifetime->reg);
    lifetime->is_dying = false;
    if (!lifetime->number) return;
    bitset_remove(&generator->stored, lifetime->number);
    if (!is_global(generator, lifetime)) release_local_slot(generator, lifetime->slot);
}
