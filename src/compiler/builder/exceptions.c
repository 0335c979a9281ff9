// exceptions.c: checks, calls that may throw, and the search for a handler.
//
// Code for exceptions is built only where they have happened. Elsewhere a failed check deoptimizes and runs again in
// the interpreter, and an exception that arrives from a callee deoptimizes the frame if it has a handler.
#include "compiler/builder/builder.h"

#include "compiler/throwers.h"
#include "model/agents.h"
#include "runtime/exceptions.h"

// A method that has caught exceptions at this many calls gets landing pads at all of them.
enum { MAX_EXCEPTION_TRAPS = 2 };
#define EXCEPTION_PROBABILITY 0.01f

static const FlowBlock *current_block(const Scope *scope) { return scope->outline->blocks[scope->block].flow; }

bool has_handler(const Builder *builder) {
    return builder->scope->is_in_try_block || current_block(builder->scope)->handler_count;
}

static bool has_seen_exception(const Builder *builder) {
    for (const Scope *scope = builder->scope; scope; scope = scope->caller)
        if (profile_has_trap(scope->profile, (uint32_t)scope->bci, TRAP_EXCEPTION) ||
            profile_trap_count(scope->profile, TRAP_EXCEPTION) >= MAX_EXCEPTION_TRAPS)
            return true;
    return false;
}

static void build_landing_pad(Builder *builder, Path pad) {
    resume(builder, pad);
    Instruction *exception = add(builder, IR_CAUGHT_EXCEPTION, IR_REFERENCE, NO_INPUTS);
    set_type(exception, (KnownType){library.throwable, false, true});
    dispatch_exception(builder, exception);
}

Instruction *append_call(Builder *builder, Instruction *call, bool expects_exception) {
    call->state = call->operation == IR_CALL ? state_now(builder) : state_before(builder);
    if (!is_reachable(builder) || !has_handler(builder)) return append(builder, call);
    call->flags |= HAS_HANDLER;
    if (!expects_exception && !has_seen_exception(builder)) return append(builder, call);

    Path from = {suspend(builder).block, NULL};
    block_terminate(builder->graph, from.block, call, 2);
    Path normal = new_successor(builder, from, 0, 1);
    build_landing_pad(builder, new_successor(builder, from, 1, expects_exception ? 1 : EXCEPTION_PROBABILITY));
    resume(builder, normal);
    return call;
}

static Instruction *make_runtime_call(Builder *builder, const void *function, IrType type, Inputs inputs) {
    Instruction *call = make(builder, IR_CALL_RUNTIME, type, inputs);
    call->function = function;
    return call;
}

Instruction *add_runtime_call(Builder *builder, const void *function, IrType type, Inputs inputs) {
    return append_call(builder, make_runtime_call(builder, function, type, inputs), false);
}

void add_throw(Builder *builder, const void *function, Inputs inputs) {
    if (!is_reachable(builder)) return;
    append_call(builder, make_runtime_call(builder, function, IR_VOID, inputs), true);
    terminate(builder, make(builder, IR_UNREACHABLE, IR_VOID, NO_INPUTS));
}

static void enter_handler(Builder *builder, const ExceptionHandler *handler, Instruction *exception) {
    Scope *scope = builder->scope;
    Instruction *bottom = scope->stack[0];
    uint32_t stack_count = scope->stack_count;
    scope->stack_count = 0;
    push(builder, exception);
    go_to(builder, handler->handler_bci);
    scope->stack[0] = bottom;
    scope->stack_count = stack_count;
}

static const ExceptionHandler *handler_at(const Scope *scope, int index) {
    return &method_info_handlers(scope->file, scope->method->info)[current_block(scope)->handlers[index]];
}

// NULL if it is not known.
static Class *caught_class(Builder *builder, const ExceptionHandler *handler) {
    return handler->catch_type ? ask_class(builder->compilation, builder->scope->method->holder, handler->catch_type)
                               : library.throwable;
}

// Goes by names, because what is thrown need not be loaded. Only the library can define classes of its packages.
static bool catches_what_is_thrown(const Class *caught, const void *thrower) {
    static const struct {
        const void *thrower;  // NULL for all.
        const char *name;
    } catchers[] = {{NULL, "java/lang/Throwable"},
                    {NULL, "java/lang/Exception"},
                    {NULL, "java/lang/RuntimeException"},
                    {throw_hot_null_pointer, "java/lang/NullPointerException"},
                    {throw_hot_array_index, "java/lang/IndexOutOfBoundsException"},
                    {throw_hot_array_index, "java/lang/ArrayIndexOutOfBoundsException"},
                    {throw_hot_division_by_zero, "java/lang/ArithmeticException"},
                    {throw_hot_class_cast, "java/lang/ClassCastException"}};
    for (size_t index = 0; index < COUNT_OF(catchers); index++)
        if ((!catchers[index].thrower || catchers[index].thrower == thrower) &&
            !strcmp(caught->name, catchers[index].name))
            return true;
    return false;
}

