// vm.c: the commands that describe the VM, its options and its threads.
#include "base/manageable_options.h"
#include "base/option_text.h"
#include "os/file.h"
#include "runtime/input_arguments.h"
#include "runtime/properties.h"
#include "runtime/uptime.h"
#include "service/commands/command.h"
#include "service/footprint.h"
#include "service/library_properties.h"
#include "service/thread_dump.h"

#include <string.h>
#include <time.h>

static const char *property_or(const char *key, const char *otherwise) {
    const char *value = property_get(key);
    return value && *value ? value : otherwise;
}

static bool print_version(Session *session, UNUSED const Invocation *invocation) {
    const char *version = property_get("java.vm.version");
    text_printf(session->output, "%s version %s\nJDK %.*s\nCezve " CEZVE_VERSION "\n", property_get("java.vm.name"),
                version, (int)strcspn(version, "+-"), version);
    return true;
}

static bool print_command_line(Session *session, UNUSED const Invocation *invocation) {
    text_append(session->output, "VM Arguments:\n");
    if (input_arguments.count) {
        text_append(session->output, "jvm_args: ");
        input_arguments_print(session->output);
        text_append_char(session->output, '\n');
    }
    text_printf(session->output, "java_command: %s\njava_class_path (initial): %s\nLauncher Type: %s\n",
                property_or("sun.java.command", "<unknown>"), property_or("java.class.path", "<not set>"),
                property_or("sun.java.launcher", "generic"));
    return true;
}

static bool print_system_properties(Session *session, UNUSED const Invocation *invocation) {
    return session_enter_java(session) && library_properties_print(session->thread, SYSTEM_PROPERTIES, session->output);
}

static bool print_flags(Session *session, const Invocation *invocation) {
    if (argument_is_on(invocation, "-all"))
        options_print(session->output, false);
    else
        options_print_given(session->output);
    return true;
}

static bool set_flag(Session *session, const Invocation *invocation) {
    const char *name = argument_text(invocation, "name"), *value = argument_text(invocation, "value");
    Option *option = option_named(name, strlen(name));
    if (!option) return session_fail(session, "flag %s does not exist", name);
    return option_change(option, value, session->fault);
}

static bool print_uptime(Session *session, const Invocation *invocation) {
    if (argument_is_on(invocation, "-date")) {
        time_t now = time(NULL);
        struct tm parts;
        char date[40];
        if (strftime(date, sizeof date, "%FT%T%z", localtime_r(&now, &parts)))
            text_printf(session->output, "%s: ", date);
    }
    text_printf(session->output, "%.3f s\n", (double)uptime_nanoseconds() / NANOSECONDS_PER_SECOND);
    return true;
}

static bool print_native_memory(Session *session, UNUSED const Invocation *invocation) {
    footprint_describe(session->output);
    return true;
}

static bool print_mappings(Session *session, UNUSED const Invocation *invocation) {
    AUTO_FREE char *mappings = os_read_file("/proc/self/maps", NULL);
    if (!mappings) return session_fail(session, "Cannot read /proc/self/maps: %m");
    text_append(session->output, mappings);
    return true;
}

static bool print_threads(Session *session, const Invocation *invocation) {
    thread_dump(session->thread, argument_is_on(invocation, "-l"), session->output);
    return true;
}

// clang-format off
const Command vm_commands[] = {
    {"help", run_help, IMPACT_LOW, FOR_MONITORS, "List the commands, or describe one.",
     PARAMETERS({"command", PARAMETER_TEXT, BY_POSITION, "The command to describe"},
                {"-all", PARAMETER_SWITCH, BY_NAME, "Say what each command does"})},
    {"Thread.print", print_threads, IMPACT_MEDIUM, FOR_MONITORS, "Print each thread's stack and locks, and any deadlocks.",
     PARAMETERS({"-l", PARAMETER_SWITCH, BY_NAME, "Search the heap for the java.util.concurrent locks that threads own"},
                {"-e", PARAMETER_SWITCH, BY_NAME, "Has no effect: allocated bytes are always shown"})},
    {"VM.command_line", print_command_line, IMPACT_LOW, FOR_MONITORS, "Print how the VM was started.", NULL},
    {"VM.dynlibs", print_mappings, IMPACT_LOW, FOR_MONITORS, "Print the libraries and other mappings of the process.", NULL},
    {"VM.flags", print_flags, IMPACT_LOW, FOR_MONITORS, "Print the options that were given or changed, and the heap's size.",
     PARAMETERS({"-all", PARAMETER_SWITCH, BY_NAME, "Print every option"})},
    {"VM.native_memory", print_native_memory, IMPACT_MEDIUM, FOR_MONITORS, "Print what the resident memory is used for.",
     PARAMETERS({"summary", PARAMETER_SWITCH, BY_NAME, "Has no effect: there is one report"},
                {"detail", PARAMETER_SWITCH, BY_NAME, "Has no effect"},
                {"scale", PARAMETER_TEXT, BY_NAME, "Has no effect: each size has its unit"})},
    {"VM.set_flag", set_flag, IMPACT_LOW, FOR_CONTROLLERS, "Change an option that is manageable.",
     PARAMETERS({"name", PARAMETER_TEXT, BY_POSITION_REQUIRED, "The option, without -XX:"},
                {"value", PARAMETER_TEXT, BY_POSITION_REQUIRED, "Its new value"})},
    {"VM.system_properties", print_system_properties, IMPACT_LOW, FOR_MONITORS, "Print the system properties.", NULL},
    {"VM.uptime", print_uptime, IMPACT_LOW, FOR_MONITORS, "Print how long the VM has been running.",
     PARAMETERS({"-date", PARAMETER_SWITCH, BY_NAME, "Put the date and time first"})},
    {"VM.version", print_version, IMPACT_LOW, FOR_MONITORS, "Print the versions of the VM and the JDK.", NULL},
    {0},
};
// clang-format on
