#include "trace/session.h"

#include "base/text.h"
#include "os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

#define MAX_CAPTURED (256 * KB)

typedef struct {
    Receiver receiver;
    int steps, output;
    Text line, printed;
    size_t captured;
} Session;

static void drain_output(Session *session) {
    char bytes[16 * KB];
    ssize_t size = -1;
    while (session->output >= 0 && (size = read(session->output, bytes, sizeof bytes)) > 0) {
        os_write_all(STDOUT_FILENO, bytes, (size_t)size);
        if (session->captured < MAX_CAPTURED) text_append_bytes(&session->printed, bytes, (size_t)size);
        session->captured += (size_t)size;
    }
    if (size != 0) return;
    close(session->output);
    session->output = -1;
}

static void deliver(Session *session, json_t *step) {
    drain_output(session);
    session->receiver.receive(session->receiver.context, step, text_string(&session->printed));
    text_truncate(&session->printed, 0);
}

// Returns false once the VM has ended, or the reader of the listing has gone, as `head` does.
static bool read_steps(Session *session) {
    char bytes[64 * KB];
    ssize_t size = TEMP_FAILURE_RETRY(read(session->steps, bytes, sizeof bytes));
    if (size <= 0) return false;
    text_append_bytes(&session->line, bytes, (size_t)size);
    if (bytes[size - 1] != '\n') return true;
    json_t *step = json_loads(text_string(&session->line), 0, NULL);
    CHECK(step);
    deliver(session, step);
    json_decref(step);
    text_truncate(&session->line, 0);
    return !ferror(stdout) && send(session->steps, "", 1, MSG_NOSIGNAL) == 1;
}

static pid_t start(Program *program, Session *session) {
    int steps[2], output[2] = {-1, -1};
    CHECK(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, steps) == 0 && fcntl(steps[1], F_SETFD, 0) == 0);
    if (session->receiver.captures_output)
        CHECK(pipe2(output, O_CLOEXEC) == 0 && fcntl(output[0], F_SETFL, O_NONBLOCK) == 0);
    Words *words = &program->options;
    VECTOR_PUSH(words, arena_format(&program->arena, "-XX:TraceDescriptor=%d", steps[1]));
    if (program->main_option) VECTOR_PUSH(words, program->main_option);
    VECTOR_PUSH(words, program->main);
    for (char **argument = program->arguments; *argument; argument++) VECTOR_PUSH(words, *argument);
    pid_t child = child_start("java", words, output[1]);
    close(steps[1]);
    close(output[1]);
    session->steps = steps[0];
    session->output = output[0];
    return child;
}

int run_traced(Program *program, Receiver receiver) {
    Session session = {.receiver = receiver};
    pid_t child = start(program, &session);
    // Control-C ends the program, and what has been recorded is kept.
    signal(SIGINT, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
    for (bool is_running = true; is_running;) {
        struct pollfd sources[] = {{session.steps, POLLIN, 0}, {session.output, POLLIN, 0}};
        poll(sources, COUNT_OF(sources), -1);
        drain_output(&session);
        is_running = !sources[0].revents || read_steps(&session);
    }
    close(session.steps);
    int status = child_wait(child);
    deliver(&session, NULL);
    close(session.output);
    text_free(&session.line);
    text_free(&session.printed);
    return status;
}
