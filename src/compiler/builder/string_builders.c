// string_builders.c: the growth of a StringBuilder or StringBuffer, and a first capacity that spares it that.
#include "compiler/builder/intrinsics.h"

// ---- Growth ----

// Beyond this, the library's own care for overflow is needed.
enum { MAX_GROWN_CAPACITY = 1 << 28 };
#define GROWTH_PROBABILITY 0.02f

// The library's code for this is large, and the builder would escape to whatever part of it was not inlined.
bool build_ensure_capacity(Builder *builder, Call *call, const Class *holder) {
    const Field *value = class_declared_field(holder, "value", "[B"),
                *coder = class_declared_field(holder, "coder", "B");
    if (!value || !coder) return false;
    Instruction *receiver = call->arguments[0], *needed = call->arguments[1], *zero = int_constant(builder, 0);
    Instruction *shift = load_field(builder, receiver, coder);
    // The caller is about to test for Latin-1 anyway. Knowing it now takes the shifts out of all that follows.
    if (!has_trapped(builder, TRAP_CLASS_GUESS)) {
        guard(builder, test_of(shift, IF_EQUAL, zero), TRAP_CLASS_GUESS);
        remember_value(builder, address_in(receiver, holder, coder->offset, TYPE_BYTE), shift = zero);
    }
    Instruction *bytes = load_field(builder, receiver, value);
    require(builder, bytes, IF_NOT_EQUAL, null_constant(builder));
    if (!is_reachable(builder)) return true;
    Instruction *size = add_array_length(builder, bytes), *capacity = add_binary(builder, IR_SHIFT_RIGHT, size, shift);
    join_if(builder, test_of(needed, IF_BELOW_OR_EQUAL, capacity), 1 - GROWTH_PROBABILITY, &call->results, NULL);

    // "Twice the old capacity, plus 2", as ensureCapacity is specified.
    require(builder, needed, IF_BELOW, int_constant(builder, MAX_GROWN_CAPACITY));
    Instruction *doubled =
        add_binary(builder, IR_ADD, add_binary(builder, IR_ADD, capacity, capacity), int_constant(builder, 2));
    capacity = add_extremum(builder, IF_GREATER, needed, doubled);
    Instruction *grown = add_new_array(builder, class_symbol(builder, library.primitive_arrays[TYPE_BYTE]), TYPE_BYTE,
                                       add_binary(builder, IR_SHIFT_LEFT, capacity, shift));
    add_copy(builder, INPUTS(bytes, zero, grown, zero, size), TYPE_BYTE);
    add_store(builder, address_in(receiver, holder, value->offset, TYPE_REFERENCE), grown);
    join(builder, &call->results, NULL);
    return true;
}

// ---- The first capacity ----
//
// If a method keeps a new builder to itself and never asks for its capacity, nothing can tell what that is.

enum { MAX_CAPACITY = 240, MIN_CAPACITY_IN_LOCAL = 48, USUAL_TRIPS = 4, MAX_STEPS = 1000, NO_LOCAL = -1 };
enum { USUAL_NUMBER_LENGTH = 8, USUAL_TEXT_LENGTH = 20 };

typedef struct {
    const Scope *scope;
    int local;   // The one variable that holds the builder.
    int length;  // Of all that is appended.
    int steps;
} Survey;

// These neither reveal the capacity nor pass the builder on. Each returns the builder, or nothing of it.
static bool is_blind_call(const Scope *scope, int bci) {
    static const char *const names[] = {"append",  "toString",     "length",  "isEmpty",        "charAt",
                                        "insert",  "setLength",    "reverse", "setCharAt",      "delete",
                                        "indexOf", "deleteCharAt", "replace", "appendCodePoint"};
    if (scope->code[bci] != OP_INVOKEVIRTUAL) return false;
    int index = bytecode_constant_index(scope->code, bci);
    if (strcmp(constant_member_class_name(scope->file, index), "java/lang/StringBuilder") != 0) return false;
    for (size_t each = 0; each < COUNT_OF(names); each++)
        if (strcmp(constant_member_name(scope->file, index), names[each]) == 0) return true;
    return false;
}

// Of the argument of a call with this descriptor. `previous` is the instruction before the call.
static int likely_length(const Scope *scope, int previous, const char *descriptor) {
    if (scope->code[previous] == OP_LDC || scope->code[previous] == OP_LDC_W) {
        int index = bytecode_constant_index(scope->code, previous);
        if (constant_tag(scope->file, index) == CONSTANT_STRING)
            return (int)strlen(constant_string(scope->file, index));
    }
    char type = descriptor[1];
    return type == 'C' ? 1 : type == 'L' || type == '[' ? USUAL_TEXT_LENGTH : USUAL_NUMBER_LENGTH;
}

