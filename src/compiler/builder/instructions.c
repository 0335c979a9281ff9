// instructions.c: sends each bytecode instruction to the code that builds it, and builds the simplest itself.
#include "compiler/builder/builder.h"

#include "model/agents.h"
#include "runtime/exceptions.h"
#include "runtime/linking.h"

bool needs_unresolved_form(Builder *builder) {
    if (builder->prunes && !has_trapped(builder, TRAP_UNRESOLVED)) add_deoptimization(builder, TRAP_UNRESOLVED);
    return is_reachable(builder);
}

// A static method runs only once its class is initialized, or is being initialized by this thread.
static bool is_initialized_by_caller(const Builder *builder, const Class *class) {
    for (const Scope *scope = builder->scope; scope; scope = scope->caller)
        if (method_is_static(scope->method) && scope->method->holder == class) return true;
    return false;
}

void ensure_initialized(Builder *builder, Class *class) {
    if (ask_is_initialized(builder->compilation, class) || is_initialized_by_caller(builder, class)) return;
    if (!needs_unresolved_form(builder)) return;
    Instruction *symbol = class_symbol(builder, class);
    Instruction *state = add_load(builder, address_of(symbol, offsetof(Class, state), MEMORY_UNSIGNED_BYTE, ALIAS_VM));
    Join done = {0};
    join_if(builder, test_of(state, IF_EQUAL, int_constant(builder, CLASS_INITIALIZED)), 1 - RARELY, &done, NULL);
    add_runtime_call(builder, initialize_class_slowly, IR_VOID, INPUTS(symbol));
    join(builder, &done, NULL);
    merge(builder, &done, IR_VOID);
}

static void push_small_constant(Builder *builder, Opcode opcode) {
    const uint8_t *operand = builder->scope->code + builder->scope->bci + 1;
    switch (opcode) {
    case OP_ACONST_NULL: push(builder, null_constant(builder)); break;
    case OP_ICONST_M1 ... OP_ICONST_5: push(builder, int_constant(builder, (int)opcode - OP_ICONST_0)); break;
    case OP_LCONST_0 ... OP_LCONST_1: push(builder, long_constant(builder, opcode - OP_LCONST_0)); break;
    case OP_FCONST_0 ... OP_FCONST_2:
        push(builder, graph_floating_constant(builder->graph, IR_FLOAT, opcode - OP_FCONST_0));
        break;
    case OP_DCONST_0 ... OP_DCONST_1:
        push(builder, graph_floating_constant(builder->graph, IR_DOUBLE, opcode - OP_DCONST_0));
        break;
    default: push(builder, int_constant(builder, opcode == OP_BIPUSH ? (int8_t)*operand : read_s2(operand)));
    }
}

// A local that dies is cleared at once, so that no state keeps its value alive.
static void build_local_access(Builder *builder, Opcode opcode) {
    Scope *scope = builder->scope;
    Instruction **local = &scope->locals[bytecode_local(scope->code, scope->bci)];
    if (opcode == OP_IINC)
        *local =
            add_binary(builder, IR_ADD, *local, int_constant(builder, bytecode_increment(scope->code, scope->bci)));
    else if (opcode_has(opcode, OPCODE_LOADS))
        push(builder, *local);
    else if (is_wide((*local = pop(builder))->type))
        local[1] = NULL;
    if (local != scope->locals && local[-1] && is_wide(local[-1]->type)) local[-1] = NULL;  // Half of it is gone.
    if (scope->outline->is_last_use[scope->bci]) *local = NULL;
}

static void build_throw(Builder *builder, Instruction *exception) {
    if (agent_needs.sees_throws)
        add_throw(builder, throw_object, INPUTS(exception));
    else
        dispatch_exception(builder, exception);
}

static void build_shuffle(Builder *builder, Opcode opcode) {
    Scope *scope = builder->scope;
    OpcodeInfo info = opcode_table[opcode];
    Instruction *popped[4];
    scope->stack_count -= (uint32_t)info.pops;
    for (int index = 0; index < info.pops; index++) popped[index] = scope->stack[scope->stack_count + index];
    for (int index = 0; index < info.pushes; index++)
        scope->stack[scope->stack_count++] = popped[bytecode_shuffle_source(opcode, index)];
}

