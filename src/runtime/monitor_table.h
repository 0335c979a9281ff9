// monitor_table.h: the records of inflated monitors, found by identity hash.
//
// A record is a futex lock with a wait set. It names no owner, since that is whoever has the object on its lock stack.
// So a thread can inflate a lock that another holds without that one's help.
//
// Invariants:
//  - An object is MARK_INFLATED exactly while the table has a record for it.
//  - Before each collection, the records that are neither held nor pinned are freed. So a Monitor * may be kept across
//    a safepoint only by a thread that holds or has pinned it.
//  - Nothing here reaches a safepoint.
#pragma once

#include "model/object.h"
#include "os/mutex.h"

typedef struct Waiter Waiter;

// Circular, so that it needs only its first.
typedef struct WaiterQueue {
    Waiter *first;
} WaiterQueue;

typedef struct Monitor {
    Object *object;
    Mutex lock;
    uint32_t pins;                    // Threads that are blocked on it, or waiting.
    uint16_t lock_spins, wait_spins;  // How long spinning has lately been worth.

    // Guarded by `lock`.
    uint32_t jni_count;
    Thread *jni_owner;
    WaiterQueue waiting;
    WaiterQueue notified;  // They are woken one for each release, since only one can have the lock.
} Monitor;

// Open-addressed, and at most half full. While the world runs, entries are only added.
typedef struct MonitorTable {
    struct MonitorTable *outgrown;  // Readers may still be in it until the next safepoint.
    uint32_t mask, count;
    Monitor *entries[];
} MonitorTable;

extern MonitorTable *monitor_table;  // Compiled code searches it too.

static inline bool is_inflated(const Object *object) {
    return (LOAD_ACQUIRE(&object->mark) & MARK_LOCK_MASK) == MARK_INFLATED;
}

// The object is inflated. Takes no lock.
Monitor *monitor_of(const Object *object);

// Returns the object's record, which is made if there is none, held if the object was locked.
Monitor *monitor_inflate(Object *object);

// A monitor that the calling thread holds through JNI, or NULL.
Monitor *monitor_find_jni_owned(const Thread *thread);
