// emit_control.c: comparisons, and the branches, guards and selections that they are fused with.
#include "compiler/x86_64/emit.h"

enum { MAX_REPEATED_SIZE = 32 };

static Flags flags_of(Relation relation) {
    static const Flags flags[] = {
        [IF_EQUAL] = WHEN_EQUAL,     [IF_NOT_EQUAL] = WHEN_NOT_EQUAL,
        [IF_LESS] = WHEN_LESS,       [IF_GREATER_OR_EQUAL] = WHEN_GREATER_OR_EQUAL,
        [IF_GREATER] = WHEN_GREATER, [IF_LESS_OR_EQUAL] = WHEN_LESS_OR_EQUAL,
        [IF_BELOW] = WHEN_BELOW,     [IF_ABOVE_OR_EQUAL] = WHEN_ABOVE_OR_EQUAL,
        [IF_ABOVE] = WHEN_ABOVE,     [IF_BELOW_OR_EQUAL] = WHEN_BELOW_OR_EQUAL,
        [IF_NO_BITS] = WHEN_EQUAL,   [IF_ANY_BITS] = WHEN_NOT_EQUAL,
    };
    return flags[relation];
}

static void compare_with_immediate(Assembler *code, Relation relation, Width width, Operand left, int32_t right) {
    if (relation >= IF_NO_BITS)
        x86_test_immediate(code, width, left, right);
    else if (right == 0 && left.kind == OPERAND_REGISTER)
        x86_op(code, X86_TEST, width, left.base, left);
    else
        x86_alu_immediate(code, ALU_CMP, width, left, right);
}

// Returns the flags under which the comparison holds.
static Flags emit_comparison(Generator *generator, const Instruction *comparison) {
    Instruction *left = comparison->inputs[0], *right = comparison->inputs[1];
    if (is_floating(left->type)) return emit_float_comparison(generator, comparison);

    // Memory goes on the left and immediates on the right.
    Relation relation = comparison->condition;
    bool left_is_immediate = is_immediate(left) || is_low_symbol(left);
    if (left_is_immediate || is_folded(generator, right) ||
        (right->operation == IR_OBJECT && !is_folded(generator, left))) {
        left = comparison->inputs[1];
        right = comparison->inputs[0];
        relation = condition_swapped(relation);
    }
    if (left->operation == IR_IS_SUBTYPE && is_folded(generator, left)) {
        emit_subtype_test(generator, left);
        return flags_negated(flags_of(relation));
    }

    Assembler *code = &generator->assembler;
    Width width = is_folded(generator, left) ? memory_width(left->access.type) : width_of(left->type);
    Operand operand = use_operand(generator, left);
    if (is_immediate(right))
        compare_with_immediate(code, relation, width, operand, (int32_t)right->bits);
    else if (is_low_symbol(right) && relation <= IF_NOT_EQUAL)
        x86_compare_address(code, operand, symbol_address(right));
    else if (relation >= IF_NO_BITS)
        x86_op(code, X86_TEST, width, use_register(generator, right), operand);
    else if (operand.kind == OPERAND_REGISTER)
        x86_alu(code, ALU_CMP, width, operand.base, use_operand(generator, right));
    else
        x86_alu_to(code, ALU_CMP, width, operand, use_register(generator, right));
    return flags_of(relation);
}

// A register in which a later setcc makes 0 or 1.
static int take_zeroed(Generator *generator, const Instruction *result) {
    int reg = take_register(generator, GENERAL_REGISTERS, result);
    x86_zero(&generator->assembler, reg);
    return reg;
}

static void define_as_flag(Generator *generator, Instruction *result, int reg, Flags flags) {
    x86_unary(&generator->assembler, X86_SET + flags, WIDTH_32, in_register(reg));
    define(generator, result, reg);
}

void emit_is_subtype(Generator *generator, Instruction *test) {
    int result = take_zeroed(generator, test);
    emit_subtype_test(generator, test);
    define_as_flag(generator, test, result, WHEN_EQUAL);
}

void emit_select(Generator *generator, Instruction *select) {
    Assembler *code = &generator->assembler;
    Instruction *if_true = select->inputs[2], *if_false = select->inputs[3];
    if (!is_floating(select->type) && is_constant(if_true) && is_constant(if_false) &&
        (if_true->bits | if_false->bits) == 1 && if_true != if_false) {
        int result = take_zeroed(generator, select);
        Flags holds = emit_comparison(generator, select);
        define_as_flag(generator, select, result, if_true->bits ? holds : flags_negated(holds));
        return;
    }

    if (is_floating(select->type) && select->type == select->inputs[0]->type && code->has_avx) {
        emit_float_blend(generator, select);
        return;
    }

    // The result starts as one alternative, preferably a dying one, which is still intact for the comparison.
    bool starts_true = is_dying(generator, if_true) && (!is_dying(generator, if_false) || if_true->operation == IR_PHI);
    int other = use_register(generator, starts_true ? if_false : if_true);
    int result = use_changeable(generator, starts_true ? if_true : if_false, select);
    Flags takes_other = emit_comparison(generator, select);
    if (starts_true) takes_other = flags_negated(takes_other);
    if (is_floating(select->type)) {
        Label done = new_label(code);
        x86_jump(code, flags_negated(takes_other), done);
        x86_move(code, WIDTH_64, result, other);
        bind_label(code, done);
    } else {
        x86_op(code, X86_CMOV + takes_other, width_of(select->type), result, in_register(other));
    }
    define(generator, select, result);
}

