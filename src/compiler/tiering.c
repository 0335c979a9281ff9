#include "compiler/tiering.h"

#include "base/log.h"
#include "base/options.h"
#include "compiler/code_log.h"
#include "compiler/installation.h"
#include "compiler/invalidation.h"
#include "compiler/queue.h"
#include "compiler/slow_paths.h"
#include "compiler/x86_64/native_stub.h"
#include "compiler/x86_64/null_faults.h"
#include "interpreter/interpreter.h"
#include "thread/safepoint.h"

#include <unistd.h>

enum {
    FULL_TIER = 4,  // As -XX:TieredStopAtLevel numbers it.

    WARM_UP_REPORTS = 500,

    // How far quick code counts between reports, once it has made its first. A prime, so that the reports fall on all
    // the loops of a nest in turn.
    REPORT_INTERVAL = 2039,

    // An activation gets code for its loop after this many reports. Until then, it may well return and be called again.
    INTERPRETED_LOOP_REPORTS = 4,
    QUICK_LOOP_REPORTS = 16,

    // After a trap, the profile lacks only the paths that have just turned up.
    REPROFILING_SHARE = 2,
    FREE_FAILURES = 12,
    MAX_BACKOFF = 12,

    STRESS_INTERVAL_MICROSECONDS = 500,
};

static CodeLevel first_level, last_level;
static int32_t reports_until_warm;

static int32_t backed_off(int64_t count, const MethodRecord *record) {
    int shift = MINIMUM(MAXIMUM(record->failures - FREE_FAILURES, 0), MAX_BACKOFF);
    return (int32_t)MINIMUM(count << shift, INT32_MAX);
}

static void deoptimize_constantly(Thread *thread, UNUSED void *context) {
    for (;;) {
        thread_leave_running(thread, THREAD_BLOCKED);
        usleep(STRESS_INTERVAL_MICROSECONDS);
        thread_enter_running(thread);
        deoptimize_all_frames(thread);
    }
}

bool tiering_initialize(void) {
    if (!options.use_compiler || options.tiered_stop_at_level == 0) return false;
    last_level = options.tiered_stop_at_level < FULL_TIER ? CODE_LEVEL_QUICK : CODE_LEVEL_FULL;
    first_level = options.tiered_compilation ? CODE_LEVEL_QUICK : last_level;
    if (!options.use_interpreter) options.background_compilation = false;
    if (options.background_compilation) reports_until_warm = WARM_UP_REPORTS;
    method_initial_hotness = options.use_interpreter ? options.quick_threshold : 0;
    if (options.print_compilation) log_set_enabled(LOG_COMPILATION, true);
    if (options.time_compiler) atexit(print_compiler_times);
    if (options.implicit_null_checks) catch_null_faults();
    fill_runtime_functions();
    return true;
}

static void start_stress_thread(void) {
    static bool has_started;
    if (!__atomic_exchange_n(&has_started, true, __ATOMIC_RELAXED))
        start_compiler_thread("Deoptimizer", deoptimize_constantly, NULL);
}

// The interpreter.

static bool runs_once(const Method *method) { return strcmp(method_name(method), "<clinit>") == 0; }

static void compile_first_level(Thread *thread, Method *method, int32_t osr_bci) {
    if (options.deoptimize_a_lot) start_stress_thread();
    bool is_first = !method->profile || !method->profile->is_filled;
    MethodProfile *profile = profile_of(method);
    if (profile && is_first)
        profile->countdown = (int32_t)MINIMUM((int64_t)options.full_threshold * ENTRY_COST, INT32_MAX);
    request_compilation(thread, method, first_level, osr_bci);
}

// Starting the compiler costs as much as a few milliseconds of interpreting, so it waits until that much has been done.
static bool is_program_warm(void) {
    int32_t reports = LOAD_RELAXED(&reports_until_warm);
    if (reports > 0) STORE_RELAXED(&reports_until_warm, reports - 1);
    return reports <= 0;
}

static void make_native_stub(Thread *thread, Method *method) {
    const void *function = LOAD_ACQUIRE(&method->native_function);
    if (!function) return;
    method->hotness = INT32_MAX;
    if (method_is_synchronized(method) || LOAD_RELAXED(&method->entry) != interpreter_entry) return;
    ARENA_SCOPE(arena);
    CodeImage image;
    generate_native_stub(&arena, method, function, &image);
    install_code(thread, &image);
}

void tiering_hot_method(Thread *thread, Method *method) {
    method->hotness = options.quick_threshold;
    if (!is_program_warm()) return;
    if (method_is_native(method))
        make_native_stub(thread, method);
    else if (!wake_code(method))
        compile_first_level(thread, method, NOT_OSR);
}

