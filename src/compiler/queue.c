#include "compiler/queue.h"

#include "base/options.h"
#include "compiler/code_log.h"
#include "compiler/compile.h"
#include "compiler/debugging.h"
#include "compiler/hooks.h"
#include "compiler/installation.h"
#include "model/agents.h"
#include "model/loader.h"
#include "os/clock.h"
#include "os/thread.h"
#include "thread/handle.h"
#include "thread/safepoint.h"

#include <fnmatch.h>

enum { COMPILER_STACK_SIZE = 4 * 1024 * 1024, BORROWED_STACK_SIZE = 256 * 1024 };

typedef struct {
    MethodRecord *record;
    CodeLevel level;
    int32_t osr_bci;
} Task;

typedef struct {
    const char *thread_name;
    VECTOR(Task) tasks;
    Condition has_tasks;
    bool has_thread;
} Queue;

static Queue queues[] = {
    [CODE_LEVEL_QUICK] = {.thread_name = "Quick compiler"}, [CODE_LEVEL_FULL] = {.thread_name = "Full compiler"}};

// Choosing what to compile, in order to find a miscompiled method.

static bool matches_compile_only(const Method *method) {
    if (!options.compile_only) return true;
    AUTO_FREE char *name = checked_format("%s.%s", method->holder->name, method_name(method));
    AUTO_FREE char *patterns = checked_strdup(options.compile_only);
    for (char *rest = patterns, *pattern; (pattern = strsep(&rest, ","));)
        if (fnmatch(pattern, name, 0) == 0) return true;
    return false;
}

static bool is_within_compile_limit(void) {
    static int count;
    return !options.compile_limit || __atomic_fetch_add(&count, 1, __ATOMIC_RELAXED) < options.compile_limit;
}

// Compiling.

static int64_t total_nanoseconds;

int64_t compilation_nanoseconds(void) { return LOAD_RELAXED(&total_nanoseconds); }

static bool is_superseded(Task task) {
    wake_code(task.record->method);
    MUTEX_SCOPE(&compiler_lock);
    const Code *code =
        task.osr_bci == NOT_OSR ? method_code(task.record->method) : find_loop_code(task.record, task.osr_bci);
    return code && code->level >= task.level;
}

// Returns false if the same task should not be tried again.
static bool compile_and_install(Thread *thread, Task task) {
    Method *method = task.record->method;
    if (is_superseded(task) || !is_compilable(method, task.osr_bci)) return true;
    if (!matches_compile_only(method) || !is_within_compile_limit()) return false;

    int64_t start = os_monotonic_nanoseconds();
    ARENA_SCOPE(arena);
    Compilation compilation = {
        .thread = thread, .method = method, .level = task.level, .osr_bci = task.osr_bci, .arena = &arena};
    bool uses_saved_code = !agent_needs.forbids_saved_code;
    bool is_restored = uses_saved_code && compiler_hooks.restore && compiler_hooks.restore(&compilation);
    bool is_compiled = is_restored || compile(&compilation);
    Code *code = is_compiled ? install_code(thread, &compilation.image) : NULL;
    if (code && !is_restored) note_compiled_methods(&compilation, code);
    if (code && !is_restored && uses_saved_code && compiler_hooks.save) compiler_hooks.save(&compilation);
    int64_t nanoseconds = os_monotonic_nanoseconds() - start;
    __atomic_fetch_add(&total_nanoseconds, nanoseconds, __ATOMIC_RELAXED);
    log_compilation(&compilation, code, nanoseconds);
    compilation_finish(&compilation);
    return is_compiled;
}

static void run_task(Thread *thread, Task task) {
    HANDLE_SCOPE(thread);
    handle_new(thread, class_mirror(task.record->method->holder));  // Keeps the method from being unloaded.
    compilation_begin(thread);
    bool may_repeat = compile_and_install(thread, task);
    compilation_end();

    MUTEX_SCOPE(&compiler_lock);
    uint8_t bit = task_bit(task.level, task.osr_bci);
    task.record->pending &= (uint8_t)~bit;
    task.record->heat = 0;
    if (!may_repeat) task.record->refused |= bit;
}

static bool take_hottest(Queue *queue, Task *task) {
    MUTEX_SCOPE(&compiler_lock);
    if (queue->tasks.count == 0) return false;
    uint32_t hottest = 0;
    for (uint32_t index = 1; index < queue->tasks.count; index++)
        if (queue->tasks.items[index].record->heat > queue->tasks.items[hottest].record->heat) hottest = index;
    *task = queue->tasks.items[hottest];
    VECTOR_REMOVE(&queue->tasks, hottest);
    return true;
}

static void wait_for_tasks(Thread *thread, Queue *queue) {
    thread_leave_running(thread, THREAD_BLOCKED);
    mutex_lock(&compiler_lock);
    while (queue->tasks.count == 0) condition_wait(&queue->has_tasks, &compiler_lock);
    mutex_unlock(&compiler_lock);
    thread_enter_running(thread);
}

static void serve(Thread *thread, void *queue) {
    for (;;) {
        for (Task task; take_hottest(queue, &task); safepoint_poll(thread)) run_task(thread, task);
        wait_for_tasks(thread, queue);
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
    task.record->heat++;
    if ((task.record->pending | task.record->refused) & bit) return false;
    task.record->pending |= bit;
    return true;
}

static bool has_stack_to_compile(const Thread *thread) {
    return (char *)__builtin_frame_address(0) - thread->native_stack_limit > BORROWED_STACK_SIZE;
}

void request_compilation(Thread *thread, Method *method, CodeLevel level, int32_t osr_bci) {
    bool compiles_here = !options.background_compilation && has_stack_to_compile(thread);
    Queue *queue = &queues[level];
    mutex_lock(&compiler_lock);
    Task task = {method_record(method), level, osr_bci};
    bool is_new = claim(task);
    if (is_new && !compiles_here) {
        VECTOR_PUSH(&queue->tasks, task);
        if (!queue->has_thread) queue->has_thread = start_compiler_thread(queue->thread_name, serve, queue);
    }
    mutex_unlock(&compiler_lock);

    if (is_new && compiles_here) run_task(thread, task);
    if (is_new && !compiles_here) condition_signal(&queue->has_tasks);
}

void queue_forget_dead(void) {
    for (Queue *queue = queues; queue != queues + COUNT_OF(queues); queue++)
        for (uint32_t index = queue->tasks.count; index-- > 0;)
            if (!loader_survives(queue->tasks.items[index].record->method->holder->loader))
                VECTOR_REMOVE(&queue->tasks, index);
}
