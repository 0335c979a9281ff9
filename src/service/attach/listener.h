// listener.h: the socket /tmp/.java_pid<pid>, through which the JDK's tools send commands.
//
// Invariants:
//  - Only the VM's own user, and root, are served.
//  - Each connection has a thread of its own, which is no Java thread unless its command runs Java. So a client that
//    stalls delays no other, and a VM whose heap is full can still be examined.
//  - A request is read, and a reply written, by a thread that is not attached to the VM.
#pragma once

#include "base/common.h"

// Whether a tool has left the file by which it asks for the socket.
bool listener_is_requested(void);

// Listens, unless the options forbid it. A socket that has been deleted, as old files in /tmp often are, is made anew.
void listener_start(void);

// Removes the socket of an earlier process with the same number, which tools would take for this one's.
void listener_remove_stale_socket(void);

// Takes no lock, so that a crash may call it.
void listener_remove_socket(void);
