// profiling.c: quick code's writing of profiles, and full code's reading of them.
#include "compiler/builder/builder.h"

#include "compiler/recall.h"

enum { MAX_SIMPLE_SIZE = 16 };

#define DEFAULT_TRIP_COUNT 8.0f
#define MAX_TRIP_COUNT 10000.0f
// Of a path that the profile has not seen, but that is compiled: it may have been taken while nothing was counting.
#define UNSEEN_PROBABILITY 0.002f
#define TRAPPED_PROBABILITY 0.05f

static Address profile_address(Builder *builder, const void *data) {
    MethodProfile *profile = builder->scope->profile;
    return address_of(graph_symbol(builder->graph, TARGET_PROFILE, profile),
                      (size_t)((const char *)data - (const char *)profile), MEMORY_INT, ALIAS_VM);
}

static char *data_to_fill(const Builder *builder, int bci) {
    const Scope *scope = builder->scope;
    return builder->is_profiling && !scope->caller ? profile_data(scope->profile, (uint32_t)bci) : NULL;
}

void add_count(Builder *builder, int bci, size_t offset) {
    char *data = data_to_fill(builder, bci);
    if (data)
        append(builder, make_access(builder, IR_COUNT, IR_VOID, profile_address(builder, data + offset), NO_INPUTS));
}

void add_class_profile(Builder *builder, Instruction *object) {
    char *data = data_to_fill(builder, builder->scope->bci);
    if (!data) return;
    Inputs class = INPUTS(add_class_of(builder, object));
    append(builder, make_access(builder, IR_PROFILE_CLASS, IR_VOID, profile_address(builder, data), class));
}

// Shared code takes Objects and interfaces. Profiling other parameters too would cost quick code more than it tells.
static bool is_general_parameter(Builder *builder, Method *method, int position) {
    static const char object[] = "Ljava/lang/Object;";
    DescriptorIterator each = descriptor_iterate(method_descriptor(method));
    for (int index = 0; index <= position; index++) descriptor_next(&each);
    if (strncmp(each.start, object, sizeof object - 1) == 0) return true;
    Class *class = ask_declared_class(builder->compilation, method->holder, method->info->descriptor_index, each.start);
    return class && class_is_interface(class);
}

void add_argument_profiles(Builder *builder, Method *callee) {
    const Scope *scope = builder->scope;
    if (!builder->is_profiling || scope->caller || method_is_native(callee)) return;
    ProfiledArguments arguments = profile_arguments(scope->profile, (uint32_t)scope->bci);
    for (int index = 0; index < arguments.count; index++) {
        Instruction *value = scope->passed[arguments.parameters[index]];
        if (is_literal(value) || known_type(builder, value).is_exact ||
            !is_general_parameter(builder, callee, arguments.parameters[index]))
            continue;
        Address cell = profile_address(builder, &arguments.classes[index]);
        append(builder, make_access(builder, IR_PROFILE_CLASS, IR_VOID, cell, INPUTS(value)));
    }
}

// Straight-line code that refers to nothing but the instance fields of its class is as good at any level.
static bool can_improve(const Scope *scope) {
    for (int bci = 0; bci < scope->method->info->code_length; bci += bytecode_length(scope->code, bci)) {
        Opcode opcode = scope->code[bci];
        bool is_simple = opcode <= OP_SIPUSH || (opcode >= OP_ILOAD && opcode < OP_AASTORE) ||
                         (opcode >= OP_IRETURN && opcode <= OP_RETURN) || (opcode >= OP_POP && opcode <= OP_I2S);
        if (opcode == OP_GETFIELD || opcode == OP_PUTFIELD)
            is_simple = constant_member_class_index(scope->file, bytecode_constant_index(scope->code, bci)) ==
                        scope->file->this_class;
        if (!is_simple || bci > MAX_SIMPLE_SIZE) return true;
    }
    return false;
}

// Starter code has no profile, and goes on with the interpreter's counter.
void add_count_down(Builder *builder, bool is_back_edge) {
    bool is_starter = builder->compilation->level == CODE_LEVEL_STARTER;
    if (is_starter ? !can_improve(builder->scope) : !builder->is_profiling) return;
    if (!is_back_edge && !is_starter) {
        Address entries = profile_address(builder, &builder->scope->profile->entry_count);
        append(builder, make_access(builder, IR_COUNT, IR_VOID, entries, NO_INPUTS));
    }
    Address countdown = is_starter ? address_of(method_symbol(builder, builder->compilation->method),
                                                offsetof(Method, hotness), MEMORY_INT, ALIAS_VM)
                                   : profile_address(builder, &builder->scope->profile->countdown);
    Inputs cost = INPUTS(int_constant(builder, is_back_edge ? BACK_EDGE_COST : ENTRY_COST));
    Instruction *count = append(builder, make_access(builder, IR_COUNT_DOWN, IR_VOID, countdown, cost));
    count->state = state_before(builder);
    count->flags |= (is_back_edge ? IS_BACK_EDGE : 0) | (has_handler(builder) ? HAS_HANDLER : 0);
}

const void *profile_at(const Builder *builder, int bci) {
    MethodProfile *profile = builder->scope->profile;
    return builder->is_full && profile && profile->is_filled ? profile_data(profile, (uint32_t)bci) : NULL;
}

