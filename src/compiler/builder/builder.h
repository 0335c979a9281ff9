// builder.h: the state of the graph builder, and what its files offer one another.
//
// The builder interprets bytecode abstractly, in reverse postorder, and only ever appends to the current block. It
// knows each block's dominator from the start, so value numbering and what tests have shown hold across blocks.
//
// Invariants:
//  - While an instruction is being built, its operands stay in the slots above the top of the stack, so that a guard
//    can still capture the state before it. Results are pushed last.
//  - `path.block` is NULL where control cannot reach. Everything may still be called there, and adds nothing.
#pragma once

#include "classfile/bytecode.h"
#include "compiler/builder/outline.h"
#include "compiler/ir/fold.h"
#include "compiler/ir/value_table.h"
#include "compiler/questions.h"
#include "model/library.h"
#include "model/loader.h"

typedef struct Memory Memory;
typedef struct Link Link;

// A point at which building can continue.
typedef struct {
    Block *block;          // Not yet terminated.
    const Memory *memory;  // What is known of the heap.
} Path;

typedef struct Edge {
    struct Edge *next;
    Path path;
    Instruction *value;  // Of an edge within one bytecode instruction, or out of a scope.
    FrameState *state;   // Of an edge to a block of bytecode.
} Edge;

// Paths that wait to be merged. A zeroed Join is empty.
typedef struct {
    Edge *edges;
    uint32_t count;
} Join;

// A block of bytecode in one scope.
typedef struct {
    Join forward;
    Block *header;          // Once it has been parsed, if later edges may still arrive ...
    FrameState *at_header;  // ... with the phis that they must extend.
} Target;

// One activation of a method: the compiled one, or one that is inlined.
typedef struct Scope {
    struct Scope *caller;
    FrameState *caller_state;
    int depth;             // Of inlining, without the methods that are forced inline.
    float weight;          // How many times more its calls count, for inlining, than their frequencies say.
    bool is_in_try_block;  // Some caller has a handler for this call.

    Method *method;
    const ClassFile *file;
    const uint8_t *code;
    Outline *outline;
    MethodProfile *profile;  // May be NULL in full code.
    Target *targets;         // Parallel to the outline's blocks.
    Block *entry;

    int block, bci, next_bci;
    Instruction **locals, **stack, **locks;
    uint32_t stack_count, lock_count;
    uint32_t stack_count_before;  // The current instruction.
    FrameState *state_before;     // NULL until it is needed.
    Instruction **passed;         // By the latest call, without its receiver.

    FrameState *spare_states;  // Linked by `caller`.

    Join returned, thrown;  // Of an inlined method.
} Scope;

typedef struct {
    Compilation *compilation;
    Graph *graph;
    Arena *arena;
    bool is_full;  // The level.
    bool is_profiling;
    bool prunes;  // Paths that the profile has not seen are left out.
    Scope *scope;
    Path path;
    ValueTable values;
    Link *links[32];  // A hash table of the linked sites.
} Builder;

// The probability of a slow path.
#define RARELY 1e-5f

static inline bool is_reachable(const Builder *builder) { return builder->path.block != NULL; }
static inline float current_frequency(const Builder *builder) {
    return is_reachable(builder) ? builder->path.block->frequency : 0;
}
static inline Opcode current_opcode(const Builder *builder) { return builder->scope->code[builder->scope->bci]; }
static inline uint32_t current_index(const Builder *builder) {
    return (uint32_t)bytecode_constant_index(builder->scope->code, builder->scope->bci);
}
static inline bool has_trapped(const Builder *builder, TrapReason reason) {
    return profile_has_trap(builder->scope->profile, (uint32_t)builder->scope->bci, reason);
}

// ---- The abstract frame (frame.c) ----

