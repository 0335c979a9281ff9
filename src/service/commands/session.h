// session.h: who has asked for diagnostic commands, and where their results go.
//
// A function that takes a Session returns false exactly when it has left a fault in it, or an exception pending.
#pragma once

#include "base/text.h"
#include "thread/thread.h"

typedef struct Session {
    Thread *thread;  // RUNNING. It may have no object yet.
    Text *output, *fault;
    bool is_attached_tool;  // Otherwise it is the DiagnosticCommand bean, whose callers may be remote.
} Session;

// Returns false.
PRINTF_LIKE(2) bool session_fail(Session *session, const char *format, ...);

// Makes the thread fit to run the library's code.
bool session_enter_java(Session *session);

// Succeeds even if the agent refuses: the output then says so.
bool session_load_agent(Session *session, const char *library, bool is_absolute_path, const char *arguments);
