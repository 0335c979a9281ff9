// watch.h: the VM's side of `cezve watch`. tools/web/src/watch/views.ts has the format of the answers.
//
// Invariant: while no watcher is connected, no hook is set and nothing is kept.
#pragma once

#include "service/commands/session.h"

// A watcher comes and goes. The thread is RUNNING, and may reach a safepoint.
void watch_begin(Thread *thread);
void watch_end(Thread *thread);

// Writes the view that the first argument names, as JSON. The second argument is the view's.
bool watch_answer(Session *session, const char *const *arguments);