static bool ignores_exception(Builder *builder, const ExceptionHandler *handler) {
    Outline *outline = builder->scope->outline;
    Opcode first = bytecode_opcode(builder->scope->code, handler->handler_bci);
    outline_find_last_uses(builder->arena, outline, flow_block_index_at(outline->flow, handler->handler_bci));
    return first == OP_POP || (opcode_has(first, OPCODE_STORES) && opcode_table[first].pops == 1 &&
                               outline->is_last_use[handler->handler_bci]);
}

// Returns false if what is thrown surely leaves the current scope, with no lock to release.
static bool skip_within_scope(Builder *builder, const void *thrower) {
    for (int index = 0; index < current_block(builder->scope)->handler_count; index++) {
        const ExceptionHandler *handler = handler_at(builder->scope, index);
        const Class *caught = caught_class(builder, handler);
        if (caught && !catches_what_is_thrown(caught, thrower)) continue;
        if (caught && ignores_exception(builder, handler)) enter_handler(builder, handler, null_constant(builder));
        return true;
    }
    return builder->scope->lock_count > 0;
}

// An exception need not be made if a handler of this method, or of one that has inlined it, would drop it unseen.
static void skip_to_handler(Builder *builder, const void *thrower) {
    bool is_listed = thrower == throw_hot_null_pointer || thrower == throw_hot_array_index ||
                     thrower == throw_hot_division_by_zero || thrower == throw_hot_class_cast;
    if (!is_listed || !builder->is_full || agent_needs.sees_throws) return;
    Scope *innermost = builder->scope;
    while (!skip_within_scope(builder, thrower) && builder->scope->is_in_try_block)
        builder->scope = builder->scope->caller;
    builder->scope = innermost;
}

void check(Builder *builder, Test test, TrapReason reason, const void *thrower, Inputs inputs) {
    if (!has_trapped(builder, reason)) {
        guard(builder, test, reason);
        return;
    }
    Path passed = split(builder, test, 1 - RARELY);
    skip_to_handler(builder, thrower);
    add_throw(builder, thrower, inputs);
    resume(builder, passed);
}

void check_not_null(Builder *builder, Instruction *value) {
    if (value->flags & IS_NON_NULL) return;
    check(builder, test_of(value, IF_NOT_EQUAL, null_constant(builder)), TRAP_NULL_CHECK, throw_hot_null_pointer,
          NO_INPUTS);
}

// Leaves the exception to the runtime, which either pops the frame and its locks or lets the interpreter look.
static void throw_from_frame(Builder *builder, Instruction *exception, bool needs_interpreter) {
    Instruction *call = append(builder, make_runtime_call(builder, throw_object, IR_VOID, INPUTS(exception)));
    call->state = state_before(builder);
    call->flags |= needs_interpreter ? HAS_HANDLER : 0;
    terminate(builder, make(builder, IR_UNREACHABLE, IR_VOID, NO_INPUTS));
}

// Resolving the class here would be a safepoint with no instruction to go back to, so the interpreter does that.
static Instruction *unknown_catch_class(Builder *builder, Instruction *exception, uint32_t index) {
    Instruction *pool = graph_symbol(builder->graph, TARGET_POOL, builder->scope->method->holder->resolved);
    Instruction *class = add_load(builder, address_of(pool, index * sizeof(LowAddress), MEMORY_LOW_ADDRESS, ALIAS_VM));
    Path resolved = split(builder, test_of(class, IF_NOT_EQUAL, long_constant(builder, 0)), 1 - RARELY);
    throw_from_frame(builder, exception, true);
    resume(builder, resolved);
    return class;
}

void dispatch_exception(Builder *builder, Instruction *exception) {
    Scope *scope = builder->scope;
    const FlowBlock *block = current_block(scope);
    for (int index = 0; index < block->handler_count && is_reachable(builder); index++) {
        const ExceptionHandler *handler = handler_at(scope, index);
        Class *class = caught_class(builder, handler);
        if (!class && builder->is_full) {
            throw_from_frame(builder, exception, true);
            return;
        }
        Path uncaught = {0};
        if (class != library.throwable) {
            Instruction *caught =
                class ? class_symbol(builder, class) : unknown_catch_class(builder, exception, handler->catch_type);
            uncaught = split(builder, test_negated(instance_test(builder, exception, caught)), 0.5f);
        }
        refine(builder, exception, (KnownType){class, false, true});
        enter_handler(builder, handler, exception);
        resume(builder, uncaught);
    }
    if (!is_reachable(builder)) return;
    if (!scope->is_in_try_block) {
        throw_from_frame(builder, exception, false);
        return;
    }
    uint32_t lock_count = scope->lock_count;
    while (scope->lock_count) add_monitor_exit(builder);
    scope->lock_count = lock_count;
    join(builder, &scope->thrown, exception);
}
