#include "heap/concurrent/snapshot.h"

#include "heap/barrier.h"

enum { BUFFER_CAPACITY = 1022 };

typedef struct Buffer {
    struct Buffer *next;
    Object **top;  // Only on the list; a thread keeps its own.
    Object *entries[BUFFER_CAPACITY];
} Buffer;

static struct {
    bool (*is_wanted)(const Object *object);
    Mutex lock;
    Buffer *published;

    Mutex roots_lock;
    SnapshotLog roots;  // Roots may be released by threads that are not running, or not attached.
} snapshot;

static Buffer *buffer_of(const SnapshotLog *log) { return (Buffer *)log->end - 1; }

static void sift(SnapshotLog *log) {
    Object **kept = buffer_of(log)->entries;
    for (Object **entry = kept; entry != log->top; entry++)
        if (snapshot.is_wanted(*entry)) *kept++ = *entry;
    log->top = kept;
}

static void publish(SnapshotLog *log) {
    if (!log->end) return;
    Buffer *buffer = buffer_of(log);
    buffer->top = log->top;
    log->top = log->end = NULL;
    MUTEX_SCOPE(&snapshot.lock);
    buffer->next = snapshot.published;
    STORE_RELAXED(&snapshot.published, buffer);
}

static void append(SnapshotLog *log, Object *object) {
    if (UNLIKELY(log->top == log->end)) {
        if (log->end) sift(log);
        if (log->end - log->top < BUFFER_CAPACITY / 2) {
            publish(log);
            Buffer *buffer = checked_malloc(sizeof *buffer);
            log->top = buffer->entries;
            log->end = buffer->entries + BUFFER_CAPACITY;
        }
    }
    *log->top++ = object;
}

void snapshot_log(Object *object) {
    if (object) append(&current_thread()->snapshot, object);
}

static void log_root(Object *object) {
    MUTEX_SCOPE(&snapshot.roots_lock);
    if (heap_barrier.is_logging) append(&snapshot.roots, object);
}

static void set_logging(bool is_logging) {
    MUTEX_SCOPE(&snapshot.roots_lock);
    heap_barrier.is_logging = is_logging;
    STORE_RELAXED(&root_overwritten, is_logging ? log_root : NULL);
    FOR_EACH_THREAD(thread) snapshot_attach_thread(thread);
}

void snapshot_begin(bool (*is_wanted)(const Object *object)) {
    snapshot.is_wanted = is_wanted;
    set_logging(true);
}

void snapshot_flush_threads(void) {
    FOR_EACH_THREAD(thread) publish(&thread->snapshot);
    MUTEX_SCOPE(&snapshot.roots_lock);
    publish(&snapshot.roots);
}

static Buffer *take_buffer(void) {
    if (!LOAD_RELAXED(&snapshot.published)) return NULL;
    MUTEX_SCOPE(&snapshot.lock);
    Buffer *buffer = snapshot.published;
    if (buffer) STORE_RELAXED(&snapshot.published, buffer->next);
    return buffer;
}

void snapshot_end(void) {
    set_logging(false);
    snapshot_flush_threads();
    for (Buffer *buffer; (buffer = take_buffer());) free(buffer);
}

void snapshot_attach_thread(Thread *thread) {
    thread->snapshot.entry = heap_barrier.is_logging ? snapshot_entry : NULL;
}

void snapshot_detach_thread(Thread *thread) { publish(&thread->snapshot); }

bool snapshot_take(void (*visit)(Object *object, void *context), void *context) {
    AUTO_FREE Buffer *buffer = take_buffer();
    if (!buffer) return false;
    for (Object **entry = buffer->entries; entry != buffer->top; entry++) visit(*entry, context);
    return true;
}
