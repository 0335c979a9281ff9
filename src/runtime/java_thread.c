// java_thread.c: how Java threads begin and end. How they block is in java_thread_blocking.c.
#include "runtime/java_thread.h"

#include <stdio.h>

#include "base/log.h"
#include "base/memory.h"
#include "base/options.h"
#include "base/pointer_map.h"
#include "base/printable.h"
#include "heap/access.h"
#include "heap/heap.h"
#include "model/agents.h"
#include "os/clock.h"
#include "os/thread.h"
#include "runtime/allocation.h"
#include "runtime/calls.h"
#include "runtime/exceptions.h"
#include "runtime/identity_hash.h"
#include "runtime/linking.h"
#include "runtime/monitor.h"
#include "runtime/out_of_memory.h"
#include "runtime/strings.h"
#include "thread/safepoint.h"

enum { NORMAL_PRIORITY = 5 };

#define MINIMUM_STACK_SIZE (128 * KB)
// Java calls do not deepen the native stack, so a small -Xss must not starve the VM and native code.
#define MINIMUM_NATIVE_STACK_SIZE MB

ThreadCounts thread_counts;

static RootSet roots;  // The two groups, and the threads that are not yet on the list.
static Object **system_group, **main_group;

// Futex words.
static uint32_t non_daemon_count, starting_count;

// A Thread by its identifier. It is filled only by a search, and guarded by the thread list's lock.
static PointerMap by_identifier;

Thread *java_thread_with_id(int64_t identifier) {
    Thread *found = identifier ? pointer_map_get(&by_identifier, (void *)identifier) : NULL;
    if (found || !identifier || by_identifier.count == thread_counts.live) return found;
    FOR_EACH_THREAD(thread) {
        if (java_thread_is_visible(thread))
            pointer_map_put(&by_identifier, (void *)java_thread_id(thread->java_thread), thread);
    }
    return pointer_map_get(&by_identifier, (void *)identifier);
}

char *java_thread_name(const Object *java_thread) {
    char *name = string_to_utf8(load_reference(java_thread, OFFSET_OF(thread, name)));
    return name ? name : checked_strdup("");
}

Handle system_thread_group(void) { return (Handle){system_group}; }

uint64_t thread_allocated_bytes(const Thread *target) {
    char *start = LOAD_RELAXED(&target->tlab_start), *top = LOAD_RELAXED(&target->tlab_top);
    size_t in_buffer = (size_t)(top - start);
    // A buffer that is being replaced may show the start of one and the top of another.
    if (top < start || top > LOAD_RELAXED(&target->tlab_end) || !start) in_buffer = 0;
    return LOAD_RELAXED(&target->allocated_bytes) + in_buffer;
}

static size_t stack_size_for(int64_t requested) {
    size_t size = requested > 0 ? (size_t)requested : (size_t)options.thread_stack_size * KB;
    return size ? MAXIMUM(size, MINIMUM_STACK_SIZE) : MB;
}

static void store_status(Object *java_thread, ThreadStatus status) {
    STORE_RELEASE(&PRIMITIVE_FIELD(uint32_t, java_thread, OFFSET_OF(thread, status)), status);
}

// Joins an object and a Thread, and counts them.
static void begin_life(Thread *thread, Handle java_thread, Thread *target) {
    target->start_time = os_monotonic_nanoseconds();
    thread_list_lock(thread);
    java_thread_link(handle_get(java_thread), target);
    thread_counts.started++;
    thread_counts.live++;
    thread_counts.peak = MAXIMUM(thread_counts.peak, thread_counts.live);
    if (target->is_daemon)
        thread_counts.daemon++;
    else
        __atomic_add_fetch(&non_daemon_count, 1, __ATOMIC_SEQ_CST);
    thread_list_unlock();
}

static void end_life(Thread *thread, Handle java_thread, Thread *target, ThreadStatus status) {
    thread_list_lock(thread);
    store_status(handle_get(java_thread), status);
    java_thread_link(handle_get(java_thread), NULL);
    int64_t identifier = java_thread_id(handle_get(java_thread));
    if (by_identifier.count && identifier) pointer_map_remove(&by_identifier, (void *)identifier);
    thread_counts.live--;
    thread_counts.bytes_of_ended += thread_allocated_bytes(target);
    if (target->is_daemon)
        thread_counts.daemon--;
    else if (__atomic_sub_fetch(&non_daemon_count, 1, __ATOMIC_SEQ_CST) <= 1)
        os_futex_wake_all(&non_daemon_count);
    thread_list_unlock();
}

static void await_at_most(Thread *thread, uint32_t *count, uint32_t limit) {
    for (uint32_t seen; (seen = LOAD_ACQUIRE(count)) > limit;) {
        thread_leave_running(thread, THREAD_BLOCKED);
        os_futex_wait(count, seen, -1);
        thread_enter_running(thread);
    }
}

