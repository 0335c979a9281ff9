#include "compiler/queue.h"

#include "base/options.h"
#include "compiler/anticipation.h"
#include "compiler/production.h"
#include "compiler/review.h"
#include "model/loader.h"
#include "os/clock.h"
#include "os/machine.h"
#include "os/thread.h"
#include "store/store.h"
#include "thread/handle.h"
#include "thread/safepoint.h"

enum { COMPILER_STACK_SIZE = 4 * 1024 * 1024, BORROWED_STACK_SIZE = 256 * 1024 };

// Waking a thread costs the program more than most tasks save it. So a thread that has run out of tasks looks for more
// at short intervals, and sleeps only when none has come for a while.
enum { NAP_NANOSECONDS = 100 * 1000, NAPS_BEFORE_SLEEP = 100 };

// Spare time is judged over a window. If the thread had to share its processor in one, it stands back for several.
enum { SPARE_WINDOW_NANOSECONDS = 4 * 1000 * 1000, PAUSE_NANOSECONDS = 8 * SPARE_WINDOW_NANOSECONDS };

#define REVIEW CODE_LEVEL_NONE  // As the level of a task.

typedef struct {
    MethodRecord *record;
    CodeLevel level;
    int32_t osr_bci;
} Task;

typedef struct {
    VECTOR(Task) tasks;
    uint32_t taken;  // So many at the start of `tasks` are gone.
} Queue;

typedef struct {
    const char *name;
    Condition has_tasks;
    bool has_thread, is_busy, is_asleep;
} Worker;

static Queue queues[CODE_LEVEL_COUNT];
static Worker quick_worker = {.name = "Quick compiler"}, full_worker = {.name = "Full compiler"};

static void run_task(Thread *thread, Task task) {
    Method *method = task.record->method;
    HANDLE_SCOPE(thread);
    handle_new(thread, class_mirror(method->holder));  // Keeps the method from being unloaded.
    bool may_repeat = true;
    if (task.level == REVIEW)
        review_method(thread, method, task.osr_bci);
    else
        may_repeat = produce_code(thread, method, task.level, task.osr_bci);

    MUTEX_SCOPE(&compiler_lock);
    uint8_t bit = task_bit(task.level, task.osr_bci);
    task.record->pending &= (uint8_t)~bit;
    if (task.level >= CODE_LEVEL_QUICK) task.record->request_count = 0;
    if (!may_repeat) task.record->refused |= bit;
}

// Spare time. Only the quick worker's thread uses this.

static struct {
    bool is_later_run, has_third_processor;
    int64_t start, start_cpu;  // Of the window; 0 between two.
    int64_t resumption;
} spare;

// A program that has run before is likely to run again, and then its starter code repays the time at once.
static bool has_spare_time(void) {
    if (spare.is_later_run) return true;
    if (full_worker.is_busy && !spare.has_third_processor) return false;
    int64_t now = os_monotonic_nanoseconds(), elapsed = now - spare.start;
    if (now < spare.resumption) return false;
    if (spare.start && elapsed < SPARE_WINDOW_NANOSECONDS) return true;
    int64_t cpu = os_thread_cpu_nanoseconds();
    bool was_shared = spare.start && (cpu - spare.start_cpu) * 3 < elapsed * 2;
    spare.start = was_shared ? 0 : now;
    spare.start_cpu = cpu;
    if (was_shared) spare.resumption = now + PAUSE_NANOSECONDS;
    return !was_shared;
}

// Serving. The functions up to `serve` are called with compiler_lock held.

static bool is_empty(const Queue *queue) { return queue->taken == queue->tasks.count; }

static bool take_oldest(Queue *queue, Task *task) {
    if (is_empty(queue)) return false;
    *task = queue->tasks.items[queue->taken++];
    if (is_empty(queue)) queue->taken = queue->tasks.count = 0;
    return true;
}

static bool take_hottest(Queue *queue, Task *task) {
    if (is_empty(queue)) return false;
    const Task *tasks = queue->tasks.items;
    uint32_t hottest = 0;
    for (uint32_t index = 1; index < queue->tasks.count; index++)
        if (tasks[index].record->request_count > tasks[hottest].record->request_count) hottest = index;
    *task = tasks[hottest];
    VECTOR_REMOVE(&queue->tasks, hottest);
    return true;
}

static bool take_task(const Worker *worker, Task *task) {
    if (worker == &full_worker) return take_hottest(&queues[CODE_LEVEL_FULL], task);
    if (take_oldest(&queues[REVIEW], task) || take_hottest(&queues[CODE_LEVEL_QUICK], task)) return true;
    Queue *starters = &queues[CODE_LEVEL_STARTER];
    return !is_empty(starters) && has_spare_time() && take_oldest(starters, task);
}

static bool has_tasks(const Worker *worker) {
    if (worker == &full_worker) return !is_empty(&queues[CODE_LEVEL_FULL]);
    return has_anticipated_classes() || !is_empty(&queues[REVIEW]) || !is_empty(&queues[CODE_LEVEL_QUICK]) ||
           !is_empty(&queues[CODE_LEVEL_STARTER]);
}

