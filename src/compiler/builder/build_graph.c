// build_graph.c: how a compiled method begins, on a call or in the middle of a loop.
#include "compiler/builder/build_graph.h"

#include "compiler/builder/builder.h"
#include "thread/thread.h"

// A method whose full code has given up this often keeps all its paths.
enum { MAX_PRUNED_COMPILATIONS = 12 };

void begin_method(Builder *builder, Instruction *const *arguments, uint32_t count) {
    Scope *scope = builder->scope;
    const uint64_t *live = flow_live_in(scope->outline->flow, 0);
    int local = 0;
    for (uint32_t index = 0; index < count; local += is_wide(arguments[index++]->type) ? 2 : 1)
        if (slot_set_has(live, local)) scope->locals[local] = arguments[index];
    if (method_is_synchronized(scope->method))
        add_monitor_enter(builder, method_is_static(scope->method)
                                       ? add_mirror_of(builder, class_symbol(builder, scope->method->holder))
                                       : arguments[0]);
    begin_instruction(builder, 0);
}

static Instruction *add_parameter(Builder *builder, uint32_t index, IrType type) {
    Instruction *parameter = add(builder, IR_PARAMETER, type, NO_INPUTS);
    parameter->index = index;
    return parameter;
}

static void begin_call(Builder *builder) {
    Method *method = builder->scope->method;
    Instruction *parameters[MAX_ARGUMENT_SLOTS];
    uint32_t count = 0;
    if (!method_is_static(method)) {
        Instruction *receiver = parameters[count++] = add_parameter(builder, 0, IR_REFERENCE);
        receiver->flags |= IS_NON_NULL;
        set_declared_class(receiver, method->holder);
    }
    for (DescriptorIterator each = descriptor_iterate(method_descriptor(method)); descriptor_next(&each); count++) {
        parameters[count] = add_parameter(builder, count, ir_type_of(each.type));
        set_declared_type(builder, parameters[count], method->holder, method->info->descriptor_index, each.start);
    }
    begin_method(builder, parameters, count);
    return_from_leaf(builder, parameters, count);
    add_count_down(builder, false);
}

static bool keeps_receiver(const Scope *scope) {
    if (method_is_static(scope->method)) return false;
    for (int bci = 0; bci < scope->method->info->code_length; bci += bytecode_length(scope->code, bci))
        if (opcode_has(bytecode_opcode(scope->code, bci), OPCODE_STORES) && bytecode_local(scope->code, bci) == 0)
            return false;
    return true;
}

// The interpreter holds a long or a double in the second of its slots, and has left its locks on the lock stack.
static void begin_in_loop(Builder *builder, int bci) {
    Scope *scope = builder->scope;
    const Flow *flow = scope->outline->flow;
    int block = flow_block_index_at(flow, bci);
    if (flow->blocks[block].stack_depth) {
        bail_out(builder, BAILOUT_OSR_WITH_OPERANDS);
        return;
    }
    Instruction *buffer = add_parameter(builder, 0, IR_LONG);
    for (int local = 0; local < scope->method->info->max_locals; local++) {
        if (!slot_set_has(flow_live_in(flow, block), local)) continue;
        BasicType type = outline_local_type(builder->arena, scope->outline, block, local);
        int last = local + basic_type_slots(type) - 1;
        MemoryType held = type == TYPE_REFERENCE ? MEMORY_ROOT : memory_type_of(type);
        scope->locals[local] = add_load(builder, address_of(buffer, (size_t)last * sizeof(Value), held, ALIAS_VM));
        local = last;
    }
    if (scope->method->info->max_locals && scope->locals[0] && keeps_receiver(scope)) {
        scope->locals[0]->flags |= IS_NON_NULL;
        set_declared_class(scope->locals[0], scope->method->holder);
    }
    for (int depth = scope->outline->blocks[block].lock_depth; depth > 0; depth--) {
        Instruction *top = add_thread_load(builder, offsetof(Thread, locks.top), MEMORY_LONG, ALIAS_VM);
        scope->locks[scope->lock_count++] =
            add_load(builder, address_of(top, -(size_t)depth * sizeof(Object *), MEMORY_ROOT, ALIAS_VM));
    }
}

void build_graph(Compilation *compilation) {
    Method *method = compilation->method;
    if (method->intrinsic == INTRINSIC_OBJECT_INIT || frame_slots(method) > MAX_FRAME_SLOTS) {
        compilation->bailout = method->intrinsic ? BAILOUT_REGISTERS_FINALIZERS : BAILOUT_TOO_LARGE;
        return;
    }
    bool is_full = compilation->level == CODE_LEVEL_FULL, is_osr = compilation->osr_bci != NOT_OSR;
    int bci = is_osr ? compilation->osr_bci : 0;
    Builder builder = {
        .compilation = compilation,
        .graph = &compilation->graph,
        .arena = compilation->arena,
        .is_full = is_full,
        .is_profiling =
            compilation->level == CODE_LEVEL_QUICK && !compilation->is_frugal && last_code_level() == CODE_LEVEL_FULL,
        .prunes = is_full && (!method->profile || method->profile->deoptimization_count < MAX_PRUNED_COMPILATIONS),
        .path.block = block_new(&compilation->graph, 1),
    };
    value_table_initialize(&builder.values, builder.arena, method->info->code_length / (is_full ? 1u : 8u));
    Outline *outline = outline_of(compilation, method, bci);
    enter_scope(&builder, outline);
    if (builder.is_profiling) builder.scope->profile->is_filled = true;

    if (!outline->has_balanced_locks)
        bail_out(&builder, BAILOUT_UNBALANCED_LOCKS);
    else if (is_osr)
        begin_in_loop(&builder, bci);
    else
        begin_call(&builder);
    parse_scope(&builder, bci);

    release_outlines(compilation);
    if (!compilation->bailout) graph_analyze(builder.graph);
}
