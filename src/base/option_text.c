#include "base/option_text.h"

#include "base/manageable_options.h"
#include "base/memory.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <string.h>

static const struct {
    const char *name, *expected;
} types[] = {
    [OPTION_bool] = {"bool", "+ or - before its name"},
    [OPTION_int] = {"int", "a whole number from 0 to 2147483647"},
    [OPTION_size_t] = {"size_t", "a whole number of bytes, with an optional k, m, g or t"},
    [OPTION_double] = {"double", "a number that is not negative"},
    [OPTION_OptionString] = {"ccstr", "text"},
};

bool parse_size(const char *text, size_t *size) {
    static const char units[] = "kmgt";
    if (!isdigit((unsigned char)*text)) return false;
    char *end;
    errno = 0;
    size_t number = strtoull(text, &end, strncasecmp(text, "0x", 2) == 0 ? 16 : 10);
    const char *unit = *end ? strchr(units, tolower((unsigned char)*end)) : NULL;
    if (errno || *(unit ? end + 1 : end)) return false;
    return !__builtin_mul_overflow(number, unit ? KB << 10 * (unit - units) : 1, size);
}

bool option_parse_value(Option *option, const char *text) {
    size_t size;
    switch (option->type) {
    case OPTION_bool: return false;
    case OPTION_int:
        if (!parse_size(text, &size) || size > INT_MAX) return false;
        *(int *)option->value = (int)size;
        break;
    case OPTION_size_t:
        if (!parse_size(text, &size)) return false;
        *(size_t *)option->value = size;
        break;
    case OPTION_double: {
        char *end;
        double number = strtod(text, &end);
        if (!isdigit((unsigned char)*text) || *end) return false;
        *(double *)option->value = number;
        break;
    }
    case OPTION_OptionString: *(OptionString *)option->value = *text ? checked_strdup(text) : NULL; break;
    }
    option->is_given = true;
    return true;
}

const char *option_expected_value(const Option *option) { return types[option->type].expected; }

static void append_value(Text *text, const Option *option) {
    switch (option->type) {
    case OPTION_bool: text_append(text, *(bool *)option->value ? "true" : "false"); break;
    case OPTION_int: text_printf(text, "%d", *(int *)option->value); break;
    case OPTION_size_t: text_printf(text, "%zu", *(size_t *)option->value); break;
    case OPTION_double: text_printf(text, "%f", *(double *)option->value); break;
    case OPTION_OptionString:
        if (*(OptionString *)option->value) text_append(text, *(OptionString *)option->value);
        break;
    }
}

static int compare_names(const void *left, const void *right) {
    return strcmp(((const Option *)left)->name, ((const Option *)right)->name);
}

static Option *sort_options(void) {
    Option *sorted = checked_calloc(option_count, sizeof(Option));
    memcpy(sorted, option_table, option_count * sizeof(Option));
    qsort(sorted, option_count, sizeof(Option), compare_names);
    return sorted;
}

void options_print(Text *text, bool with_help) {
    AUTO_FREE Option *sorted = sort_options();
    text_append(text, "[Global flags]\n");
    for (const Option *option = sorted; option < sorted + option_count; option++) {
        TEXT_SCOPE(value);
        append_value(&value, option);
        text_printf(text, "%9s %-40s = %-14s ", types[option->type].name, option->name, text_string(&value));
        const char *origin = option->is_changed ? "management" : option->is_given ? "command line" : "default";
        if (with_help)
            text_printf(text, "%s\n", option->help);
        else
            text_printf(text, "{%s} {%s}\n", option_is_manageable(option) ? "manageable" : "product", origin);
    }
}

void option_print(Text *text, const Option *option) {
    if (option->type == OPTION_bool) {
        text_printf(text, "-XX:%c%s", *(bool *)option->value ? '+' : '-', option->name);
    } else {
        text_printf(text, "-XX:%s=", option->name);
        append_value(text, option);
    }
}

void options_print_given(Text *text) {
    AUTO_FREE Option *sorted = sort_options();
    for (const Option *option = sorted; option < sorted + option_count; option++) {
        bool is_heap_size = option->value == &options.max_heap_size || option->value == &options.initial_heap_size;
        if (!option->is_given && !option->is_changed && !is_heap_size) continue;
        option_print(text, option);
        text_append_char(text, ' ');
    }
    text_append_char(text, '\n');
}
