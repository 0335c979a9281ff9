// instructions.c: the type rules of the instructions (JVMS 4.10.1.9), but for those that name a field or a method.
#include "runtime/verifier/checker.h"

static VerifyType opcode_type(Opcode opcode) { return type_of_basic(opcode_table[opcode].type); }

// ---- Local variables ----

static bool check_local_index(Checker *checker, int local, VerifyType type) {
    return local + type_is_wide(type) < checker->method->max_locals || reject(checker, "Illegal local variable number");
}

// Also iinc, which pushes nothing.
static bool check_load(Checker *checker, Opcode opcode) {
    int local = bytecode_local(checker->code, checker->bci);
    VerifyType found = local_type(&checker->state, local);
    return check_local_index(checker, local, opcode_type(opcode)) &&
           expect_type(checker, found, opcode_type(opcode), "Bad local variable type") &&
           (opcode == OP_IINC || push_operand(checker, found));
}

// Overwriting either half of a long or a double destroys the other.
static void overwrite_local(TypeState *state, int local) {
    while (state->local_count <= local) state->locals[state->local_count++] = VERIFY_TOP;
    if (state->locals[local] == VERIFY_HALF) state->locals[local - 1] = VERIFY_TOP;
    if (type_is_wide(state->locals[local])) state->locals[local + 1] = VERIFY_TOP;
}

static bool check_store(Checker *checker, Opcode opcode) {
    int local = bytecode_local(checker->code, checker->bci);
    if (!pop_operand(checker, opcode_type(opcode)) || !check_local_index(checker, local, opcode_type(opcode)))
        return false;
    TypeState *state = &checker->state;
    VerifyType type = last_popped(checker);
    if (local_type(state, local) == type) return true;
    overwrite_local(state, local);
    if (type_is_wide(type)) {
        overwrite_local(state, local + 1);
        state->locals[local + 1] = VERIFY_HALF;
    }
    state->locals[local] = type;
    checker->locals_version++;
    return true;
}

// ---- The operand stack ----

// The many forms that the specification lists come to one rule: no long or double is split.
static bool check_shuffle(Checker *checker, Opcode opcode) {
    TypeState *state = &checker->state;
    int pops = opcode_table[opcode].pops;
    int pushes = opcode_table[opcode].pushes;
    if (state->depth < pops) return reject(checker, "Operand stack underflow");

    VerifyType *slots = state->stack + state->depth - pops;
    VerifyType popped[4];
    int first_moved = pushes ? bytecode_shuffle_source(opcode, 0) : 0;
    for (int index = 0; index < pops; index++) {
        popped[index] = slots[index];
        bool splits = slots[index] == VERIFY_HALF && (index == 0 || index == first_moved);
        if (splits || slots[index] == VERIFY_TOP) return reject(checker, "Bad type on operand stack");
    }
    if (state->depth - pops + pushes > checker->method->max_stack) return reject(checker, "Operand stack overflow");
    for (int index = 0; index < pushes; index++) slots[index] = popped[bytecode_shuffle_source(opcode, index)];
    state->depth += pushes - pops;
    return true;
}

static VerifyType loadable_type(Checker *checker, int index) {
    TypeSystem *types = checker->types;
    switch (constant_tag(checker->file, index)) {
    case CONSTANT_STRING: return type_named(types, "java/lang/String");
    case CONSTANT_CLASS: return type_named(types, "java/lang/Class");
    case CONSTANT_METHOD_HANDLE: return type_named(types, "java/lang/invoke/MethodHandle");
    case CONSTANT_METHOD_TYPE: return type_named(types, "java/lang/invoke/MethodType");
    case CONSTANT_DYNAMIC: return signature_of(types, constant_member_descriptor_index(checker->file, index))->result;
    default: return type_of_basic(constant_loadable_type(checker->file, index));
    }
}

static bool check_ldc(Checker *checker, Opcode opcode) {
    int index = bytecode_constant_index(checker->code, checker->bci);
    BasicType type = constant_loadable_type(checker->file, index);
    if (type == TYPE_NONE || basic_type_slots(type) != opcode_table[opcode].pushes)
        return reject(checker, "Illegal type at constant pool entry %d", index);
    return push_operand(checker, loadable_type(checker, index));
}

// ---- Arithmetic and control ----

