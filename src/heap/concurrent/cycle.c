#include "heap/concurrent/cycle.h"

#include "base/options.h"
#include "heap/collection.h"
#include "heap/workers.h"
#include "os/thread.h"
#include "thread/safepoint.h"

#define CYCLE_STACK_SIZE (1 * MB)  // Its pauses unload classes and walk stacks.

static struct {
    const CycleStyle *style;
    Thread *thread;
    bool thread_is_started;
    Gang gang;

    uint32_t steps;  // A futex word, which counts beginnings and ends: it is odd while a cycle runs.
    uint32_t number, waiters;
    bool is_aborted;
} cycles;

static void step(void) {
    __atomic_add_fetch(&cycles.steps, 1, __ATOMIC_SEQ_CST);
    os_futex_wake_all(&cycles.steps);
}

static void await_step(Thread *thread, uint32_t seen, int64_t nanoseconds) {
    thread_leave_running(thread, THREAD_BLOCKED);
    os_futex_wait(&cycles.steps, seen, nanoseconds);
    thread_enter_running(thread);
}

bool cycle_is_running(void) { return LOAD_ACQUIRE(&cycles.steps) & 1; }
uint32_t cycle_number(void) { return cycles.number; }

// Forcing a cycle.

static void force_stopped(void *cause) {
    if (cycle_can_begin()) cycles.style->force(*(CollectionCause *)cause);
}

static void force(Thread *thread, CollectionCause cause) {
    if (cycle_is_running() || !collection_lock(thread)) return;
    collection_run(thread, force_stopped, &cause);
    collection_unlock();
}

void cycle_await_end(Thread *thread, int64_t nanoseconds) {
    uint32_t steps = LOAD_ACQUIRE(&cycles.steps);
    if (!(steps & 1)) return;
    do await_step(thread, steps, nanoseconds);
    while (nanoseconds < 0 && LOAD_ACQUIRE(&cycles.steps) == steps);
}

// A cycle that is already running may have marked what has died since, so an explicit request waits for the next.
bool cycles_collect(Thread *thread, CollectionCause cause) {
    if (cause == CAUSE_METADATA_THRESHOLD || cause == CAUSE_IDLE) {
        force(thread, cause);
        return true;
    }
    if (cause != CAUSE_SYSTEM_GC || !options.explicit_gc_invokes_concurrent || thread->critical_depth) return false;
    __atomic_add_fetch(&cycles.waiters, 1, __ATOMIC_RELAXED);
    cycle_await_end(thread, -1);
    force(thread, cause);
    cycle_await_end(thread, -1);
    __atomic_sub_fetch(&cycles.waiters, 1, __ATOMIC_RELAXED);
    return true;
}

// The thread.

// The program gets as much time as the pauses have just taken, however slow verifying makes them.
static void force_for_stress(Thread *thread, uint32_t steps) {
    static uint64_t stopped_before;
    int64_t stopped = (int64_t)(LOAD_RELAXED(&safepoint_statistics.total_nanoseconds) - stopped_before);
    await_step(thread, steps, MINIMUM(MAXIMUM(stopped, NANOSECONDS_PER_MILLISECOND), NANOSECONDS_PER_SECOND));
    stopped_before = LOAD_RELAXED(&safepoint_statistics.total_nanoseconds);
    force(thread, CAUSE_STRESS);
}

static void *run_cycles(void *argument) {
    Thread *thread = argument;
    os_set_thread_name(thread->name);
    thread_attach(thread);
    for (;;) {
        uint32_t steps = LOAD_ACQUIRE(&cycles.steps);
        if (steps & 1) {
            cycles.style->run();
            step();
        } else if (options.stress_concurrent_cycles) {
            force_for_stress(thread, steps);
        } else {
            await_step(thread, steps, -1);
        }
    }
    return NULL;
}

static bool start_thread(void) {
    static Mutex lock;
    MUTEX_SCOPE(&lock);
    if (cycles.thread_is_started) return true;
    if (!cycles.thread && !(cycles.thread = thread_create(0))) return false;
    cycles.thread->name = cycles.style->thread_name;
    cycles.thread->is_daemon = true;
    STORE_RELAXED(&cycles.thread_is_started, os_start_thread(run_cycles, cycles.thread, CYCLE_STACK_SIZE));
    return cycles.thread_is_started;
}

void cycles_initialize(const CycleStyle *style) {
    cycles.style = style;
    cycles.gang.name = style->helper_name;
    if (!options.conc_gc_threads) options.conc_gc_threads = MAXIMUM((options.parallel_gc_threads + 2) / 4, 1);
}

void cycles_note_allocation(void) {
    if (UNLIKELY(options.stress_concurrent_cycles) && !LOAD_RELAXED(&cycles.thread_is_started)) start_thread();
}

bool cycle_can_begin(void) { return !cycle_is_running() && start_thread(); }

void cycle_begin(void) {
    cycles.number = next_collection_number();
    cycles.is_aborted = false;
    step();
}

void cycle_abort(void) { cycles.is_aborted = true; }

// Within a cycle.

bool cycle_must_yield(void) { return thread_must_stop(cycles.thread); }

bool cycle_poll(void) {
    safepoint_poll(cycles.thread);
    return !cycles.is_aborted;
}

bool cycle_sleep(int64_t nanoseconds) {
    await_step(cycles.thread, cycles.steps, nanoseconds);
    return !cycles.is_aborted;
}

bool cycle_is_awaited(void) { return LOAD_RELAXED(&cycles.waiters) || options.stress_concurrent_cycles; }

bool cycle_stop_the_world(void (*operation)(void *context)) {
    thread_list_lock(cycles.thread);
    if (!cycles.is_aborted) collection_run(cycles.thread, operation, NULL);
    thread_list_unlock();
    return !cycles.is_aborted;
}

bool cycle_run_phase(LogTopic topic, const char *name, bool (*phase)(void)) {
    if (!cycle_poll()) return false;
    LOG(topic, "GC(%u) %s", cycles.number, name);
    int64_t start = os_monotonic_nanoseconds();
    bool is_complete = phase();
    LOG(topic, "GC(%u) %s %.3fms", cycles.number, name,
        (double)(os_monotonic_nanoseconds() - start) / NANOSECONDS_PER_MILLISECOND);
    return is_complete;
}

typedef struct SharedTask {
    bool (*task)(int worker);
    bool has_yielded;
} SharedTask;

static void run_part(int worker, void *context) {
    SharedTask *shared = context;
    if (!shared->task(worker)) STORE_RELAXED(&shared->has_yielded, true);
}

bool cycle_share(bool (*task)(int worker)) {
    while (cycle_poll()) {
        SharedTask shared = {task, false};
        gang_run(&cycles.gang, options.conc_gc_threads, run_part, &shared);
        if (!shared.has_yielded) return true;
    }
    return false;
}