static bool moves_reference(const Scope *scope, int bci, Opcode general, Opcode first_short) {
    Opcode opcode = bytecode_opcode(scope->code, bci);
    return opcode == general || (opcode >= first_short && opcode < first_short + 4);
}

// Follows the builder from `bci`, where `above` slots lie on it in the operand stack, until it has left that.
static bool is_used_blindly(Survey *survey, int bci, int above) {
    const Scope *scope = survey->scope;
    for (int previous = bci; survey->steps++ < MAX_STEPS; previous = bci, bci += bytecode_length(scope->code, bci)) {
        Opcode opcode = bytecode_opcode(scope->code, bci);
        if (opcode == OP_GOTO) return is_used_blindly(survey, bytecode_branch_target(scope->code, bci), above);
        if (opcode_has(opcode, OPCODE_SWITCHES | OPCODE_ENDS) || opcode == OP_JSR || opcode == OP_JSR_W) return false;
        StackEffect effect = bytecode_stack_effect(scope->file, scope->code, bci);
        if (effect.pops <= above) {
            above += effect.pushes - effect.pops;
            if (opcode_has(opcode, OPCODE_BRANCHES) &&
                !is_used_blindly(survey, bytecode_branch_target(scope->code, bci), above))
                return false;
            continue;
        }
        if (effect.pops != above + 1) return false;
        if (moves_reference(scope, bci, OP_ASTORE, OP_ASTORE_0)) {
            if (survey->local == NO_LOCAL) survey->local = bytecode_local(scope->code, bci);
            return survey->local == bytecode_local(scope->code, bci);
        }
        if (!is_blind_call(scope, bci)) return opcode == OP_POP;
        const char *descriptor = constant_member_descriptor(scope->file, bytecode_constant_index(scope->code, bci));
        const char *result = descriptor_result(descriptor);
        if (*result != 'L' || strcmp(result, "Ljava/lang/String;") == 0) return true;
        survey->length += likely_length(scope, previous, descriptor);
        above = 0;
    }
    return false;
}

// Of what is appended to the builder that is on top of the operand stack; or 0 if its capacity could be seen.
static int likely_total_length(const Scope *scope) {
    Survey survey = {scope, .local = NO_LOCAL};
    if (!is_used_blindly(&survey, scope->next_bci, 0)) return 0;
    if (survey.local == NO_LOCAL) return survey.length;
    bool has_loop = false;
    for (int bci = 0, next; bci < scope->method->info->code_length; bci = next) {
        next = bci + bytecode_length(scope->code, bci);
        has_loop |= opcode_has(scope->code[bci], OPCODE_BRANCHES) && bytecode_branch_target(scope->code, bci) < bci;
        if (moves_reference(scope, bci, OP_ALOAD, OP_ALOAD_0) && bytecode_local(scope->code, bci) == survey.local &&
            !is_used_blindly(&survey, next, 0))
            return 0;
    }
    return MAXIMUM(survey.length * (has_loop ? USUAL_TRIPS : 1), MIN_CAPACITY_IN_LOCAL);
}

static bool is_only_on_top(const Scope *scope, const Instruction *object) {
    if (!scope->stack_count) return false;
    Instruction *const *top = &scope->stack[scope->stack_count - 1];
    for (Instruction *const *slot = scope->locals; slot < top; slot++)
        if (*slot == object) return false;
    return *top == object;
}

Instruction *roomier_length(Builder *builder, Instruction *length) {
    const Scope *scope = builder->scope, *constructor = scope->caller;
    Intrinsic intrinsic = scope->method->intrinsic;
    if ((intrinsic != INTRINSIC_BUILDER_OF_CAPACITY && intrinsic != INTRINSIC_BUILDER_OF_STRING) || !constructor ||
        !constructor->caller || strcmp(method_descriptor(constructor->method), "(I)V") == 0)
        return length;
    const Instruction *receiver = scope->locals[0];
    if (!receiver || !is_allocation(receiver) || !is_only_on_top(constructor->caller, receiver)) return length;
    enum { USUAL_ROOM = 16 };
    int room = MINIMUM((int)align_up((size_t)likely_total_length(constructor->caller), OBJECT_ALIGNMENT), MAX_CAPACITY);
    if (room <= USUAL_ROOM) return length;
    Instruction *roomier = add_binary(builder, IR_ADD, length, int_constant(builder, room - USUAL_ROOM));
    return add_select(builder, test_of(length, IF_BELOW, int_constant(builder, MAX_GROWN_CAPACITY)), roomier, length);
}
