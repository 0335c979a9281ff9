// ir.h: a method as a control-flow graph of instructions in SSA form.
//
// There are no use lists. A pass replaces an instruction by leaving a forwarding pointer in it, and
// graph_apply_replacements() then updates all uses in one sweep.
//
// Invariants between passes, and on entry to the back end:
//  - `blocks` holds exactly the reachable blocks, in reverse postorder; a block's id is its position. Loops may be
//    irreducible. Block 0 is the entry and has no predecessor.
//  - No edge leads from a block with several successors to one with several predecessors, and a block is a successor
//    of another at most once.
//  - Every definition dominates its uses, those in frame states included, and no use is of a replaced instruction.
// On entry to the back end, dead code is gone, and use counts, dominators and loops are up to date.
#pragma once

#include "base/arena.h"
#include "classfile/descriptor.h"
#include "code/code_image.h"
#include "compiler/ir/operations.h"
#include "model/object.h"
#include "model/profile.h"

typedef struct Instruction Instruction;
typedef struct Block Block;

// A heap object that the compiler knows. Each object has one per compilation, so they compare by address.
typedef struct KnownObject {
    struct Object **slot;  // A root that lasts as long as the compilation.
    struct Class *class;
    struct Class *mirrored;     // The class that it stands for, if it is a java.lang.Class.
    const struct Fact *origin;  // The answer by which it first became known.
    struct KnownObject *next;
    uint8_t stable_dimensions;  // Of an array from a @Stable field: how deep its elements are stable too.
} KnownObject;

// The interpreted frames that stand for one point of the compiled code. States are shared, among instructions and as
// callers, so a pass copies one before changing it for a single user.
typedef struct FrameState {
    struct FrameState *caller;  // Stopped in an invoke whose arguments are popped. NULL in the outermost.
    struct Method *method;
    uint32_t bci;
    uint16_t local_count, stack_count;  // In slots. A long or double lies in the first of its two; the other is NULL.
    uint16_t lock_count;                // Of this method alone.
    uint32_t elided_locks;              // Bit i: lock i is not on the thread's lock stack, and deoptimization takes it.
    uint32_t mark;                      // For a traversal, to visit each state once.
    void *scratch;                      // NULL on entry to the back end, which may use it.
    // The locals, the operand stack from the bottom up, and the locked objects in locking order. NULL is a dead value.
    Instruction *values[];
} FrameState;

static inline uint32_t state_value_count(const FrameState *state) {
    return (uint32_t)state->local_count + state->stack_count + state->lock_count;
}

// Which accesses may touch the same location.
typedef enum {
    ALIAS_IMMUTABLE,  // Never changes while it can be seen: an object's class, an array's length, linked metadata.
    ALIAS_FIELD,      // Another field access with the same offset, type and holder. Statics are fields of the mirror.
    ALIAS_ELEMENT,    // Another array element access of the same type.
    ALIAS_VM,         // VM data that changes behind the code's back. Never shared or moved; touches no Java data.
    ALIAS_ANY,        // Through Unsafe: a load is never shared or moved, and a store may change anything.
    ALIAS_RAW,        // The same, but within an array of primitives or outside the heap, so no field changes.
} Alias;

typedef struct {
    int32_t offset;
    uint8_t scale;   // 0 to 3.
    uint8_t type;    // A MemoryType.
    uint8_t alias;   // An Alias.
    uint8_t holder;  // For ALIAS_FIELD, a hash of the declaring class's name; otherwise 0.
} Access;

MemoryType memory_type_of(BasicType type);
IrType loaded_type(MemoryType type);

// The shape of a VIRTUAL_OBJECT. Two that share one shape in one chain of states are the same object.
typedef struct {
    struct Class *class;
    int32_t length;  // Of an array.
    Access *fields;  // The offset and type of each input.
} VirtualShape;

