// server.h: serves the page of one VM, and passes the page's questions on to it.
//
// Invariants:
//  - It listens on 127.0.0.1 alone, which keeps other machines out.
//  - Every request carries a random token, which keeps this machine's other users and other web pages out.
//  - Every request names a loopback host, so a page whose own name has been pointed here (DNS rebinding) gets nothing.
#pragma once

#include "base/common.h"

#include <sys/types.h>

enum { TOKEN_BYTES = 16 };

typedef struct {
    int socket;
    uint16_t port;
    char token[2 * TOKEN_BYTES + 1];
    pid_t pid;
    struct MHD_Daemon *daemon;
} Server;

// Takes the port, or any free one for 0. This and the next return false having said why they cannot.
bool server_open(Server *server, uint16_t port);

// Serves, on a thread of its own, until server_stop.
bool server_start(Server *server, pid_t pid);
void server_stop(Server *server);
