// command.h: the one table of diagnostic commands, which serves jcmd, jstack, jmap, jinfo and the DiagnosticCommand
// bean.
//
// A new command is a function and a row in one of this folder's groups. Its help, the checking of its arguments and its
// operation in the bean all follow from the row.
#pragma once

#include "service/commands/session.h"

typedef enum ParameterType { PARAMETER_SWITCH, PARAMETER_INTEGER, PARAMETER_TEXT } ParameterType;

// Any parameter may be written as name=value, and a switch as its name alone. Other words fill the positional ones.
typedef enum ParameterUse { BY_NAME, BY_POSITION, BY_POSITION_REQUIRED } ParameterUse;

typedef struct Parameter {
    const char *name;
    ParameterType type;
    ParameterUse use;
    const char *description;
} Parameter;

#define PARAMETERS(...) ((const Parameter[]){__VA_ARGS__, {0}})

typedef enum Impact { IMPACT_LOW, IMPACT_MEDIUM, IMPACT_HIGH } Impact;

// Who may run a command. Callers of the bean need the ManagementPermission "monitor" or "control".
typedef enum Audience { FOR_MONITORS, FOR_CONTROLLERS, FOR_ATTACHED_TOOLS } Audience;

typedef struct Invocation Invocation;

typedef struct Command {
    const char *name;
    bool (*run)(Session *session, const Invocation *invocation);
    Impact impact;
    Audience audience;
    const char *description;
    const Parameter *parameters;  // May be NULL.
} Command;

// The groups, each of which ends with a row that has no name.
extern const Command compiler_commands[], heap_commands[], agent_commands[], class_commands[], vm_commands[];

// The command after another, or the first one after NULL, among those that an attached tool or else the bean may run.
const Command *command_next(const Command *command, bool for_attached_tool);
const Command *command_named(const char *name, bool for_attached_tool);  // NULL if there is none.

#define FOR_EACH_PARAMETER(command, parameter) \
    for (const Parameter *parameter = (command)->parameters; parameter && parameter->name; parameter++)

// As help and the bean show them.
const char *impact_name(Impact impact);
const char *parameter_type_name(ParameterType type);

// The command's name and its arguments, up to a NULL.
bool command_run_words(Session *session, const char *const *words);
// One command on each line. Words are split at spaces that are not between quotes.
bool command_run_line(Session *session, const char *line);

// The arguments of a running command, which have been checked against their types.
const char *argument_text(const Invocation *invocation, const char *name);  // NULL if it was not given.
bool argument_is_on(const Invocation *invocation, const char *name);
int64_t argument_integer(const Invocation *invocation, const char *name, int64_t otherwise);

// The function of the command "help".
bool run_help(Session *session, const Invocation *invocation);