typedef enum {
    HOLDS_IF_UNORDERED = 1,
    // Some scope of `state` has a handler here. Without a landing pad, an exception then deoptimizes the frame.
    HAS_HANDLER = 2,
    NEEDS_NO_BARRIER = 4,
    WRITES_NOTHING = 8,
    IS_BACK_EDGE = 16,
    WRITES_ONLY_PRIMITIVES = 16,  // Of a leaf call: as an ALIAS_RAW store would.
    IS_TO_BLANK_BYTES = 16,       // Of a COPY: to the start of an array of bytes that is as it was allocated.
    IS_FINAL_FIELD = 32,          // An ALIAS_FIELD load whose value, once seen, survives calls and fences.
    IS_NON_NULL = 64,             // These two and `class` describe a reference wherever it is used.
    IS_EXACT = 128,
} InstructionFlag;

struct Instruction {
    uint8_t operation;  // An Operation.
    uint8_t type;       // An IrType.
    uint8_t condition;  // A Relation.
    uint8_t flags;      // InstructionFlags.
    uint32_t id;        // Unique, and below Graph.instruction_count; for side tables.
    uint32_t input_count;
    uint32_t use_count;    // As an input or in a frame state; a state that several instructions share counts once.
    Instruction **inputs;  // Only the index of an access, and a field of a virtual object, may be NULL.
    FrameState *state;     // Of safepoints, GUARD and DEOPTIMIZE.
    Block *block;
    Instruction *previous, *next;
    Instruction *replacement;
    struct Class *class;             // A reference is null or an instance of this class. NULL if nothing is known.
    struct Refinement *refinements;  // The builder's: what tests have shown about this value, and where.
    union {
        int64_t bits;
        uint32_t index;
        Access access;
        TrapReason trap;
        KnownObject *object;
        VirtualShape *shape;
        const struct VectorLoop *vector_loop;
        const void *function;  // A TARGET_SYMBOL.
        struct {
            const void *target;
            RelocationTarget kind;
        } symbol;
        struct {
            uint16_t *targets;
            uint32_t length;
        } table;
    };
};

// A natural loop. The cycles of an irreducible region have none.
typedef struct Loop {
    Block *header;
    struct Loop *parent;
    bool has_inner_loop;
} Loop;

struct Block {
    uint32_t id;
    uint32_t predecessor_count, predecessor_capacity, successor_count;
    Block **predecessors, **successors;
    Instruction *first, *last;  // The last is a terminator, or a call with two successors.
    float frequency;            // Expected executions per entry of the method. Below COLD_FREQUENCY for slow paths.
    uint32_t dominator_depth;
    Block *dominator;
    Block *far_dominator;  // Some dominator further up, which makes block_dominates() logarithmic.
    Loop *loop;            // The innermost that contains it.
    // Of a loop header in full code: the state at its start, in terms of its phis, for guards that are hoisted out of
    // the loop. It is gone on entry to the back end.
    FrameState *header_state;
    uint32_t mark;
};

#define COLD_FREQUENCY 1e-3f

typedef struct {
    Arena *arena;
    Block **blocks;
    uint32_t block_count, block_capacity;
    uint32_t instruction_count;
    Loop **loops;  // Outer ones first.
    uint32_t loop_count;
    bool is_irreducible;
    uint32_t last_mark;
    Instruction **constants;  // A hash table, so that equal constants are one instruction.
    uint32_t constant_count, constant_capacity;
} Graph;

