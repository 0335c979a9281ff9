// attach.h: the client's side of the attach protocol, which both Cezve and HotSpot serve.
#pragma once

#include "base/text.h"

#include <sys/types.h>

// Returns 0 unless the text is a process id.
pid_t parse_pid(const char *text);

// Sends one request, with up to three arguments that end at NULL. Appends the reply, or else the cause of the failure.
bool attach_request(pid_t pid, Text *reply, const char *operation, const char *const *arguments);

// For an operation that lasts until either side closes the connection. Returns that; or -1, having appended the reply
// or the cause of the failure.
int attach_hold(pid_t pid, Text *reply, const char *operation);

// Whether a request would need no signal.
bool attach_is_listening(pid_t pid);
