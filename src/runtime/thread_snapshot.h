// thread_snapshot.h: what threads were doing at one moment: their frames, the locks they held and those they awaited.
//
// A snapshot's handles lie in the current scope of the thread that took it.
#pragma once

#include "runtime/backtrace.h"
#include "runtime/java_thread.h"

typedef struct HeldMonitor {
    Handle object;
    int32_t depth;     // Of the frame that locked it.
    bool is_released;  // For the time of an Object.wait.
} HeldMonitor;

typedef struct ThreadSnapshot {
    Handle java_thread;
    ThreadStatus status;
    int32_t os_id;
    bool is_in_native, is_suspended;
    Handle blocker;  // The monitor that it waits for or in, or the object that it is parked on; or null.
    Handle owner;    // The java.lang.Thread that owns the blocker; or null.
    struct WaitStatistics blocking, waiting;
    StackTrace trace;
    VECTOR(HeldMonitor) monitors;  // Innermost first.
} ThreadSnapshot;

typedef VECTOR(ThreadSnapshot) ThreadSnapshots;

// Stops the world, and records each live thread that has an object. With `identifiers`, only the threads listed.
ThreadSnapshots snapshot_threads(Thread *self, const int64_t *identifiers, size_t identifier_count, bool with_frames);
void snapshots_free(ThreadSnapshots *snapshots);

// The thread that must go on before this one can, or NULL. Parked threads count only if `with_synchronizers`.
const ThreadSnapshot *snapshot_awaited(const ThreadSnapshots *snapshots, const ThreadSnapshot *snapshot,
                                       bool with_synchronizers);

// Whether the thread lies on a cycle of snapshot_awaited.
bool snapshot_is_deadlocked(const ThreadSnapshots *snapshots, const ThreadSnapshot *snapshot, bool with_synchronizers);

// The java.lang.Thread that owns an AbstractOwnableSynchronizer; null for any other object.
Object *synchronizer_owner(const Object *object);
