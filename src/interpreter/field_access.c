#include "interpreter/field_access.h"

Value field_get(const Field *field, const Object *holder) {
    switch (field->type) {
    case TYPE_BOOLEAN:
    case TYPE_BYTE: return (Value){.j = LOAD_FIELD(int8_t, holder, field->offset)};
    case TYPE_CHAR: return (Value){.j = LOAD_FIELD(uint16_t, holder, field->offset)};
    case TYPE_SHORT: return (Value){.j = LOAD_FIELD(int16_t, holder, field->offset)};
    case TYPE_INT:
    case TYPE_FLOAT: return (Value){.j = LOAD_FIELD(int32_t, holder, field->offset)};
    case TYPE_LONG:
    case TYPE_DOUBLE: return (Value){.j = LOAD_FIELD(int64_t, holder, field->offset)};
    default: return (Value){.ref = load_reference_volatile(holder, field->offset)};
    }
}

void field_put(const Field *field, Object *holder, Value value) {
    switch (field->type) {
    case TYPE_BOOLEAN: STORE_FIELD(int8_t, holder, field->offset, value.i & 1); break;
    case TYPE_BYTE: STORE_FIELD(int8_t, holder, field->offset, value.i); break;
    case TYPE_CHAR:
    case TYPE_SHORT: STORE_FIELD(int16_t, holder, field->offset, value.i); break;
    case TYPE_INT:
    case TYPE_FLOAT: STORE_FIELD(int32_t, holder, field->offset, value.i); break;
    case TYPE_LONG:
    case TYPE_DOUBLE: STORE_FIELD(int64_t, holder, field->offset, value.j); break;
    default: store_reference(holder, field->offset, value.ref);
    }
    if (field_is_volatile(field)) __atomic_thread_fence(__ATOMIC_SEQ_CST);
}