static inline IrType ir_type_of(BasicType type) {
    static const IrType types[BASIC_TYPE_LIMIT] = {
        [TYPE_BOOLEAN] = IR_INT,   [TYPE_CHAR] = IR_INT,  [TYPE_FLOAT] = IR_FLOAT,
        [TYPE_DOUBLE] = IR_DOUBLE, [TYPE_BYTE] = IR_INT,  [TYPE_SHORT] = IR_INT,
        [TYPE_INT] = IR_INT,       [TYPE_LONG] = IR_LONG, [TYPE_REFERENCE] = IR_REFERENCE};
    return types[type];
}
static inline bool is_wide(IrType type) { return type == IR_LONG || type == IR_DOUBLE; }

static inline void push(Builder *builder, Instruction *value) {
    Scope *scope = builder->scope;
    scope->stack[scope->stack_count++] = value;
    if (is_wide(value->type)) scope->stack[scope->stack_count++] = NULL;
}

static inline Instruction *pop(Builder *builder) {
    Scope *scope = builder->scope;
    Instruction *top = scope->stack[--scope->stack_count];
    return top ? top : scope->stack[--scope->stack_count];
}

// Deoptimization writes its frames into the stack's headroom, which this bounds for the compiled method, and again for
// all that it inlines together.
enum { MAX_FRAME_SLOTS = 12000 };
static inline int frame_slots(const Method *method) { return method->info->max_locals + method->info->max_stack; }

// Makes the scope of `method` current, with all its locals dead.
Scope *enter_scope(Builder *builder, Outline *outline);
void begin_instruction(Builder *builder, int bci);
// As things stand, and as they stood before the current instruction.
FrameState *state_now(Builder *builder);
FrameState *state_before(Builder *builder);
// The same as state_now(), for an edge alone. Merging the edge recycles it.
FrameState *state_for_edge(Builder *builder);
void recycle_state(Builder *builder, FrameState *state);
void restore_state(Builder *builder, const FrameState *state);
void bail_out(Builder *builder, Bailout reason);

// ---- Adding instructions (append.c) ----

static inline Instruction *int_constant(Builder *builder, int64_t value) {
    return graph_constant(builder->graph, IR_INT, value);
}
static inline Instruction *long_constant(Builder *builder, int64_t value) {
    return graph_constant(builder->graph, IR_LONG, value);
}
static inline Instruction *null_constant(Builder *builder) { return graph_constant(builder->graph, IR_REFERENCE, 0); }
static inline Instruction *class_symbol(Builder *builder, const Class *class) {
    return graph_symbol(builder->graph, TARGET_CLASS, class);
}
static inline Instruction *method_symbol(Builder *builder, const Method *method) {
    return graph_symbol(builder->graph, TARGET_METHOD, method);
}
static inline Instruction *object_or_null(Builder *builder, KnownObject *object) {
    return object ? graph_object(builder->graph, object) : null_constant(builder);
}
// The Class of a symbol; NULL for any other value.
static inline Class *symbol_class(const Instruction *value) {
    return value->operation == IR_SYMBOL ? (Class *)value->symbol.target : NULL;
}

typedef struct {
    Instruction *const *values;
    uint32_t count;
} Inputs;

#define INPUTS(...) \
    ((Inputs){(Instruction *const[]){__VA_ARGS__}, sizeof((Instruction *const[]){__VA_ARGS__}) / sizeof(Instruction *)})
#define NO_INPUTS ((Inputs){NULL, 0})

// Whether the value was appended just now, rather than found among the earlier ones.
static inline bool is_latest(const Builder *builder, const Instruction *value) {
    return is_reachable(builder) && builder->path.block->last == value;
}

