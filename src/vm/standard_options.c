#include "vm/standard_options.h"

#include "base/log.h"
#include "base/text.h"
#include "jdk/jvmti/agents.h"
#include "runtime/assertions.h"
#include "runtime/properties.h"
#include "vm/named_options.h"
#include "vm/option_values.h"

#include <limits.h>
#include <math.h>

#define BOOT_APPEND_PROPERTY "jdk.boot.class.path.append"

typedef struct StandardOption StandardOption;
// `value` is what follows the spelling in the argument.
typedef bool Handler(const StandardOption *option, const char *value);

struct StandardOption {
    const char *spelling;
    enum { EXACT, PREFIX } match;
    Handler *apply;
    const char *detail;  // What it means is up to the handler.
};

static bool is_set_by_module_option(const char *key);

// Properties

static bool describes_the_vm(const char *key) {
    return strcmp(key, "java.vm.name") == 0 || strcmp(key, "java.vm.version") == 0 ||
           strcmp(key, "java.vm.vendor") == 0 || starts_with(key, "java.vm.specification.");
}

static bool define_property(const StandardOption *option, const char *definition) {
    size_t key_length = strcspn(definition, "=");
    AUTO_FREE char *key = checked_strndup(definition, key_length);
    const char *value = definition[key_length] ? definition + key_length + 1 : "";

    // Start scripts still set these to nothing.
    bool is_removed_mechanism = strcmp(key, "java.endorsed.dirs") == 0 || strcmp(key, "java.ext.dirs") == 0;
    if (is_removed_mechanism && *value && strcmp(value, "\"\"") != 0) {
        log_error("-D%s is not supported since Java 9; use --class-path or --upgrade-module-path", definition);
        return false;
    }
    if (is_set_by_module_option(key) || strcmp(key, BOOT_APPEND_PROPERTY) == 0) {
        if (options.print_warnings)
            log_warning("Ignoring system property option -D%s, which is reserved for internal use", key);
    } else if (strcmp(key, "sun.boot.library.path") == 0) {
        property_append_path(key, value);
    } else if (!describes_the_vm(key)) {
        property_set(key, value);
    }
    return true;
}

static bool append_to_boot_path(const StandardOption *option, const char *path) {
    property_append_path(BOOT_APPEND_PROPERTY, path);
    return true;
}

// Modules. The library reads these options from the properties that `detail` names.

static bool set_module_property(const StandardOption *option, const char *value) {
    property_set(option->detail, value);
    return true;
}

static bool add_module_property(const StandardOption *option, const char *value) {
    for (int number = 0;; number++) {
        AUTO_FREE char *key = checked_format("%s.%d", option->detail, number);
        if (property_get(key)) continue;
        property_set(key, value);
        return true;
    }
}

static bool patch_module(const StandardOption *option, const char *value) {
    // The library finds this fault in any other module, but java.base is patched before the library runs.
    static int patches_of_base;
    if (starts_with(value, "java.base=") && patches_of_base++) {
        log_error("Cannot specify java.base more than once to --patch-module");
        return false;
    }
    if (strchr(value, '=')) return add_module_property(option, value);
    log_error("Missing '=' after module name in %s%s", option->spelling, value);
    return false;
}

// Sizes. `detail` says of what.

static bool read_size(const StandardOption *option, const char *value, size_t lowest, size_t highest, size_t *size) {
    if (parse_size(value, size) && *size >= lowest && *size <= highest) return true;
    log_error("Invalid %s size: %s%s", option->detail, option->spelling, value);
    log_error("A size is a whole number of bytes with an optional k, m, g or t, such as %s512m.", option->spelling);
    return false;
}

static bool set_maximum_heap(const StandardOption *option, const char *value) {
    size_t size;
    if (!read_size(option, value, 1, SIZE_MAX, &size)) return false;
    OPTION_GIVE(max_heap_size, size);
    return true;
}

static bool set_initial_heap(const StandardOption *option, const char *value) {
    size_t size;
    if (!read_size(option, value, 0, SIZE_MAX, &size)) return false;
    OPTION_GIVE(initial_heap_size, size);
    OPTION_GIVE(min_heap_size, size);
    return true;
}

static bool set_young_generation(const StandardOption *option, const char *value) {
    size_t size;
    if (!read_size(option, value, 1, SIZE_MAX, &size)) return false;
    OPTION_GIVE(new_size, size);
    OPTION_GIVE(max_new_size, size);
    return true;
}

static bool set_stack(const StandardOption *option, const char *value) {
    size_t size;
    if (!read_size(option, value, 0, INT_MAX * KB, &size)) return false;
    OPTION_GIVE(thread_stack_size, (int)(align_up(size, KB) / KB));
    return true;
}

