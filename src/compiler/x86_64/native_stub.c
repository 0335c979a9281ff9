#include "compiler/x86_64/native_stub.h"

#include "compiler/x86_64/emit.h"
#include "heap/access.h"
#include "interpreter/body.h"
#include "runtime/monitor.h"
#include "thread/handle.h"
#include "thread/safepoint.h"

// What a stub keeps across its call, in registers that C preserves.
enum { FRAME = RBX, HANDLES_TOP = RBP, HANDLES_END = R12, HANDLES_FREE = R13, LOCAL_FRAME = R14 };
enum { SPARE = R10 };

#define FRAME_FIELD(field) at(FRAME, offsetof(Frame, field))

typedef struct {
    Assembler assembler;
    Method *method;
    const void *function;
    const InterpretedBody *body;
    Label interpret, thrown;
} Stub;

static void load(Stub *stub, int reg, Operand from) { x86_op(&stub->assembler, X86_LOAD, WIDTH_64, reg, from); }
static void store(Stub *stub, Operand to, int reg) { x86_op(&stub->assembler, X86_STORE, WIDTH_64, reg, to); }

static void load_any(Stub *stub, int reg, Operand from) {
    if (is_vector_register(reg))
        x86_sse(&stub->assembler, scalar(X86_LOAD_SCALAR, IR_DOUBLE), WIDTH_32, reg, NO_REGISTER, from);
    else
        load(stub, reg, from);
}

static void store_any(Stub *stub, Operand to, int reg) {
    if (is_vector_register(reg))
        x86_sse(&stub->assembler, scalar(X86_STORE_SCALAR, IR_DOUBLE), WIDTH_32, reg, NO_REGISTER, to);
    else
        store(stub, to, reg);
}

static void compare_and_jump(Stub *stub, int reg, Operand operand, Flags condition, Label target) {
    x86_alu(&stub->assembler, ALU_CMP, WIDTH_64, reg, operand);
    x86_jump(&stub->assembler, condition, target);
}

static void call_c(Stub *stub, const void *function) {
    x86_move_far_address(&stub->assembler, RAX, at_target(TARGET_SYMBOL, function, 0));
    x86_unary(&stub->assembler, X86_CALL, WIDTH_32, in_register(RAX));
}

static void call_with_thread(Stub *stub, const void *function) {
    x86_move(&stub->assembler, WIDTH_64, RDI, THREAD_REGISTER);
    call_c(stub, function);
}

static void leave_if_false(Stub *stub) {
    x86_op(&stub->assembler, X86_TEST, WIDTH_8, RAX, in_register(RAX));
    x86_jump(&stub->assembler, WHEN_EQUAL, stub->thrown);
}

// All that decides where an argument goes.
static IrType register_type(BasicType type) { return basic_type_is_floating(type) ? IR_DOUBLE : IR_LONG; }
static int result_register(const Stub *stub) { return basic_type_is_floating(stub->method->return_type) ? XMM0 : RAX; }

static int32_t local_offset(const Stub *stub, int slot) {
    return (int32_t)stub->body->locals_size - slot * (int)sizeof(Value);
}
static int32_t return_address_offset(const Stub *stub) { return local_offset(stub, -1); }

// The frame.

static void check_preconditions(Stub *stub) {
    x86_move_far_address(&stub->assembler, RAX, at_target(TARGET_SYMBOL, stub->function, 0));
    compare_and_jump(stub, RAX, at(METHOD_REGISTER, offsetof(Method, native_function)), WHEN_NOT_EQUAL,
                     stub->interpret);
    compare_and_jump(stub, RSP, THREAD_FIELD(stack_limit), WHEN_BELOW, stub->interpret);
    if (stub->method->is_vm_native) return;
    load(stub, RAX, THREAD_FIELD(native_stack_pointer));
    compare_and_jump(stub, RAX, THREAD_FIELD(native_stack_limit), WHEN_BELOW, stub->interpret);
    load(stub, HANDLES_TOP, THREAD_FIELD(handles.top));
    load(stub, HANDLES_END, THREAD_FIELD(handles.end));
    if (method_is_static(stub->method))
        compare_and_jump(stub, HANDLES_TOP, in_register(HANDLES_END), WHEN_EQUAL, stub->interpret);
}