// The type of the operands of an instruction whose operands are all alike.
static VerifyType operand_type(Opcode opcode) {
    static const VerifyType converted[] = {VERIFY_INT, VERIFY_LONG, VERIFY_FLOAT, VERIFY_DOUBLE};
    if (opcode >= OP_I2L && opcode <= OP_D2F) return converted[(opcode - OP_I2L) / 3];
    if (opcode == OP_LCMP) return VERIFY_LONG;
    if (opcode == OP_FCMPL || opcode == OP_FCMPG) return VERIFY_FLOAT;
    if (opcode == OP_DCMPL || opcode == OP_DCMPG) return VERIFY_DOUBLE;
    return opcode_type(opcode);
}

// For the instructions that the opcode table describes in full.
static bool check_uniform(Checker *checker, Opcode opcode) {
    VerifyType operand = operand_type(opcode);
    for (int slots = opcode_table[opcode].pops; slots > 0; slots -= 1 + type_is_wide(operand))
        if (!pop_operand(checker, operand)) return false;
    return opcode_table[opcode].pushes == 0 || push_operand(checker, opcode_type(opcode));
}

static bool check_switch(Checker *checker) {
    for (int padding = checker->bci + 1; padding % 4 && checker->file->major_version < JAVA_7_VERSION; padding++)
        if (checker->code[padding]) return reject(checker, "Nonzero padding byte in lookupswitch or tableswitch");
    Switch decoded = bytecode_switch(checker->code, checker->bci);
    if (!pop_operand(checker, VERIFY_INT) || !check_branch(checker, decoded.default_target)) return false;
    for (int index = 0; index < decoded.case_count; index++) {
        if (index > 0 && switch_key(&decoded, index - 1) >= switch_key(&decoded, index))
            return reject(checker, "Bad lookupswitch instruction");
        if (!check_branch(checker, switch_target(&decoded, index))) return false;
    }
    return true;
}

static bool check_return(Checker *checker, Opcode opcode) {
    VerifyType declared = signature_of(checker->types, checker->method->descriptor_index)->result;
    if (opcode == OP_RETURN) {
        if (declared != VERIFY_VOID) return reject(checker, "Method expects a return value");
        return !checker->state.is_this_uninitialized ||
               reject(checker, "Constructor must call super() or this() before return");
    }
    if (!pop_operand(checker, opcode_type(opcode))) return false;
    if (declared == VERIFY_VOID) return reject(checker, "Method does not expect a return value");
    return expect_type(checker, last_popped(checker), declared, "Bad return type");
}

// ---- Arrays and objects ----

// Null passes for an array of any type, and TYPE_NONE asks for any. The instructions for bytes serve booleans too.
static bool pop_array(Checker *checker, BasicType element_type) {
    if (!pop_operand(checker, VERIFY_ANY_REFERENCE)) return false;
    VerifyType array = last_popped(checker);
    if (array == VERIFY_NULL) return true;
    if (type_is_array(checker->types, array)) {
        BasicType found = array_element_type(checker->types, array);
        if (element_type == TYPE_NONE || element_type == (found == TYPE_BOOLEAN ? TYPE_BYTE : found)) return true;
    }
    return reject(checker, "Bad type on operand stack in %s", opcode_name(checker->code[checker->bci]));
}

static bool check_array_load(Checker *checker, Opcode opcode) {
    if (!pop_operand(checker, VERIFY_INT) || !pop_array(checker, opcode_table[opcode].type)) return false;
    if (opcode != OP_AALOAD) return push_operand(checker, opcode_type(opcode));
    VerifyType array = last_popped(checker);
    return push_operand(checker, array == VERIFY_NULL ? VERIFY_NULL : array_component(checker->types, array));
}

static bool check_array_store(Checker *checker, Opcode opcode) {
    return pop_operand(checker, opcode == OP_AASTORE ? checker->types->object : opcode_type(opcode)) &&
           pop_operand(checker, VERIFY_INT) && pop_array(checker, opcode_table[opcode].type);
}

static bool check_newarray(Checker *checker) {
    BasicType element_type = checker->code[checker->bci + 1];
    if (!basic_type_is_primitive(element_type)) return reject(checker, "Illegal primitive array type");
    static const char names[][3] = {"[Z", "[C", "[F", "[D", "[B", "[S", "[I", "[J"};
    return pop_operand(checker, VERIFY_INT) &&
           push_operand(checker, type_named(checker->types, names[element_type - TYPE_BOOLEAN]));
}

