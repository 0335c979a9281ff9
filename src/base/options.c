#include "base/options.h"

#include <string.h>

#define AS_INITIAL(type, field, name, initial, help) .field = (initial),
Options options = {VM_OPTIONS(AS_INITIAL)};

#define AS_ROW(type, field, name, initial, help) {name, help, &options.field, OPTION_##type, false, false},
Option option_table[] = {VM_OPTIONS(AS_ROW)};
const size_t option_count = COUNT_OF(option_table);

Option *option_of_field(const void *field) {
    for (size_t index = 0; index < option_count; index++)
        if (option_table[index].value == field) return &option_table[index];
    FATAL("not the address of an option");
}

Option *option_named(const char *name, size_t length) {
    for (size_t index = 0; index < option_count; index++) {
        Option *option = &option_table[index];
        if (strncmp(option->name, name, length) == 0 && option->name[length] == '\0') return option;
    }
    return NULL;
}
