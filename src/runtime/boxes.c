#include "runtime/boxes.h"

#include "model/field.h"
#include "runtime/allocation.h"
#include "runtime/loading.h"

static const char *const box_names[BASIC_TYPE_LIMIT] = {
    [TYPE_BOOLEAN] = "java/lang/Boolean", [TYPE_CHAR] = "java/lang/Character", [TYPE_FLOAT] = "java/lang/Float",
    [TYPE_DOUBLE] = "java/lang/Double",   [TYPE_BYTE] = "java/lang/Byte",      [TYPE_SHORT] = "java/lang/Short",
    [TYPE_INT] = "java/lang/Integer",     [TYPE_LONG] = "java/lang/Long",
};

// The field `value` of each box class that has been met.
static const Field *value_fields[BASIC_TYPE_LIMIT];

static const Field *record_box_class(BasicType type, const Class *class) {
    const Field *field = class_declared_field(class, "value", (char[]){basic_type_letter(type), '\0'});
    STORE_RELEASE(&value_fields[type], field);
    return field;
}

const char *box_class_name(BasicType primitive) { return box_names[primitive]; }

BasicType boxed_type(const Class *class) {
    for (BasicType type = TYPE_BOOLEAN; type <= TYPE_LONG; type++) {
        const Field *field = LOAD_ACQUIRE(&value_fields[type]);
        if (!field && is_boot_class(class, box_names[type])) field = record_box_class(type, class);
        if (field && field_holder(field) == class) return type;
    }
    return TYPE_REFERENCE;
}

bool basic_type_widens(BasicType from, BasicType to) {
    static const uint8_t ranks[BASIC_TYPE_LIMIT] = {[TYPE_BYTE] = 1, [TYPE_SHORT] = 2, [TYPE_CHAR] = 2,  [TYPE_INT] = 3,
                                                    [TYPE_LONG] = 4, [TYPE_FLOAT] = 5, [TYPE_DOUBLE] = 6};
    return from == to || (ranks[from] && ranks[from] < ranks[to] && to != TYPE_CHAR);
}

Object *new_box(Thread *thread, BasicType type, Value value) {
    const Field *field = LOAD_ACQUIRE(&value_fields[type]);
    if (!field) {
        Class *class = require_boot_class(thread, box_names[type]);
        if (!class) return NULL;
        field = record_box_class(type, class);
    }
    Object *box = new_object(thread, field_holder(field));
    if (box) store_primitive((char *)box + field->offset, type, value);
    return box;
}

BasicType unbox(const Object *object, Value *value) {
    BasicType type = boxed_type(class_of(object));
    if (type != TYPE_REFERENCE) *value = load_primitive((const char *)object + value_fields[type]->offset, type);
    return type;
}

Value load_primitive(const void *address, BasicType type) {
    switch (type) {
    case TYPE_BOOLEAN: return (Value){.i = *(const uint8_t *)address};
    case TYPE_BYTE: return (Value){.i = *(const int8_t *)address};
    case TYPE_CHAR: return (Value){.i = *(const uint16_t *)address};
    case TYPE_SHORT: return (Value){.i = *(const int16_t *)address};
    case TYPE_INT:
    case TYPE_FLOAT: return (Value){.i = *(const int32_t *)address};
    default: return (Value){.j = *(const int64_t *)address};
    }
}

void store_primitive(void *address, BasicType type, Value value) {
    switch (type) {
    case TYPE_BOOLEAN: *(uint8_t *)address = value.i & 1; break;
    case TYPE_BYTE: *(int8_t *)address = (int8_t)value.i; break;
    case TYPE_CHAR:
    case TYPE_SHORT: *(int16_t *)address = (int16_t)value.i; break;
    case TYPE_INT:
    case TYPE_FLOAT: *(int32_t *)address = value.i; break;
    default: *(int64_t *)address = value.j; break;
    }
}
