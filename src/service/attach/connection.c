#include "service/attach/connection.h"

#include "os/clock.h"
#include "runtime/java_thread.h"
#include "service/attach/operations.h"
#include "service/watch/watch.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { STRING_COUNT = 2 + OPERATION_ARGUMENT_COUNT, LONGEST_REQUEST = 16 * KB };
enum { REPLY_OK = 0, REPLY_ERROR = -1, REPLY_BAD_VERSION = 101 };

// A reply may be going to a pager, so its reader gets more time.
enum { REQUEST_MILLISECONDS = 10 * 1000, REPLY_MILLISECONDS = 10 * 60 * 1000 };

typedef enum Arrival { REQUEST_COMPLETE, REQUEST_TOO_LONG, REQUEST_ABANDONED } Arrival;

static int64_t deadline_in(int milliseconds) {
    return os_monotonic_nanoseconds() + milliseconds * NANOSECONDS_PER_MILLISECOND;
}

static bool await_ready(int connection, short events, int64_t deadline) {
    for (int64_t left; (left = (deadline - os_monotonic_nanoseconds()) / NANOSECONDS_PER_MILLISECOND) > 0;)
        if (poll(&(struct pollfd){.fd = connection, .events = events}, 1, (int)left) > 0) return true;
    return false;
}

static Arrival read_request(int connection, char *buffer, const char **strings) {
    int64_t deadline = deadline_in(REQUEST_MILLISECONDS);
    size_t length = 0, start = 0;
    for (int found = 0; found < STRING_COUNT;) {
        const char *end = memchr(buffer + start, '\0', length - start);
        if (end) {
            strings[found++] = buffer + start;
            start = (size_t)(end + 1 - buffer);
            continue;
        }
        if (length == LONGEST_REQUEST) return REQUEST_TOO_LONG;
        if (!await_ready(connection, POLLIN, deadline)) return REQUEST_ABANDONED;
        ssize_t count = TEMP_FAILURE_RETRY(read(connection, buffer + length, LONGEST_REQUEST - length));
        if (count <= 0) return REQUEST_ABANDONED;
        length += (size_t)count;
    }
    return REQUEST_COMPLETE;
}

static bool send_all(int connection, const char *bytes, size_t size) {
    for (size_t sent = 0; sent < size;) {
        if (!await_ready(connection, POLLOUT, deadline_in(REPLY_MILLISECONDS))) return false;
        ssize_t count = send(connection, bytes + sent, size - sent, MSG_NOSIGNAL | MSG_DONTWAIT);
        if (count < 0 && errno != EAGAIN && errno != EINTR) return false;
        sent += (size_t)MAXIMUM(count, 0);
    }
    return true;
}

static void reply(int connection, int status, const char *text, size_t length) {
    char line[16];
    if (send_all(connection, line, (size_t)snprintf(line, sizeof line, "%d\n", status)))
        send_all(connection, text, length);
}

// Closing a socket that has unread input resets it, which would cost the client the reply.
static void refuse(int connection, int status, const char *cause) {
    reply(connection, status, cause, strlen(cause));
    shutdown(connection, SHUT_WR);
    int64_t deadline = deadline_in(REQUEST_MILLISECONDS);
    char rest[4 * KB];
    while (await_ready(connection, POLLIN, deadline) && read(connection, rest, sizeof rest) > 0) continue;
}

static bool perform(const char *name, const char *const *arguments, Text *output) {
    Thread *thread = java_thread_attach_bare();
    if (!thread) {
        text_append(output, "No memory for a thread's stack\n");
        return false;
    }
    bool succeeded = operation_perform(thread, name, arguments, output);
    if (thread->java_thread) java_thread_exit(thread);
    java_thread_detach_bare(thread);
    return succeeded;
}

static bool run_attached(void (*action)(Thread *thread)) {
    Thread *thread = java_thread_attach_bare();
    if (!thread) return false;
    action(thread);
    java_thread_detach_bare(thread);
    return true;
}

// The VM is watched for as long as this connection is open, so a watcher that is killed leaves nothing behind.
static void serve_watcher(int connection) {
    if (!run_attached(watch_begin)) return;
    reply(connection, REPLY_OK, "", 0);
    TEMP_FAILURE_RETRY(poll(&(struct pollfd){.fd = connection, .events = POLLIN}, 1, -1));
    while (!run_attached(watch_end)) sleep(1);
}

void connection_serve(int connection) {
    char buffer[LONGEST_REQUEST];
    const char *strings[STRING_COUNT];
    Arrival arrival = read_request(connection, buffer, strings);
    if (arrival == REQUEST_ABANDONED) return;
    if (arrival == REQUEST_TOO_LONG) {
        refuse(connection, REPLY_ERROR, "The request is too long\n");
    } else if (strcmp(strings[0], "1") != 0) {
        refuse(connection, REPLY_BAD_VERSION, "");
    } else if (!strcmp(strings[1], "watcher")) {
        serve_watcher(connection);
    } else {
        TEXT_SCOPE(output);
        bool succeeded = perform(strings[1], strings + 2, &output);
        reply(connection, succeeded ? REPLY_OK : REPLY_ERROR, text_string(&output), output.length);
    }
}
