// unsafe.c: the accesses, atomic updates and fences of jdk.internal.misc.Unsafe.
//
// A location is a reference, which may be null, plus an offset; so one form serves fields, elements and raw memory.
#include "compiler/builder/builder.h"

typedef enum { NOT_UNSAFE, GET, GET_ORDERED, PUT, PUT_RELEASE, PUT_VOLATILE, ATOMIC } UnsafeKind;

typedef struct {
    UnsafeKind kind;
    BasicType type;
    Operation operation;  // Of an atomic update.
} UnsafeAccess;

#define ACCESSES(TYPE, type)                                                                                          \
    [INTRINSIC_UNSAFE_GET_##TYPE] = {GET, type, 0}, [INTRINSIC_UNSAFE_GET_VOLATILE_##TYPE] = {GET_ORDERED, type, 0},  \
    [INTRINSIC_UNSAFE_PUT_##TYPE] = {PUT, type, 0}, [INTRINSIC_UNSAFE_PUT_VOLATILE_##TYPE] = {PUT_VOLATILE, type, 0}, \
    [INTRINSIC_UNSAFE_PUT_RELEASE_##TYPE] = {PUT_RELEASE, type, 0},                                                   \
    [INTRINSIC_UNSAFE_PUT_OPAQUE_##TYPE] = {PUT_RELEASE, type, 0}
#define UNALIGNED_ACCESSES(TYPE, type) \
    [INTRINSIC_UNSAFE_GET_UNALIGNED_##TYPE] = {GET, type, 0}, [INTRINSIC_UNSAFE_PUT_UNALIGNED_##TYPE] = {PUT, type, 0}
#define UPDATES(TYPE, type)                                                                   \
    [INTRINSIC_UNSAFE_COMPARE_AND_SET_##TYPE] = {ATOMIC, type, IR_COMPARE_AND_SET},           \
    [INTRINSIC_UNSAFE_COMPARE_AND_EXCHANGE_##TYPE] = {ATOMIC, type, IR_COMPARE_AND_EXCHANGE}, \
    [INTRINSIC_UNSAFE_GET_AND_SET_##TYPE] = {ATOMIC, type, IR_EXCHANGE}

static const UnsafeAccess accesses[INTRINSIC_COUNT] = {
    ACCESSES(BOOLEAN, TYPE_BOOLEAN),
    ACCESSES(BYTE, TYPE_BYTE),
    ACCESSES(SHORT, TYPE_SHORT),
    ACCESSES(CHAR, TYPE_CHAR),
    ACCESSES(INT, TYPE_INT),
    ACCESSES(LONG, TYPE_LONG),
    ACCESSES(FLOAT, TYPE_FLOAT),
    ACCESSES(DOUBLE, TYPE_DOUBLE),
    ACCESSES(REFERENCE, TYPE_REFERENCE),
    UNALIGNED_ACCESSES(SHORT, TYPE_SHORT),
    UNALIGNED_ACCESSES(CHAR, TYPE_CHAR),
    UNALIGNED_ACCESSES(INT, TYPE_INT),
    UNALIGNED_ACCESSES(LONG, TYPE_LONG),
    UPDATES(INT, TYPE_INT),
    UPDATES(LONG, TYPE_LONG),
    UPDATES(REFERENCE, TYPE_REFERENCE),
    [INTRINSIC_UNSAFE_GET_AND_ADD_INT] = {ATOMIC, TYPE_INT, IR_FETCH_AND_ADD},
    [INTRINSIC_UNSAFE_GET_AND_ADD_LONG] = {ATOMIC, TYPE_LONG, IR_FETCH_AND_ADD},
};

static bool is_small_constant(const Instruction *value) {
    return is_constant(value) && value->bits == (int32_t)value->bits;
}

static Address unsafe_address(Instruction *object, Instruction *offset, BasicType type) {
    Address address = address_of(object, 0, memory_type_of(type), ALIAS_ANY);
    if (is_small_constant(offset) && !is_constant(object)) {
        address.access.offset = (int32_t)offset->bits;
        return address;
    }
    if (offset->operation == IR_ADD && is_small_constant(offset->inputs[1])) {
        address.access.offset = (int32_t)offset->inputs[1]->bits;
        offset = offset->inputs[0];
    }
    if (is_constant(object)) {
        address.base = offset;
    } else if (offset->operation == IR_SHIFT_LEFT && is_constant(offset->inputs[1]) && offset->inputs[1]->bits <= 3) {
        address.index = offset->inputs[0];
        address.access.scale = (uint8_t)offset->inputs[1]->bits;
    } else {
        address.index = offset;
    }
    return address;
}

// A plain access to a field that is known, as method handles make, is as good as getfield or putfield.
static Address as_ordinary_field(const Builder *builder, Address address) {
    KnownType type = known_type(builder, address.base);
    if (address.index || !type.is_non_null || !type.class || type.class->kind != KIND_INSTANCE) return address;
    for (const Class *class = type.class; class; class = class->super)
        for (const Field *field = class->fields; field < class->fields + class->field_count; field++)
            if (field->offset == (uint32_t)address.access.offset && !field_is_static(field) &&
                !field_is_volatile(field) && memory_type_of(field->type) == address.access.type)
                return address_in(address.base, class, field->offset, field->type);
    return address;
}

static bool may_be_referent(const Builder *builder, Address address) {
    if (!address.index && (uint32_t)address.access.offset != OFFSET_OF(reference, referent)) return false;
    const Class *class = address.base->type == IR_REFERENCE ? known_type(builder, address.base).class : NULL;
    return !class || class == library.object || class_is_interface(class) || class->kind == KIND_REFERENCE;
}

static bool holds_no_field(const Builder *builder, const Instruction *object) {
    return is_constant(object) || is_primitive_array(known_type(builder, object).class);
}

static Address as_raw(Address address) {
    address.access.alias = ALIAS_RAW;
    return address;
}

static Instruction *build_access(Builder *builder, const Call *call, UnsafeAccess access) {
    Address address = unsafe_address(call->arguments[1], call->arguments[2], access.type);
    if (access.kind == ATOMIC) {
        Inputs operands = {call->arguments + 3, call->count - 3};
        Instruction *result =
            append(builder, make_access(builder, access.operation, call->result_type, address, operands));
        add_keep_alive(builder, access.operation == IR_COMPARE_AND_SET ? operands.values[0] : result);
        return result;
    }
    if (access.kind == GET || access.kind == PUT)
        address = holds_no_field(builder, call->arguments[1]) ? as_raw(address) : as_ordinary_field(builder, address);
    if (access.kind == GET || access.kind == GET_ORDERED) {
        Instruction *value = add_load(builder, address);
        if (may_be_referent(builder, address)) add_keep_alive(builder, value);
        if (access.kind == GET_ORDERED) add_fence(builder, FENCE_ACQUIRE);
        return access.type == TYPE_BOOLEAN ? add_truth(builder, test_of(value, IF_NOT_EQUAL, int_constant(builder, 0)))
                                           : value;
    }
    if (access.kind != PUT) add_fence(builder, FENCE_RELEASE);
    add_store(builder, address, narrow(builder, call->arguments[3], access.type));
    if (access.kind == PUT_VOLATILE) add_fence(builder, FENCE_FULL);
    return NULL;
}

bool try_unsafe_intrinsic(Builder *builder, Call *call, Method *method) {
    Instruction *result = NULL;
    switch (method->intrinsic) {
    case INTRINSIC_UNSAFE_LOAD_FENCE: add_fence(builder, FENCE_ACQUIRE); break;
    case INTRINSIC_UNSAFE_STORE_FENCE: add_fence(builder, FENCE_RELEASE); break;
    case INTRINSIC_UNSAFE_FULL_FENCE: add_fence(builder, FENCE_FULL); break;
    default:
        if (accesses[method->intrinsic].kind == NOT_UNSAFE) return false;
        result = build_access(builder, call, accesses[method->intrinsic]);
    }
    join(builder, &call->results, result);
    return true;
}
