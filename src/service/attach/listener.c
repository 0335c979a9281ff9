#include "service/attach/listener.h"

#include "base/log.h"
#include "base/options.h"
#include "os/file.h"
#include "os/thread.h"
#include "service/attach/connection.h"
#include "service/service.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

enum { MOST_CONNECTIONS = 32, BACKLOG = 16, RETRY_MILLISECONDS = 100 };

#define LISTENER_STACK_SIZE (128 * KB)
#define CONNECTION_STACK_SIZE MB

static Mutex lock;
static int listening = -1;         // The socket that is bound to the path.
static uint32_t connection_count;  // A futex word.

static struct sockaddr_un socket_address(const char *suffix) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    (void)snprintf(address.sun_path, sizeof address.sun_path, SERVICE_FOLDER "/.java_pid%d%s", getpid(), suffix);
    return address;
}

static bool is_trusted_user(uid_t user) { return user == geteuid() || user == 0; }

static bool has_trigger(const char *folder) {
    AUTO_FREE char *path = checked_format("%s/.attach_pid%d", folder, getpid());
    struct stat status;
    return lstat(path, &status) == 0 && is_trusted_user(status.st_uid);
}

bool listener_is_requested(void) {
    return !options.disable_attach_mechanism && (has_trigger(".") || has_trigger(SERVICE_FOLDER));
}

static bool is_trusted_peer(int connection) {
    struct ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && is_trusted_user(peer.uid) &&
           (peer.uid == 0 || peer.gid == getegid());
}

static void end_connection(int connection) {
    close(connection);
    __atomic_sub_fetch(&connection_count, 1, __ATOMIC_SEQ_CST);
    os_futex_wake_all(&connection_count);
}

static void *run_connection(void *argument) {
    os_set_thread_name("Attach request");
    connection_serve((int)(intptr_t)argument);
    end_connection((int)(intptr_t)argument);
    return NULL;
}

// Ends when its socket is shut down. Clients beyond the limit wait in the backlog.
static void *run_listener(void *argument) {
    AUTO_CLOSE int listener = (int)(intptr_t)argument;
    os_set_thread_name("Attach Listener");
    for (;;) {
        for (uint32_t count; (count = LOAD_ACQUIRE(&connection_count)) >= MOST_CONNECTIONS;)
            os_futex_wait(&connection_count, count, -1);
        int connection = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
        if (connection < 0 && (errno == EINVAL || errno == EBADF || errno == ENOTSOCK)) return NULL;
        if (connection < 0) {
            poll(NULL, 0, RETRY_MILLISECONDS);  // The process may be short of descriptors.
            continue;
        }
        __atomic_add_fetch(&connection_count, 1, __ATOMIC_SEQ_CST);
        if (!is_trusted_peer(connection) ||
            !os_start_thread(run_connection, (void *)(intptr_t)connection, CONNECTION_STACK_SIZE))
            end_connection(connection);
    }
}

// A client connects as soon as it sees the name, and insists on the owner, group and mode. So the socket gets its name
// last. Its mode is set before it is bound, and so holds from the start.
static bool publish(int listener) {
    struct sockaddr_un temporary = socket_address(".tmp"), final = socket_address("");
    unlink(temporary.sun_path);
    if (fchmod(listener, S_IRUSR | S_IWUSR) != 0 ||
        bind(listener, (struct sockaddr *)&temporary, sizeof temporary) != 0)
        return false;
    if (listen(listener, BACKLOG) == 0 && lchown(temporary.sun_path, geteuid(), getegid()) == 0 &&
        rename(temporary.sun_path, final.sun_path) == 0)
        return true;
    int cause = errno;
    unlink(temporary.sun_path);
    errno = cause;
    return false;
}

void listener_start(void) {
    if (options.disable_attach_mechanism) return;
    MUTEX_SCOPE(&lock);
    struct sockaddr_un address = socket_address("");
    if (listening >= 0 && os_file_exists(address.sun_path)) return;
    if (listening >= 0) shutdown(listening, SHUT_RDWR);

    int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    STORE_RELEASE(&listening, listener);
    if (listener >= 0 && publish(listener) &&
        os_start_thread(run_listener, (void *)(intptr_t)listener, LISTENER_STACK_SIZE))
        return;
    log_warning("Tools cannot attach through %s: %m", address.sun_path);
    listener_remove_socket();
    STORE_RELEASE(&listening, -1);
    if (listener >= 0) close(listener);
}

// Someone may be listening on it, if /tmp is shared with another namespace of process ids.
void listener_remove_stale_socket(void) {
    MUTEX_SCOPE(&lock);
    struct sockaddr_un address = socket_address("");
    if (listening >= 0 || !os_file_exists(address.sun_path)) return;
    AUTO_CLOSE int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (connect(probe, (struct sockaddr *)&address, sizeof address) != 0 && errno == ECONNREFUSED)
        unlink(address.sun_path);
}

void listener_remove_socket(void) {
    if (LOAD_ACQUIRE(&listening) < 0) return;
    struct sockaddr_un address = socket_address("");
    unlink(address.sun_path);
}
