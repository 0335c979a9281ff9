// select.c: looks at each instruction before any is emitted, to fold its neighbor into it and to ask for registers.
//
// Only an instruction's immediate predecessor is folded, and only if nothing else uses it, so no access is ever moved
// past another.
#include "base/options.h"
#include "compiler/x86_64/emit.h"
#include "compiler/x86_64/null_faults.h"

enum { MAX_LEA_SHIFT = 3 };

bool machine_supports(Operation operation) {
    switch (operation) {
    case IR_COUNT_ONES: return cpu_has(CPU_POPCNT);
    case IR_COUNT_LEADING_ZEROS: return cpu_has(CPU_LZCNT);
    case IR_COUNT_TRAILING_ZEROS: return cpu_has(CPU_BMI1);
    case IR_FLOAT_MINIMUM:
    case IR_FLOAT_MAXIMUM: return cpu_has(CPU_AVX);
    case IR_ROUND: return cpu_has(CPU_SSE41);
    case IR_VECTOR_LOOP: return cpu_has(CPU_AVX2);
    case IR_FUSED_MULTIPLY_ADD: return cpu_has(CPU_FMA);
    default: return true;
    }
}

// A cold call to the runtime keeps the registers, so that the hot paths around it need not know of it.
bool machine_destroys_registers(const Generator *generator, const Instruction *instruction) {
    if (instruction->operation != IR_CALL_RUNTIME)
        return instruction->operation == IR_CALL || instruction->operation == IR_CALL_LEAF;
    return !plan_of(generator, instruction->block)->is_cold || has_landing_pad(instruction) ||
           instruction->input_count > COUNT_OF(((SlowPathCall *)NULL)->arguments) || is_floating(instruction->type);
}

static bool can_fold(const Instruction *user, const Instruction *input) {
    return input == user->previous && input->use_count == 1;
}

static void fold(Generator *generator, const Instruction *input) { lifetime_of(generator, input)->is_folded = true; }

// Whether a load's bytes are the value itself.
static bool is_plain_load(const Instruction *value) {
    return value->operation == IR_LOAD && value->access.type >= MEMORY_INT && value->access.type <= MEMORY_DOUBLE;
}

static bool is_small_shift(const Instruction *value) {
    return value->operation == IR_SHIFT_LEFT && is_constant(value->inputs[1]) && value->inputs[1]->bits >= 1 &&
           value->inputs[1]->bits <= MAX_LEA_SHIFT;
}

// Whether the mask makes an unsigned load of a signed one.
static bool masks_sign(const Instruction *load, const Instruction *mask) {
    return load->operation == IR_LOAD && ((load->access.type == MEMORY_BYTE && is_constant_of(mask, UINT8_MAX)) ||
                                          (load->access.type == MEMORY_SHORT && is_constant_of(mask, UINT16_MAX)));
}

static void fold_into_binary(Generator *generator, Instruction *instruction) {
    Instruction **inputs = instruction->inputs;
    if (instruction->operation == IR_AND && can_fold(instruction, inputs[0]) && masks_sign(inputs[0], inputs[1]))
        fold(generator, inputs[0]);
    int side = can_fold(instruction, inputs[0]) && has_property(instruction, IS_COMMUTATIVE) ? 0 : 1;
    Instruction *input = inputs[side], *other = inputs[!side];
    if (!can_fold(instruction, input) || is_literal(other)) return;
    if (!is_plain_load(input) && !(instruction->operation == IR_ADD && is_small_shift(input))) return;
    fold(generator, input);
    inputs[0] = other;
    inputs[1] = input;
}

// Whether a narrow load can be compared for equality where it lies.
static bool compares_in_place(const Instruction *load, const Instruction *other) {
    switch (load->access.type) {
    case MEMORY_BYTE:
    case MEMORY_UNSIGNED_BYTE: return is_constant(other) && other->bits >= 0 && other->bits <= INT8_MAX;
    case MEMORY_REFERENCE: return is_constant(other);
    case MEMORY_LOW_ADDRESS: return is_low_symbol(other) || is_constant_of(other, 0);
    default: return false;
    }
}

static void fold_into_comparison(Generator *generator, const Instruction *comparison) {
    int side = can_fold(comparison, comparison->inputs[0]) ? 0 : 1;
    const Instruction *input = comparison->inputs[side], *other = comparison->inputs[!side];
    if (!can_fold(comparison, input) || is_floating(input->type)) return;
    bool is_equality = comparison->condition <= IF_NOT_EQUAL;
    if (is_plain_load(input) || (is_equality && input->operation == IR_LOAD && compares_in_place(input, other)) ||
        (is_equality && input->operation == IR_IS_SUBTYPE && is_constant_of(other, 0)))
        fold(generator, input);
}

