#include "compiler/warm_up.h"

#include "base/options.h"
#include "code/code_cache.h"
#include "compiler/anticipation.h"
#include "compiler/installation.h"
#include "compiler/invalidation.h"
#include "compiler/production.h"
#include "compiler/queue.h"
#include "compiler/x86_64/native_stub.h"
#include "interpreter/interpreter.h"
#include "os/machine.h"
#include "thread/safepoint.h"

#include <unistd.h>

enum {
    WARM_UP_CALLS = 100000,
    // A program that ends within this many calls would not repay even the setting up of the code cache.
    BRIEF_CALLS = 10000,

    // Starter code pays for itself later in a large method, of which a call or a round runs a smaller part.
    MAX_BYTECODES_PER_CALL = 32,

    // An activation gets code for its loop after this many reports. Until then, it may well return and be called again.
    LOOP_REPORTS = 4,

    STRESS_INTERVAL_MICROSECONDS = 500,
};

static int32_t calls_until_warm;

CodeLevel first_code_level(void) { return options.tiered_compilation ? CODE_LEVEL_QUICK : last_code_level(); }

void warm_up_initialize(void) {
    if (!options.use_interpreter) options.background_compilation = false;
    if (options.background_compilation) calls_until_warm = WARM_UP_CALLS;
    method_initial_hotness = options.use_interpreter ? options.quick_threshold : 0;
}

void use_starter_code(void) {
    if (options.tiered_compilation) method_initial_hotness = MINIMUM(method_initial_hotness, options.starter_threshold);
}

static bool uses_starter_code(void) {
    return options.use_interpreter && method_initial_hotness < options.quick_threshold && uses_earlier_runs();
}

void warm_up_begin_program(void) {
    size_t expected_size = uses_starter_code() ? compiler_hooks.expected_code_size() : 0;
    if (!expected_size) return;
    calls_until_warm = 0;
    code_cache_expect(expected_size);
    if (options.background_compilation && os_processor_count() > 1) anticipation_begin();
}

static void deoptimize_constantly(Thread *thread, UNUSED void *context) {
    for (;;) {
        thread_leave_running(thread, THREAD_BLOCKED);
        usleep(STRESS_INTERVAL_MICROSECONDS);
        thread_enter_running(thread);
        deoptimize_all_frames(thread);
    }
}

static void start_stress_thread(void) {
    static bool has_started;
    if (!__atomic_exchange_n(&has_started, true, __ATOMIC_RELAXED))
        start_compiler_thread("Deoptimizer", deoptimize_constantly, NULL);
}

// The interpreter.

static bool runs_once(const Method *method) { return strcmp(method_name(method), "<clinit>") == 0; }

// Starting the compiler costs as much as a few milliseconds of interpreting, so it waits until that much has been done.
static bool is_program_warm(int32_t calls) {
    int32_t remaining = LOAD_RELAXED(&calls_until_warm);
    if (remaining > 0) STORE_RELAXED(&calls_until_warm, remaining - calls);
    if (remaining <= 0 && options.deoptimize_a_lot) start_stress_thread();
    return remaining <= 0;
}

bool report_first_call(Thread *thread, Method *method) {
    if (!uses_starter_code() || !compiler_hooks.is_warm(method) || !restore_starter(thread, method)) return false;
    is_program_warm(options.starter_threshold);
    return true;
}

static void make_native_stub(Thread *thread, Method *method) {
    const void *function = LOAD_ACQUIRE(&method->native_function);
    if (!function) return;
    method->hotness = INT32_MAX;
    if (LOAD_RELAXED(&method->entry) != interpreter_entry) return;
    ARENA_SCOPE(arena);
    CodeImage image;
    generate_native_stub(&arena, method, function, &image);
    install_code(thread, &image);
}

static StarterState starter_state(Method *method) {
    MUTEX_SCOPE(&compiler_lock);
    return method_record(method)->starter;
}

static void compile_starter(Thread *thread, Method *method) {
    mutex_lock(&compiler_lock);
    method_record(method)->starter = STARTER_COMPILED;
    mutex_unlock(&compiler_lock);
    request_compilation(thread, method, CODE_LEVEL_STARTER, NOT_OSR);
}

// Returns whether the method has it now.
static bool seek_starter(Thread *thread, Method *method, bool is_worth_compiling) {
    StarterState state = starter_state(method);
    if (state == STARTER_MAY_BE_SAVED && restore_starter(thread, method)) return true;
    if (state != STARTER_COMPILED && is_worth_compiling && compiler_hooks.can_save()) compile_starter(thread, method);
    return method->code;
}