Instruction *make(Builder *builder, Operation operation, IrType type, Inputs inputs);
Instruction *append(Builder *builder, Instruction *instruction);
// Appends an instruction whose value depends on its inputs alone, unless it folds or an equal one is at hand.
Instruction *append_shared(Builder *builder, Instruction *instruction);
Instruction *add(Builder *builder, Operation operation, IrType type, Inputs inputs);
Instruction *add_unary(Builder *builder, Operation operation, IrType type, Instruction *value);
Instruction *add_binary(Builder *builder, Operation operation, Instruction *left, Instruction *right);
Instruction *add_select(Builder *builder, Test test, Instruction *if_true, Instruction *if_false);
Instruction *add_truth(Builder *builder, Test test);  // 1 or 0.
Instruction *add_safepoint(Builder *builder, Operation operation, IrType type, Inputs inputs);
// `effect` is WRITES_NOTHING, WRITES_ONLY_PRIMITIVES or 0.
Instruction *add_leaf_call(Builder *builder, const void *function, IrType type, Inputs inputs, InstructionFlag effect);
void add_fence(Builder *builder, Fence fence);
// What a field, element or result of this type holds of an int.
Instruction *narrow(Builder *builder, Instruction *value, BasicType type);

// ---- Control flow (control.c) ----

Path suspend(Builder *builder);
static inline bool resume(Builder *builder, Path path) { return (builder->path = path).block != NULL; }
Path new_successor(Builder *builder, Path from, uint32_t index, float probability);
void terminate(Builder *builder, Instruction *terminator);

// Takes dominating tests into account.
Verdict decide(Builder *builder, Test *test);
// Returns the path on which the test holds, and continues on the other.
Path split(Builder *builder, Test test, float probability);
void guard(Builder *builder, Test test, TrapReason reason);
void add_deoptimization(Builder *builder, TrapReason reason);

// These end the current path. `value` may be NULL.
void join(Builder *builder, Join *join, Instruction *value);
void join_if(Builder *builder, Test test, float probability, Join *join, Instruction *value);
void join_path(Builder *builder, Join *join, Path path, Instruction *value);
// Continues where the paths meet, and returns their value. If there are none, that is a zero of `type`.
Instruction *merge(Builder *builder, Join *join, IrType type);
// The same for edges with states, whose merger becomes the current frame.
void merge_frames(Builder *builder, Join *join);

// ---- What is known of references (types.c) ----

typedef struct {
    Class *class;  // A class rather than an interface, if there is a choice.
    bool is_exact, is_non_null;
} KnownType;

KnownType type_at(const Instruction *value, const Block *block);
static inline KnownType known_type(const Builder *builder, const Instruction *value) {
    return type_at(value, builder->path.block);
}
Verdict is_known_instance(const Builder *builder, const Instruction *value, const Class *class);  // If it is not null.
void refine(Builder *builder, Instruction *value, KnownType type);
void set_type(Instruction *value, KnownType type);
KnownType common_type(KnownType left, KnownType right);
// Of a value that the verifier has matched with a class or a descriptor.
void set_declared_class(Instruction *value, Class *class);
void set_declared_type(Builder *builder, Instruction *value, Class *holder, uint32_t index, const char *descriptor);
static inline bool is_primitive_array(const Class *class) { return class && class->kind == KIND_PRIMITIVE_ARRAY; }
bool has_no_subtypes(Builder *builder, Class *class);

// ---- Memory (memory.c) ----

typedef struct {
    Instruction *base, *index;
    Access access;
} Address;

static inline Address address_of(Instruction *base, size_t offset, MemoryType type, Alias alias) {
    return (Address){base, NULL, {.offset = (int32_t)offset, .type = type, .alias = alias}};
}
static inline Address address_in(Instruction *object, const Class *holder, uint32_t offset, BasicType type) {
    return (Address){object, NULL, {(int32_t)offset, 0, memory_type_of(type), ALIAS_FIELD, (uint8_t)holder->name_hash}};
}
Address element_address(Instruction *array, Instruction *index, BasicType type);

