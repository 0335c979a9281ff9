// frame_slots.c: gives values their slots in the frame, reusing each slot as far as is cheap to prove safe.
//
// The slots for outgoing arguments come first. A value that outlives its block holds a slot over a range of block ids,
// from its definition, which dominates all else, to the last block in which it is live.
#include "compiler/backend/generator.h"

enum { MAX_COMPARED_PAIRS = 100 };

// Phis that share a slot form a ring through this side table while it is being built.
typedef struct {
    Generator *generator;
    Instruction **next;  // By number.
} Sharing;

static Instruction *slot_owner(const Generator *generator, Instruction *value) {
    Instruction *owner = lifetime_of(generator, value)->slot_owner;
    return owner ? owner : value;
}

static Instruction **next_sharer(const Sharing *sharing, Instruction *phi) {
    Instruction **next = &sharing->next[lifetime_of(sharing->generator, phi)->number];
    if (!*next) *next = phi;
    return next;
}

// In SSA form, two values overlap exactly if one is live where the other is defined.
static bool phis_overlap(const Generator *generator, const Instruction *left, const Instruction *right) {
    return left->block == right->block || is_live_in(generator, left->block, right) ||
           is_live_in(generator, right->block, left);
}

static bool rings_can_share(const Sharing *sharing, Instruction *left, Instruction *right) {
    uint32_t pairs = 0;
    Instruction *one = left;
    do {
        Instruction *other = right;
        do {
            if (++pairs > MAX_COMPARED_PAIRS || phis_overlap(sharing->generator, one, other)) return false;
        } while ((other = *next_sharer(sharing, other)) != right);
    } while ((one = *next_sharer(sharing, one)) != left);
    return true;
}

// The owner is the earliest, so that the shared range starts at its block.
static void join_rings(const Sharing *sharing, Instruction *left, Instruction *right) {
    Instruction *owner = left->block->id < right->block->id ? left : right, *joining = owner == left ? right : left;
    Lifetime *owners = lifetime_of(sharing->generator, owner);
    Instruction *phi = joining;
    do {
        Lifetime *lifetime = lifetime_of(sharing->generator, phi);
        lifetime->slot_owner = owner;
        owners->last_block = MAXIMUM(owners->last_block, MAXIMUM(lifetime->last_block, phi->block->id));
    } while ((phi = *next_sharer(sharing, phi)) != joining);

    Instruction *after_left = *next_sharer(sharing, left);
    *next_sharer(sharing, left) = *next_sharer(sharing, right);
    *next_sharer(sharing, right) = after_left;
}

void share_phi_slots(Generator *generator) {
    Sharing sharing = {generator, ARENA_ARRAY(generator->arena, Instruction *, generator->global_count)};
    for (uint32_t order = 0; order < generator->graph->block_count; order++) {
        FOR_EACH_PHI(generator->order[order], phi) {
            for (uint32_t index = 0; index < phi->input_count; index++) {
                if (phi->inputs[index]->operation != IR_PHI) continue;
                Instruction *left = slot_owner(generator, phi), *right = slot_owner(generator, phi->inputs[index]);
                if (left != right && rings_can_share(&sharing, left, right)) join_rings(&sharing, left, right);
            }
        }
    }
}

static uint32_t take_slot(Generator *generator, FrameSlot wanted) {
    for (uint32_t index = 0; index < generator->slots.count; index++) {
        FrameSlot *slot = &generator->slots.items[index];
        if (slot->is_local != wanted.is_local || slot->is_busy) continue;
        if (slot->is_local) {
            slot->is_busy = true;
            return index;
        }
        if (slot->last_block < wanted.first_block || slot->first_block > wanted.last_block) {
            slot->first_block = MINIMUM(slot->first_block, wanted.first_block);
            slot->last_block = MAXIMUM(slot->last_block, wanted.last_block);
            return index;
        }
    }
    VECTOR_PUSH(&generator->slots, wanted);
    return generator->slots.count - 1;
}

Location slot_of(Generator *generator, Instruction *value) {
    Lifetime *lifetime = lifetime_of(generator, value);
    if (lifetime->slot) return lifetime->slot;
    if (lifetime->slot_owner) return lifetime->slot = slot_of(generator, lifetime->slot_owner);

    uint32_t first_block = value->block->id;
    FrameSlot wanted = {.first_block = first_block, .last_block = MAXIMUM(first_block, lifetime->last_block)};
    if (!is_global(generator, lifetime)) wanted.is_local = wanted.is_busy = true;
    return lifetime->slot = slot_location(generator->outgoing_slots + take_slot(generator, wanted));
}

uint32_t reserve_slots(Generator *generator, uint32_t count) {
    uint32_t first = frame_slot_count(generator);
    while (count-- > 0) VECTOR_PUSH(&generator->slots, (FrameSlot){.is_local = true, .is_busy = true});
    return first;
}

void release_local_slot(Generator *generator, Location slot) {
    generator->slots.items[location_slot(slot) - generator->outgoing_slots].is_busy = false;
}

uint32_t frame_slot_count(const Generator *generator) { return generator->outgoing_slots + generator->slots.count; }