// Returns whether this is the report at StarterThreshold.
static bool count_interpreted(Method *method) {
    MUTEX_SCOPE(&compiler_lock);
    MethodRecord *record = method_record(method);
    bool is_first = uses_starter_code() && !record->heat && !record->failures;
    method->hotness = options.quick_threshold - (is_first ? options.starter_threshold : 0);
    record->heat = MINIMUM(record->heat + (is_first ? 1 : heat_of_calls(options.quick_threshold)), INT32_MAX);
    return is_first;
}

typedef enum { STAYS_INTERPRETED, IS_LUKEWARM, AWAITS_CODE } Prospect;

static Prospect warm_up(Thread *thread, Method *method) {
    bool is_lukewarm = count_interpreted(method);
    bool may_compile = is_program_warm(is_lukewarm ? options.starter_threshold : options.quick_threshold);
    if (wake_code(method) || runs_once(method))
        return is_lukewarm ? IS_LUKEWARM : may_compile ? AWAITS_CODE : STAYS_INTERPRETED;
    bool is_too_soon = is_lukewarm ? !may_compile : LOAD_RELAXED(&calls_until_warm) > WARM_UP_CALLS - BRIEF_CALLS;
    if (is_too_soon && !(uses_starter_code() && compiler_hooks.is_warm(method)))
        return is_lukewarm ? IS_LUKEWARM : STAYS_INTERPRETED;

    bool is_small = method->info->code_length <= MAX_BYTECODES_PER_CALL * (options.starter_threshold + 1);
    if (uses_starter_code() && seek_starter(thread, method, may_compile && (is_small || !is_lukewarm)))
        return IS_LUKEWARM;
    if (is_lukewarm || !may_compile) return is_lukewarm ? IS_LUKEWARM : STAYS_INTERPRETED;
    if (uses_starter_code())
        request_review(thread, method, NOT_OSR);
    else
        request_compilation(thread, method, first_code_level(), NOT_OSR);
    return AWAITS_CODE;
}

bool report_hot_method(Thread *thread, Method *method) {
    if (!method_is_native(method)) return warm_up(thread, method) == STAYS_INTERPRETED;
    method->hotness = options.quick_threshold;
    if (is_program_warm(options.starter_threshold)) make_native_stub(thread, method);
    return false;
}

const void *report_hot_loop(Thread *thread, Method *method, uint32_t bci) {
    if (warm_up(thread, method) == STAYS_INTERPRETED) return NULL;
    const void *entry = find_loop_entry(method, bci, CODE_LEVEL_NONE);
    if (entry || !options.use_on_stack_replacement || !has_looped_long(method, LOOP_REPORTS) || !is_program_warm(0))
        return entry;
    request_compilation(thread, method, first_code_level(), (int32_t)bci);
    return find_loop_entry(method, bci, CODE_LEVEL_NONE);
}

// Starter code.

typedef struct {
    bool is_due, is_warm;
} StarterReport;

static StarterReport count_in_starter(Method *method, bool is_loop) {
    MUTEX_SCOPE(&compiler_lock);
    MethodRecord *record = method_record(method);
    uint32_t counted = record->interval ? record->interval : first_starter_interval(method);
    record->heat = MINIMUM(record->heat + counted, INT32_MAX);
    bool is_due = record->heat >= record->due_heat;
    // The next review comes when the heat has grown by half.
    uint32_t interval = is_due ? MAXIMUM(record->heat / 2, FIRST_REVIEW_HEAT) : record->due_heat - record->heat;
    method->hotness = (int32_t)(record->interval = is_due && is_loop ? MINIMUM(interval, REPORT_INTERVAL) : interval);
    return (StarterReport){is_due, record->heat >= heat_of_calls(options.quick_threshold)};
}

static bool has_better_code(const Method *method) {
    const Code *code = method_code(method);
    return code && code->level > CODE_LEVEL_STARTER;
}

void report_from_starter(Thread *thread, Method *method, int32_t bci) {
    StarterReport report = count_in_starter(method, bci != NOT_OSR);
    // Only a method with saved full code reports before it is warm, and that shows the program to be worth a compiler.
    if (!report.is_due || !is_program_warm(report.is_warm ? options.quick_threshold : WARM_UP_CALLS)) return;
    if (bci != NOT_OSR && report.is_warm && has_better_code(method) && has_looped_long(method, LOOP_REPORTS))
        request_compilation(thread, method, first_code_level(), bci);
    else
        request_review(thread, method, bci);
}
