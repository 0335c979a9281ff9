#include "vm/named_options.h"

#include "base/log.h"
#include "base/memory.h"
#include "runtime/properties.h"
#include "vm/hotspot_options.h"
#include "vm/option_values.h"

#include <ctype.h>
#include <string.h>

#define LONGEST_NAME 80

typedef struct {
    const char *text;  // All after the sign.
    const char *name;
    char sign;          // '+', '-' or none.
    const char *value;  // NULL if there is no "=".
} NamedOption;

// Switches from before -Xlog, and what they select in it.
static const struct {
    const char *name, *selection;
} log_switches[] = {
    {"PrintGC", "gc"},
    {"PrintGCDetails", "gc*"},
    {"PrintTenuringDistribution", "gc+age"},
    {"TraceClassLoading", "class+load"},
    {"TraceClassUnloading", "class+unload"},
};

// Options of the permanent generation, which metaspace has replaced.
static const struct {
    const char *name, *successor;
} retired_options[] = {{"PermSize", "MetaspaceSize"}, {"MaxPermSize", "MaxMetaspaceSize"}};

// Older ways to say what a percentage does: 4 stands for a quarter.
static const struct {
    const char *name;
    double *percentage;
} fraction_options[] = {
    {"MaxRAMFraction", &options.max_ram_percentage},
    {"MinRAMFraction", &options.min_ram_percentage},
    {"InitialRAMFraction", &options.initial_ram_percentage},
};

#define FOR_EACH_NAME(list, name, length) \
    for (const char *name = list; ((length) = strcspn(name, " ")); name += (length) + 1)

static bool is_listed(const char *list, const char *wanted) {
    size_t length;
    FOR_EACH_NAME(list, name, length) {
        if (strncmp(name, wanted, length) == 0 && !wanted[length]) return true;
    }
    return false;
}

// Levenshtein's, ignoring case. The left name is at most LONGEST_NAME long.
static size_t edit_distance(const char *left, const char *right, size_t right_length) {
    size_t left_length = strlen(left), row[LONGEST_NAME + 1];
    for (size_t column = 0; column <= left_length; column++) row[column] = column;
    for (size_t line = 0; line < right_length; line++) {
        size_t diagonal = row[0]++;
        for (size_t column = 0; column < left_length; column++) {
            size_t replaced = diagonal + (tolower((unsigned char)left[column]) != tolower((unsigned char)right[line]));
            diagonal = row[column + 1];
            row[column + 1] = MINIMUM(replaced, MINIMUM(row[column], diagonal) + 1);
        }
    }
    return row[left_length];
}

typedef struct {
    const char *name;
    size_t length, distance;
} Suggestion;

static void consider(Suggestion *best, const char *given, const char *name, size_t length) {
    size_t distance = edit_distance(given, name, length);
    if (distance < best->distance) *best = (Suggestion){name, length, distance};
}

static void report_unrecognized(NamedOption option) {
    log_error("Unrecognized VM option '%s'", option.text);
    const char *given = option.name;
    if (strlen(given) > LONGEST_NAME) return;

    Suggestion best = {.distance = strlen(given) / 3 + 1};  // Anything further is another word, not a slip.
    for (size_t index = 0; index < option_count; index++)
        consider(&best, given, option_table[index].name, strlen(option_table[index].name));
    for (size_t index = 0; index < COUNT_OF(log_switches); index++)
        consider(&best, given, log_switches[index].name, strlen(log_switches[index].name));
    size_t length;
    FOR_EACH_NAME(hotspot_switches, name, length) { consider(&best, given, name, length); }
    FOR_EACH_NAME(hotspot_settings, name, length) { consider(&best, given, name, length); }
    if (best.name) log_error("Did you mean '%.*s'?", (int)best.length, best.name);
}

static bool check_form(NamedOption given, bool is_switch) {
    if (is_switch ? given.sign && !given.value : !given.sign && given.value) return true;
    if (is_switch)
        log_error("%s VM option '%s': write -XX:+%s or -XX:-%s",
                  given.sign ? "Improperly specified" : "Missing +/- setting for", given.text, given.name, given.name);
    else
        log_error("%s VM option '%s': write -XX:%s=<value>",
                  given.sign ? "Unexpected +/- setting in" : "Improperly specified", given.text, given.name);
    return false;
}