static void rest(Thread *thread, Worker *worker, bool may_sleep) {
    if (worker == &quick_worker) spare.start = 0;
    thread_leave_running(thread, THREAD_BLOCKED);
    mutex_lock(&compiler_lock);
    worker->is_asleep = may_sleep && !has_tasks(worker);
    if (!worker->is_asleep) condition_wait_for(&worker->has_tasks, &compiler_lock, NAP_NANOSECONDS);
    while (worker->is_asleep) condition_wait(&worker->has_tasks, &compiler_lock);
    mutex_unlock(&compiler_lock);
    thread_enter_running(thread);
}

static void serve(Thread *thread, void *context) {
    Worker *worker = context;
    store_read_in_background();
    if (worker == &quick_worker) {
        spare.has_third_processor = os_processor_count() > 2;
        spare.is_later_run = uses_earlier_runs() && compiler_hooks.expected_code_size();
    }
    for (int naps = 0;; safepoint_poll(thread)) {
        mutex_lock(&compiler_lock);
        Task task;
        Class *class = worker == &quick_worker ? take_anticipated_class() : NULL;
        bool is_busy = worker->is_busy = class || take_task(worker, &task);
        mutex_unlock(&compiler_lock);
        if (class)
            prepare_class(thread, class);
        else if (is_busy)
            run_task(thread, task);
        naps = is_busy ? 0 : MINIMUM(naps + 1, NAPS_BEFORE_SLEEP);
        if (!is_busy) rest(thread, worker, naps == NAPS_BEFORE_SLEEP);
    }
}

// Threads.

typedef struct {
    const char *name;
    void (*body)(Thread *thread, void *context);
    void *context;
} Launch;

static void *run_launched(void *argument) {
    Launch launch = *(Launch *)argument;
    free(argument);
    os_set_thread_name(launch.name);
    Thread *thread = thread_create(0);
    CHECK(thread);
    thread->name = launch.name;
    thread->is_daemon = true;
    thread_attach(thread);
    launch.body(thread, launch.context);
    return NULL;
}

bool start_compiler_thread(const char *name, void (*body)(Thread *thread, void *context), void *context) {
    Launch *launch = checked_malloc(sizeof *launch);
    *launch = (Launch){name, body, context};
    bool has_started = os_start_thread(run_launched, launch, COMPILER_STACK_SIZE);
    if (!has_started) free(launch);
    return has_started;
}

// Requests.

// Returns false if the task is pending already, or must not be run.
static bool claim(Task task) {
    uint8_t bit = task_bit(task.level, task.osr_bci);
    task.record->request_count++;
    if ((task.record->pending | task.record->refused) & bit) return false;
    task.record->pending |= bit;
    return true;
}

static bool has_stack_to_compile(const Thread *thread) {
    return (char *)__builtin_frame_address(0) - thread->native_stack_limit > BORROWED_STACK_SIZE;
}

// Returns whether the worker must be signalled, once compiler_lock is released.
static bool alert(Worker *worker) {
    if (!worker->has_thread) worker->has_thread = start_compiler_thread(worker->name, serve, worker);
    bool was_asleep = worker->is_asleep;
    worker->is_asleep = false;
    return was_asleep;
}

void request_compilation(Thread *thread, Method *method, CodeLevel level, int32_t osr_bci) {
    bool runs_here = !options.background_compilation && has_stack_to_compile(thread);
    Worker *worker = level == CODE_LEVEL_FULL ? &full_worker : &quick_worker;
    mutex_lock(&compiler_lock);
    Task task = {method_record(method), level, osr_bci};
    bool is_new = claim(task), is_queued = is_new && !runs_here;
    if (is_queued) VECTOR_PUSH(&queues[level].tasks, task);
    bool wakes = is_queued && alert(worker);
    mutex_unlock(&compiler_lock);

    if (is_new && runs_here) run_task(thread, task);
    if (wakes) condition_signal(&worker->has_tasks);
}

void request_review(Thread *thread, Method *method, int32_t bci) { request_compilation(thread, method, REVIEW, bci); }

void request_anticipation(void) {
    mutex_lock(&compiler_lock);
    bool wakes = alert(&quick_worker);
    mutex_unlock(&compiler_lock);
    if (wakes) condition_signal(&quick_worker.has_tasks);
}

void queue_forget_dead(void) {
    anticipation_forget_dead();
    for (Queue *queue = queues; queue != queues + COUNT_OF(queues); queue++) {
        uint32_t kept = 0;
        for (uint32_t index = queue->taken; index < queue->tasks.count; index++)
            if (loader_survives(queue->tasks.items[index].record->method->holder->loader))
                queue->tasks.items[kept++] = queue->tasks.items[index];
        queue->tasks.count = kept;
        queue->taken = 0;
    }
}
