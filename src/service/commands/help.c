// help.c: what the table says of its commands, in the form that jcmd's users know.
#include "service/commands/command.h"

#include <string.h>

static int compare_names(const void *left, const void *right) {
    return strcmp((*(const Command *const *)left)->name, (*(const Command *const *)right)->name);
}

static void list_commands(Session *session, bool with_descriptions) {
    VECTOR(const Command *) commands = {0};
    for (const Command *command = NULL; (command = command_next(command, session->is_attached_tool));)
        VECTOR_PUSH(&commands, command);
    if (commands.count) qsort(commands.items, commands.count, sizeof *commands.items, compare_names);
    text_append(session->output, "The following commands are available:\n");
    VECTOR_FOR_EACH(&commands, each) {
        text_printf(session->output, "%s\n", (*each)->name);
        if (with_descriptions) text_printf(session->output, "\t%s\n\n", (*each)->description);
    }
    text_append(session->output, "\nFor more information about a specific command use 'help <command>'.\n");
    VECTOR_FREE(&commands);
}

static void print_syntax(Text *text, const Command *command) {
    text_printf(text, "Syntax : %s", command->name);
    FOR_EACH_PARAMETER(command, parameter) {
        if (parameter->use != BY_NAME) continue;
        text_append(text, " [options]");
        break;
    }
    FOR_EACH_PARAMETER(command, parameter) {
        if (parameter->use != BY_NAME)
            text_printf(text, parameter->use == BY_POSITION ? " [<%s>]" : " <%s>", parameter->name);
    }
    text_append_char(text, '\n');
}

static void print_parameters(Text *text, const Command *command, bool by_name, const char *heading) {
    FOR_EACH_PARAMETER(command, parameter) {
        if ((parameter->use == BY_NAME) != by_name) continue;
        text_printf(text, "%s\t%s : %s%s (%s)\n", heading, parameter->name,
                    parameter->use == BY_POSITION_REQUIRED ? "" : "[optional] ", parameter->description,
                    parameter_type_name(parameter->type));
        heading = "";
    }
}

bool run_help(Session *session, const Invocation *invocation) {
    const char *name = argument_text(invocation, "command");
    if (!name) {
        list_commands(session, argument_is_on(invocation, "-all"));
        return true;
    }
    const Command *command = command_named(name, session->is_attached_tool);
    if (!command) return session_fail(session, "Help unavailable : '%s' : No such command", name);
    Text *text = session->output;
    text_printf(text, "%s\n%s\n\nImpact: %s\n\n", command->name, command->description, impact_name(command->impact));
    print_syntax(text, command);
    print_parameters(text, command, false, "\nArguments:\n");
    print_parameters(text, command, true,
                     "\nOptions: (options must be specified using the <key> or <key>=<value> syntax)\n");
    return true;
}
