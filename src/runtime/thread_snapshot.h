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
    Handle blocker;        // The monitor that it waits for or in, or the object that it is parked on; or null.
    Handle owner;          // The java.lang.Thread that owns the blocker; or null.
    Handle awaited_class;  // The Class that it waits for another thread to initialize; or null.
    struct WaitStatistics blocking, waiting;
    StackTrace trace;
    VECTOR(HeldMonitor) monitors;          // Innermost first.
    VECTOR(Handle) synchronizers;          // The AbstractOwnableSynchronizers that it owns.
    const struct ThreadSnapshot *awaited;  // The thread that must go on before this one can, or NULL.
    bool is_deadlocked;                    // It lies on a cycle of `awaited`.
    int64_t cpu_nanoseconds, elapsed_nanoseconds;
    uint64_t allocated_bytes;
} ThreadSnapshot;

typedef VECTOR(ThreadSnapshot) ThreadSnapshots;

typedef enum SnapshotDetail {
    WITH_FRAMES = 1,         // `trace` and `monitors`
    WITH_SYNCHRONIZERS = 2,  // `synchronizers`, at the cost of a walk over the heap
    WITH_USAGE = 4,          // The times, and `allocated_bytes`
    MONITORS_ONLY = 8,       // A parked thread awaits no other.
    AWAITING_ONLY = 16,      // Leaves out the threads that have no `owner`, and so are in no deadlock.
} SnapshotDetail;

// Stops the world, and records each live thread that has an object. With `identifiers`, only the threads listed.
// `details` is a set of SnapshotDetail.
ThreadSnapshots snapshot_threads(Thread *self, const int64_t *identifiers, size_t identifier_count, unsigned details);
void snapshots_free(ThreadSnapshots *snapshots);