// A load, an operation on it and a store to the same place become one instruction.
static void fold_into_store(Generator *generator, const Instruction *store) {
    const Instruction *update = store->inputs[2];
    if (!can_fold(store, update) || (store->access.type != MEMORY_INT && store->access.type != MEMORY_LONG)) return;
    Operation operation = update->operation;
    if (operation != IR_ADD && operation != IR_SUBTRACT && (operation < IR_AND || operation > IR_XOR)) return;
    const Instruction *load = update->inputs[0];
    if (!can_fold(update, load) || load->operation != IR_LOAD || load->inputs[0] != store->inputs[0] ||
        load->inputs[1] != store->inputs[1] || load->access.offset != store->access.offset ||
        load->access.scale != store->access.scale || load->access.type != store->access.type)
        return;
    fold(generator, update);
    fold(generator, load);
}

// See null_faults.h. The frame is described after the instruction, so that must not have to move a value late, as the
// card mark of a wide reference might.
static void fold_null_check(Generator *generator, const Instruction *access) {
    const Instruction *guard = access->previous;
    if (!guard || guard->operation != IR_GUARD || guard->inputs[0] != access->inputs[0] || access->inputs[1]) return;
    bool is_null_check =
        guard->condition == IF_NOT_EQUAL && guard->inputs[0]->type == IR_REFERENCE && is_constant(guard->inputs[1]);
    bool is_simple =
        access->operation == IR_LOAD ||
        (access->operation == IR_STORE && (access->access.type != MEMORY_REFERENCE || references_are_narrow()));
    if (is_null_check && is_simple && (uint32_t)access->access.offset < NULL_PAGE_SIZE && options.implicit_null_checks)
        fold(generator, guard);
}

const Instruction *folded_null_check(const Generator *generator, const Instruction *instruction) {
    for (const Instruction *part = instruction->previous; part && is_folded(generator, part); part = part->previous)
        if (part->operation == IR_GUARD) return part;
    return NULL;
}

// The scan goes backwards, so the earliest wish prevails.
static void want(Generator *generator, const Instruction *value, Location location) {
    if (is_register(location) && !is_ubiquitous(value)) lifetime_of(generator, value)->wanted = register_bit(location);
}

static void prepare_call(Generator *generator, const Instruction *call) {
    if (!machine_destroys_registers(generator, call)) return;
    bool is_java = call->operation == IR_CALL;
    if (is_java) want(generator, call->inputs[0], METHOD_REGISTER);
    ArgumentCursor cursor = arguments_of(call);
    for (uint32_t index = is_java; index < call->input_count; index++)
        want(generator, call->inputs[index], next_argument(&cursor, call->inputs[index]->type));
    generator->outgoing_slots = MAXIMUM(generator->outgoing_slots, cursor.slots);
    generator->calls_java |= is_java;
}

// An instruction that overwrites its first input would like that input in its own register already.
static void pass_wish_on(Generator *generator, const Instruction *instruction) {
    if (instruction->inputs[0]->use_count != 1) return;
    const Lifetime *result = lifetime_of(generator, instruction);
    Lifetime *input = lifetime_of(generator, instruction->inputs[0]);
    input->wanted = result->wanted;
    input->phi = result->phi;
}

static void widen(Generator *generator, const Instruction *value) {
    if (value) lifetime_of(generator, value)->is_widened = true;
}

void machine_prepare(Generator *generator, Instruction *instruction) {
    Instruction **inputs = instruction->inputs;
    if (has_property(instruction, IS_ACCESS)) {
        widen(generator, inputs[1]);
        fold_null_check(generator, instruction);
    }
    if (is_folded(generator, instruction)) return;
    if (has_property(instruction, IS_COMPARISON)) fold_into_comparison(generator, instruction);

    switch (instruction->operation) {
    case IR_ADD:
    case IR_SUBTRACT:
    case IR_MULTIPLY:
    case IR_AND:
    case IR_OR:
    case IR_XOR:
    case IR_FLOAT_DIVIDE:
        fold_into_binary(generator, instruction);
        pass_wish_on(generator, instruction);
        break;
    case IR_SHIFT_LEFT:
    case IR_SHIFT_RIGHT:
    case IR_SHIFT_RIGHT_UNSIGNED:
    case IR_ROTATE_LEFT:
    case IR_NEGATE: pass_wish_on(generator, instruction); break;
    case IR_CONVERT:
        if (can_fold(instruction, inputs[0]) && is_plain_load(inputs[0]) && !is_floating(inputs[0]->type))
            fold(generator, inputs[0]);
        break;
    case IR_SELECT:
        widen(generator, inputs[2]);
        widen(generator, inputs[3]);
        break;
    case IR_STORE: fold_into_store(generator, instruction); break;
    case IR_COPY:
        widen(generator, inputs[1]);
        widen(generator, inputs[3]);
        widen(generator, inputs[4]);
        break;
    case IR_NEW_ARRAY: widen(generator, inputs[1]); break;
    case IR_SWITCH: widen(generator, inputs[0]); break;
    case IR_CALL:
    case IR_CALL_RUNTIME:
    case IR_CALL_LEAF: prepare_call(generator, instruction); break;
    case IR_RETURN:
        if (instruction->input_count) want(generator, inputs[0], is_floating(inputs[0]->type) ? XMM0 : RESULT_REGISTER);
        break;
    default: break;
    }
}