void java_thread_await_last(Thread *thread) { await_at_most(thread, &non_daemon_count, !thread->is_daemon); }

void java_thread_await_starts(Thread *thread) {
    java_threads_start_postponed();
    await_at_most(thread, &starting_count, 0);
}

// Threads that exist before their object.

Thread *java_thread_attach_bare(void) {
    Thread *thread = thread_create(stack_size_for(0));
    if (!thread) return NULL;
    thread->is_attached_by_jni = true;
    thread_attach(thread);
    heap_attach_thread(thread);
    return thread;
}

void java_thread_detach_bare(Thread *thread) {
    TELL_AGENTS(thread_ended, thread);
    heap_detach_thread(thread);
    thread_detach(thread);
    thread_destroy(thread);
}

MAY_THROW static bool run_thread_constructor(Thread *thread, const char *name, Handle group) {
    const char *descriptor =
        name ? "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V" : "(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;)V";
    Object *string = NULL;
    if (name && !(string = string_from_utf8(thread, name))) return false;
    return call_method(thread, class_declared_method(library.thread, "<init>", descriptor),
                       ARGUMENTS(reference_value(thread->java_thread), handle_value(group), reference_value(string)),
                       NULL);
}

static void disown(Thread *thread) {
    end_life(thread, (Handle){&thread->java_thread}, thread, STATUS_TERMINATED);
    thread->java_thread = NULL;
}

// The constructor takes the current thread for the new one's parent, so the object is made current first, with the
// priority that it then inherits from itself.
MAY_THROW static bool make_own_object(Thread *thread, const char *name, Handle group) {
    thread->java_thread = new_object(thread, library.thread);
    if (!thread->java_thread) return false;
    PRIMITIVE_FIELD(int32_t, thread->java_thread, OFFSET_OF(thread, priority)) = NORMAL_PRIORITY;
    begin_life(thread, (Handle){&thread->java_thread}, thread);
    if (!run_thread_constructor(thread, name, group)) {
        disown(thread);
        return false;
    }
    PRIMITIVE_FIELD(bool, thread->java_thread, OFFSET_OF(thread, daemon)) = thread->is_daemon;
    store_status(thread->java_thread, STATUS_RUNNABLE);
    return true;
}

bool java_thread_create_main(Thread *thread) {
    heap_add_strong_roots(&roots);
    Object *group = construct(thread, library.thread_group, "()V", NULL);
    if (!group) return false;
    system_group = root_new(&roots, group);

    Object *name = string_from_utf8(thread, "main");
    if (!name) return false;
    group = construct(thread, library.thread_group, "(Ljava/lang/Void;Ljava/lang/ThreadGroup;Ljava/lang/String;)V",
                      ARGUMENTS(reference_value(NULL), reference_value(*system_group), reference_value(name)));
    if (!group) return false;
    main_group = root_new(&roots, group);

    // System.initPhase1 adds this thread to its group.
    return initialize_class(thread, library.thread) && make_own_object(thread, "main", (Handle){main_group});
}

bool java_thread_adopt(Thread *thread, const char *name, Handle group, bool is_daemon) {
    if (!handle_get(group)) group = (Handle){main_group};
    thread->is_daemon = is_daemon;
    if (!make_own_object(thread, name, group)) return false;
    if (call_method(thread, class_declared_method(library.thread_group, "add", "(Ljava/lang/Thread;)V"),
                    ARGUMENTS(handle_value(group), reference_value(thread->java_thread)), NULL)) {
        TELL_AGENTS(thread_started, thread);
        return true;
    }
    disown(thread);
    return false;
}

// Threads that Java starts.

typedef struct Launch {
    Thread *thread;
    Object **java_thread;  // In `roots`.
    ThreadBody body;
    size_t stack_size;
    uint64_t hash_seed;
    struct Launch *next_postponed;
} Launch;

static void finish_starting(Launch *launch) {
    root_release(launch->java_thread);
    free(launch);
    if (__atomic_sub_fetch(&starting_count, 1, __ATOMIC_SEQ_CST) == 0) os_futex_wake_all(&starting_count);
}

static void *run_launched_thread(void *argument) {
    Launch *launch = argument;
    Thread *thread = launch->thread;
    thread_attach(thread);
    heap_attach_thread(thread);
    thread->java_thread = *launch->java_thread;
    identity_hashes_restart(launch->hash_seed);
    ThreadBody body = launch->body;
    finish_starting(launch);

    char *name = java_thread_name(thread->java_thread);
    os_set_thread_name(name);
    free(name);

    TELL_AGENTS(thread_started, thread);
    body.run(thread, body.context);
    java_thread_exit(thread);
    java_thread_detach_bare(thread);
    return NULL;
}

