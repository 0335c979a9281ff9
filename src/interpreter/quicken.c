#include "interpreter/quicken.h"

#include "classfile/bytecode.h"
#include "interpreter/body.h"
#include "model/library.h"
#include "runtime/lookup.h"

typedef struct Quick {
    Instruction instruction;  // SLOW for none.
    int byte;
    int word_count;
    uint32_t words[2];
} Quick;

static Quick with_word(Instruction instruction, int byte, uint32_t word) {
    return (Quick){instruction, byte, 1, {word}};
}

static Quick with_address(Instruction instruction, int byte, const void *address) {
    return with_word(instruction, byte, low_address(address));
}

static bool is_quick(const Frame *frame) { return instruction_at(low_pointer(frame->pc)) != DO_SLOW; }

// Threads that race here write the same values.
static void install(Frame *frame, Quick quick) {
    if (is_quick(frame) || quick.instruction == DO_SLOW) return;
    Cell *pc = low_pointer(frame->pc);
    for (int index = 0; index < quick.word_count; index++) set_word_operand(pc, (size_t)index, quick.words[index]);
    set_instruction(pc, quick.instruction, quick.byte);
    STORE_RELAXED(&frame_method(frame)->body->is_fused, false);
}

void quicken_constant(Frame *frame, Opcode opcode, uint16_t index) {
    const Class *current = frame_method(frame)->holder;
    if (constant_loadable_type(current->file, index) != TYPE_REFERENCE) return;
    bool is_class = constant_tag(current->file, index) == CONSTANT_CLASS;
    void *entry = resolved_entry(current, index);
    if (opcode == OP_LDC)
        install(frame, (Quick){.instruction = is_class ? DO_LDC_CLASS : DO_LDC_OBJECT, .byte = index});
    else
        install(frame, with_address(DO_LDC_ROOT, 0, is_class ? ((Class *)entry)->mirror : entry));
}

void quicken_with_class(Frame *frame, Instruction instruction, const Class *class) {
    if (instruction != DO_NEW || class_is_initialized(class)) install(frame, with_address(instruction, 0, class));
}

// ---- Fields ----

static const struct {
    uint8_t get, put, get_static;
} accessors[BASIC_TYPE_LIMIT] = {
    [TYPE_BOOLEAN] = {DO_GET_BYTE, DO_PUT_BYTE, DO_GET_STATIC_BYTE},
    [TYPE_BYTE] = {DO_GET_BYTE, DO_PUT_BYTE, DO_GET_STATIC_BYTE},
    [TYPE_CHAR] = {DO_GET_CHAR, DO_PUT_CHAR, DO_GET_STATIC_ANY},
    [TYPE_SHORT] = {DO_GET_SHORT, DO_PUT_CHAR, DO_GET_STATIC_ANY},
    [TYPE_INT] = {DO_GET_INT, DO_PUT_INT, DO_GET_STATIC_INT},
    [TYPE_FLOAT] = {DO_GET_INT, DO_PUT_INT, DO_GET_STATIC_INT},
    [TYPE_LONG] = {DO_GET_LONG, DO_PUT_LONG, DO_GET_STATIC_LONG},
    [TYPE_DOUBLE] = {DO_GET_LONG, DO_PUT_LONG, DO_GET_STATIC_LONG},
    [TYPE_REFERENCE] = {DO_GET_REFERENCE, DO_PUT_REFERENCE, DO_GET_STATIC_REFERENCE},
};

static Quick quick_getfield(const Field *field) {
    bool is_referent = field_holder(field) == library.reference && field->offset == OFFSET_OF(reference, referent);
    return with_word(is_referent ? DO_GET_REFERENT : accessors[field->type].get, 0, field->offset);
}

static Quick quick_field(Opcode opcode, const Field *field) {
    int slots = basic_type_slots(field->type);
    uint32_t units = field->offset / STATIC_OFFSET_UNIT;
    switch (opcode) {
    case OP_GETFIELD: return quick_getfield(field);
    case OP_PUTFIELD:
        if (field_is_volatile(field)) return with_address(DO_PUT_ANY, slots, field);
        return with_word(accessors[field->type].put, field->type == TYPE_BOOLEAN ? 1 : UINT8_MAX, field->offset);
    case OP_GETSTATIC:
        if (accessors[field->type].get_static == DO_GET_STATIC_BYTE) return with_address(DO_GET_STATIC_BYTE, 0, field);
        if (accessors[field->type].get_static == DO_GET_STATIC_ANY || units > UINT8_MAX)
            return with_address(DO_GET_STATIC_ANY, slots, field);
        return with_address(accessors[field->type].get_static, (int)units, field_holder(field)->mirror);
    default: return with_address(DO_PUT_STATIC_ANY, slots, field);
    }
}

