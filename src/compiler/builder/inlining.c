// inlining.c: decides which calls to inline, and parses their methods in place.
#include "compiler/builder/builder.h"
#include "compiler/decisions.h"

#include "base/log.h"
#include "base/options.h"
#include "code/code.h"
#include "compiler/recall.h"
#include "thread/safepoint.h"

#include <float.h>

enum {
    // Sizes of methods, in bytes of bytecode.
    MAX_TRIVIAL_SIZE = 20,
    MAX_SMALL_SIZE = 35,
    MAX_WARM_SIZE = 100,
    MAX_HOT_SIZE = 325,
    MAX_LOOP_SIZE = 420,
    // A method whose own full code is larger than this has inlined much, and would do so again.
    MAX_COMPILED_SIZE = 2500,
    // Sizes of the graph, in instructions, up to which calls of each kind are inlined.
    RECURSION_BUDGET = 400,
    WARM_BUDGET = 1500,
    HOT_BUDGET = 3000,
    LOOP_BUDGET = 6000,
    FORCED_BUDGET = 20000,

    MAX_DEPTH = 15,
    MAX_FORCED_DEPTH = 80,
    MAX_RECURSION = 1,
};

// Executions of the call for each entry of the compiled method.
#define COLD_CALL 0.01f
#define WARM_CALL 0.1f
#define HOT_CALL 0.4f
#define LOOP_CALL 2.0f
#define MAX_LOOP_WEIGHT 16.0f
#define MIN_SHARED_PATH 0.002f

static bool is_forced(const Method *method) {
    return method->info->flags & (ANNOTATED_FORCE_INLINE | ANNOTATED_LAMBDA_FORM);
}

// Straight-line code that has nothing to profile, and is hardly larger than a call.
static bool is_trivial(const Method *method) {
    if (method->info->code_length > MAX_TRIVIAL_SIZE || method->info->handler_count || method_is_synchronized(method))
        return false;
    const uint8_t *code = method_info_code(method->holder->file, method->info);
    for (int bci = 0; bci < method->info->code_length; bci += bytecode_length(code, bci)) {
        Opcode opcode = code[bci];
        if (opcode == OP_INVOKESPECIAL && method_is_constructor(method)) continue;
        if (opcode_has(opcode, OPCODE_BRANCHES | OPCODE_SWITCHES | OPCODE_INVOKES) || opcode == OP_AASTORE ||
            (opcode >= OP_NEW && opcode != OP_ARRAYLENGTH))
            return false;
    }
    return true;
}

static size_t full_code_size(const Method *method) {
    const Code *code = low_pointer(LOAD_ACQUIRE(&method->code));
    return code && code->level == CODE_LEVEL_FULL ? code->sites : 0;
}

// Inlining a method that receives a new object or a constant one may remove the allocation, or fold calls on it.
static bool has_telling_argument(const Call *call) {
    for (uint32_t index = 0; call && index < call->count; index++) {
        const Instruction *argument = call->arguments[index];
        if (is_allocation(argument) || argument->operation == IR_BOX ||
            (argument->operation == IR_OBJECT && argument->class->is_hidden))
            return true;
    }
    return false;
}

// However long a loop runs, its rare paths matter little beside its common ones.
static float frequency_with_short_loops(const Builder *builder) {
    for (const Scope *scope = builder->scope; scope; scope = scope->caller) {
        const OutlineLoop *loop = scope->outline->blocks[scope->block].loop;
        const Block *header = loop ? scope->targets[loop->header].header : NULL;
        if (header) return current_frequency(builder) / MAXIMUM(header->frequency / MAX_LOOP_WEIGHT, 1);
    }
    return current_frequency(builder);
}

// An inlined method's profile is that of all its callers. A path that the others make rare may be this one's usual way,
// as for UTF-16 text in String.charAt, so it is not taken for rarer than this.
static float weight_of_path(const Builder *builder) {
    const Scope *scope = builder->scope;
    float share = current_frequency(builder) / MAXIMUM(scope->entry->frequency, FLT_MIN);
    bool is_doubtful = scope->caller && share > 2 * RARELY && share < MIN_SHARED_PATH;
    return scope->weight * (is_doubtful ? MIN_SHARED_PATH / share : 1);
}

static float call_frequency(const Builder *builder) {
    return is_reachable(builder) ? frequency_with_short_loops(builder) * weight_of_path(builder) : 0;
}

static uint32_t largest_size_at(float frequency) {
    if (frequency >= HOT_CALL) return frequency >= LOOP_CALL ? MAX_LOOP_SIZE : MAX_HOT_SIZE;
    return frequency >= WARM_CALL ? MAX_WARM_SIZE : MAX_SMALL_SIZE;
}