static bool start_os_thread(Launch *launch) {
    return os_start_thread(run_launched_thread, launch, MAXIMUM(launch->stack_size, MINIMUM_NATIVE_STACK_SIZE));
}

static bool is_postponing;
static Launch *postponed;

void java_threads_postpone(bool postpones) { is_postponing = postpones; }

void java_threads_start_postponed(void) {
    if (!LOAD_RELAXED(&postponed)) return;
    for (Launch *launch = __atomic_exchange_n(&postponed, NULL, __ATOMIC_ACQUIRE), *next; launch; launch = next) {
        next = launch->next_postponed;
        if (start_os_thread(launch)) continue;
        log_warning("A thread of the library could not be started: references may go unprocessed");
        finish_starting(launch);
    }
}

static bool create_os_thread(Thread *thread, Launch *launch) {
    if (is_postponing) {
        launch->next_postponed = LOAD_RELAXED(&postponed);
        while (!COMPARE_AND_SET(&postponed, &launch->next_postponed, launch)) continue;
        return true;
    }
    thread_leave_running(thread, THREAD_BLOCKED);
    bool created = start_os_thread(launch);
    thread_enter_running(thread);
    return created;
}

static void *throw_cannot_start(Thread *thread) {
    const char *message = "unable to create native thread: possibly out of memory or process/resource limits reached";
    TELL_AGENTS(resource_exhausted, thread, EXHAUSTED_THREADS, message);
    return throw_new(thread, OUT_OF_MEMORY_ERROR, "%s", message);
}

static void call_run_method(Thread *thread, UNUSED void *context) {
    UNUSED bool returned = call_virtual(thread, "run", "()V", ARGUMENTS(reference_value(thread->java_thread)), NULL);
}

bool java_thread_start(Thread *thread, Handle java_thread) {
    return java_thread_start_with(thread, java_thread, (ThreadBody){call_run_method, NULL});
}

bool java_thread_start_with(Thread *thread, Handle java_thread, ThreadBody body) {
    Object *object = handle_get(java_thread);
    if (thread_for(object)) return throw_without_message(thread, ILLEGAL_THREAD_STATE_EXCEPTION);

    size_t stack_size = stack_size_for(PRIMITIVE_FIELD(int64_t, object, OFFSET_OF(thread, stack_size)));
    Thread *started = thread_create(stack_size);
    if (!started) return throw_cannot_start(thread);
    started->is_daemon = PRIMITIVE_FIELD(bool, object, OFFSET_OF(thread, daemon));

    Launch *launch = checked_malloc(sizeof *launch);
    *launch = (Launch){started, root_new(&roots, object), body, stack_size, identity_hash_seed_for(object), NULL};
    store_status(object, STATUS_RUNNABLE);
    __atomic_add_fetch(&starting_count, 1, __ATOMIC_SEQ_CST);
    begin_life(thread, java_thread, started);
    if (create_os_thread(thread, launch)) return true;

    end_life(thread, java_thread, started, STATUS_NEW);
    finish_starting(launch);
    thread_destroy(started);
    return throw_cannot_start(thread);
}

// The end of either kind.

static void dispatch_uncaught_exception(Thread *thread) {
    Method *dispatch = class_declared_method(library.thread, "dispatchUncaughtException", "(Ljava/lang/Throwable;)V");
    Object *exception = take_pending_exception(thread);
    if (call_method(thread, dispatch, ARGUMENTS(reference_value(thread->java_thread), reference_value(exception)),
                    NULL))
        return;
    AUTO_FREE char *name = java_thread_name(thread->java_thread);
    TEXT_SCOPE(shown);
    text_append_printable(&shown, name);
    fprintf(stderr, "\nException: %s thrown from the UncaughtExceptionHandler in thread \"%s\"\n",
            external_name(class_of(take_pending_exception(thread))).text, text_string(&shown));
}

void java_thread_exit(Thread *thread) {
    bool ran_out_of_memory =
        has_pending_exception(thread) && exception_is(thread->pending_exception, OUT_OF_MEMORY_ERROR);
    if (has_pending_exception(thread)) dispatch_uncaught_exception(thread);
    if (ran_out_of_memory) out_of_memory_hooks.uncaught(thread);
    Method *exit = class_declared_method(library.thread, "exit", "()V");
    if (!call_method(thread, exit, ARGUMENTS(reference_value(thread->java_thread)), NULL))
        take_pending_exception(thread);
    TELL_AGENTS(thread_ending, thread);
    monitor_release_jni_locks(thread);

    // Thread.join tests isAlive and waits under this lock.
    monitor_enter(thread, thread->java_thread);
    end_life(thread, (Handle){&thread->java_thread}, thread, STATUS_TERMINATED);
    CHECK(monitor_notify(thread, thread->java_thread, true));
    monitor_exit_top(thread);
    thread->java_thread = NULL;
}
