#include "child.h"

#include "commands.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NOT_STARTED_STATUS = 127, SIGNAL_STATUS = 128 };

pid_t child_start(const char *tool, const Words *arguments, int output) {
    AUTO_FREE char *relative_path = checked_format("bin/%s", tool);
    AUTO_FREE char *path = jdk_path(relative_path);
    AUTO_FREE const char **command = checked_calloc(arguments->count + 2UL, sizeof *command);
    command[0] = path;
    for (uint32_t index = 0; index < arguments->count; index++) command[index + 1] = arguments->items[index];

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int stream = STDOUT_FILENO; output >= 0 && stream <= STDERR_FILENO; stream++)
        posix_spawn_file_actions_adddup2(&actions, output, stream);
    fflush(stdout);
    pid_t child;
    int error = posix_spawn(&child, path, &actions, NULL, (char **)command, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error) fprintf(stderr, "cezve: cannot run %s: %s\n", path, strerror(error));
    return error ? 0 : child;
}

int child_wait(pid_t child) {
    int status;
    if (!child || TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0) return NOT_STARTED_STATUS;
    return WIFEXITED(status) ? WEXITSTATUS(status) : SIGNAL_STATUS + WTERMSIG(status);
}

int child_run(const char *tool, const Words *arguments) {
    pid_t child = child_start(tool, arguments, -1);
    void (*earlier)(int) = signal(SIGINT, SIG_IGN);
    int status = child_wait(child);
    signal(SIGINT, earlier);
    return status;
}