static void emit_exit(Generator *generator, PendingSite site) {
    call_trampoline(generator, TRAMPOLINE_DEOPTIMIZE);
    add_site(generator, site);
    end_flow(&generator->assembler);
}

static bool is_same_exit(const Site *left, const Site *right) {
    return left->scope == right->scope && left->virtual_objects == right->virtual_objects &&
           left->trap_reason == right->trap_reason;
}

void emit_guard(Generator *generator, Instruction *guard) {
    Assembler *code = &generator->assembler;
    MachineState *machine = &generator->machine;
    Flags holds = emit_comparison(generator, guard);
    PendingSite exit = describe_exit(generator, guard);
    if (!machine->last_exit || !is_same_exit(&machine->last_exit_site, &exit.site)) {
        switch_section(code);
        machine->last_exit = label_here(code);
        machine->last_exit_site = exit.site;
        emit_exit(generator, exit);
        switch_section(code);
    }
    x86_jump(code, flags_negated(holds), machine->last_exit);
}

void emit_deoptimize(Generator *generator, Instruction *instruction) {
    emit_exit(generator, describe_exit(generator, instruction));
}

// If neither successor comes next, the likelier one takes a single jump.
static void jump_to_successors(Generator *generator, const Block *block, Flags holds) {
    int likelier = block->successors[1]->frequency > block->successors[0]->frequency;
    x86_jump(&generator->assembler, likelier ? flags_negated(holds) : holds,
             plan_of(generator, block->successors[likelier])->label);
    x86_jump(&generator->assembler, ALWAYS, plan_of(generator, block->successors[!likelier])->label);
}

// Whether a back edge is taken often, by a jump that will not merge with a branch before it.
static bool is_busy_back_edge(const Block *latch, const Block *header) {
    return latch->frequency > header->frequency / 4 && (latch->first != latch->last || latch->predecessor_count > 1);
}

// A back edge leaves values where the header expects them, so it can do the header's test or poll itself, and take one
// branch less for each round.
void emit_jump(Generator *generator, Block *successor) {
    Assembler *code = &generator->assembler;
    const BlockPlan *plan = plan_of(generator, successor);
    leave_for(generator, successor);
    const LoopTop *top = plan->top && is_busy_back_edge(generator->block, successor) ? plan->top : NULL;
    if (top && top->holds != ALWAYS) {
        if (top->after_poll) x86_jump(code, emit_limit_test(generator), plan->label);
        repeat_stretch(code, top->test);
        jump_to_successors(generator, successor, top->holds);
        return;
    }
    if (top && top->after_poll) x86_jump(code, flags_negated(emit_limit_test(generator)), top->after_poll);
    x86_jump(code, ALWAYS, plan->label);
}

void emit_branch(Generator *generator, Instruction *branch) {
    const Block *block = branch->block;
    Flags holds = emit_comparison(generator, branch);
    LoopTop *top = plan_of(generator, block)->top;
    if (top && end_stretch(&generator->assembler, &top->test) && top->test.size <= MAX_REPEATED_SIZE)
        top->holds = holds;
    leave_for(generator, block->successors[0]);
    leave_for(generator, block->successors[1]);
    jump_to_successors(generator, block, holds);
}

void emit_switch(Generator *generator, Instruction *instruction) {
    Assembler *code = &generator->assembler;
    const Block *block = instruction->block;
    int index = use_register(generator, instruction->inputs[0]), target = take_scratch(generator);
    for (uint32_t each = 0; each < block->successor_count; each++) leave_for(generator, block->successors[each]);

    switch_section(code);
    x86_align(code, sizeof(LowAddress), sizeof(LowAddress));
    Operand entry = at_label(label_here(code));
    for (uint32_t each = 0; each < instruction->table.length; each++)
        x86_label_address(code, plan_of(generator, block->successors[instruction->table.targets[each]])->label);
    switch_section(code);

    entry.index = (int8_t)index;
    entry.shift = WIDTH_32;
    x86_op(code, X86_LOAD, WIDTH_32, target, entry);
    x86_unary(code, X86_JMP, WIDTH_32, in_register(target));
    end_flow(code);
}