#define FOR_EACH_BLOCK(graph, block)                   \
    for (Block **block##_at = (graph)->blocks, *block; \
         block##_at < (graph)->blocks + (graph)->block_count && (block = *block##_at); block##_at++)

// The body may remove the current instruction, or insert before it.
#define FOR_EACH_INSTRUCTION(block, instruction)                         \
    for (Instruction *instruction = (block)->first, *instruction##_next; \
         instruction && (instruction##_next = instruction->next, true); instruction = instruction##_next)

#define FOR_EACH_PHI(block, phi)                         \
    for (Instruction *phi = (block)->first, *phi##_next; \
         phi && phi->operation == IR_PHI && (phi##_next = phi->next, true); phi = phi##_next)

static inline bool has_property(const Instruction *instruction, unsigned properties) {
    return operation_table[instruction->operation].properties & properties;
}
static inline bool is_constant(const Instruction *value) { return value->operation == IR_CONSTANT; }
static inline bool is_constant_of(const Instruction *value, int64_t bits) {
    return is_constant(value) && value->bits == bits;
}
// A CONSTANT, SYMBOL or OBJECT.
static inline bool is_literal(const Instruction *value) { return value->operation <= IR_OBJECT; }
static inline bool is_floating(IrType type) { return type == IR_FLOAT || type == IR_DOUBLE; }

static inline bool is_allocation(const Instruction *value) {
    return value->operation == IR_NEW_INSTANCE || value->operation == IR_NEW_ARRAY;
}

// The bytes that a STACK_ARRAY takes, with its header. They are cleared sixteen at a time.
enum { STACK_ARRAY_GRAIN = 16 };
static inline size_t array_size_in_frame(Access elements, const Instruction *length) {
    return align_up((size_t)(elements.offset + (length->bits << elements.scale)), STACK_ARRAY_GRAIN);
}

// Whether the definitions of two references show that they are never the same object.
static inline bool are_distinct_objects(const Instruction *left, const Instruction *right) {
    if (left == right) return false;
    if (is_allocation(right) && !is_allocation(left)) return are_distinct_objects(right, left);
    if (is_allocation(left)) return is_allocation(right) || is_literal(right) || right->operation == IR_PARAMETER;
    return is_literal(left) && is_literal(right);
}

// Whether `value` is a load of unchanging data, at this offset from a base of this type.
static inline bool is_immutable_load(const Instruction *value, IrType base_type, size_t offset) {
    return value->operation == IR_LOAD && value->access.alias == ALIAS_IMMUTABLE && !value->inputs[1] &&
           value->inputs[0]->type == base_type && (size_t)value->access.offset == offset;
}
static inline bool is_array_length(const Instruction *value) {
    return value->type == IR_INT && is_immutable_load(value, IR_REFERENCE, ARRAY_LENGTH_OFFSET);
}
static inline bool is_class_load(const Instruction *value) {
    return is_immutable_load(value, IR_REFERENCE, offsetof(Object, class_address));
}

// What stands for `value` now.
static inline Instruction *resolved(Instruction *value) {
    while (value && value->replacement) value = value->replacement;
    return value;
}

void graph_initialize(Graph *graph, Arena *arena);
static inline uint32_t graph_new_mark(Graph *graph) { return ++graph->last_mark; }

Instruction *graph_constant(Graph *graph, IrType type, int64_t bits);
Instruction *graph_symbol(Graph *graph, RelocationTarget kind, const void *target);
Instruction *graph_object(Graph *graph, KnownObject *object);

// In no block yet, with all inputs NULL.
Instruction *instruction_new(Graph *graph, Operation operation, IrType type, uint32_t input_count);
void block_append(Block *block, Instruction *instruction);
void block_prepend(Block *block, Instruction *instruction);
void insert_before(Instruction *position, Instruction *instruction);
void instruction_remove(Instruction *instruction);
// Removes `instruction` and forwards its uses to `replacement`.
void instruction_replace(Instruction *instruction, Instruction *replacement);
void graph_apply_replacements(Graph *graph);

FrameState *state_copy(Graph *graph, const FrameState *state);

// Appends to `blocks`, which may move them, so not within FOR_EACH_BLOCK.
Block *block_new(Graph *graph, float frequency);
// Ends `block` with `terminator` and makes room for its successors, which block_link() then sets.
void block_terminate(Graph *graph, Block *block, Instruction *terminator, uint32_t successor_count);
void block_link(Graph *graph, Block *from, uint32_t successor_index, Block *to);
void block_jump(Graph *graph, Block *from, Block *to);
uint32_t block_predecessor_index(const Block *block, const Block *predecessor);
// Also removes the matching input of each phi.
void block_remove_predecessor(Block *block, uint32_t index);

void block_set_dominator(Block *block, Block *dominator);
Block *common_dominator(Block *left, Block *right);
// A block dominates itself.
bool block_dominates(const Block *dominator, const Block *block);
static inline bool is_loop_header(const Block *block) { return block->loop && block->loop->header == block; }
bool loop_contains(const Loop *loop, const Block *block);

// After edges have changed: drops unreachable blocks, orders the rest, and finds dominators and loops.
void graph_analyze(Graph *graph);
