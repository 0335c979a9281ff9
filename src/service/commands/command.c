#include "service/commands/command.h"

#include "base/words.h"
#include "thread/handle.h"

#include <errno.h>
#include <string.h>

enum { MOST_PARAMETERS = 32 };

struct Invocation {
    const Command *command;
    const char *values[MOST_PARAMETERS];  // Parallel to the command's parameters.
};

// The table.

const Command *command_next(const Command *command, bool for_attached_tool) {
    const Command *groups[] = {compiler_commands, heap_commands, agent_commands, class_commands, vm_commands};
    bool is_past = !command;
    for (size_t group = 0; group < COUNT_OF(groups); group++)
        for (const Command *each = groups[group]; each->name; each++) {
            if (is_past && (for_attached_tool || each->audience != FOR_ATTACHED_TOOLS)) return each;
            is_past |= each == command;
        }
    return NULL;
}

const Command *command_named(const char *name, bool for_attached_tool) {
    const Command *command = NULL;
    while ((command = command_next(command, for_attached_tool)) && strcmp(command->name, name) != 0) continue;
    return command;
}

const char *impact_name(Impact impact) {
    static const char names[][8] = {"Low", "Medium", "High"};
    return names[impact];
}

const char *parameter_type_name(ParameterType type) {
    static const char names[][8] = {"BOOLEAN", "INT", "STRING"};
    return names[type];
}

// Arguments.

static const Parameter *parameter_named(const Command *command, const char *name, size_t length) {
    FOR_EACH_PARAMETER(command, parameter) {
        if (!strncmp(parameter->name, name, length) && !parameter->name[length]) return parameter;
    }
    return NULL;
}

static size_t index_of(const Invocation *invocation, const Parameter *parameter) {
    CHECK(parameter && parameter - invocation->command->parameters < MOST_PARAMETERS);
    return (size_t)(parameter - invocation->command->parameters);
}

const char *argument_text(const Invocation *invocation, const char *name) {
    return invocation->values[index_of(invocation, parameter_named(invocation->command, name, strlen(name)))];
}

bool argument_is_on(const Invocation *invocation, const char *name) {
    const char *text = argument_text(invocation, name);
    return text && !strcasecmp(text, "true");
}

int64_t argument_integer(const Invocation *invocation, const char *name, int64_t otherwise) {
    const char *text = argument_text(invocation, name);
    return text ? strtoll(text, NULL, 10) : otherwise;
}

static bool suits_type(ParameterType type, const char *text) {
    if (type == PARAMETER_SWITCH) return !strcasecmp(text, "true") || !strcasecmp(text, "false");
    if (type == PARAMETER_TEXT) return true;
    char *end;
    errno = 0;
    (void)strtoll(text, &end, 10);
    return *text && !*end && !errno;
}

static const Parameter *next_positional(const Invocation *invocation) {
    FOR_EACH_PARAMETER(invocation->command, parameter) {
        if (parameter->use != BY_NAME && !invocation->values[index_of(invocation, parameter)]) return parameter;
    }
    return NULL;
}

// A word that starts with a dash is never positional, so that a mistyped option does not become the name of a file.
static bool take_argument(Session *session, Invocation *invocation, const char *word) {
    size_t length = strcspn(word, "=");
    const Parameter *parameter = parameter_named(invocation->command, word, length);
    const char *value = word[length] ? word + length + 1 : "true";
    if (parameter && !word[length] && parameter->type != PARAMETER_SWITCH) {
        if (parameter->use == BY_NAME) return session_fail(session, "The argument '%s' needs a value.", word);
        parameter = NULL;
    }
    if (!parameter) {
        parameter = *word == '-' ? NULL : next_positional(invocation);
        value = word;
    }
    if (!parameter) return session_fail(session, "Unknown argument '%s' in diagnostic command.", word);
    const char **place = &invocation->values[index_of(invocation, parameter)];
    if (*place) return session_fail(session, "The argument '%s' is given twice.", parameter->name);
    if (!suits_type(parameter->type, value))
        return session_fail(session, "The argument '%s' must be %s, not '%s'.", parameter->name,
                            parameter->type == PARAMETER_SWITCH ? "true or false" : "a whole number", value);
    *place = value;
    return true;
}

// Running.

bool command_run_words(Session *session, const char *const *words) {
    Invocation invocation = {.command = command_named(words[0], session->is_attached_tool)};
    if (!invocation.command) return session_fail(session, "Unknown diagnostic command '%s'. Try 'help'.", words[0]);
    for (const char *const *word = words + 1; *word; word++)
        if (!take_argument(session, &invocation, *word)) return false;
    const Parameter *missing = next_positional(&invocation);
    if (missing && missing->use == BY_POSITION_REQUIRED)
        return session_fail(session, "The argument '%s' is mandatory.", missing->name);
    HANDLE_SCOPE(session->thread);
    return invocation.command->run(session, &invocation);
}

static bool run_one_line(Session *session, const char *line) {
    Words words = {0};
    bool succeeded =
        split_words(&words, line, false) || session_fail(session, "Unmatched quote in diagnostic command.");
    if (succeeded && words.count && *words.items[0] != '#') {
        VECTOR_PUSH(&words, NULL);
        succeeded = command_run_words(session, words.items);
    }
    words_free(&words);
    return succeeded;
}

bool command_run_line(Session *session, const char *line) {
    // The bean checks the permission for one command, and adds its caller's words to it.
    if (!session->is_attached_tool && strchr(line, '\n')) return session_fail(session, "Invalid syntax");
    AUTO_FREE char *lines = checked_strdup(line);
    for (char *rest = lines; rest;)
        if (!run_one_line(session, strsep(&rest, "\n"))) return false;
    return true;
}
