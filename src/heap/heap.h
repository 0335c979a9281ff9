// heap.h: the Java heap as the rest of the VM sees it: allocation, collection, sizes.
//
// Invariants:
//  - Any allocation but heap_try_allocate may collect, so every Object * held across it is stale.
//  - Nothing here throws: NULL means that the heap is exhausted, with soft references already cleared.
//  - The thread that needs a collection stops the others and does the work. Callers are RUNNING.
#pragma once

#include "heap/barrier.h"
#include "model/class.h"
#include "model/root_set.h"
#include "thread/thread.h"

// Sizes the heap from the options, reserves it, and sets reference_size and heap_barrier. Call it before the first
// class is laid out and the first thread is attached. Returns NULL, or a message that says why there can be no such
// heap.
const char *heap_initialize(void);

// Gives a new thread the card table and an empty allocation buffer; takes the buffer back before the thread ends.
void heap_attach_thread(Thread *thread);
void heap_detach_thread(Thread *thread);

// Prints the summary that -Xlog:gc* asks for at exit.
void heap_shutdown(void);

// Allocation.

// Takes `size` zeroed bytes, a multiple of 8, from the thread's buffer, or returns NULL. The caller writes the header.
static ALWAYS_INLINE Object *heap_try_allocate(Thread *thread, size_t size) {
    char *object = thread->tlab_top;
    if (UNLIKELY(object + size > thread->tlab_end)) return NULL;
    thread->tlab_top = object + size;
    return (Object *)object;
}

// Returns zeroed memory for an object of `class`, whose header the caller writes before its next safepoint.
Object *heap_allocate_slow(Thread *thread, const Class *class, size_t size);

static ALWAYS_INLINE Object *heap_allocate(Thread *thread, Class *class, size_t size) {
    Object *object = heap_try_allocate(thread, size);
    if (UNLIKELY(!object) && !(object = heap_allocate_slow(thread, class, size))) return NULL;
    object->class_address = low_address(class);
    return object;
}

// The length is not negative.
static ALWAYS_INLINE Object *heap_allocate_array(Thread *thread, Class *class, int32_t length) {
    Object *array = heap_allocate(thread, class, array_size(class, length));
    if (LIKELY(array)) PRIMITIVE_FIELD(int32_t, array, ARRAY_LENGTH_OFFSET) = length;
    return array;
}

// Memory for several objects at once, old if it can be and not zeroed; or NULL. Never collects. The caller fills it
// with objects, and adopts it before its next safepoint.
char *heap_claim_block(size_t size);
void heap_adopt_block(char *block, size_t size);

// Collection.

// A cause, and its name in the log.
#define COLLECTION_CAUSES(CAUSE)                                         \
    CAUSE(CAUSE_ALLOCATION_FAILURE, "Allocation Failure")                \
    CAUSE(CAUSE_SYSTEM_GC, "System.gc()")                                \
    CAUSE(CAUSE_METADATA_THRESHOLD, "Metadata GC Threshold")             \
    CAUSE(CAUSE_METADATA_EXHAUSTED, "Metadata GC Clear Soft References") \
    CAUSE(CAUSE_OLD_WORKING_SIZE, "Ergonomics")                          \
    CAUSE(CAUSE_PROMOTION_GUARANTEE, "Promotion Guarantee Failed")       \
    CAUSE(CAUSE_PROMOTION_FAILED, "Promotion Failed")                    \
    CAUSE(CAUSE_CONCURRENT_MODE_FAILURE, "Concurrent Mode Failure")      \
    CAUSE(CAUSE_G1_EVACUATION, "G1 Evacuation Pause")                    \
    CAUSE(CAUSE_G1_COMPACTION, "G1 Compaction Pause")                    \
    CAUSE(CAUSE_G1_HUMONGOUS, "G1 Humongous Allocation")                 \
    CAUSE(CAUSE_HEAP_INSPECTION, "Heap Inspection Initiated GC")         \
    CAUSE(CAUSE_HEAP_DUMP, "Heap Dump Initiated GC")                     \
    CAUSE(CAUSE_DIAGNOSTIC_COMMAND, "Diagnostic Command")                \
    CAUSE(CAUSE_JVMTI, "JvmtiEnv ForceGarbageCollection")                \
    CAUSE(CAUSE_INVISIBLE_HEAP, "Invisible Heap")                        \
    CAUSE(CAUSE_IDLE, "Idle")                                            \
    CAUSE(CAUSE_STRESS, "Stress")

#define AS_CAUSE(constant, name) constant,
typedef enum { COLLECTION_CAUSES(AS_CAUSE) } CollectionCause;
#undef AS_CAUSE

const char *cause_name(CollectionCause cause);

// Collects the whole heap and unloads classes. CAUSE_METADATA_EXHAUSTED also clears soft references.
void heap_collect(Thread *thread, CollectionCause cause);

// No object moves between these two calls, which nest; the thread may go IN_NATIVE between them. Entering may reach a
// safepoint, so resolve the handle afterwards. A collection that is needed meanwhile waits for the last thread to
// leave.
void heap_enter_critical(Thread *thread);
void heap_leave_critical(Thread *thread);

// Sizes, in bytes, as Runtime reports them.

size_t heap_capacity(void);
size_t heap_max_capacity(void);
size_t heap_used(void);
size_t heap_free(void);  // Within the capacity.

// Milliseconds since the last full collection, or since the heap was made.
int64_t heap_millis_since_full_collection(void);

// Whether the address lies in the range reserved for the heap.
bool heap_contains(const void *address);

// Roots.

// The collector finds the roots of threads and loaders by itself. Any other set is announced once, and lasts for ever.
// A weak slot is set to null when its object has died, as late as a phantom reference; it stays allocated.
void heap_add_strong_roots(RootSet *set);
void heap_add_weak_roots(RootSet *set);

// What the collector needs from the folders that include it. Each runs with the world stopped, and may be NULL.
typedef struct {
    // The idle monitors are reclaimed before each collection, and the objects of the others are roots.
    void (*reclaim_monitors)(void);
    void (*visit_monitors)(RootVisitor visit, void *context);

    // Forgets the classes and code of each loader that fails loader_survives, and calls free_dead_loaders. Runs only if
    // there is one, after a full collection has moved the objects: the roots of dead loaders are stale by then.
    void (*unload_dead_loaders)(void);

    // Runs last in every pause, after dead weak roots have become NULL; `full` if every live object has been marked.
    void (*after_collection)(bool full);
} HeapHooks;

extern HeapHooks heap_hooks;
