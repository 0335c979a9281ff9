// generator.h: the state of the back end, which allocates registers and emits code in one pass.
//
// layout.c orders the blocks and liveness.c scans them backwards. Then they are emitted in that order, each instruction
// asking allocator.c for the registers that it needs. This is linear scan in its second-chance form (Traub, Holloway
// and Smith, 1998): a value moves between a register and its slot wherever that suits, and edges.c reconciles the two
// ends of each edge. Hot blocks come first, so they choose the registers and cold ones conform; a value is stored only
// on the paths that need it stored.
//
// Invariants:
//  - A live value is in at most one register, or in its slot, or both. A slot never holds a stale copy while its value
//    is marked as stored.
//  - Literals are never live: they are made anew at each use.
#pragma once

#include "code/site_writer.h"
#include "compiler/backend/value_set.h"
#include "compiler/compile.h"
#include "compiler/x86_64/machine.h"

// Counts instructions in the order of emission. An instruction reads its inputs at its position, and its state just
// after, since the state must outlast the result's definition.
typedef uint32_t Position;
enum { POSITION_STEP = 2 };
#define NEVER UINT32_MAX

// A use as an input. Those in frame states do not count, since any location serves them.
typedef struct Use {
    struct Use *next;
    Position position;
    float frequency;
} Use;

typedef struct {
    Use *uses;                // In order; the allocator drops those that it has passed.
    Instruction *phi;         // One that the value flows into, and whose register it would like.
    Instruction *slot_owner;  // Another phi whose slot this one shares.
    Position definition, passed_use;
    uint32_t number;       // In sets of values. Those that outlive their block come first; 0 is none yet.
    uint32_t last_block;   // The highest id of a block in which the slot is needed.
    uint32_t seen_in;      // For liveness.c.
    float call_frequency;  // How often it would be stored for a call, if it were not stored before.
    RegisterSet wanted;    // A register that would save a move, if any.
    Location slot;         // 0 until it is first needed.
    uint16_t array_slot;   // Of a STACK_ARRAY: the first of the slots in which the array itself lies.
    int8_t reg;            // Counts only if Generator.registers agrees.
    bool is_dying : 1;     // The current instruction is the last to need it.
    bool is_folded : 1;    // It is emitted as part of the next instruction.
    bool is_widened : 1;   // It is an int that some user reads with its upper half, which must then be zero.
} Lifetime;

// The last place in a block that needs a value.
typedef struct {
    Instruction *value;
    Position position;
} LastUse;

// Where the live values are on entry to a block.
typedef struct {
    RegisterSet occupied;
    Instruction **values;  // Those in registers, by ascending register.
    ValueSet stored;
} EntryState;

typedef struct {
    ValueSet live_in;   // Without the block's phis.
    LastUse *deaths;    // Of the values that die in the block, latest first.
    EntryState *entry;  // NULL until an edge to the block has been emitted.
    uint32_t death_count;
    uint32_t order;  // Its index in Generator.order.
    Position start, end;
    Position first_call;             // Of those that destroy registers, or NEVER.
    const Block *calling_dominator;  // The nearest with such a call.
    Position loop_end;               // Of a loop header: where the blocks laid out with it end.
    Label label;
    LoopTop *top;  // Of a loop header in full code, once it has been emitted.
    bool is_cold, is_placed;
} BlockPlan;

typedef struct {
    uint32_t first_block, last_block;  // The range of block ids over which it is taken.
    bool is_local, is_busy;            // A local slot serves values that die in their own block.
} FrameSlot;

typedef struct PendingSite {
    Site site;
    Label label, landing_pad;
    uint32_t offset;  // Of the site from its label.
} PendingSite;

typedef struct Generator {
    Assembler assembler;
    Compilation *compilation;
    Graph *graph;
    Arena *arena;

    Block **order;
    BlockPlan *plans;     // By block id.
    Lifetime *lifetimes;  // By instruction id.
    VECTOR(Instruction *) numbered;
    uint32_t global_count;  // How many numbers belong to values that outlive their block.
    uint32_t outgoing_slots;
    uint32_t site_count;  // An estimate.
    bool calls_java, needs_frame;

    // Where emission has got to.
    Block *block;
    Position position;
    Instruction *registers[ALL_REGISTER_COUNT];
    RegisterSet occupied;
    RegisterSet pinned;   // In use by the current instruction.
    RegisterSet avoided;  // The current loop's values return to these on its back edge.
    Bitset stored;        // The live values that are in their slots.
    Bitset planned;       // For edges.c: those that are to be on entry to a block. Otherwise empty.
    uint32_t epoch;       // Changes whenever a live value leaves a location.
    VECTOR(FrameSlot) slots;
    VECTOR(Move) moves;

    SiteWriter site_writer;
    VECTOR(PendingSite) sites[2];  // In the main section and in the slow one.
    VECTOR(Instruction *) virtual_objects;
    MachineState machine;
} Generator;

static inline Lifetime *lifetime_of(const Generator *generator, const Instruction *value) {
    return &generator->lifetimes[value->id];
}

static inline BlockPlan *plan_of(const Generator *generator, const Block *block) {
    return &generator->plans[block->id];
}

static inline bool has_landing_pad(const Instruction *call) { return call == call->block->last; }

static inline bool is_folded(const Generator *generator, const Instruction *value) {
    return lifetime_of(generator, value)->is_folded;
}

// Whether it is at hand everywhere, and so needs no allocation.
static inline bool is_ubiquitous(const Instruction *value) {
    return is_literal(value) || value->operation == IR_THREAD;
}

static inline bool is_stack_array(const Instruction *value) { return value->operation == IR_STACK_ARRAY; }

static inline bool is_global(const Generator *generator, const Lifetime *lifetime) {
    return lifetime->number != 0 && lifetime->number < generator->global_count;
}

static inline bool is_live_in(const Generator *generator, const Block *block, const Instruction *value) {
    const Lifetime *lifetime = lifetime_of(generator, value);
    return is_global(generator, lifetime) && value_set_contains(&plan_of(generator, block)->live_in, lifetime->number);
}

void lay_out_blocks(Generator *generator);
void analyze_liveness(Generator *generator);

// Lets phis that flow into one another share a slot, where their lives do not overlap.
void share_phi_slots(Generator *generator);
// The value's slot, which is chosen at the first call.
Location slot_of(Generator *generator, Instruction *value);
// Consecutive slots that serve nothing else. Returns the number of the first.
uint32_t reserve_slots(Generator *generator, uint32_t count);
void release_local_slot(Generator *generator, Location slot);
uint32_t frame_slot_count(const Generator *generator);
