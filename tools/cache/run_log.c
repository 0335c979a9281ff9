// Only the VM can tell what it makes of the cache, so the command runs it and reads its log.
#include "base/printable.h"
#include "cache.h"
#include "child.h"
#include "commands.h"
#include "os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

void print_safely(const char *text) {
    TEXT_SCOPE(printable);
    text_append_printable(&printable, text);
    fputs(text_string(&printable), stdout);
}

bool run_java(const CacheRequest *request, const char *topics, bool is_quiet, RunLog *log) {
    *log = (RunLog){0};
    AUTO_FREE char *log_path = checked_format("%s/cezve-cache-XXXXXX", temporary_folder());
    int descriptor = mkostemp(log_path, O_CLOEXEC), error = descriptor < 0 ? errno : 0;
    AUTO_FREE char *directory_option = checked_format("-XX:CacheDirectory=%s", request->directory);
    AUTO_FREE char *log_option = checked_format("-Xlog:%s:file=%s:none", topics, log_path);
    Words command = {0};
    VECTOR_PUSH(&command, directory_option);
    VECTOR_PUSH(&command, log_option);
    for (char **argument = request->java_arguments; *argument; argument++) VECTOR_PUSH(&command, *argument);
    int output = is_quiet ? open("/dev/null", O_WRONLY | O_CLOEXEC) : -1;
    if (!error) log->status = child_wait(child_start("java", &command, output));
    close(output);
    if (!error && !(log->text = os_read_file(log_path, NULL))) error = errno;
    VECTOR_FREE(&command);
    if (descriptor >= 0) {
        close(descriptor);
        unlink(log_path);
    }
    if (error) {
        fprintf(stderr, "cezve cache: cannot keep a log in %s: %s\n", temporary_folder(), strerror(error));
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