static void store_arguments(Stub *stub) {
    ArgumentCursor cursor = java_arguments();
    int slot = -1;
    for (const BasicType *type = method_argument_types(stub->method); *type; type++) {
        Location from = next_argument(&cursor, register_type(*type));
        if (is_slot(from)) {
            load(
                stub, SPARE,
                at(FRAME, return_address_offset(stub) + (int32_t)sizeof(void *) + location_operand(from).displacement));
            from = SPARE;
        }
        slot += basic_type_slots(*type);
        store_any(stub, at(FRAME, local_offset(stub, slot)), from);
    }
}

// They take one store, because the fence that ends a JNI call waits for each.
static void store_last_fields(Stub *stub) {
    uint64_t fields;
    _Static_assert(sizeof(Frame) - offsetof(Frame, lock_count) == sizeof fields, "one word");
    memcpy(&fields, (char *)&(Frame){.caller_is_compiled = true} + offsetof(Frame, lock_count), sizeof fields);
    x86_move_immediate(&stub->assembler, RAX, (int64_t)fields);
    store(stub, FRAME_FIELD(lock_count), RAX);
}

static void push_native_frame(Stub *stub) {
    Assembler *code = &stub->assembler;
    x86_move(code, WIDTH_32, RAX, METHOD_REGISTER);
    x86_alu_immediate(code, ALU_SUB, WIDTH_64, in_register(RSP), return_address_offset(stub));
    x86_move(code, WIDTH_64, FRAME, RSP);
    store_arguments(stub);

    x86_op(code, X86_STORE, WIDTH_32, RAX, FRAME_FIELD(method));
    x86_store_address(code, WIDTH_32, FRAME_FIELD(pc), at_target(TARGET_SYMBOL, stub->body->cells, 0));
    x86_store_immediate(code, WIDTH_32, FRAME_FIELD(locals), (int32_t)stub->body->locals_size);
    store_last_fields(stub);
    load(stub, RAX, THREAD_FIELD(top_frame));
    x86_alu(code, ALU_SUB, WIDTH_64, RAX, in_register(FRAME));
    x86_op(code, X86_STORE, WIDTH_32, RAX, FRAME_FIELD(previous));
    store(stub, THREAD_FIELD(top_frame), FRAME);
    load(stub, RSP, THREAD_FIELD(native_stack_pointer));
}

static void pop_native_frame(Stub *stub) {
    Assembler *code = &stub->assembler;
    x86_op(code, X86_LOAD, WIDTH_32, SPARE, FRAME_FIELD(previous));
    x86_alu(code, ALU_ADD, WIDTH_64, SPARE, in_register(FRAME));
    store(stub, THREAD_FIELD(top_frame), SPARE);
    x86_op(code, X86_LEA, WIDTH_64, RSP, at(FRAME, return_address_offset(stub)));
}

// The lock of a synchronized method. Releasing it reaches no safepoint, so the result stays valid.

static void lock_native_frame(Thread *thread) {
    Frame *frame = thread->top_frame;
    const Method *method = frame_method(frame);
    frame->is_entering = true;
    monitor_enter(thread, method_is_static(method) ? class_mirror(method->holder) : frame_locals(frame)->ref);
    frame->lock_count = 1;
    frame->is_entering = false;
}

static void unlock_native_frame(Thread *thread) { monitor_exit_top(thread); }

static void call_if_synchronized(Stub *stub, void (*function)(Thread *thread)) {
    if (method_is_synchronized(stub->method)) call_with_thread(stub, function);
}

// The calls. Both leave the result in its register.

// C defines only the low bits of a narrow result, and any jboolean but 0 is true.
static void extend_result(Stub *stub, Operand result) {
    Assembler *code = &stub->assembler;
    switch (stub->method->return_type) {
    case TYPE_BOOLEAN:
        x86_alu_immediate(code, ALU_CMP, WIDTH_8, result, 0);
        x86_unary(code, X86_SET + WHEN_NOT_EQUAL, WIDTH_32, in_register(RAX));
        x86_op(code, X86_MOVZX8, WIDTH_32, RAX, in_register(RAX));
        break;
    case TYPE_BYTE: x86_op(code, X86_MOVSX8, WIDTH_32, RAX, result); break;
    case TYPE_CHAR: x86_op(code, X86_MOVZX16, WIDTH_32, RAX, result); break;
    case TYPE_SHORT: x86_op(code, X86_MOVSX16, WIDTH_32, RAX, result); break;
    default: break;
    }
}

