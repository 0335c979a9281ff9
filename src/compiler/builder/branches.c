// branches.c: comparisons and conditional branches.
#include "compiler/builder/builder.h"

// A direction is left out only if the branch has gone the other way at least this often.
enum { MIN_COUNT_FOR_PRUNING = 8 };

// In the order of ifeq to ifle, if_icmpeq to if_icmple, and if_acmpeq and if_acmpne.
static Relation relation_of(Opcode opcode) {
    if (opcode >= OP_IFNULL) return opcode == OP_IFNULL ? IF_EQUAL : IF_NOT_EQUAL;
    return (Relation)((opcode - OP_IFEQ) % (OP_IF_ICMPEQ - OP_IFEQ));
}

// The branch is the one at `bci`; a trap re-executes the current instruction, which may be a comparison before it.
// A test that folds is believed over the profile, which other callers have filled, unless `prunes_constants` says that
// it only repeats an earlier decision.
static void branch(Builder *builder, int bci, Test test, bool prunes_constants) {
    const Scope *scope = builder->scope;
    const BranchProfile *counts = builder->prunes ? profile_at(builder, bci) : NULL;
    if (counts && !has_trapped(builder, TRAP_UNREACHED) && (prunes_constants || decide(builder, &test) == SOMETIMES)) {
        BranchProfile seen = *counts;
        if (!seen.taken && seen.not_taken >= MIN_COUNT_FOR_PRUNING) guard(builder, test_negated(test), TRAP_UNREACHED);
        if (!seen.not_taken && seen.taken >= MIN_COUNT_FOR_PRUNING) guard(builder, test, TRAP_UNREACHED);
    }
    Path taken = split(builder, test, taken_probability(builder, bci));
    add_count(builder, bci, offsetof(BranchProfile, not_taken));
    go_to(builder, bci + bytecode_length(scope->code, bci));
    resume(builder, taken);
    add_count(builder, bci, offsetof(BranchProfile, taken));
    go_to(builder, bytecode_branch_target(scope->code, bci));
}

void build_if(Builder *builder, Opcode opcode, bool prunes_constants) {
    Instruction *last = pop(builder);
    Test test = opcode_table[opcode].pops == 2
                    ? test_of(pop(builder), relation_of(opcode), last)
                    : test_of(last, relation_of(opcode), graph_constant(builder->graph, last->type, 0));
    branch(builder, builder->scope->bci, test, prunes_constants);
}

static Verdict verdict_on(Builder *builder, const Edge *edge, Relation relation) {
    Instruction *value = edge->value;
    if (value->type == IR_REFERENCE && type_at(value, edge->path.block).is_non_null)
        return relation == IF_NOT_EQUAL ? ALWAYS : NEVER;
    if (!is_constant(value)) return SOMETIMES;
    return test_verdict(test_of(value, relation, graph_constant(builder->graph, value->type, 0)));
}

// Otherwise, what follows a few calls of a method like `equals` would seem cold, and would not be inlined.
void weigh_by_branch(Builder *builder, const Join *results, int bci) {
    const BranchProfile *counts = profile_at(builder, bci);
    if (!counts || !(counts->taken || counts->not_taken)) return;
    Relation relation = relation_of(builder->scope->code[bci]);
    float sums[SOMETIMES + 1] = {0};
    for (const Edge *edge = results->edges; edge; edge = edge->next)
        sums[verdict_on(builder, edge, relation)] += edge->path.block->frequency;
    if (!(sums[ALWAYS] > 0 && sums[NEVER] > 0)) return;
    float taken = taken_probability(builder, bci), decided = sums[ALWAYS] + sums[NEVER];
    for (const Edge *edge = results->edges; edge; edge = edge->next) {
        Verdict verdict = verdict_on(builder, edge, relation);
        float *frequency = &edge->path.block->frequency;
        if (verdict != SOMETIMES)
            *frequency = *frequency / sums[verdict] * decided * (verdict == ALWAYS ? taken : 1 - taken);
    }
}

// The test that the result of the comparison instruction stands in `relation` to 0.
static Test compared(Builder *builder, Opcode opcode, Instruction *left, Relation relation, Instruction *right) {
    Test test = test_of(left, relation, right);
    if (opcode == OP_LCMP) return test;
    Instruction *if_unordered = int_constant(builder, opcode == OP_FCMPL || opcode == OP_DCMPL ? -1 : 1);
    test.holds_if_unordered = test_verdict(test_of(if_unordered, relation, int_constant(builder, 0))) == ALWAYS;
    return test;
}

void build_comparison(Builder *builder, Opcode opcode) {
    const Scope *scope = builder->scope;
    Instruction *right = pop(builder), *left = pop(builder);
    Opcode next = scope->code[scope->next_bci];
    if (next_instruction_ends_block(builder) && next >= OP_IFEQ && next <= OP_IFLE) {
        branch(builder, scope->next_bci, compared(builder, opcode, left, relation_of(next), right), false);
        return;
    }
    Instruction *is_greater = add_truth(builder, compared(builder, opcode, left, IF_GREATER, right));
    push(builder,
         add_select(builder, compared(builder, opcode, left, IF_LESS, right), int_constant(builder, -1), is_greater));
}
