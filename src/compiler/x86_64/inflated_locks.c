#include "compiler/x86_64/inflated_locks.h"

#include "runtime/monitor_table.h"
#include "thread/thread.h"

#define ASSERT_EQUAL(actual, assumed) _Static_assert((actual) == (assumed), #assumed)

ASSERT_EQUAL(offsetof(Thread, locks.top), THREAD_LOCKS_TOP);
ASSERT_EQUAL(offsetof(Thread, locks.end), THREAD_LOCKS_END);
ASSERT_EQUAL(offsetof(Thread, locks.base), THREAD_LOCKS_BASE);
ASSERT_EQUAL(offsetof(Object, mark), 0);
ASSERT_EQUAL(MARK_INFLATED, OBJECT_IS_INFLATED);
ASSERT_EQUAL(MARK_HASH_SHIFT, OBJECT_HASH_SHIFT);
ASSERT_EQUAL(offsetof(MonitorTable, mask), MONITOR_TABLE_MASK);
ASSERT_EQUAL(offsetof(MonitorTable, entries), MONITOR_TABLE_ENTRIES);
ASSERT_EQUAL(offsetof(Monitor, object), MONITOR_OBJECT);
ASSERT_EQUAL(offsetof(Monitor, lock.state), MONITOR_LOCK);
ASSERT_EQUAL(offsetof(Monitor, jni_count), MONITOR_JNI_COUNT);
ASSERT_EQUAL(offsetof(Monitor, notified.first), MONITOR_NOTIFIED);
ASSERT_EQUAL(MUTEX_FREE, LOCK_FREE);
ASSERT_EQUAL(MUTEX_HELD, LOCK_HELD);
