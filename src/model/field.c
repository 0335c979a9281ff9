#include "model/field.h"

const FieldInfo *field_info(const Field *field) {
    return &class_file_fields(field_holder(field)->file)[field_index(field)];
}

const char *field_name(const Field *field) { return field_info_name(field_holder(field)->file, field_info(field)); }

const char *field_descriptor(const Field *field) {
    return field_info_descriptor(field_holder(field)->file, field_info(field));
}

bool field_is_trusted_final(const Field *field) {
    const Class *holder = field_holder(field);
    return field_is_final(field) && (field_is_static(field) || holder->is_hidden || holder->is_record);
}