void add_monitor_enter(Builder *builder, Instruction *object) {
    Scope *scope = builder->scope;
    scope->locks[scope->lock_count++] = object;
    FrameState *after = state_now(builder);
    after->bci = (uint32_t)scope->next_bci;
    add(builder, IR_MONITOR_ENTER, IR_VOID, INPUTS(object))->state = after;
}

void add_monitor_exit(Builder *builder) {
    Instruction *object = builder->scope->locks[--builder->scope->lock_count];
    add(builder, IR_MONITOR_EXIT, IR_VOID, INPUTS(object));
}

// The object is the one locked last in all but hand-written bytecode, though after OSR that takes a test to know.
static void build_monitor_exit(Builder *builder) {
    const Scope *scope = builder->scope;
    Test is_last_locked = test_of(pop(builder), IF_EQUAL, scope->locks[scope->lock_count - 1]);
    if (has_trapped(builder, TRAP_INTRINSIC)) bail_out(builder, BAILOUT_UNBALANCED_LOCKS);
    guard(builder, is_last_locked, TRAP_INTRINSIC);
    add_monitor_exit(builder);
}

void build_return(Builder *builder) {
    Scope *scope = builder->scope;
    BasicType type = scope->method->return_type;
    Instruction *result = type == TYPE_VOID ? NULL : narrow(builder, pop(builder), type);
    if (scope->lock_count) add_monitor_exit(builder);
    if (scope->caller)
        join(builder, &scope->returned, result);
    else
        terminate(builder, make(builder, IR_RETURN, IR_VOID, result ? INPUTS(result) : NO_INPUTS));
}

static Instruction *pop_non_null(Builder *builder) {
    Instruction *object = pop(builder);
    check_not_null(builder, object);
    return object;
}

void build_instruction(Builder *builder) {
    const Scope *scope = builder->scope;
    Opcode opcode = bytecode_opcode(scope->code, scope->bci);
    switch (opcode) {
    case OP_NOP: break;
    case OP_ACONST_NULL ... OP_SIPUSH: push_small_constant(builder, opcode); break;
    case OP_LDC ... OP_LDC2_W: build_constant(builder); break;
    case OP_ILOAD ... OP_ALOAD_3:
    case OP_ISTORE ... OP_ASTORE_3:
    case OP_IINC: build_local_access(builder, opcode); break;
    case OP_IALOAD ... OP_SALOAD: build_array_load(builder, opcode_table[opcode].type); break;
    case OP_IASTORE ... OP_SASTORE: build_array_store(builder, opcode_table[opcode].type); break;
    case OP_POP ... OP_SWAP: build_shuffle(builder, opcode); break;
    case OP_IADD ... OP_LXOR:
    case OP_I2L ... OP_I2S: build_arithmetic(builder, opcode); break;
    case OP_LCMP ... OP_DCMPG: build_comparison(builder, opcode); break;
    case OP_IFEQ ... OP_IF_ACMPNE:
    case OP_IFNULL:
    case OP_IFNONNULL: build_if(builder, opcode, false); break;
    case OP_GOTO:
    case OP_GOTO_W: go_to(builder, bytecode_branch_target(scope->code, scope->bci)); break;
    case OP_TABLESWITCH:
    case OP_LOOKUPSWITCH: build_switch(builder); break;
    case OP_IRETURN ... OP_RETURN: build_return(builder); break;
    case OP_GETSTATIC ... OP_PUTFIELD: build_field_access(builder, opcode); break;
    case OP_INVOKEVIRTUAL ... OP_INVOKEDYNAMIC: build_invoke(builder, opcode); break;
    case OP_NEW ... OP_ANEWARRAY:
    case OP_MULTIANEWARRAY: build_allocation(builder, opcode); break;
    case OP_ARRAYLENGTH: push(builder, add_array_length(builder, pop_non_null(builder))); break;
    case OP_ATHROW: build_throw(builder, pop_non_null(builder)); break;
    case OP_CHECKCAST: build_checkcast(builder); break;
    case OP_INSTANCEOF: build_instanceof(builder); break;
    case OP_MONITORENTER: add_monitor_enter(builder, pop_non_null(builder)); break;
    case OP_MONITOREXIT: build_monitor_exit(builder); break;
    default: FATAL("%s in linked code", opcode_name(opcode));
    }
}
