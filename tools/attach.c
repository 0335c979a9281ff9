#include "attach.h"

#include "base/memory.h"
#include "os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

enum { ARGUMENT_COUNT = 3, POLL_MICROSECONDS = 5000, POLL_COUNT = 2000 };

pid_t parse_pid(const char *text) {
    size_t length = strlen(text);
    return length < 10 && strspn(text, "0123456789") == length ? (pid_t)strtol(text, NULL, 10) : 0;
}

static char *read_about(pid_t pid, const char *name) {
    AUTO_FREE char *path = checked_format("/proc/%d/%s", pid, name);
    return os_read_file(path, NULL);
}

// The signal that starts the listener would end any other process. Returns NULL, or why it must not be sent.
static const char *obstacle(pid_t pid) {
    AUTO_FREE char *maps = read_about(pid, "maps");
    if (!maps) return errno == ENOENT ? "there is no such process" : "it belongs to another user";
    if (!strstr(maps, "/libjvm.so")) return "it is not a Java virtual machine";
    AUTO_FREE char *status = read_about(pid, "status");
    const char *caught = status ? strstr(status, "\nSigCgt:") : NULL;
    if (!caught || !(strtoull(caught + strlen("\nSigCgt:"), NULL, 16) >> (SIGQUIT - 1) & 1))
        return "it is still starting, or was started with -Xrs";
    return NULL;
}

// Anyone may make a socket of that name, so the peer's identity is checked.
static int connect_to(pid_t pid) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "/tmp/.java_pid%d", pid);
    int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    struct ucred peer;
    if (connect(connection, (struct sockaddr *)&address, sizeof address) == 0 &&
        getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) == 0 && peer.pid == pid)
        return connection;
    close(connection);
    return -1;
}

static int start_listener(pid_t pid) {
    AUTO_FREE char *trigger = checked_format("/tmp/.attach_pid%d", pid);
    close(open(trigger, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, S_IRUSR | S_IWUSR));
    int connection = -1;
    if (kill(pid, SIGQUIT) == 0)
        for (int poll = 0; poll < POLL_COUNT && (connection = connect_to(pid)) < 0; poll++) usleep(POLL_MICROSECONDS);
    unlink(trigger);
    return connection;
}

static int open_connection(pid_t pid, Text *reply) {
    int connection = connect_to(pid);
    const char *fault = connection < 0 ? obstacle(pid) : NULL;
    if (connection < 0 && !fault && (connection = start_listener(pid)) < 0)
        fault = "it does not answer; it may be stopped, in a container, or started with -XX:+DisableAttachMechanism";
    if (fault) text_printf(reply, "cannot attach to process %d: %s", pid, fault);
    return connection;
}

static bool is_success(const Text *answer) { return !strncmp(text_string(answer), "0\n", 2); }

static bool exchange(int connection, Text *reply, const char *operation, const char *const *arguments, bool is_held) {
    TEXT_SCOPE(message);
    text_printf(&message, "1%c%s%c", 0, operation, 0);
    for (int index = 0; index < ARGUMENT_COUNT; index++)
        text_printf(&message, "%s%c", *arguments ? *arguments++ : "", 0);
    ssize_t size = send(connection, message.characters, message.length, MSG_NOSIGNAL);
    text_truncate(&message, 0);
    for (char bytes[4 * KB];
         size > 0 && !(is_held && is_success(&message)) && (size = read(connection, bytes, sizeof bytes)) > 0;)
        text_append_bytes(&message, bytes, (size_t)size);

    const char *body = strchr(text_string(&message), '\n');
    text_append(reply, body ? body + 1 : "the process ended without an answer");
    return is_success(&message);
}

bool attach_request(pid_t pid, Text *reply, const char *operation, const char *const *arguments) {
    AUTO_CLOSE int connection = open_connection(pid, reply);
    return connection >= 0 && exchange(connection, reply, operation, arguments, false);
}

int attach_hold(pid_t pid, Text *reply, const char *operation) {
    int connection = open_connection(pid, reply);
    if (connection < 0 || exchange(connection, reply, operation, (const char *[]){NULL}, true)) return connection;
    close(connection);
    return -1;
}

bool attach_is_listening(pid_t pid) {
    AUTO_CLOSE int connection = connect_to(pid);
    return connection >= 0;
}
