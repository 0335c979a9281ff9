#include "heap/dump_source.h"

#include "attach.h"
#include "base/memory.h"
#include "commands.h"
#include "os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// The process writes the file, and root may be asking on another user's behalf.
static bool make_directory_for(pid_t pid, char *template) {
    AUTO_FREE char *process = checked_format("/proc/%d", pid);
    struct stat owner;
    return mkdtemp(template) &&
           (geteuid() != 0 || stat(process, &owner) != 0 || chown(template, owner.st_uid, owner.st_gid) == 0);
}

static char *directory, *path;

static void remove_dump(void) {
    unlink(path);
    rmdir(directory);
}

// A dump is large, and holds all of the program's data.
static void end_without_dump(int number) {
    remove_dump();
    signal(number, SIG_DFL);
    raise(number);
}

static void handle_interruptions(void (*handler)(int)) {
    static const int numbers[] = {SIGHUP, SIGINT, SIGTERM};
    for (size_t index = 0; index < COUNT_OF(numbers); index++)
        if (signal(numbers[index], handler) == SIG_IGN) signal(numbers[index], SIG_IGN);
}

static int take_dump(pid_t pid, Text *fault) {
    directory = checked_format("%s/cezve-XXXXXX", temporary_folder());
    if (!make_directory_for(pid, directory)) {
        text_printf(fault, "cannot make %s: %s", directory, strerror(errno));
        free(directory);
        return -1;
    }
    path = checked_format("%s/heap.hprof", directory);
    handle_interruptions(end_without_dump);
    // A VM that fails to write the dump may still answer with success, and the cause.
    bool is_written = attach_request(pid, fault, "dumpheap", (const char *[]){path, "-live", NULL});
    int descriptor = is_written ? open(path, O_RDONLY | O_NOFOLLOW | O_CLOEXEC) : -1;
    remove_dump();
    handle_interruptions(SIG_DFL);
    free(path);
    free(directory);
    return descriptor;
}

int open_dump(const char *source, Text *fault) {
    if (parse_pid(source) && !os_file_exists(source)) return take_dump(parse_pid(source), fault);
    int descriptor = open(source, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    struct stat status;
    if (descriptor >= 0 && fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)) return descriptor;
    text_printf(fault, "%s: %s", source, descriptor < 0 ? strerror(errno) : "it is not a regular file");
    close(descriptor);
    return -1;
}
