#include "model/library.h"

#include "model/field.h"

Library library;

#define NO_ROW(class, identifier, detail)

#define AS_ROW(class, identifier, type) {&library.class, type, &OFFSET_OF(class, identifier)},
const AddedField library_added_fields[] = {LIBRARY_FIELDS(NO_ROW, AS_ROW)};
const size_t library_added_field_count = COUNT_OF(library_added_fields);
#undef AS_ROW

#define AS_ROW(class, identifier, name) {&library.class, name, &OFFSET_OF(class, identifier)},
static const struct {
    Class **class;
    const char *name;
    uint32_t *offset;
} declared_fields[] = {LIBRARY_FIELDS(AS_ROW, NO_ROW)};
#undef AS_ROW

#define AS_ROW(identifier, name) {&library.identifier, name},
static const struct {
    Class **entry;
    const char *name;
} classes[] = {LIBRARY_CLASSES(AS_ROW)};
#undef AS_ROW

Class **library_entry_for(const char *class_name) {
    for (size_t index = 0; index < COUNT_OF(classes); index++)
        if (!*classes[index].entry && !strcmp(classes[index].name, class_name)) return classes[index].entry;
    return NULL;
}

static uint32_t offset_of_field(const Class *class, const char *name) {
    for (int index = 0; index < class->field_count; index++)
        if (!strcmp(field_name(&class->fields[index]), name)) return class->fields[index].offset;
    FATAL("this JDK's %s has no field %s", class->name, name);
}

void library_bind(Class **entry, Class *class) {
    *entry = class;
    for (size_t index = 0; index < COUNT_OF(declared_fields); index++)
        if (declared_fields[index].class == entry)
            *declared_fields[index].offset = offset_of_field(class, declared_fields[index].name);
}
