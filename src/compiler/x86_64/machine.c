// machine.c: sends each operation to its emitter, and begins and ends the code.
#include "compiler/x86_64/emit.h"
#include "compiler/x86_64/null_faults.h"

enum { BYTES_PER_INSTRUCTION = 5, LOOP_ALIGNMENT = 32, MAX_LOOP_PADDING = 24, MIN_ALIGNED_TRIPS = 8 };

void machine_begin(Generator *generator) {
    generator->machine = (MachineState){.features = cpu_features(), .constants.arena = generator->arena};
    assembler_initialize(&generator->assembler, generator->arena,
                         (size_t)generator->graph->instruction_count * BYTES_PER_INSTRUCTION,
                         has_feature(generator, CPU_AVX));
    emit_prologue(generator);
}

void machine_begin_block(Generator *generator, const Block *block) {
    Assembler *code = &generator->assembler;
    BlockPlan *plan = plan_of(generator, block);
    bool is_hot_loop = generator->compilation->level == CODE_LEVEL_FULL && is_loop_header(block) && !plan->is_cold;
    if (is_hot_loop && !block->loop->has_inner_loop &&
        block->frequency > MIN_ALIGNED_TRIPS * block->dominator->frequency)
        x86_align(code, LOOP_ALIGNMENT, MAX_LOOP_PADDING);
    bind_label(code, plan->label);
    if (!is_hot_loop) return;
    plan->top = ARENA_NEW(generator->arena, LoopTop);
    *plan->top = (LoopTop){.test = begin_stretch(code), .holds = ALWAYS};
}

bool machine_finish(Generator *generator, CodeImage *image) {
    size_t size = frame_slot_count(generator) * sizeof(Value);
    if (size > 0 || generator->needs_frame) size = align_up(size + sizeof(void *), STACK_ALIGNMENT) - sizeof(void *);
    if (size > MAX_COMPILED_FRAME_SIZE) return false;
    image->frame_size = (uint32_t)size;
    emit_constant_pool(generator);
    assembler_finish(&generator->assembler, image);
    return true;
}

// A locked addition to dead stack is as strong as mfence for ordinary memory, and cheaper.
static void emit_fence(Assembler *code, Fence fence) {
    if (fence != FENCE_FULL) return;
    x86_lock(code);
    x86_alu_immediate(code, ALU_ADD, WIDTH_32, at(RSP, -64), 0);
}