static bool set_code_cache(const StandardOption *option, const char *value) {
    size_t size;
    if (!read_size(option, value, 1, SIZE_MAX, &size)) return false;
    OPTION_GIVE(reserved_code_cache_size, size);
    return true;
}

// `detail` is the -XX option that takes the same as a percentage.
static bool set_fraction(const StandardOption *option, const char *value) {
    char *end;
    double fraction = strtod(value, &end);
    if (end == value || *end || !(fraction >= 0 && fraction <= 1)) {
        log_error("Invalid option %s%s: expected a fraction from 0 to 1", option->spelling, value);
        return false;
    }
    Option *row = option_named(option->detail, strlen(option->detail));
    *(int *)row->value = (int)lround(fraction * 100);
    row->is_given = true;
    return true;
}

// Assertions. The spellings that enable start with "-e".

static bool is_enabling(const StandardOption *option) { return option->spelling[1] == 'e'; }

static bool set_assertions(const StandardOption *option, const char *target) {
    if (*target)
        assertions_add(target, is_enabling(option));
    else
        assertions.user_default = is_enabling(option);
    return true;
}

static bool set_system_assertions(const StandardOption *option, const char *value) {
    assertions.system_default = is_enabling(option);
    return true;
}

// Agents. `detail` is the character that ends the library's name.

static bool add_agent(const StandardOption *option, const char *value) {
    size_t length = strcspn(value, option->detail);
    AUTO_FREE char *library = checked_strndup(value, length);
    AgentKind kind = starts_with(option->spelling, "-Xrun")        ? AGENT_OF_OLD
                     : starts_with(option->spelling, "-agentpath") ? AGENT_BY_PATH
                                                                   : AGENT_BY_NAME;
    agents_add(kind, library, value[length] ? value + length + 1 : NULL);
    return strcmp(library, "instrument") != 0 || standard_option_apply("--add-modules=java.instrument", false);
}

static bool add_java_agent(const StandardOption *option, const char *value) {
    AUTO_FREE char *as_library = checked_format("-agentlib:instrument=%s", value);
    return standard_option_apply(as_library, false);
}

// The rest

// `detail` is the -XX switches that the option stands for, such as "+One -Other".
static bool set_switches(const StandardOption *option, const char *value) {
    for (const char *sign = option->detail; *sign;) {
        size_t length = strcspn(sign + 1, " ");
        Option *row = option_named(sign + 1, length);
        CHECK(row && row->type == OPTION_bool);
        *(bool *)row->value = *sign == '+';
        row->is_given = true;
        sign += 1 + length;
        sign += strspn(sign, " ");
    }
    return true;
}

// `detail` is the start of a specification for -Xlog.
static bool configure_log(const StandardOption *option, const char *value) {
    AUTO_FREE char *specification = checked_format("%s%s", option->detail, value);
    return log_configure(specification);
}

static bool log_gc_to_file(const StandardOption *option, const char *value) {
    log_switches_set_gc_file(value);
    return configure_log(option, value);
}

static bool ignore(const StandardOption *option, const char *value) { return true; }

static bool refuse(const StandardOption *option, const char *value) {
    log_error("%s%s: %s", option->spelling, value, option->detail);
    return false;
}

