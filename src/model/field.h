// field.h: the run-time form of a field.
#pragma once

#include "model/class.h"

struct Field {
    LowAddress holder_address;
    uint32_t offset;  // In an instance or, for a static field, in the holder's mirror.
    uint16_t access_flags;
    uint8_t type;    // BasicType
    bool is_stable;  // @Stable: a value other than the default never changes.
};

static inline Class *field_holder(const Field *field) { return low_pointer(field->holder_address); }
static inline uint16_t field_index(const Field *field) { return (uint16_t)(field - field_holder(field)->fields); }
static inline bool field_is_static(const Field *field) { return field->access_flags & ACC_STATIC; }
static inline bool field_is_final(const Field *field) { return field->access_flags & ACC_FINAL; }
static inline bool field_is_volatile(const Field *field) { return field->access_flags & ACC_VOLATILE; }

const FieldInfo *field_info(const Field *field);
const char *field_name(const Field *field);
const char *field_descriptor(const Field *field);

// Whether not even reflection may change it: a static final field, or a final one of a record or a hidden class.
bool field_is_trusted_final(const Field *field);
