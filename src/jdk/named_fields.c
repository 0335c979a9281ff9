#include "jdk/named_fields.h"

#include "model/field.h"

uint32_t find_named_field(FieldCache *cache, const Class *class, const char *name) {
    for (const Class *holder = class; holder; holder = holder->super) {
        for (uint16_t index = 0; index < holder->field_count; index++) {
            const Field *field = &holder->fields[index];
            if (field_is_static(field) || strcmp(field_name(field), name) != 0) continue;
            STORE_RELAXED(cache, (FieldCache)low_address(class) << 32 | field->offset);
            return field->offset;
        }
    }
    FATAL("%s has no field named %s", class->name, name);
}