static bool apply_to_row(NamedOption given, Option *option) {
    if (!check_form(given, option->type == OPTION_bool)) return false;
    if (option->type == OPTION_bool) {
        *(bool *)option->value = given.sign == '+';
        option->is_given = true;
        return true;
    }
    if (option_parse_value(option, given.value)) return true;
    bool is_negative = given.value[0] == '-' && isdigit((unsigned char)given.value[1]);
    log_error("Improperly specified VM option '%s'%s: expected %s", given.text,
              is_negative ? ", which is outside the allowed range" : "", option_expected_value(option));
    return false;
}

static bool apply_log_switch(NamedOption given, bool *is_on) {
    *is_on = given.sign == '+';
    return check_form(given, true);
}

static bool log_switch_is_on[COUNT_OF(log_switches)];
static const char *gc_log_path;

void log_switches_set_gc_file(const char *path) { gc_log_path = checked_strdup(path); }

bool log_switches_apply(void) {
    for (size_t index = 0; index < COUNT_OF(log_switches); index++) {
        const char *selection = log_switches[index].selection;
        if (!log_switch_is_on[index]) continue;
        bool goes_to_file = gc_log_path && strncmp(selection, "gc", strlen("gc")) == 0;
        AUTO_FREE char *specification =
            checked_format("%s:%s%s", selection, goes_to_file ? "file=" : "", goes_to_file ? gc_log_path : "");
        if (!log_configure(specification)) return false;
    }
    return true;
}

static bool accept_without_effect(NamedOption given, bool is_switch) {
    if (!check_form(given, is_switch)) return false;
    if (options.print_warnings && given.sign != '-' && is_listed(hotspot_services, given.name))
        log_warning("Ignoring option %s, which Cezve does not support", given.name);
    return true;
}

static bool name_successor(NamedOption given, const char *successor) {
    if (!check_form(given, false)) return false;
    if (options.print_warnings)
        log_warning("Ignoring option %s: metaspace replaces the permanent generation, so use %s", given.name,
                    successor);
    return true;
}

static bool read_count(NamedOption given, size_t lowest, size_t *count) {
    if (!check_form(given, false)) return false;
    if (parse_size(given.value, count) && *count >= lowest && *count <= INT32_MAX) return true;
    log_error("%s is outside the allowed range [ %zu ... %d ]", given.text, lowest, INT32_MAX);
    return false;
}

static bool apply_fraction(NamedOption given, double *percentage) {
    size_t divisor;
    if (!read_count(given, 1, &divisor)) return false;
    *percentage = 100.0 / (double)divisor;
    option_of_field(percentage)->is_given = true;
    return true;
}

static bool size_integer_cache(NamedOption given) {
    size_t highest;
    if (!read_count(given, 0, &highest)) return false;
    AUTO_FREE char *digits = checked_format("%zu", highest);
    property_set("java.lang.Integer.IntegerCache.high", digits);
    return true;
}

bool named_option_apply(const char *text, bool ignore_unrecognized) {
    NamedOption given = {0};
    if (*text == '+' || *text == '-') given.sign = *text++;
    // Options with settings of their own may use a colon, as in -XX:StartFlightRecording:filename=x.
    size_t length = strcspn(text, "=:");
    AUTO_FREE char *name = checked_strndup(text, length);
    given.text = text;
    given.name = name;
    if (text[length]) given.value = text + length + 1;

    Option *option = option_named(name, length);
    if (option) return apply_to_row(given, option);
    for (size_t index = 0; index < COUNT_OF(log_switches); index++)
        if (strcmp(log_switches[index].name, name) == 0) return apply_log_switch(given, &log_switch_is_on[index]);
    for (size_t index = 0; index < COUNT_OF(retired_options); index++)
        if (strcmp(retired_options[index].name, name) == 0)
            return name_successor(given, retired_options[index].successor);
    for (size_t index = 0; index < COUNT_OF(fraction_options); index++)
        if (strcmp(fraction_options[index].name, name) == 0)
            return apply_fraction(given, fraction_options[index].percentage);
    if (strcmp(name, "AutoBoxCacheMax") == 0) return size_integer_cache(given);
    if (is_listed(hotspot_switches, name)) return accept_without_effect(given, true);
    if (is_listed(hotspot_settings, name)) return accept_without_effect(given, false);

    if (!ignore_unrecognized) report_unrecognized(given);
    return ignore_unrecognized;
}