// Of the calls being inlined that have passed the object on, the outermost knows most about this use of it.
static Class *class_passed_by_caller(const Builder *builder, const Instruction *object) {
    ArgumentProfile passed = 0;
    for (const Scope *scope = builder->scope->caller; scope; scope = scope->caller) {
        if (!scope->profile) continue;
        ProfiledArguments arguments = profile_arguments(scope->profile, (uint32_t)scope->bci);
        for (int index = 0; index < arguments.count; index++) {
            ArgumentProfile class = LOAD_RELAXED(&arguments.classes[index]);
            if (class && scope->passed[arguments.parameters[index]] == object) passed = class;
        }
    }
    return passed == MIXED_CLASSES ? NULL : low_pointer(passed);
}

// A lost bet is recorded in the shared method, but counts only against compiled methods that have lost one themselves.
static bool may_bet_on_argument(const Builder *builder) {
    if (!has_trapped(builder, TRAP_ARGUMENT_GUESS)) return true;
    const MethodProfile *profile = recall_profile(builder->compilation, builder->compilation->method);
    return !profile || !profile->deoptimization_count;
}

static SeenClasses classes_seen_here(Builder *builder, const Class *bound) {
    SeenClasses seen = {.reason = TRAP_CLASS_GUESS};
    const TypeProfile *live = profile_at(builder, builder->scope->bci);
    if (!live) return seen;
    TypeProfile profile = *live;
    float total = (float)profile.other_count;
    for (int row = 0; row < PROFILED_CLASSES; row++) {
        Class *class = low_pointer(profile.rows[row].class);
        if (!class || (bound && !is_subtype(class, bound))) continue;
        int position = seen.count++;
        float count = (float)profile.rows[row].count + 1;
        for (; position > 0 && seen.shares[position - 1] < count; position--) {
            seen.classes[position] = seen.classes[position - 1];
            seen.shares[position] = seen.shares[position - 1];
        }
        keep_loaded(builder->compilation, class);
        seen.classes[position] = class;
        seen.shares[position] = count;
        total += count;
    }
    for (int row = 0; row < seen.count; row++) seen.shares[row] /= total;
    seen.is_complete = seen.count && !profile.other_count && !has_trapped(builder, TRAP_CLASS_GUESS);
    return seen;
}

SeenClasses seen_classes(Builder *builder, const Instruction *object) {
    const Class *bound = known_type(builder, object).class;
    Class *passed = builder->is_full ? class_passed_by_caller(builder, object) : NULL;
    if (!passed || (bound && !is_subtype(passed, bound))) return classes_seen_here(builder, bound);
    keep_loaded(builder->compilation, passed);
    return (SeenClasses){.count = 1,
                         .classes = {passed},
                         .shares = {1},
                         .is_complete = may_bet_on_argument(builder),
                         .reason = TRAP_ARGUMENT_GUESS};
}

static bool edge_stays_in(const Outline *outline, const OutlineLoop *loop, int block, int edge) {
    return outline_loop_contains(outline, loop, outline_edge_target(outline, block, edge));
}

float taken_probability(const Builder *builder, int bci) {
    const Scope *scope = builder->scope;
    const BranchProfile *counts = profile_at(builder, bci);
    if (counts && counts->taken && counts->not_taken) {
        float probability = (float)counts->taken / ((float)counts->taken + (float)counts->not_taken);
        return MINIMUM(MAXIMUM(probability, 1 / MAX_TRIP_COUNT), 1 - 1 / MAX_TRIP_COUNT);
    }
    const Outline *outline = scope->outline;
    const OutlineLoop *loop = outline->blocks[scope->block].loop;
    int next_edge = outline->blocks[scope->block].flow->successor_count - 1;
    bool target_stays = !loop || edge_stays_in(outline, loop, scope->block, 0);
    bool next_stays = !loop || edge_stays_in(outline, loop, scope->block, next_edge);
    if (counts && (counts->taken || counts->not_taken)) {
        float unseen = has_trapped(builder, TRAP_UNREACHED) ? TRAPPED_PROBABILITY : UNSEEN_PROBABILITY;
        if (!(counts->taken ? next_stays : target_stays)) unseen = 1 / MAX_TRIP_COUNT;
        return counts->taken ? 1 - unseen : unseen;
    }
    return target_stays == next_stays ? 0.5f : target_stays ? 1 - 1 / DEFAULT_TRIP_COUNT : 1 / DEFAULT_TRIP_COUNT;
}

static const BranchProfile *closing_branch(const Builder *builder, const FlowBlock *block) {
    bool is_conditional =
        block->successor_count == 2 && opcode_has(builder->scope->code[block->last_bci], OPCODE_BRANCHES);
    return is_conditional ? profile_at(builder, block->last_bci) : NULL;
}

// How often the loop's first branch ran, for each time that a branch left the loop.
float loop_trip_count(const Builder *builder, const OutlineLoop *loop) {
    if (!loop || !builder->is_full) return DEFAULT_TRIP_COUNT;
    const Outline *outline = builder->scope->outline;
    float runs = 0, exits = 0;
    for (int position = outline->blocks[loop->header].order; position < outline->order_count; position++) {
        int index = outline->order[position];
        const FlowBlock *block = outline->blocks[index].flow;
        const BranchProfile *counts =
            outline_loop_contains(outline, loop, index) ? closing_branch(builder, block) : NULL;
        if (!counts) continue;
        if (runs == 0 && outline->blocks[index].loop == loop) runs = (float)counts->taken + (float)counts->not_taken;
        if (!edge_stays_in(outline, loop, index, 0)) exits += (float)counts->taken;
        if (!edge_stays_in(outline, loop, index, 1)) exits += (float)counts->not_taken;
    }
    if (runs == 0) return DEFAULT_TRIP_COUNT;
    return exits == 0 ? MAX_TRIP_COUNT : MINIMUM(MAXIMUM(runs / exits, 1), MAX_TRIP_COUNT);
}
