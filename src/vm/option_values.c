#include "vm/option_values.h"

#include "base/log.h"
#include "base/memory.h"
#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#define SMALLEST_HEAP (2 * MB)
#define LARGEST_HEAP (32 * KB * GB)  // A quarter of the address space.
#define SMALLEST_STACK (128 * KB)
#define LARGEST_STACK GB
#define DEFAULT_STACK MB

static const struct {
    const char *name, *expected;
} types[] = {
    [OPTION_bool] = {"bool", "+ or - before its name"},
    [OPTION_int] = {"int", "a whole number from 0 to 2147483647"},
    [OPTION_size_t] = {"size_t", "a whole number of bytes, with an optional k, m, g or t"},
    [OPTION_double] = {"double", "a number that is not negative"},
    [OPTION_OptionString] = {"ccstr", "text"},
};

static const struct {
    const void *field;
    double lowest, highest;
} ranges[] = {
    {&options.survivor_ratio, 1, 1e6},
    {&options.new_ratio, 0, 1e6},
    {&options.max_tenuring_threshold, 0, 16},
    {&options.target_survivor_ratio, 0, 100},
    {&options.min_heap_free_ratio, 0, 100},
    {&options.max_heap_free_ratio, 0, 100},
    {&options.tlab_waste_target_percent, 1, 100},
    {&options.max_ram_percentage, 0, 100},
    {&options.min_ram_percentage, 0, 100},
    {&options.initial_ram_percentage, 0, 100},
    {&options.contended_padding_width, 0, 8192},
    {&options.tiered_stop_at_level, 0, 4},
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

static bool check_ranges(void) {
    for (size_t index = 0; index < COUNT_OF(ranges); index++) {
        const Option *option = option_of_field(ranges[index].field);
        double value = option->type == OPTION_double ? *(double *)option->value : *(int *)option->value;
        if (value >= ranges[index].lowest && value <= ranges[index].highest) continue;
        log_error("%s=%.10g is outside the allowed range [ %.0f ... %.0f ]", option->name, value, ranges[index].lowest,
                  ranges[index].highest);
        return false;
    }
    return true;
}

static const char *fault_of_heap_sizes(void) {
    size_t initial = MAXIMUM(options.initial_heap_size, options.min_heap_size);
    if (options.max_heap_size && options.max_heap_size < SMALLEST_HEAP)
        return "Too small maximum heap: 2m is the least";
    if (options.max_heap_size > LARGEST_HEAP) return "Too large maximum heap: 32t is the most";
    if (initial > LARGEST_HEAP) return "Too large initial heap: 32t is the most";
    if (MAXIMUM(options.new_size, options.max_new_size) > LARGEST_HEAP)
        return "Too large young generation: 32t is the most";
    if (options.max_heap_size && initial > options.max_heap_size)
        return "Initial heap size set to a larger value than the maximum heap size";
    if (options.min_heap_free_ratio > options.max_heap_free_ratio && OPTION_IS_GIVEN(min_heap_free_ratio) &&
        OPTION_IS_GIVEN(max_heap_free_ratio))
        return "MinHeapFreeRatio must not be larger than MaxHeapFreeRatio";
    return NULL;
}

static const char *fault_of_stack_size(void) {
    size_t size = (size_t)options.thread_stack_size * KB;
    if (size < SMALLEST_STACK) return "The Java thread stack size specified is too small. Specify at least 128k";
    if (size > LARGEST_STACK) return "The Java thread stack size specified is too large. Specify at most 1g";
    return NULL;
}

bool options_check(void) {
    if (!options.thread_stack_size) options.thread_stack_size = DEFAULT_STACK / KB;
    if (!check_ranges()) return false;
    const char *fault = fault_of_heap_sizes();
    if (!fault) fault = fault_of_stack_size();
    if (!fault && options.contended_padding_width % 8) fault = "ContendedPaddingWidth must be a multiple of 8";
    if (fault) log_error("%s", fault);
    return !fault;
}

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

void options_print(bool with_help) {
    AUTO_FREE Option *sorted = sort_options();
    puts("[Global flags]");
    for (const Option *option = sorted; option < sorted + option_count; option++) {
        TEXT_SCOPE(value);
        append_value(&value, option);
        printf("%9s %-40s = %-14s ", types[option->type].name, option->name, text_string(&value));
        puts(with_help ? option->help : option->is_given ? "{product} {command line}" : "{product} {default}");
    }
}

void options_print_given(void) {
    AUTO_FREE Option *sorted = sort_options();
    TEXT_SCOPE(line);
    for (const Option *option = sorted; option < sorted + option_count; option++) {
        bool is_heap_size = option->value == &options.max_heap_size || option->value == &options.initial_heap_size;
        if (!option->is_given && !is_heap_size) continue;
        if (option->type == OPTION_bool) {
            text_printf(&line, "-XX:%c%s", *(bool *)option->value ? '+' : '-', option->name);
        } else {
            text_printf(&line, "-XX:%s=", option->name);
            append_value(&line, option);
        }
        text_append_char(&line, ' ');
    }
    puts(text_string(&line));
}