static bool check_new(Checker *checker, VerifyType class) {
    if (type_is_array(checker->types, class)) return reject(checker, "Illegal new instruction");
    // What an earlier execution of this instruction left must not be initialized along with the new object.
    VerifyType created = uninitialized_type(checker->bci);
    substitute_type(checker, created, VERIFY_TOP);
    return push_operand(checker, created);
}

static bool check_multianewarray(Checker *checker, VerifyType array) {
    int dimensions = checker->code[checker->bci + 3];
    if (dimensions == 0 || dimensions > type_dimensions(checker->types, array))
        return reject(checker, "Illegal dimension in multianewarray instruction");
    for (int dimension = 0; dimension < dimensions; dimension++)
        if (!pop_operand(checker, VERIFY_INT)) return false;
    return push_operand(checker, array);
}

static bool check_class_instruction(Checker *checker, Opcode opcode) {
    TypeSystem *types = checker->types;
    int index = bytecode_constant_index(checker->code, checker->bci);
    if (!expect_constant(checker, index, CONSTANT_CLASS)) return false;
    VerifyType class = type_of_class_constant(types, index);
    switch (opcode) {
    case OP_NEW: return check_new(checker, class);
    case OP_MULTIANEWARRAY: return check_multianewarray(checker, class);
    case OP_ANEWARRAY:
        if (type_dimensions(types, class) == MAX_ARRAY_DIMENSIONS)
            return reject(checker, "Illegal anewarray instruction, array has more than 255 dimensions");
        return pop_operand(checker, VERIFY_INT) && push_operand(checker, array_of(types, class));
    default:
        return pop_operand(checker, types->object) &&
               push_operand(checker, opcode == OP_CHECKCAST ? class : VERIFY_INT);
    }
}

bool check_instruction(Checker *checker) {
    Opcode opcode = bytecode_opcode(checker->code, checker->bci);
    switch (opcode) {
    case OP_ACONST_NULL: return push_operand(checker, VERIFY_NULL);
    case OP_LDC ... OP_LDC2_W: return check_ldc(checker, opcode);
    case OP_ILOAD ... OP_ALOAD_3:
    case OP_IINC: return check_load(checker, opcode);
    case OP_IALOAD ... OP_SALOAD: return check_array_load(checker, opcode);
    case OP_ISTORE ... OP_ASTORE_3: return check_store(checker, opcode);
    case OP_IASTORE ... OP_SASTORE: return check_array_store(checker, opcode);
    case OP_POP ... OP_SWAP: return check_shuffle(checker, opcode);
    case OP_ISHL ... OP_LUSHR:
        return pop_operand(checker, VERIFY_INT) && pop_operand(checker, opcode_type(opcode)) &&
               push_operand(checker, opcode_type(opcode));
    case OP_IFEQ ... OP_GOTO:
    case OP_IFNULL ... OP_GOTO_W:
        return check_uniform(checker, opcode) &&
               check_branch(checker, bytecode_branch_target(checker->code, checker->bci));
    case OP_JSR:
    case OP_JSR_W:
    case OP_RET: return reject(checker, "Bad instruction");
    case OP_TABLESWITCH:
    case OP_LOOKUPSWITCH: return check_switch(checker);
    case OP_IRETURN ... OP_RETURN: return check_return(checker, opcode);
    case OP_GETSTATIC ... OP_PUTFIELD: return check_field_access(checker, opcode);
    case OP_INVOKEVIRTUAL ... OP_INVOKEDYNAMIC: return check_invocation(checker, opcode);
    case OP_NEW:
    case OP_ANEWARRAY:
    case OP_MULTIANEWARRAY:
    case OP_CHECKCAST:
    case OP_INSTANCEOF: return check_class_instruction(checker, opcode);
    case OP_NEWARRAY: return check_newarray(checker);
    case OP_ARRAYLENGTH: return pop_array(checker, TYPE_NONE) && push_operand(checker, VERIFY_INT);
    case OP_ATHROW: return pop_operand(checker, checker->types->throwable);
    default: return check_uniform(checker, opcode);
    }
}