static void emit_operation(Generator *generator, Instruction *instruction) {
    Assembler *code = &generator->assembler;
    bool floating = is_floating(instruction->type);
    switch ((Operation)instruction->operation) {
    case IR_PHI:
    case IR_THREAD:
    case IR_KEEP_ALIVE: break;
    case IR_PARAMETER: emit_parameter(generator, instruction); break;
    case IR_CAUGHT_EXCEPTION: define(generator, instruction, RESULT_REGISTER); break;

    case IR_ADD:
    case IR_SUBTRACT: (floating ? emit_float_arithmetic : emit_alu)(generator, instruction); break;
    case IR_MULTIPLY: (floating ? emit_float_arithmetic : emit_multiply)(generator, instruction); break;
    case IR_NEGATE: (floating ? emit_float_arithmetic : emit_integer_unary)(generator, instruction); break;
    case IR_DIVIDE:
    case IR_REMAINDER: emit_division(generator, instruction); break;
    case IR_MULTIPLY_HIGH: emit_multiply_high(generator, instruction); break;
    case IR_AND:
    case IR_OR:
    case IR_XOR: emit_alu(generator, instruction); break;
    case IR_SHIFT_LEFT:
    case IR_SHIFT_RIGHT:
    case IR_SHIFT_RIGHT_UNSIGNED:
    case IR_ROTATE_LEFT: emit_shift(generator, instruction); break;
    case IR_REVERSE_BYTES:
    case IR_COUNT_ONES:
    case IR_COUNT_LEADING_ZEROS:
    case IR_COUNT_TRAILING_ZEROS:
    case IR_EXTEND_BYTE:
    case IR_EXTEND_SHORT:
    case IR_ZERO_EXTEND: emit_integer_unary(generator, instruction); break;
    case IR_FLOAT_DIVIDE:
    case IR_ABSOLUTE:
    case IR_SQUARE_ROOT:
    case IR_ROUND:
    case IR_FUSED_MULTIPLY_ADD: emit_float_arithmetic(generator, instruction); break;
    case IR_FLOAT_MINIMUM:
    case IR_FLOAT_MAXIMUM: emit_float_extremum(generator, instruction); break;
    case IR_CONVERT:
        floating |= is_floating(instruction->inputs[0]->type);
        (floating ? emit_float_conversion : emit_integer_unary)(generator, instruction);
        break;
    case IR_REINTERPRET: emit_reinterpret(generator, instruction); break;
    case IR_SELECT: emit_select(generator, instruction); break;

    case IR_VECTOR_LOOP: emit_vector_loop(generator, instruction); break;
    case IR_LOAD: emit_load(generator, instruction); break;
    case IR_STORE:
    case IR_STORE_IF: emit_store(generator, instruction); break;
    case IR_COPY: emit_copy(generator, instruction); break;
    case IR_COMPARE_AND_SET:
    case IR_COMPARE_AND_EXCHANGE: emit_compare_and_swap(generator, instruction); break;
    case IR_EXCHANGE:
    case IR_FETCH_AND_ADD: emit_exchange(generator, instruction); break;
    case IR_FENCE: emit_fence(code, instruction->index); break;
    case IR_LOG_REFERENCE: emit_log_reference(generator, instruction); break;
    case IR_SPIN_WAIT: x86_pause(code); break;

    case IR_NEW_INSTANCE:
    case IR_NEW_ARRAY: emit_allocation(generator, instruction); break;
    case IR_STACK_ARRAY: emit_stack_array(generator, instruction); break;
    case IR_MONITOR_ENTER: emit_monitor_enter(generator, instruction); break;
    case IR_MONITOR_EXIT: emit_monitor_exit(generator, instruction); break;
    case IR_IS_SUBTYPE: emit_is_subtype(generator, instruction); break;
    case IR_FIND_INTERFACE_METHOD: emit_interface_lookup(generator, instruction); break;
    case IR_LINK: emit_link(generator, instruction); break;
    case IR_POLL: emit_poll(generator, instruction); break;
    case IR_GUARD: emit_guard(generator, instruction); break;

    case IR_COUNT: x86_unary(code, X86_INC, WIDTH_32, use_address(generator, instruction)); break;
    case IR_COUNT_DOWN: emit_count_down(generator, instruction); break;
    case IR_PROFILE_CLASS: emit_class_profile(generator, instruction); break;

    case IR_CALL:
    case IR_CALL_RUNTIME:
    case IR_CALL_LEAF: emit_call(generator, instruction); break;

    case IR_JUMP: emit_jump(generator, instruction->block->successors[0]); break;
    case IR_BRANCH: emit_branch(generator, instruction); break;
    case IR_SWITCH: emit_switch(generator, instruction); break;
    case IR_RETURN: emit_return(generator, instruction); break;
    case IR_DEOPTIMIZE: emit_deoptimize(generator, instruction); break;
    case IR_UNREACHABLE: x86_trap(code); break;

    case IR_CONSTANT:
    case IR_SYMBOL:
    case IR_OBJECT:
    case IR_VIRTUAL_OBJECT:
    case IR_BOX:
    case IR_OPERATION_COUNT: FATAL("%s lies in a block", operation_table[instruction->operation].name);
    }
}

void machine_emit(Generator *generator, Instruction *instruction) {
    emit_operation(generator, instruction);
    if (!generator->assembler.faulting) return;
    PendingSite exit = describe_exit(generator, folded_null_check(generator, instruction));
    add_site_at(generator, exit, generator->assembler.faulting, FAULT_SITE_OFFSET);
    generator->assembler.faulting = NO_LABEL;
}
