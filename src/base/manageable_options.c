#include "base/manageable_options.h"

#include "base/option_text.h"

#include <string.h>

bool option_is_manageable(const Option *option) {
    const void *field = option->value;
    return field == &options.min_heap_free_ratio || field == &options.max_heap_free_ratio ||
           field == &options.show_code_details_in_exception_messages ||
           field == &options.heap_dump_on_out_of_memory_error || field == &options.heap_dump_before_full_gc ||
           field == &options.heap_dump_after_full_gc || field == &options.heap_dump_path ||
           field == &options.heap_dump_gzip_level || field == &options.print_class_histogram ||
           field == &options.print_concurrent_locks;
}

static bool change_switch(const Option *option, const char *text, Text *fault) {
    bool is_on = !strcmp(text, "true") || !strcmp(text, "1");
    if (!is_on && strcmp(text, "false") != 0 && strcmp(text, "0") != 0) {
        text_printf(fault, "%s must be true, false, 1 or 0", option->name);
        return false;
    }
    STORE_RELAXED((bool *)option->value, is_on);
    return true;
}

// The least free ratio stays at or below the greatest.
static bool change_number(const Option *option, const char *text, Text *fault) {
    int lowest = option->value == &options.max_heap_free_ratio ? options.min_heap_free_ratio : 0;
    int highest = option->value == &options.min_heap_free_ratio    ? options.max_heap_free_ratio
                  : option->value == &options.heap_dump_gzip_level ? 9
                                                                   : 100;
    size_t number;
    if (!parse_size(text, &number) || number < (size_t)lowest || number > (size_t)highest) {
        text_printf(fault, "%s=%s is outside the allowed range [ %d ... %d ]", option->name, text, lowest, highest);
        return false;
    }
    STORE_RELAXED((int *)option->value, (int)number);
    return true;
}

bool option_change(Option *option, const char *text, Text *fault) {
    if (!option_is_manageable(option)) {
        text_printf(fault, "flag '%s' cannot be changed", option->name);
        return false;
    }
    // An earlier string is not freed, since another thread may be reading it.
    bool is_changed = option->type == OPTION_bool  ? change_switch(option, text, fault)
                      : option->type == OPTION_int ? change_number(option, text, fault)
                                                   : option_parse_value(option, text);
    option->is_changed |= is_changed;
    return is_changed;
}
