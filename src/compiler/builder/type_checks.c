// type_checks.c: checkcast, instanceof, and the subtype tests behind them.
#include "compiler/builder/builder.h"

#include "compiler/throwers.h"

#define MIN_SHARE_FOR_SHORTCUT 0.3f

static Test constant_test(Builder *builder, bool holds) {
    return test_of(int_constant(builder, holds), IF_NOT_EQUAL, int_constant(builder, 0));
}

Test subtype_test(Builder *builder, Instruction *class, Instruction *super) {
    Class *wanted = symbol_class(super);
    if (wanted && symbol_class(class)) return constant_test(builder, is_subtype(symbol_class(class), wanted));
    if (wanted && has_no_subtypes(builder, wanted)) return test_of(class, IF_EQUAL, super);
    if (known_depth(super) < DISPLAY_SIZE) {
        size_t offset = offsetof(Class, display) + (size_t)known_depth(super) * sizeof(LowAddress);
        return test_of(add_metadata_load(builder, class, offset, MEMORY_LOW_ADDRESS), IF_EQUAL, super);
    }
    Instruction *answer = append_shared(builder, make(builder, IR_IS_SUBTYPE, IR_INT, INPUTS(class, super)));
    return test_of(answer, IF_NOT_EQUAL, int_constant(builder, 0));
}

Test instance_test(Builder *builder, Instruction *object, Instruction *class) {
    Class *wanted = symbol_class(class);
    Verdict verdict = wanted ? is_known_instance(builder, object, wanted) : SOMETIMES;
    if (verdict != SOMETIMES) return constant_test(builder, verdict == ALWAYS);
    return subtype_test(builder, add_class_of(builder, object), class);
}

static Class *checked_class(Builder *builder) {
    return ask_class(builder->compilation, builder->scope->method->holder, current_index(builder));
}

// A test against the display is as cheap as a guess, so only the others have their classes profiled.
static bool is_worth_guessing(const Class *class) { return !class || class->depth >= DISPLAY_SIZE; }

static void separate_null(Builder *builder, Instruction *object, Join *if_null, Instruction *value) {
    Test is_null = test_of(object, IF_EQUAL, null_constant(builder));
    const CheckProfile *profile = profile_at(builder, builder->scope->bci);
    if (profile && !profile->null_count && builder->prunes && !has_trapped(builder, TRAP_NULL_GUESS) &&
        decide(builder, &is_null) == SOMETIMES)
        guard(builder, test_negated(is_null), TRAP_NULL_GUESS);
    Path null_path = split(builder, is_null, profile && !profile->null_count ? 0.01f : 0.2f), other = suspend(builder);
    resume(builder, null_path);
    add_count(builder, builder->scope->bci, offsetof(CheckProfile, null_count));
    join(builder, if_null, value);
    resume(builder, other);
}

// Settles the check for the classes that the profile has seen. Each sends its result to `results`; with `is_cast`, only
// those that pass do.
static void try_seen_classes(Builder *builder, Instruction *object, Class *class, bool is_cast, Join *results) {
    if (!is_worth_guessing(class)) return;
    add_class_profile(builder, object);
    if (!class || is_known_instance(builder, object, class) != SOMETIMES) return;
    SeenClasses seen = seen_classes(builder, object);
    float remaining = 1;
    for (int row = 0; row < seen.count && seen.shares[row] >= MIN_SHARE_FOR_SHORTCUT; row++) {
        bool passes = is_subtype(seen.classes[row], class);
        if (is_cast && !passes) return;
        Class *guess = adopt_profiled_class(builder->compilation, seen.classes[row]);
        Test is_it = test_of(add_class_of(builder, object), IF_EQUAL, class_symbol(builder, guess));
        if (seen.is_complete && seen.count == 1) guard(builder, is_it, seen.reason);
        join_if(builder, is_it, MINIMUM(seen.shares[row] / remaining, 0.99f), results, int_constant(builder, passes));
        remaining = MAXIMUM(remaining - seen.shares[row], RARELY);
    }
}

static Instruction *class_to_test(Builder *builder, Class *class) {
    if (class) return class_symbol(builder, class);
    needs_unresolved_form(builder);
    return add_linked_class(builder);
}

void build_checkcast(Builder *builder) {
    Instruction *object = builder->scope->stack[builder->scope->stack_count - 1];
    Class *class = checked_class(builder);
    if (class && builder->is_full && is_known_instance(builder, object, class) == ALWAYS) return;
    Join passed = {0};
    separate_null(builder, object, &passed, NULL);
    Instruction *wanted = class_to_test(builder, class);
    try_seen_classes(builder, object, class, true, &passed);
    check(builder, instance_test(builder, object, wanted), TRAP_CAST, throw_hot_class_cast,
          INPUTS(add_class_of(builder, object), wanted));
    bool is_exact = class && is_reachable(builder) && has_no_subtypes(builder, class);
    join(builder, &passed, NULL);
    merge(builder, &passed, IR_VOID);
    if (class) refine(builder, object, (KnownType){class, is_exact, false});
}

static float success_probability(const Builder *builder) {
    const Scope *scope = builder->scope;
    Opcode next = scope->code[scope->next_bci];
    if (!next_instruction_ends_block(builder) || (next != OP_IFEQ && next != OP_IFNE)) return 0.5f;
    float taken = taken_probability(builder, scope->next_bci);
    return next == OP_IFNE ? taken : 1 - taken;
}

void build_instanceof(Builder *builder) {
    Instruction *object = pop(builder), *no = int_constant(builder, 0);
    Class *class = checked_class(builder);
    Join results = {0};
    separate_null(builder, object, &results, no);
    Instruction *wanted = class_to_test(builder, class);
    try_seen_classes(builder, object, class, false, &results);
    join_if(builder, test_negated(instance_test(builder, object, wanted)), 1 - success_probability(builder), &results,
            no);
    if (class) refine(builder, object, (KnownType){class, false, true});
    join(builder, &results, int_constant(builder, 1));
    finish_instruction(builder, &results, IR_INT);
}