static const void *loop_entry(Method *method, uint32_t bci, CodeLevel above) {
    MUTEX_SCOPE(&compiler_lock);
    Code *code = find_loop_code(method_record(method), (int32_t)bci);
    if (!code || code->level <= above) return NULL;
    if (code->is_idle) code->is_idle = false;  // A store beside instructions that are running would stall them.
    return code_entry(code);
}

static bool has_looped_long(Method *method, uint32_t needed_reports) {
    MUTEX_SCOPE(&compiler_lock);
    MethodRecord *record = method_record(method);
    if (++record->loop_reports < needed_reports) return false;
    record->loop_reports = 0;
    return true;
}

const void *tiering_hot_loop(Thread *thread, Method *method, uint32_t bci) {
    method->hotness = options.quick_threshold;
    if (!is_program_warm()) return NULL;
    bool has_code = wake_code(method);
    const void *entry = loop_entry(method, bci, CODE_LEVEL_NONE);
    if (entry) return entry;

    if (!has_code && !runs_once(method)) compile_first_level(thread, method, NOT_OSR);
    if (!options.use_on_stack_replacement || !has_looped_long(method, INTERPRETED_LOOP_REPORTS)) return NULL;
    compile_first_level(thread, method, (int32_t)bci);
    return loop_entry(method, bci, CODE_LEVEL_NONE);
}

// Quick code.

static bool lacks_full_code(const Method *method) {
    const Code *code = method_code(method);
    return !code || code->level != CODE_LEVEL_FULL;
}

// Returns false if there is nothing more to report for.
static bool count_again(MethodProfile *profile) {
    profile->countdown = last_level == CODE_LEVEL_FULL ? REPORT_INTERVAL : INT32_MAX;
    return last_level == CODE_LEVEL_FULL;
}

void tiering_hot_quick_method(Thread *thread) {
    Method *method = java_frame_top(thread).method;
    if (count_again(method->profile) && lacks_full_code(method))
        request_compilation(thread, method, CODE_LEVEL_FULL, NOT_OSR);
}

// Whether the method has been called since its loops last reported.
static bool was_entered(Method *method) {
    MUTEX_SCOPE(&compiler_lock);
    MethodRecord *record = method_record(method);
    if (record->entry_count == method->profile->entry_count) return false;
    record->entry_count = method->profile->entry_count;
    record->loop_reports = 0;
    return true;
}

const void *tiering_better_loop_entry(const Code *code, uint32_t bci) {
    return loop_entry(code->method, bci, code->level);
}

void tiering_hot_quick_loop(Thread *thread) {
    JavaFrame frame = java_frame_top(thread);
    Method *method = frame.method;
    if (!count_again(method->profile)) return;
    if (method->profile->entry_count > 1 && lacks_full_code(method))
        request_compilation(thread, method, CODE_LEVEL_FULL, NOT_OSR);
    if (!options.use_on_stack_replacement || frame.scope.caller != NO_SCOPE || frame.scope.stack_count > 0) return;

    const Code *code = frame.physical.code;
    if (!tiering_better_loop_entry(code, frame.scope.bci) && !was_entered(method) &&
        has_looped_long(method, QUICK_LOOP_REPORTS))
        request_compilation(thread, method, CODE_LEVEL_FULL, frame.bci);
    // The way into that code leads through deoptimization.
    if (tiering_better_loop_entry(code, frame.scope.bci)) compiled_frame_invalidate(&frame.physical);
}

// Going back.

void tiering_trap(Code *code, Method *method, uint32_t bci, TrapReason reason) {
    profile_record_trap(method, bci, reason);
    MUTEX_SCOPE(&compiler_lock);
    if (!retire_code(code, CODE_REPLACED)) return;
    log_retired_code(code, trap_reason_text(reason));

    MethodRecord *record = method_record(code->method);
    if (record->failures < UINT16_MAX) record->failures++;
    code->method->hotness = code->level == first_level ? backed_off(options.quick_threshold, record) : 0;
    MethodProfile *profile = code->method->profile;
    if (code->level != CODE_LEVEL_FULL || !profile) return;
    if (profile->deoptimization_count < UINT16_MAX) profile->deoptimization_count++;
    profile->countdown = backed_off((int64_t)options.full_threshold * ENTRY_COST / REPROFILING_SHARE, record);
}

void tiering_forget_dead_loaders(void) {
    MUTEX_SCOPE(&compiler_lock);
    queue_forget_dead();
    free_code_of_dead_loaders();
    method_records_forget_dead();
    profiles_forget_dying_classes();
}