// A load that is wider than the store before it would have to wait for that.
static void load_result(Stub *stub) {
    Operand result = FRAME_FIELD(spill);
    switch (stub->method->return_type) {
    case TYPE_INT: x86_op(&stub->assembler, X86_LOAD, WIDTH_32, RAX, result); break;
    case TYPE_FLOAT:
        x86_sse(&stub->assembler, scalar(X86_LOAD_SCALAR, IR_FLOAT), WIDTH_32, XMM0, NO_REGISTER, result);
        break;
    case TYPE_LONG:
    case TYPE_DOUBLE:
    case TYPE_REFERENCE: load_any(stub, result_register(stub), result); break;
    default: extend_result(stub, result);
    }
}

static void save_result(Stub *stub) { store_any(stub, FRAME_FIELD(spill), result_register(stub)); }

static void call_vm_native(Stub *stub) {
    x86_op(&stub->assembler, X86_LEA, WIDTH_64, RSI, at(FRAME, local_offset(stub, 0)));
    x86_op(&stub->assembler, X86_LEA, WIDTH_64, RDX, FRAME_FIELD(spill));
    call_with_thread(stub, stub->function);
    leave_if_false(stub);
    load_result(stub);
}

static void pass_jni_arguments(Stub *stub) {
    Assembler *code = &stub->assembler;
    const BasicType *types = method_argument_types(stub->method);
    ArgumentCursor first = c_arguments();
    x86_move(code, WIDTH_64, next_argument(&first, IR_LONG), THREAD_REGISTER);
    if (method_is_static(stub->method)) x86_move(code, WIDTH_64, next_argument(&first, IR_LONG), HANDLES_TOP);

    ArgumentCursor cursor = first;
    for (const BasicType *type = types; *type; type++) next_argument(&cursor, register_type(*type));
    int32_t stack_size = (int32_t)align_up(cursor.slots * sizeof(Value), STACK_ALIGNMENT);
    if (stack_size) x86_alu_immediate(code, ALU_SUB, WIDTH_64, in_register(RSP), stack_size);

    cursor = first;
    int slot = -1;
    for (const BasicType *type = types; *type; type++) {
        Location to = next_argument(&cursor, register_type(*type));
        int reg = is_register(to) ? to : SPARE;
        slot += basic_type_slots(*type);
        Operand local = at(FRAME, local_offset(stub, slot));
        if (*type == TYPE_REFERENCE) {
            x86_op(code, X86_LEA, WIDTH_64, reg, local);
            x86_alu_immediate(code, ALU_CMP, WIDTH_64, local, 0);
            x86_op(code, X86_CMOV + WHEN_EQUAL, WIDTH_64, reg, local);
        } else {
            load_any(stub, reg, local);
        }
        if (is_slot(to)) store(stub, location_operand(to), reg);
    }
}

// What is left to do once the thread has stored that it is RUNNING again, if anything may be.
static bool finish_jni_call(Thread *thread, const struct LocalFrame *local_frame, Value *result) {
    safepoint_await_resumption(thread);
    if (frame_method(thread->top_frame)->return_type == TYPE_REFERENCE && !has_pending_exception(thread) &&
        result->bits)
        result->ref = keep_alive(*(Object **)result->bits);
    while (thread->local_frame && thread->local_frame != local_frame) local_frame_pop(thread);
    return !has_pending_exception(thread);
}

static void open_handle_scope(Stub *stub) {
    Assembler *code = &stub->assembler;
    load(stub, HANDLES_FREE, THREAD_FIELD(handles.free));
    load(stub, LOCAL_FRAME, THREAD_FIELD(local_frame));
    x86_store_immediate(code, WIDTH_64, THREAD_FIELD(handles.free), 0);
    if (!method_is_static(stub->method)) return;
    load(stub, RAX, at_target(TARGET_SYMBOL, stub->method->holder->mirror, 0));
    store(stub, at(HANDLES_TOP, 0), RAX);
    x86_op(code, X86_LEA, WIDTH_64, RAX, at(HANDLES_TOP, sizeof(Object *)));
    store(stub, THREAD_FIELD(handles.top), RAX);
}

static void close_handle_scope(Stub *stub) {
    store(stub, THREAD_FIELD(handles.top), HANDLES_TOP);
    store(stub, THREAD_FIELD(handles.end), HANDLES_END);
    store(stub, THREAD_FIELD(handles.free), HANDLES_FREE);
}

