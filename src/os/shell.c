#include "os/shell.h"

#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LONGEST_COMMAND = 8 * KB, LONGEST_NUMBER = 16 };

bool os_expand_process_id(const char *pattern, char *result, size_t capacity) {
    char *next = result;
    for (; *pattern && next < result + capacity - LONGEST_NUMBER; pattern++) {
        bool is_escape = pattern[0] == '%' && (pattern[1] == 'p' || pattern[1] == '%');
        pattern += is_escape;
        if (is_escape && *pattern == 'p')
            next += snprintf(next, LONGEST_NUMBER, "%d", getpid());
        else
            *next++ = *pattern;
    }
    *next = '\0';
    return !*pattern;
}

void os_run_error_command(const char *pattern) {
    char command[LONGEST_COMMAND];
    pid_t child;
    int error = E2BIG;
    if (os_expand_process_id(pattern, command, sizeof command)) {
        dprintf(STDOUT_FILENO, "#   Executing /bin/sh -c \"%s\"...\n", command);
        error = posix_spawn(&child, "/bin/sh", NULL, NULL, (char *[]){"sh", "-c", command, NULL}, environ);
    }
    if (error) dprintf(STDOUT_FILENO, "#   Cannot execute \"%s\": %s\n", pattern, strerror(error));
    while (!error && waitpid(child, NULL, 0) < 0 && errno == EINTR) continue;
}
