// compiler.c: the commands that describe compiled code.
#include "base/printable.h"
#include "code/code_cache.h"
#include "compiler/code_log.h"
#include "compiler/installation.h"
#include "compiler/perf_map.h"
#include "service/commands/command.h"

static bool print_code_cache(Session *session, UNUSED const Invocation *invocation) {
    CodeCacheUsage usage = code_cache_usage();
    text_printf(session->output, "CodeCache: size=%zuKb used=%zuKb committed=%zuKb free=%zuKb\n", usage.capacity / KB,
                usage.used / KB, usage.committed / KB, (usage.capacity - usage.used) / KB);
    return true;
}

static void print_code(Code *code, void *text) {
    static const char states[][9] = {
        [CODE_IN_USE] = "in-use", [CODE_REPLACED] = "replaced", [CODE_INVALID] = "invalid"};
    text_printf(text, "%u %s ", code->id, states[code->state]);
    text_append_printable(text, code_title(code).text);
    text_printf(text, " [%p - %p]\n", code_entry(code), (const void *)((const char *)code + code->size));
}

static bool list_code(Session *session, UNUSED const Invocation *invocation) {
    MUTEX_SCOPE(&compiler_lock);
    visit_installed_code(print_code, session->output);
    return true;
}

static bool write_perf_map(Session *session, UNUSED const Invocation *invocation) {
    return perf_map_rewrite() || session_fail(session, "Cannot write the map: %m");
}

// clang-format off
const Command compiler_commands[] = {
    {"Compiler.codecache", print_code_cache, IMPACT_LOW, FOR_MONITORS, "Print the size and use of the code cache.", NULL},
    {"Compiler.codelist", list_code, IMPACT_MEDIUM, FOR_MONITORS, "Print the compiled methods, with their state, level and addresses.", NULL},
    {"Compiler.perfmap", write_perf_map, IMPACT_LOW, FOR_CONTROLLERS, "Name compiled code for Linux perf in /tmp/perf-<pid>.map.", NULL},
    {0},
};
// clang-format on