Instruction *make_access(Builder *builder, Operation operation, IrType type, Address address, Inputs operands);
Instruction *add_load(Builder *builder, Address address);
void add_store(Builder *builder, Address address, Instruction *value);
// Of primitives, with the inputs of COPY.
void add_copy(Builder *builder, Inputs inputs, BasicType type);
// A test has shown what the location holds.
void remember_value(Builder *builder, Address address, Instruction *value);
// What a final field was last seen to hold, whatever has happened since; or NULL.
Instruction *final_value(Builder *builder, Address address);
void remember_final_value(Builder *builder, Address address, Instruction *value);
void remember_allocation(Builder *builder, Instruction *object);
// Whether the object is new, and no other thread can have seen it yet.
bool is_unpublished(const Builder *builder, const Instruction *object);
const Memory *common_memory(Builder *builder, const Memory *left, const Memory *right);

Instruction *add_metadata_load(Builder *builder, Instruction *base, size_t offset, MemoryType type);
// As keep_alive in heap/access.h. Returns the value, which may be of any type.
Instruction *add_keep_alive(Builder *builder, Instruction *value);
Instruction *add_class_of(Builder *builder, Instruction *object);
Instruction *add_mirror_of(Builder *builder, Instruction *class);
Instruction *add_mirrored_class(Builder *builder, Instruction *mirror);
Instruction *class_behind_mirror(const Instruction *mirror);  // If add_mirror_of made it; else NULL.
Instruction *add_array_length(Builder *builder, Instruction *array);
Instruction *add_thread(Builder *builder);
Instruction *add_thread_load(Builder *builder, size_t offset, MemoryType type, Alias alias);

// ---- Exceptions (exceptions.c) ----

bool has_handler(const Builder *builder);
// Appends a call with its state, and a landing pad if an exception is to be expected.
Instruction *append_call(Builder *builder, Instruction *call, bool expects_exception);
Instruction *add_runtime_call(Builder *builder, const void *function, IrType type, Inputs inputs);
// Calls a function that always throws.
void add_throw(Builder *builder, const void *function, Inputs inputs);
// Throws unless the test holds: in the interpreter until that has happened once, and by calling `thrower` afterwards.
void check(Builder *builder, Test test, TrapReason reason, const void *thrower, Inputs inputs);
void check_not_null(Builder *builder, Instruction *value);
// Passes control to whichever handler of the current instruction catches the exception. The frame is left as it was.
void dispatch_exception(Builder *builder, Instruction *exception);

// ---- Profiles (profiling.c) ----

// In quick code. `offset` is within the data of the instruction at `bci`.
void add_count(Builder *builder, int bci, size_t offset);
void add_class_profile(Builder *builder, Instruction *object);
void add_argument_profiles(Builder *builder, Method *callee);
void add_count_down(Builder *builder, bool is_back_edge);

// In full code. NULL if there is no data.
const void *profile_at(const Builder *builder, int bci);

typedef struct {
    int count;  // Of the rows that are filled, the more frequent first.
    Class *classes[PROFILED_CLASSES];
    float shares[PROFILED_CLASSES];
    bool is_complete;   // No other class has been seen, nor has a guess failed.
    TrapReason reason;  // For a guard that relies on that.
} SeenClasses;

// Those of the current instruction that `object` can be, or the one that a caller has always passed as `object`.
SeenClasses seen_classes(Builder *builder, const Instruction *object);
// Of the conditional branch at `bci`, which ends the current block.
float taken_probability(const Builder *builder, int bci);
float loop_trip_count(const Builder *builder, const OutlineLoop *loop);

// ---- Parsing (blocks.c, instructions.c, and a file for each family of instructions) ----

// Parses the current scope from `bci`, with the current frame.
void parse_scope(Builder *builder, int bci);
void go_to(Builder *builder, int bci);
void build_instruction(Builder *builder);
// Ends the current instruction with the values of `results`. If a branch or a return is next, constant results go
// straight to where it would send them.
void finish_instruction(Builder *builder, Join *results, IrType type);
bool next_instruction_ends_block(const Builder *builder);
// In full code, deoptimizes unless that has not helped before. Returns whether the instruction must still be built.
bool needs_unresolved_form(Builder *builder);
void ensure_initialized(Builder *builder, Class *class);

