// Only the VM can tell what it makes of the cache, so the command runs it and reads its log.
#include "base/printable.h"
#include "cache.h"
#include "commands.h"
#include "os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

void print_safely(const char *text) {
    TEXT_SCOPE(printable);
    text_append_printable(&printable, text);
    fputs(text_string(&printable), stdout);
}

// Returns an errno value, or 0.
static int spawn_and_wait(char **command, bool is_quiet, int *status) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int stream = STDOUT_FILENO; is_quiet && stream <= STDERR_FILENO; stream++)
        posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_WRONLY, 0);
    fflush(stdout);
    pid_t child;
    int error = posix_spawn(&child, command[0], &actions, NULL, command, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error) return error;
    if (TEMP_FAILURE_RETRY(waitpid(child, status, 0)) < 0) return errno;
    *status = WIFEXITED(*status) ? WEXITSTATUS(*status) : 128 + WTERMSIG(*status);
    return 0;
}

bool run_java(const CacheRequest *request, const char *topics, bool is_quiet, RunLog *log) {
    *log = (RunLog){0};
    char log_path[] = P_tmpdir "/cezve-cache-XXXXXX";
    int descriptor = mkostemp(log_path, O_CLOEXEC), error = descriptor < 0 ? errno : 0;
    AUTO_FREE char *java = jdk_path("bin/java");
    AUTO_FREE char *directory_option = checked_format("-XX:CacheDirectory=%s", request->directory);
    AUTO_FREE char *log_option = checked_format("-Xlog:%s:file=%s:none", topics, log_path);
    VECTOR(char *) command = {0};
    VECTOR_PUSH(&command, java);
    VECTOR_PUSH(&command, directory_option);
    VECTOR_PUSH(&command, log_option);
    for (char **argument = request->java_arguments; *argument; argument++) VECTOR_PUSH(&command, *argument);
    VECTOR_PUSH(&command, NULL);
    if (!error) error = spawn_and_wait(command.items, is_quiet, &log->status);
    if (!error && !(log->text = os_read_file(log_path, NULL))) error = errno;
    VECTOR_FREE(&command);
    if (descriptor >= 0) {
        close(descriptor);
        unlink(log_path);
    }
    if (error) {
        fprintf(stderr, "cezve cache: cannot run %s with a log in %s: %s\n", java, P_tmpdir, strerror(error));
        return false;
    }
    for (char *rest = log->text, *line; (line = strsep(&rest, "\n"));)
        if (*line) VECTOR_PUSH(&log->lines, line);
    return true;
}

void run_log_free(RunLog *log) {
    free(log->text);
    VECTOR_FREE(&log->lines);
}
