// `cezve watch`: holds a connection to the VM, which keeps it recording, and serves the page until that closes.
#include "attach.h"
#include "child.h"
#include "commands.h"
#include "os/file.h"
#include "watch/server.h"

#include <errno.h>
#include <getopt.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POLL_MICROSECONDS = 5000, POLL_COUNT = 6000 };

static const char help[] =
    "Usage: cezve watch [--port PORT] PID\n"
    "       cezve watch [--port PORT] -- JAVA_ARGUMENT...\n"
    "\n"
    "Serves a live page of a running VM, or of one that it starts: the spaces and their collections, threads,\n"
    "allocation by class and site, what the compiler did, and the classes. Open the address that it prints.\n"
    "\n"
    "  --port PORT  Listen on this port of 127.0.0.1, rather than on any free one\n"
    "\n"
    "Examples: cezve watch 4711\n"
    "          cezve watch -- -Xmx256m -jar shop.jar\n";

static bool watch(Server *server, pid_t pid) {
    TEXT_SCOPE(fault);
    AUTO_CLOSE int connection = attach_hold(pid, &fault, "watcher");
    if (connection < 0 && strstr(text_string(&fault), "not recognized"))
        fprintf(stderr,
                "cezve watch: process %d is a Java virtual machine, but not a Cezve that can be watched; `cezve heap "
                "%d` can read its heap\n",
                pid, pid);
    else if (connection < 0)
        fprintf(stderr, "cezve watch: %s\n", text_string(&fault));
    if (connection < 0 || !server_start(server, pid)) return false;

    fprintf(stderr, "cezve watch: process %d is at http://127.0.0.1:%u/?token=%s\n", pid, server->port, server->token);
    TEMP_FAILURE_RETRY(poll(&(struct pollfd){.fd = connection, .events = POLLIN}, 1, -1));
    server_stop(server);
    fprintf(stderr, "cezve watch: process %d has ended\n", pid);
    return true;
}

static bool has_ended(pid_t child) {
    siginfo_t information = {0};
    return waitid(P_PID, (id_t)child, &information, WEXITED | WNOHANG | WNOWAIT) != 0 || information.si_pid;
}

static pid_t child;

static void pass_signal_on(int number) { kill(child, number); }

// The program is what the user is running: it gets the signals, and its status is ours.
static int start_and_watch(Server *server, char **java_arguments) {
    Words arguments = {0};
    VECTOR_PUSH(&arguments, "-XX:+StartAttachListener");
    while (*java_arguments) VECTOR_PUSH(&arguments, *java_arguments++);
    child = child_start("java", &arguments, -1);
    VECTOR_FREE(&arguments);
    if (!child) return child_wait(child);

    // The terminal sends these two to both processes.
    signal(SIGINT, SIG_IGN);
    signal(SIGQUIT, SIG_IGN);
    signal(SIGTERM, pass_signal_on);
    for (int poll = 0; poll < POLL_COUNT && !has_ended(child) && !attach_is_listening(child); poll++)
        usleep(POLL_MICROSECONDS);
    if (has_ended(child))
        fputs("cezve watch: the program ended before it could be watched\n", stderr);
    else
        watch(server, child);
    return child_wait(child);
}

int watch_command(int count, char **arguments) {
    static const struct option known[] = {
        {"port", required_argument, NULL, 'p'}, {"help", no_argument, NULL, 'h'}, {0}};
    int own_count = 1;
    while (own_count < count && strcmp(arguments[own_count], "--") != 0) own_count++;

    int port = 0;
    opterr = 0;
    for (int option; (option = getopt_long(own_count, arguments, ":h", known, NULL)) != -1;) {
        if (option == 'h') return fputs(help, stdout) < 0;
        if (option == '?') return usage_error("watch", "there is no such option; those for java go after `--`");
        if (option == ':' || !(port = parse_pid(optarg)) || port > UINT16_MAX)
            return usage_error("watch", "--port needs a number from 1 to 65535");
    }
    bool starts_java = own_count + 1 < count;
    pid_t pid = optind + 1 == count ? parse_pid(arguments[optind]) : 0;
    if (starts_java ? optind != own_count : !pid)
        return usage_error("watch", "give a process id, or `--` and the arguments for java");

    Server server;
    if (!server_open(&server, (uint16_t)port)) return EXIT_FAILURE;
    if (starts_java) return start_and_watch(&server, arguments + own_count + 1);
    return watch(&server, pid) ? EXIT_SUCCESS : EXIT_FAILURE;
}