static void jump_if_stop_is_requested(Stub *stub, Label target) {
    x86_test_immediate(&stub->assembler, WIDTH_32, THREAD_FIELD(requests), REQUEST_STOP | REQUEST_SUSPEND);
    x86_jump(&stub->assembler, WHEN_NOT_EQUAL, target);
}

// The reference may be a weak one, whose object a concurrent marking must be told of.
static void unwrap_result(Stub *stub, Label is_marking) {
    Assembler *code = &stub->assembler;
    Label is_null = new_label(code);
    x86_alu_immediate(code, ALU_CMP, WIDTH_64, THREAD_FIELD(snapshot.entry), 0);
    x86_jump(code, WHEN_NOT_EQUAL, is_marking);
    x86_op(code, X86_TEST, WIDTH_64, RAX, in_register(RAX));
    x86_jump(code, WHEN_EQUAL, is_null);
    load(stub, RAX, at(RAX, 0));
    bind_label(code, is_null);
}

// Arguments are read after the change of state. A collection may move their objects, but makes none of them null.
static void call_jni_function(Stub *stub) {
    Assembler *code = &stub->assembler;
    Label wake = new_label(code), finish = new_label(code), done = new_label(code);
    open_handle_scope(stub);
    x86_store_immediate(code, WIDTH_32, THREAD_FIELD(state), THREAD_IN_NATIVE);
    jump_if_stop_is_requested(stub, wake);
    Label woken = label_here(code);
    pass_jni_arguments(stub);
    call_c(stub, stub->function);

    x86_move_immediate(code, SPARE, THREAD_RUNNING);
    x86_op(code, X86_XCHG, WIDTH_32, SPARE, THREAD_FIELD(state));
    jump_if_stop_is_requested(stub, finish);
    compare_and_jump(stub, LOCAL_FRAME, THREAD_FIELD(local_frame), WHEN_NOT_EQUAL, finish);
    x86_alu_immediate(code, ALU_CMP, WIDTH_64, THREAD_FIELD(pending_exception), 0);
    x86_jump(code, WHEN_NOT_EQUAL, finish);
    if (stub->method->return_type == TYPE_REFERENCE) unwrap_result(stub, finish);
    close_handle_scope(stub);
    extend_result(stub, in_register(RAX));
    bind_label(code, done);

    switch_section(code);
    bind_label(code, wake);
    call_with_thread(stub, safepoint_wake_stopper);
    x86_jump(code, ALWAYS, woken);
    bind_label(code, finish);
    save_result(stub);
    x86_move(code, WIDTH_64, RSI, LOCAL_FRAME);
    x86_op(code, X86_LEA, WIDTH_64, RDX, FRAME_FIELD(spill));
    call_with_thread(stub, finish_jni_call);
    close_handle_scope(stub);
    leave_if_false(stub);
    load_result(stub);
    x86_jump(code, ALWAYS, done);
    switch_section(code);
}

void generate_native_stub(Arena *arena, Method *method, const void *function, CodeImage *image) {
    Stub stub = {.method = method, .function = function, .body = method_body(method)};
    Assembler *code = &stub.assembler;
    assembler_initialize(code, arena, 256, cpu_has(CPU_AVX));
    stub.interpret = new_label(code);
    stub.thrown = new_label(code);

    check_preconditions(&stub);
    push_native_frame(&stub);
    call_if_synchronized(&stub, lock_native_frame);
    (method->is_vm_native ? call_vm_native : call_jni_function)(&stub);
    if (method_is_synchronized(method)) {
        save_result(&stub);
        call_with_thread(&stub, unlock_native_frame);
        load_result(&stub);
    }
    pop_native_frame(&stub);
    x86_return(code);

    bind_label(code, stub.interpret);
    x86_unary(code, X86_JMP, WIDTH_32, trampoline_entry(TRAMPOLINE_INTERPRET));
    bind_label(code, stub.thrown);
    call_if_synchronized(&stub, unlock_native_frame);
    pop_native_frame(&stub);
    load(&stub, RAX, THREAD_FIELD(pending_exception));
    x86_unary(code, X86_JMP, WIDTH_32, trampoline_entry(TRAMPOLINE_THROW));

    *image = (CodeImage){.method = method, .level = CODE_LEVEL_NONE, .osr_bci = NOT_OSR};
    assembler_finish(code, image);
}