void quicken_field(Frame *frame, Opcode opcode, const Field *field) {
    if (!field_is_static(field) || class_is_initialized(field_holder(field)))
        install(frame, quick_field(opcode, field));
}

// ---- Calls ----

static Instruction intrinsic_instruction(const Method *method) {
    switch (method->intrinsic) {
    case INTRINSIC_OBJECT_INIT: return DO_OBJECT_INIT;
    case INTRINSIC_OBJECT_GET_CLASS: return DO_GET_CLASS;
    case INTRINSIC_CURRENT_THREAD: return DO_CURRENT_THREAD;
    case INTRINSIC_MATH_SQRT:
    case INTRINSIC_STRICT_MATH_SQRT: return DO_SQRT;
    case INTRINSIC_ABS_DOUBLE: return DO_DABS;
    case INTRINSIC_MIN_INT: return DO_IMIN;
    case INTRINSIC_MAX_INT: return DO_IMAX;
    case INTRINSIC_FLOAT_TO_RAW_INT_BITS:
    case INTRINSIC_INT_BITS_TO_FLOAT:
    case INTRINSIC_DOUBLE_TO_RAW_LONG_BITS:
    case INTRINSIC_LONG_BITS_TO_DOUBLE: return DO_NOP_3;
    default: return DO_SLOW;
    }
}

// Whether the method does nothing but return a field of its receiver.
static bool is_getter(const Method *method) {
    const uint8_t *code = method_bytecode(method);
    return method->info->code_length == 5 && method->argument_slots == 1 && !method_is_synchronized(method) &&
           code[0] == OP_ALOAD_0 && code[1] == OP_GETFIELD && opcode_has(code[4], OPCODE_RETURNS);
}

bool interpreter_bypasses(const Method *method) {
    return method_may_be_bypassed(method) &&
           (intrinsic_instruction(method) != DO_SLOW || (!method_is_static(method) && is_getter(method)));
}

static Quick quick_direct_call(Method *method) {
    Instruction intrinsic = intrinsic_instruction(method);
    if (!interpreter_bypasses(method)) {
        if (intrinsic == DO_OBJECT_INIT)
            return (Quick){.instruction = DO_SLOW};  // Only a slow call registers finalizers.
        return with_address(method_is_static(method) ? DO_INVOKE_STATIC : DO_INVOKE_DIRECT, method->argument_slots,
                            method);
    }
    if (intrinsic != DO_SLOW) return (Quick){.instruction = intrinsic};

    // Deciding only once the field is resolved makes every thread decide alike.
    const Field *field = resolved_entry(method->holder, (uint16_t)bytecode_constant_index(method_bytecode(method), 1));
    if (!field) return (Quick){.instruction = DO_SLOW};
    if (!field_is_static(field) && field->type == method->return_type) return quick_getfield(field);
    return with_address(DO_INVOKE_DIRECT, method->argument_slots, method);
}

static Quick quick_call(const Class *current, Opcode opcode, uint16_t index, const LinkedCall *call,
                        const Class *interface) {
    Method *method = call->method;
    int slots = method->argument_slots - (call->appendix != NULL);
    if (opcode == OP_INVOKEDYNAMIC)
        return (Quick){DO_INVOKE_DYNAMIC, slots, 2, {low_address(method), low_address(call->appendix)}};
    if (opcode == OP_INVOKEINTERFACE) {
        bool is_implied = interface == method->holder && method->vtable_index == DISPATCH_INTERFACE;
        return (Quick){DO_INVOKE_INTERFACE, slots, 2, {low_address(method), is_implied ? 0 : low_address(interface)}};
    }
    if (checks_special_receiver(current, opcode, method)) return with_address(DO_INVOKE_FROM_INTERFACE, slots, method);
    if (method->linker) return with_address(DO_INVOKE_LINKER, slots, method);
    if (opcode == OP_INVOKEVIRTUAL && method_is_static(method))
        return with_address(DO_INVOKE_HANDLE, slots, (char *)resolved_entry(current, index) - LINKED_CALL_TAG);
    if (opcode != OP_INVOKEVIRTUAL || method_is_statically_bound(method)) return quick_direct_call(method);
    if (method->vtable_index == DISPATCH_INTERFACE) return with_address(DO_INVOKE_INHERITED, slots, method);
    return with_word(DO_INVOKE_VIRTUAL, slots, (uint32_t)method->vtable_index);
}

void quicken_call(Frame *frame, Opcode opcode, uint16_t index, const LinkedCall *call, const Class *interface) {
    if (is_quick(frame)) return;
    if (opcode == OP_INVOKESTATIC && !call->method->linker && !class_is_initialized(call->method->holder)) return;
    install(frame, quick_call(frame_method(frame)->holder, opcode, index, call, interface));
}
