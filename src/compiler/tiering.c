#include "compiler/tiering.h"

#include "base/log.h"
#include "base/options.h"
#include "compiler/code_log.h"
#include "compiler/compile.h"
#include "compiler/installation.h"
#include "compiler/queue.h"
#include "compiler/recall.h"
#include "compiler/slow_paths.h"
#include "compiler/warm_up.h"
#include "compiler/x86_64/null_faults.h"
#include "thread/frame_iterator.h"

enum {
    // An activation gets code for its loop after this many reports. Until then, it may well return and be called again.
    QUICK_LOOP_REPORTS = 16,

    NEEDED_SIGHTINGS = 4,
    MIN_SAMPLED_ENTRIES = 4,
    MAX_SAMPLED_DEPTH = 32,

    // After a trap, the profile lacks only the paths that have just turned up.
    REPROFILING_SHARE = 2,
    FREE_FAILURES = 12,
    MAX_BACKOFF = 12,
};

static int32_t backed_off(int64_t count, const MethodRecord *record) {
    int shift = MINIMUM(MAXIMUM(record->failures - FREE_FAILURES, 0), MAX_BACKOFF);
    return (int32_t)MINIMUM(count << shift, INT32_MAX);
}

bool tiering_initialize(void) {
    if (!options.use_compiler || options.tiered_stop_at_level == 0) return false;
    warm_up_initialize();
    if (options.print_compilation) log_set_enabled(LOG_COMPILATION, true);
    if (options.time_compiler) atexit(print_compiler_times);
    if (options.implicit_null_checks) catch_null_faults();
    fill_runtime_functions();
    return true;
}

// Quick code.

static bool lacks_full_code(const Method *method) {
    const Code *code = method_code(method);
    return !code || code->level != CODE_LEVEL_FULL;
}

// Returns false if there is nothing more to report for.
static bool count_again(MethodProfile *profile) {
    profile->countdown = last_code_level() == CODE_LEVEL_FULL ? REPORT_INTERVAL : INT32_MAX;
    return last_code_level() == CODE_LEVEL_FULL;
}

void tiering_hot_compiled_method(Thread *thread) {
    const Code *code = physical_frame_top(thread).code;
    Method *method = code->method;
    if (code->level == CODE_LEVEL_STARTER)
        report_from_starter(thread, method, NOT_OSR);
    else if (count_again(method->profile) && lacks_full_code(method))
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
    return find_loop_entry(code->method, bci, code->level);
}

static void report_from_quick_loop(Thread *thread, const Code *code, int32_t bci) {
    Method *method = code->method;
    if (!count_again(method->profile)) return;
    if (method->profile->entry_count > 1 && lacks_full_code(method))
        request_compilation(thread, method, CODE_LEVEL_FULL, NOT_OSR);
    if (bci != NOT_OSR && !tiering_better_loop_entry(code, (uint32_t)bci) && !was_entered(method) &&
        has_looped_long(method, QUICK_LOOP_REPORTS))
        request_compilation(thread, method, CODE_LEVEL_FULL, bci);
}

void tiering_hot_compiled_loop(Thread *thread) {
    JavaFrame frame = java_frame_top(thread);
    const Code *code = frame.physical.code;
    bool can_leave = options.use_on_stack_replacement && frame.scope.caller == NO_SCOPE && frame.scope.stack_count == 0;
    int32_t bci = can_leave ? frame.bci : NOT_OSR;
    if (code->level == CODE_LEVEL_STARTER)
        report_from_starter(thread, code->method, bci);
    else
        report_from_quick_loop(thread, code, bci);
    // The way into that code leads through deoptimization.
    if (can_leave && tiering_better_loop_entry(code, frame.scope.bci)) compiled_frame_invalidate(&frame.physical);
}

// A method that sets up iterators and lambdas and hands them to hot code is called too seldom to be hot itself. But
// only its compilation can see through them, and remove what they allocate. So collections sample the stack for it.
void tiering_note_collection(Thread *thread) {
    PhysicalFrame frame = physical_frame_top(thread);
    for (int depth = 0; frame.kind == FRAME_COMPILED && frame.code->level == CODE_LEVEL_FULL; depth++) {
        physical_frame_next(&frame);
        if (depth == MAX_SAMPLED_DEPTH || !frame.header) return;
    }
    if (!frame.header || frame.kind != FRAME_COMPILED || frame.code->level != CODE_LEVEL_QUICK) return;
    MethodProfile *profile = frame.code->method->profile;
    if (!profile || profile->entry_count < MIN_SAMPLED_ENTRIES || profile->deoptimization_count > FREE_FAILURES) return;
    if (++profile->sightings % NEEDED_SIGHTINGS == 0) profile->countdown = 0;
}

// Going back.

void tiering_trap(Code *code, Method *method, uint32_t bci, TrapReason reason) {
    // Saved code may be older than the saved profile.
    bool is_news = !was_ever_trapped(method, bci, reason) || reason == TRAP_UNRESOLVED;
    profile_record_trap(method, bci, reason);
    MUTEX_SCOPE(&compiler_lock);
    if (!retire_code(code, CODE_REPLACED)) return;
    log_retired_code(code, trap_reason_text(reason));

    MethodRecord *record = method_record(code->method);
    if (record->failures < UINT16_MAX) record->failures++;
    record->heat = record->interval = record->due_heat = 0;
    if (code->level < CODE_LEVEL_FULL) record->starter = STARTER_FAILED;
    code->method->hotness = code->level == first_code_level() ? backed_off(options.quick_threshold, record) : 0;
    if (code->level != CODE_LEVEL_FULL) return;

    record->has_lost_bet |= is_news || record->failures > FREE_FAILURES;
    MethodProfile *profile = profile_of(code->method);
    if (profile->deoptimization_count < UINT16_MAX) profile->deoptimization_count++;
    profile->countdown = backed_off(heat_of_calls(options.full_threshold) / REPROFILING_SHARE, record);
}

void tiering_forget_dead_loaders(void) {
    MUTEX_SCOPE(&compiler_lock);
    queue_forget_dead();
    free_code_of_dead_loaders();
    method_records_forget_dead();
    profiles_forget_dying_classes();
}
