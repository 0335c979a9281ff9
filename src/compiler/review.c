#include "compiler/review.h"

#include "base/options.h"
#include "compiler/installation.h"
#include "compiler/production.h"
#include "compiler/queue.h"

enum {
    // A method gets full code once it has had this share of FullThreshold in this run, and as much in earlier ones.
    RECURRING_SHARE = 4,
    // Another profile is collected of a method that does this many times as much as its saved profile shows.
    GROWTH = 2,
};

typedef struct {
    CodeLevel level;
    int64_t due_heat;
} Step;

static Step next_step(Method *method, bool needs_profile) {
    SavedHeat saved;
    if (needs_profile || !uses_earlier_runs() || !compiler_hooks.recall_heat(method, &saved))
        return (Step){CODE_LEVEL_QUICK, 0};
    int64_t recurring = heat_of_calls(options.full_threshold) / RECURRING_SHARE;
    if (saved.heat >= recurring && saved.entry_count > 1) return (Step){CODE_LEVEL_FULL, recurring};
    return (Step){CODE_LEVEL_QUICK, GROWTH * (heat_of_calls(options.quick_threshold) + MINIMUM(saved.heat, recurring))};
}

static MethodRecord copy_of_record(Method *method) {
    MUTEX_SCOPE(&compiler_lock);
    return *method_record(method);
}

static void keep_quiet(Method *method, int64_t due_heat) {
    MUTEX_SCOPE(&compiler_lock);
    method_record(method)->due_heat = (uint32_t)MINIMUM(due_heat, INT32_MAX);
}

void review_method(Thread *thread, Method *method, int32_t bci) {
    MethodRecord record = copy_of_record(method);
    bool is_warm = record.heat >= heat_of_calls(options.quick_threshold);
    Restoration whole = restore_method(thread, method, last_code_level(), NOT_OSR);
    Restoration loop =
        bci != NOT_OSR && is_warm ? restore_method(thread, method, last_code_level(), bci) : RESTORATION_NONE;
    if (whole == RESTORATION_DONE || loop == RESTORATION_DONE || !is_warm) return;

    // By this heat a run without a cache would have compiled full code for itself.
    bool waits = (whole == RESTORATION_NOT_YET || loop == RESTORATION_NOT_YET) &&
                 record.heat < heat_of_calls(options.full_threshold);
    const MethodProfile *profile = LOAD_ACQUIRE(&method->profile);
    Step step = next_step(method, record.has_lost_bet || (profile && profile->is_filled));
    if (!waits && record.heat >= step.due_heat) {
        request_compilation(thread, method, step.level, NOT_OSR);
        return;
    }
    if (!waits && !compiler_hooks.is_hot(method)) keep_quiet(method, step.due_heat);
    if (!wake_code(method)) produce_code(thread, method, CODE_LEVEL_STARTER, NOT_OSR);
}