static const char *objection_by_cost(const Builder *builder, const Call *call, Method *method) {
    uint32_t size = method->info->code_length, graph_size = builder->graph->instruction_count;
    float frequency = call_frequency(builder);
    bool is_telling = has_telling_argument(call);
    if (frequency < COLD_CALL) return "the call is cold";
    if (is_forced(method)) return NULL;
    if (builder->scope->depth >= MAX_DEPTH * (is_telling || frequency >= HOT_CALL ? 2 : 1)) return "too deep";
    if (is_telling) frequency *= 4;
    if (size > largest_size_at(frequency)) return "too large";
    uint32_t budget = frequency >= LOOP_CALL ? LOOP_BUDGET : frequency >= HOT_CALL ? HOT_BUDGET : WARM_BUDGET;
    if (graph_size > budget * (size <= MAX_SMALL_SIZE ? 3 : 2) / 2) return "the caller is too large";
    const MethodProfile *profile = size > MAX_SMALL_SIZE ? recall_profile(builder->compilation, method) : NULL;
    if (size > MAX_SMALL_SIZE && !(profile && profile->is_filled)) return "it has no profile";
    return !is_telling && full_code_size(method) > MAX_COMPILED_SIZE ? "its own code is large" : NULL;
}

static int deepest_recursion(const Builder *builder, const Call *call, const Method *method) {
    if (has_telling_argument(call)) return 3 * MAX_RECURSION;
    bool is_small = method->info->code_length <= MAX_WARM_SIZE && builder->graph->instruction_count < RECURSION_BUDGET;
    return is_small ? 2 * MAX_RECURSION : MAX_RECURSION;
}

static const char *objection(Builder *builder, const Call *call, Method *method) {
    if (method_is_native(method) || method_is_abstract(method)) return "it has no bytecode";
    if (method->is_debugged) return "it is being debugged";
    if (frame_slots(method) > MAX_FRAME_SLOTS / MAX_FORCED_DEPTH) return "its frame is large";
    if (!options.inline_methods || (method->info->flags & ANNOTATED_DONT_INLINE)) return "forbidden";
    if (builder->compilation->is_frugal) return "the caller is too large";
    bool is_tiny = is_trivial(method);
    if (!is_tiny && !builder->is_full) return "not trivial";
    int depth = 0, recursion = 0;
    for (const Scope *scope = builder->scope; scope; scope = scope->caller, depth++)
        recursion += scope->method == method;
    if (depth >= MAX_FORCED_DEPTH) return "too deep";
    // One lambda form or adapter serves many handles, and so recurs without being recursive.
    if (recursion > deepest_recursion(builder, call, method) && !is_forced(method)) return "recursive";
    if (builder->graph->instruction_count > FORCED_BUDGET) return "the caller is too large";
    return is_tiny ? NULL : objection_by_cost(builder, call, method);
}

// It asks no question, since nothing may have led to the method yet.
bool may_inline(Builder *builder, Method *method) {
    return method->intrinsic || (!objection(builder, NULL, method) && class_is_linked(method->holder));
}

static void log_decision(const Builder *builder, const Method *method, const char *objection) {
    int depth = 0;
    for (const Scope *scope = builder->scope; scope; scope = scope->caller) depth++;
    note_decision(builder->compilation,
                  (CompilerDecision){objection ? DECISION_CALLED : DECISION_INLINED, objection, builder->scope->method,
                                     (uint32_t)builder->scope->bci, .callee = method, .depth = depth});
    LOG(LOG_INLINING, "%*s%s@%d: %s.%s (%d bytes, frequency %.3g): %s", 2 * depth, "",
        method_name(builder->scope->method), builder->scope->bci, method->holder->name, method_name(method),
        method->info->code_length, call_frequency(builder), objection ? objection : "inlined");
}

bool try_inlining(Builder *builder, Call *call, Method *method) {
    const char *reason = objection(builder, call, method);
    if (!reason && !ask_is_linked(builder->compilation, method->holder)) reason = "its class is not linked";
    Outline *outline = reason ? NULL : outline_of(builder->compilation, method, 0);
    if (outline && !outline->has_balanced_locks) reason = "its locks are not balanced";
    if ((log_is_enabled(LOG_INLINING) || builder->compilation->decisions) && builder->is_full)
        log_decision(builder, method, reason);
    if (reason) return false;

    safepoint_poll(builder->compilation->thread);
    builder->compilation->inlined_bytes += method->info->code_length;
    float weight = weight_of_path(builder);
    Scope *callee = enter_scope(builder, outline);
    callee->weight = weight;
    callee->depth = callee->caller->depth + !is_forced(method);
    begin_method(builder, call->arguments, call->count);
    parse_scope(builder, 0);
    builder->scope = callee->caller;

    for (const Edge *edge = callee->returned.edges; edge; edge = edge->next)
        join_path(builder, &call->results, edge->path, edge->value);
    if (callee->thrown.count) dispatch_exception(builder, merge(builder, &callee->thrown, IR_REFERENCE));
    return true;
}