static const StandardOption standard_options[] = {
    {"-D", PREFIX, define_property, NULL},
    {"-Xbootclasspath/a:", PREFIX, append_to_boot_path, NULL},

    {"--module-path=", PREFIX, set_module_property, "jdk.module.path"},
    {"--upgrade-module-path=", PREFIX, set_module_property, "jdk.module.upgrade.path"},
    {"--limit-modules=", PREFIX, set_module_property, "jdk.module.limitmods"},
    {"--add-modules=", PREFIX, add_module_property, "jdk.module.addmods"},
    {"--add-reads=", PREFIX, add_module_property, "jdk.module.addreads"},
    {"--add-exports=", PREFIX, add_module_property, "jdk.module.addexports"},
    {"--add-opens=", PREFIX, add_module_property, "jdk.module.addopens"},
    {"--enable-native-access=", PREFIX, add_module_property, "jdk.module.enable.native.access"},
    {"--patch-module=", PREFIX, patch_module, "jdk.module.patch"},

    {"-Xmx", PREFIX, set_maximum_heap, "maximum heap"},
    {"-Xms", PREFIX, set_initial_heap, "initial heap"},
    {"-Xmn", PREFIX, set_young_generation, "young generation"},
    {"-Xss", PREFIX, set_stack, "thread stack"},
    {"-Xmaxjitcodesize", PREFIX, set_code_cache, "code cache"},
    {"-Xminf", PREFIX, set_fraction, "MinHeapFreeRatio"},
    {"-Xmaxf", PREFIX, set_fraction, "MaxHeapFreeRatio"},

    {"-ea", EXACT, set_assertions, NULL},
    {"-ea:", PREFIX, set_assertions, NULL},
    {"-enableassertions", EXACT, set_assertions, NULL},
    {"-enableassertions:", PREFIX, set_assertions, NULL},
    {"-da", EXACT, set_assertions, NULL},
    {"-da:", PREFIX, set_assertions, NULL},
    {"-disableassertions", EXACT, set_assertions, NULL},
    {"-disableassertions:", PREFIX, set_assertions, NULL},
    {"-esa", EXACT, set_system_assertions, NULL},
    {"-enablesystemassertions", EXACT, set_system_assertions, NULL},
    {"-dsa", EXACT, set_system_assertions, NULL},
    {"-disablesystemassertions", EXACT, set_system_assertions, NULL},

    {"-Xint", EXACT, set_switches, "+UseInterpreter -UseCompiler"},
    {"-Xmixed", EXACT, set_switches, "+UseInterpreter +UseCompiler"},
    {"-Xcomp", EXACT, set_switches, "-UseInterpreter +UseCompiler -BackgroundCompilation"},
    {"-Xbatch", EXACT, set_switches, "-BackgroundCompilation"},
    {"-Xcheck:jni", EXACT, set_switches, "+CheckJNICalls"},
    {"-Xrs", EXACT, set_switches, "+ReduceSignalUsage"},
    {"-Xnoclassgc", EXACT, set_switches, "-ClassUnloading"},
    {"--enable-preview", EXACT, set_switches, "+EnablePreview"},
    {"-Xverify", EXACT, set_switches, "+BytecodeVerificationRemote +BytecodeVerificationLocal"},
    {"-Xverify:all", EXACT, set_switches, "+BytecodeVerificationRemote +BytecodeVerificationLocal"},
    {"-Xverify:remote", EXACT, set_switches, "+BytecodeVerificationRemote -BytecodeVerificationLocal"},
    {"-Xverify:none", EXACT, set_switches, "-BytecodeVerificationRemote -BytecodeVerificationLocal"},

    {"-Xlog", EXACT, configure_log, "all"},
    {"-Xlog:", PREFIX, configure_log, ""},
    {"-Xloggc:", PREFIX, log_gc_to_file, "gc:file="},
    {"-verbose", EXACT, configure_log, "class+load,class+unload"},
    {"-verbose:class", EXACT, configure_log, "class+load,class+unload"},
    {"-verbose:module", EXACT, configure_log, "module+load"},
    {"-verbose:gc", EXACT, configure_log, "gc"},
    {"-verbose:jni", EXACT, configure_log, "jni+resolve"},

    {"-Xshare:auto", EXACT, ignore, NULL},
    {"-Xshare:on", EXACT, ignore, NULL},
    {"-Xshare:off", EXACT, set_switches, "-UseCache -UseBootImage"},
    {"-Xdebug", EXACT, ignore, NULL},
    {"-Xnoagent", EXACT, ignore, NULL},
    {"-Xprof", EXACT, ignore, NULL},
    {"-Xfuture", EXACT, ignore, NULL},
    {"--illegal-access=", PREFIX, ignore, NULL},

    {"-agentlib:", PREFIX, add_agent, "="},
    {"-agentpath:", PREFIX, add_agent, "="},
    {"-javaagent:", PREFIX, add_java_agent, NULL},
    {"-Xrun", PREFIX, add_agent, ":"},

    {"-Xshare:dump", EXACT, refuse, "Cezve does not use class data archives"},
    {"-Xbootclasspath:", PREFIX, refuse, "no longer a supported option; use --patch-module"},
    {"-Xbootclasspath/p:", PREFIX, refuse, "no longer a supported option; use --patch-module"},
};

#define FOR_EACH_STANDARD_OPTION(option)                                                                          \
    for (const StandardOption *option = standard_options; option < standard_options + COUNT_OF(standard_options); \
         option++)

static bool is_set_by_module_option(const char *key) {
    FOR_EACH_STANDARD_OPTION(option) {
        if (!option->detail || !starts_with(option->detail, "jdk.module.") || !starts_with(key, option->detail))
            continue;
        char next = key[strlen(option->detail)];
        if (next == '\0' || next == '.') return true;
    }
    return false;
}

bool standard_option_apply(const char *argument, bool ignore_unrecognized) {
    FOR_EACH_STANDARD_OPTION(option) {
        if (!starts_with(argument, option->spelling)) continue;
        const char *value = argument + strlen(option->spelling);
        if (option->match == PREFIX || !*value) return option->apply(option, value);
    }
    if (!ignore_unrecognized) log_error("Unrecognized option: %s", argument);
    return ignore_unrecognized;
}
