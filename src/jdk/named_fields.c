#include "jdk/named_fields.h"

#include "model/field.h"
#include "model/loader.h"

// A program's subclass may have a field of the same name.
static const Field *search(const Class *class, const char *name) {
    for (const Class *holder = class; holder; holder = holder->super) {
        for (uint16_t index = 0; holder->loader->trusted && index < holder->field_count; index++) {
            const Field *field = &holder->fields[index];
            if (!field_is_static(field) && !strcmp(field_name(field), name)) return field;
        }
    }
    return NULL;
}

uint32_t find_named_field(FieldCache *cache, const Class *class, const char *name) {
    uint64_t earlier = LOAD_RELAXED(&cache->earlier);
    if (earlier >> 32 == low_address(class)) return (uint32_t)earlier;

    const Field *field = search(class, name);
    if (!field) FATAL("%s has no field named %s", class->name, name);
    STORE_RELAXED(&cache->earlier, LOAD_RELAXED(&cache->latest));
    STORE_RELAXED(&cache->latest, (uint64_t)low_address(class) << 32 | field->offset);
    return field->offset;
}

bool has_named_field(const Object *object, const char *name) { return object && search(class_of(object), name); }

Object *optional_reference(const Object *object, const char *name) {
    const Field *field = object ? search(class_of(object), name) : NULL;
    return field && field->type == TYPE_REFERENCE ? load_reference(object, field->offset) : NULL;
}
