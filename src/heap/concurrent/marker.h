// marker.h: marks the heap while the program runs, for any collector that can tell it what the program has changed.
//
// The collector sets the limits of concurrent/marks.h, keeps the objects below them in place until marking has ended,
// and supplies a feed: G1 the snapshot log, CMS the dirty cards and the young generation. The last pause also visits
// the roots again, and so finds whatever the VM itself has taken from metadata.
//
// Loaders that are made meanwhile count as live.
#pragma once

#include "heap/pause.h"

typedef struct Marker Marker;

// Gives a marker a little more to do, or returns false if there is nothing for now. Several workers call it at once.
typedef bool (*MarkerFeed)(Marker *marker);

// With the world stopped.

void marking_begin(void);
// Completes the marks, processes references, and has the pause unload classes. The feed holds about `bytes`.
void marking_finish(Pause *pause, MarkerFeed feed, size_t bytes);
void marking_abandon(void);  // Does nothing unless marking has begun.

// Once it is finished: the size of the marked objects that start in the area of an address.
size_t marked_bytes_at(const void *address);

// For the cycle's thread: marks until the feed has run dry. Returns false if the cycle has been aborted.
bool marking_run(MarkerFeed feed);

// For feeds.

void marker_add(Object *object, void *marker);

// Adds the targets of the slots in [start, end), and the loaders of their objects; a referent counts as strong. The
// walk begins at `object`, which the start table gives, and passes over objects that lack a mark. Returns the last that
// it met.
Object *marker_add_between(Marker *marker, Object *object, char *start, char *end);
