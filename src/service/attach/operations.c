#include "service/attach/operations.h"

#include "base/option_text.h"
#include "heap/access.h"
#include "os/file.h"
#include "runtime/exceptions.h"
#include "runtime/strings.h"
#include "service/commands/command.h"
#include "service/library_properties.h"
#include "service/service.h"
#include "service/watch/watch.h"
#include "thread/safepoint.h"

#include <fcntl.h>

#define RUN_COMMAND(session, ...) command_run_words(session, (const char *[]){__VA_ARGS__, NULL})

// Without an argument, jmap's clients mean the live objects.
static const char *scope_switch(const char *argument) { return strcmp(argument, "-all") ? "-all=false" : "-all"; }

static bool run_command_line(Session *session, const char *const *arguments) {
    return command_run_line(session, arguments[0]);
}

static bool dump_threads(Session *session, const char *const *arguments) {
    return RUN_COMMAND(session, "Thread.print", strchr(arguments[0], 'l') ? "-l" : "-l=false");
}

static bool dump_heap(Session *session, const char *const *arguments) {
    AUTO_FREE char *path = checked_format("filename=%s", arguments[0]);
    AUTO_FREE char *level = *arguments[2] ? checked_format("-gz=%s", arguments[2]) : NULL;
    return RUN_COMMAND(session, "GC.heap_dump", path, scope_switch(arguments[1]), level);
}

static bool write_output_to(Session *session, const char *path) {
    thread_leave_running(session->thread, THREAD_IN_NATIVE);
    AUTO_CLOSE int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    bool is_written =
        (descriptor >= 0 && os_write_all(descriptor, text_string(session->output), session->output->length)) ||
        session_fail(session, "Cannot write %s: %m", path);
    thread_enter_running(session->thread);
    text_truncate(session->output, 0);
    if (is_written) text_printf(session->output, "Heap inspection file created: %s\n", path);
    return is_written;
}

static bool inspect_heap(Session *session, const char *const *arguments) {
    return RUN_COMMAND(session, "GC.class_histogram", scope_switch(arguments[0])) &&
           (!*arguments[1] || write_output_to(session, arguments[1]));
}

static bool print_flag(Session *session, const char *const *arguments) {
    const Option *option = option_named(arguments[0], strlen(arguments[0]));
    if (option)
        option_print(session->output, option);
    else
        text_printf(session->output, "no such flag '%s'", arguments[0]);
    text_append_char(session->output, '\n');
    return true;
}

static bool set_flag(Session *session, const char *const *arguments) {
    AUTO_FREE char *name = checked_format("name=%s", arguments[0]), *value = checked_format("value=%s", arguments[1]);
    return RUN_COMMAND(session, "VM.set_flag", name, value);
}

static bool print_system_properties(Session *session, UNUSED const char *const *arguments) {
    return RUN_COMMAND(session, "VM.system_properties");
}

static bool print_agent_properties(Session *session, UNUSED const char *const *arguments) {
    return session_enter_java(session) && library_properties_print(session->thread, AGENT_PROPERTIES, session->output);
}

static bool load_agent(Session *session, const char *const *arguments) {
    return session_load_agent(session, arguments[0], !strcmp(arguments[1], "true"),
                              *arguments[2] ? arguments[2] : NULL);
}

static bool act_as_for_quit_signal(Session *session, UNUSED const char *const *arguments) {
    service_print_state(session->thread);
    return true;
}

static bool dispatch(Session *session, const char *name, const char *const *arguments) {
    static const struct {
        char name[16];
        bool (*perform)(Session *session, const char *const *arguments);
    } operations[] = {
        {"jcmd", run_command_line},
        {"threaddump", dump_threads},
        {"dumpheap", dump_heap},
        {"inspectheap", inspect_heap},
        {"printflag", print_flag},
        {"setflag", set_flag},
        {"properties", print_system_properties},
        {"agentProperties", print_agent_properties},
        {"watch", watch_answer},
        {"load", load_agent},
        {"datadump", act_as_for_quit_signal},
    };
    for (size_t index = 0; index < COUNT_OF(operations); index++)
        if (!strcmp(operations[index].name, name)) return operations[index].perform(session, arguments);
    return session_fail(session, "Operation %s not recognized!", name);
}

// Runs no Java code, since the heap may be full.
static void print_exception(Text *output, const Object *exception) {
    AUTO_FREE char *message = string_to_utf8(load_reference(exception, OFFSET_OF(throwable, detail_message)));
    text_printf(output, "%s%s%s\n", external_name(class_of(exception)).text, message ? ": " : "",
                message ? message : "");
}

bool operation_perform(Thread *thread, const char *name, const char *const *arguments, Text *output) {
    TEXT_SCOPE(fault);
    Session session = {.thread = thread, .output = output, .fault = &fault, .is_attached_tool = true};
    if (dispatch(&session, name, arguments)) return true;
    if (has_pending_exception(thread))
        print_exception(output, take_pending_exception(thread));
    else
        text_printf(output, "%s\n", text_string(&fault));
    return false;
}
