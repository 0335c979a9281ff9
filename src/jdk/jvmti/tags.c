#include "jdk/jvmti/tags.h"

#include "base/pointer_map.h"
#include "heap/heap.h"
#include "jdk/jvmti/events.h"
#include "os/thread.h"
#include "runtime/identity_hash.h"
#include "runtime/java_thread.h"

#include <unistd.h>

// Young collections may come a thousand times a second, and a sweep looks at every tag.
enum { SWEEP_INTERVAL_MICROSECONDS = 50000 };

typedef struct Tag {
    struct Tag *next;  // With the same hash.
    Object **object;
    jlong value;
} Tag;

// Objects move, so they are found by their identity hashes.
typedef struct TagTable {
    PointerMap by_hash;
} TagTable;

RootSet tagged_objects;

static Mutex lock;                 // Of every table.
static uint32_t collection_count;  // A futex word.
static bool has_sweeper;

// NULL for an object that has no hash, and so no tag.
static const void *key_of(const Object *object) {
    return (const void *)(uintptr_t)(LOAD_RELAXED(&object->mark) >> MARK_HASH_SHIFT);
}

static Tag *find_tag(const Environment *environment, const Object *object) {
    if (!environment->tags || !key_of(object)) return NULL;
    Tag *tag = pointer_map_get(&environment->tags->by_hash, key_of(object));
    while (tag && *tag->object != object) tag = tag->next;
    return tag;
}

jlong tag_of(Environment *environment, const Object *object) {
    if (!key_of(object)) return 0;
    MUTEX_SCOPE(&lock);
    const Tag *tag = find_tag(environment, object);
    return tag ? tag->value : 0;
}

// ---- Sweeping ----

typedef VECTOR(jlong) TagValues;

// Returns what is left of the chain. A tag that has been set to 0 goes without an event.
static Tag *sweep_chain(Tag *chain, bool drops_all, TagValues *freed) {
    for (Tag **link = &chain, *tag; (tag = *link);) {
        if (!drops_all && *tag->object && tag->value) {
            link = &tag->next;
            continue;
        }
        if (freed && tag->value) VECTOR_PUSH(freed, tag->value);
        *link = tag->next;
        root_release(tag->object);
        free(tag);
    }
    return chain;
}

static void sweep(TagTable *table, bool drops_all, TagValues *freed) {
    VECTOR(const void *) emptied = {0};
    POINTER_MAP_FOR_EACH(&table->by_hash, entry) {
        if (!(entry->value = sweep_chain(entry->value, drops_all, freed))) VECTOR_PUSH(&emptied, entry->key);
    }
    VECTOR_FOR_EACH(&emptied, key) pointer_map_remove(&table->by_hash, *key);
    VECTOR_FREE(&emptied);
}

void tags_dispose(Environment *environment) {
    MUTEX_SCOPE(&lock);
    if (!environment->tags) return;
    sweep(environment->tags, true, NULL);
    pointer_map_free(&environment->tags->by_hash);
}

void report_freed_objects(Thread *thread) {
    FOR_EACH_ENVIRONMENT(listener) {
        TagValues freed = {0};
        mutex_lock(&lock);
        if (listener->tags) sweep(listener->tags, false, &freed);
        mutex_unlock(&lock);
        VECTOR_FOR_EACH(&freed, value) {
            if (!is_listening(listener, NULL, EVENT_BIT(OBJECT_FREE))) break;
            EVENT_SCOPE(thread);
            POST(listener, ObjectFree, *value);
        }
        VECTOR_FREE(&freed);
    }
}

static void *run_sweeper(UNUSED void *argument) {
    os_set_thread_name("Tag sweeper");
    Thread *thread = java_thread_attach_bare();
    if (!thread) return NULL;
    for (;;) {
        uint32_t seen = LOAD_ACQUIRE(&collection_count);
        report_freed_objects(thread);
        thread_leave_running(thread, THREAD_BLOCKED);
        usleep(SWEEP_INTERVAL_MICROSECONDS);
        while (LOAD_ACQUIRE(&collection_count) == seen) os_futex_wait(&collection_count, seen, -1);
        thread_enter_running(thread);
    }
}

void tags_note_collection(void) {
    if (!tagged_objects.blocks) return;
    __atomic_add_fetch(&collection_count, 1, __ATOMIC_RELEASE);
    if (has_sweeper)
        os_futex_wake_one(&collection_count);
    else
        has_sweeper = os_start_thread(run_sweeper, NULL, MB);
}

// ---- Setting and finding ----

void set_tag(Environment *environment, Object *object, jlong value) {
    MUTEX_SCOPE(&lock);
    Tag *tag = find_tag(environment, object);
    if (tag) tag->value = value;
    if (tag || !value) return;
    if (!environment->tags) environment->tags = checked_calloc(1, sizeof *environment->tags);
    identity_hash(object);
    tag = checked_malloc(sizeof *tag);
    *tag = (Tag){pointer_map_put(&environment->tags->by_hash, key_of(object), tag), root_new(&tagged_objects, object),
                 value};
}

JVMTI_FUNCTION(GetTag, START | LIVE, has->can_tag_objects, OBJECT(object), NEEDED(jlong *, tag)) {
    *tag = tag_of(environment, object_of(object));
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(SetTag, START | LIVE, has->can_tag_objects, OBJECT(object), ANY(jlong, tag)) {
    set_tag(environment, object_of(object), tag);
    return JVMTI_ERROR_NONE;
}

static bool is_among(jlong value, const jlong *wanted, jint count) {
    for (jint index = 0; index < count; index++)
        if (wanted[index] == value) return true;
    return false;
}

JVMTI_FUNCTION(GetObjectsWithTags, LIVE, has->can_tag_objects, ANY(jint, wanted_count), NEEDED(const jlong *, wanted),
               NEEDED(jint *, count), ANY(jobject **, objects), ANY(jlong **, tags)) {
    if (wanted_count < 0 || is_among(0, wanted, wanted_count)) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
    References found = {0};
    TagValues values = {0};
    MUTEX_SCOPE(&lock);
    POINTER_MAP_FOR_EACH(environment->tags ? &environment->tags->by_hash : &(PointerMap){0}, entry) {
        for (const Tag *tag = entry->value; tag; tag = tag->next) {
            if (!*tag->object || !is_among(tag->value, wanted, wanted_count)) continue;
            VECTOR_PUSH(&values, tag->value);
            if (objects) VECTOR_PUSH(&found, local_reference(thread, keep_alive(*tag->object)));
        }
    }
    *count = (jint)values.count;
    if (objects) *objects = found.items;
    if (tags)
        *tags = values.items;
    else
        VECTOR_FREE(&values);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(ForceGarbageCollection, LIVE, true) {
    heap_collect(thread, CAUSE_JVMTI);
    report_freed_objects(thread);
    return JVMTI_ERROR_NONE;
}