void build_arithmetic(Builder *builder, Opcode opcode);
void build_comparison(Builder *builder, Opcode opcode);
void build_if(Builder *builder, Opcode opcode, bool prunes_constants);
// The paths of `results` are about to meet the branch at `bci`, which tests their values. Gives those that decide it
// the frequencies that its profile shows, in place of the ones from a callee's, which all callers share.
void weigh_by_branch(Builder *builder, const Join *results, int bci);
void build_switch(Builder *builder);
void build_return(Builder *builder);
void build_constant(Builder *builder);
void build_field_access(Builder *builder, Opcode opcode);
void build_array_load(Builder *builder, BasicType type);
void build_array_store(Builder *builder, BasicType type);
void build_allocation(Builder *builder, Opcode opcode);
void build_checkcast(Builder *builder);
void build_instanceof(Builder *builder);
void build_invoke(Builder *builder, Opcode opcode);

Instruction *constant_from(Builder *builder, const Answer *answer, BasicType type);
Instruction *load_field(Builder *builder, Instruction *object, const Field *field);
const Field *value_field(const Class *box);
Instruction *add_new_instance(Builder *builder, Class *class);
Instruction *add_new_array(Builder *builder, Instruction *class, BasicType element_type, Instruction *length);
Test subtype_test(Builder *builder, Instruction *class, Instruction *super);
// The test that the non-null `object` is an instance of `class`.
Test instance_test(Builder *builder, Instruction *object, Instruction *class);
void add_monitor_enter(Builder *builder, Instruction *object);
void add_monitor_exit(Builder *builder);

// ---- Calls (calls.c, inlining.c, intrinsics.c, leaf_calls.c) ----

typedef struct {
    Instruction **arguments;  // One for each, the receiver first.
    uint32_t count;
    IrType result_type;
    Join results;
} Call;

// Throws by `thrower` unless the receiver is an instance of the class `interface`.
void check_receiver(Builder *builder, Instruction *receiver, Instruction *interface, const void *thrower);
// What the receiver selects for a Method that is known only at run time.
Instruction *add_dynamic_selection(Builder *builder, Instruction *receiver, Instruction *method);

// Ends the current path in `call->results`.
void call_without_inlining(Builder *builder, Call *call, Method *method);
// These do too, unless they decline.
bool try_inlining(Builder *builder, Call *call, Method *method);
bool try_intrinsic(Builder *builder, Call *call, Method *method);
bool try_leaf_call(Builder *builder, Call *call, Method *method);
bool try_unsafe_intrinsic(Builder *builder, Call *call, Method *method);
// Whether a call here is likely to be inlined or replaced.
bool may_inline(Builder *builder, Method *method);

// Gives the current scope its arguments, and takes its lock if it has one.
void begin_method(Builder *builder, Instruction *const *arguments, uint32_t count);
// Begins the compiled method with its leaf function, if it has one, for the callers that could not call that
// themselves.
void return_from_leaf(Builder *builder, Instruction **parameters, uint32_t count);

// ---- The current instruction, where its reference is not known to be resolved (linked_sites.c) ----

Instruction *add_linked_constant(Builder *builder);
// `object` is NULL for a static field, and `value` for a load, which pushes its result.
void access_linked_field(Builder *builder, Instruction *object, Instruction *value);
// The class that it names or, for anewarray, the class of the array.
Instruction *add_linked_class(Builder *builder);
Instruction *add_linked_instance(Builder *builder);
// The Method to run, with all checks made. Adds any appendix to the arguments.
Instruction *add_linked_callee(Builder *builder, Call *call, Opcode opcode);
// Of a class that is a symbol or comes from add_linked_class; else NOT_IN_DISPLAY.
int known_depth(const Instruction *class);
