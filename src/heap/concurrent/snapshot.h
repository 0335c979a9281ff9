// snapshot.h: the log behind the snapshot barrier of heap/barrier.h.
//
// Each thread fills a buffer of its own. A full one is first sifted in place, which usually empties it, since most of
// what a program overwrites is new or already marked; what remains goes on a list for the marker.
#pragma once

#include "thread/thread.h"

// These three run with the world stopped. `is_wanted` must not touch the object, which may have moved.
void snapshot_begin(bool (*is_wanted)(const Object *object));
void snapshot_flush_threads(void);
void snapshot_end(void);  // Drops whatever is still in the log.

void snapshot_attach_thread(Thread *thread);
void snapshot_detach_thread(Thread *thread);

// Visits the entries of one buffer from the list. Returns false if there is none. Any thread may call it.
bool snapshot_take(void (*visit)(Object *object, void *context), void *context);

// For compiled code: logs rax, which is not null, and keeps every other register but the flags.
extern const char snapshot_entry[];
