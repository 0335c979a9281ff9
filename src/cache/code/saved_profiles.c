//     record: heat, entry count, whether full code has failed, whether there are counts, traps, 0, counts
//     trap:   its reason, bci
//     counts: the data of each site, with a class as 0 for none, MIXED_CLASSES, or SOME_CLASS and its place
#include "cache/code/saved_profiles.h"

#include "base/log.h"
#include "base/memory.h"
#include "base/options.h"
#include "cache/code/additions.h"
#include "cache/code/class_names.h"
#include "cache/code/keys.h"
#include "model/loader.h"
#include "store/store.h"

enum { SOME_CLASS = MIXED_CLASSES + 1 };

typedef struct {
    uint8_t *bytes;
    SavedHeat heat;
    bool has_failed, is_filled;
    StreamReader traps, counts;
} SavedProfile;

static void close_saved(SavedProfile *saved) { free(saved->bytes); }

#define SAVED_SCOPE(name, method) __attribute__((cleanup(close_saved))) SavedProfile name = open_saved(method)

// Has no bytes if there is none.
static SavedProfile open_saved(const Method *method) {
    size_t size;
    SavedProfile saved = {.bytes = store_load(STORE_PROFILE, key_for(method, KEY_PROFILE), &size)};
    if (!saved.bytes) return saved;
    StreamReader stream = {.next = saved.bytes, .end = saved.bytes + size};
    saved.heat.heat = (uint32_t)take_number(&stream);
    saved.heat.entry_count = (uint32_t)take_number(&stream);
    saved.has_failed = take_number(&stream);
    saved.is_filled = take_number(&stream);
    saved.traps = stream;
    while (take_number(&stream)) take_number(&stream);
    saved.counts = stream;
    return saved;
}

bool recall_heat(const Method *method, SavedHeat *heat) {
    SAVED_SCOPE(saved, method);
    *heat = saved.heat;
    return saved.is_filled;
}

// Returns their number.
static uint32_t add_traps(Method *method, const SavedProfile *saved) {
    uint32_t count = 0;
    StreamReader stream = saved->traps;
    for (uint64_t reason; (reason = take_number(&stream)); count++)
        profile_record_trap(method, (uint32_t)take_number(&stream), (TrapReason)reason);
    return count;
}

void recall_traps(Method *method) {
    SAVED_SCOPE(saved, method);
    add_traps(method, &saved);
}

// ---- Adding saved counts to those of this run

typedef struct {
    StreamReader stream;
    Loader *viewer;
    bool halves;   // So that what a program does now can outweigh what it did in any number of runs before.
    bool is_news;  // This run has seen something that the earlier ones had not.
} Merger;

static uint32_t saturated_sum(uint32_t left, uint32_t right) { return left + right < left ? UINT32_MAX : left + right; }

static uint32_t take_count(Merger *merger) {
    uint64_t count = take_number(&merger->stream);
    return (uint32_t)(merger->halves ? (count + 1) / 2 : count);
}

static void merge_count(Merger *merger, uint32_t *count) {
    uint32_t saved = take_count(merger);
    merger->is_news |= *count && !saved;
    *count = saturated_sum(*count, saved);
}

// A class that is not loaded counts as none, as it would in a run without a saved profile.
static LowAddress take_class(Merger *merger) {
    uint64_t form = take_number(&merger->stream);
    return form == SOME_CLASS ? low_address(take_place(&merger->stream, merger->viewer)) : (LowAddress)form;
}

static void merge_argument(Merger *merger, ArgumentProfile *argument) {
    LowAddress saved = take_class(merger), merged = !*argument                     ? saved
                                                    : !saved || saved == *argument ? *argument
                                                                                   : MIXED_CLASSES;
    merger->is_news |= merged != saved;
    *argument = merged;
}

static void merge_types(Merger *merger, TypeProfile *types) {
    TypeProfile merged = {0};
    for (int row = 0; row < PROFILED_CLASSES; row++) {
        LowAddress class = take_class(merger);
        uint32_t count = take_count(merger);
        if (class) type_profile_add(&merged, class, count);
    }
    merged.other_count = take_count(merger);
    bool was_complete = !merged.other_count;
    for (int row = 0; row < PROFILED_CLASSES; row++)
        if (types->rows[row].class)
            merger->is_news |=
                !type_profile_add(&merged, types->rows[row].class, types->rows[row].count) && was_complete;
    merger->is_news |= types->other_count && was_complete;
    merged.other_count = saturated_sum(merged.other_count, types->other_count);
    *types = merged;
}

// Returns whether `profile` had something new.
static bool add_counts(MethodProfile *profile, const SavedProfile *saved) {
    Merger merger = {.stream = saved->counts,
                     .viewer = profile->method->holder->loader->named,
                     .halves = profile->is_filled && saved->heat.heat >= heat_of_calls(options.full_threshold)};
    profile->is_filled = true;
    profile->entry_count = saturated_sum(profile->entry_count, saved->heat.entry_count >> merger.halves);
    for (ProfileCursor site = profile_cursor(profile); profile_next(&site);) {
        if (site.types) merge_types(&merger, site.types);
        for (uint32_t index = 0; index < site.count; index++)
            (site.are_classes ? merge_argument : merge_count)(&merger, &site.cells[index]);
    }
    return merger.is_news;
}

MethodProfile *recall_counts(Method *method, Arena *arena) {
    SAVED_SCOPE(saved, method);
    add_traps(method, &saved);
    if (!saved.is_filled) return NULL;
    MethodProfile *profile = profile_copy(method, arena);
    add_counts(profile, &saved);
    if (saved.has_failed && !profile->deoptimization_count) profile->deoptimization_count = 1;
    return profile;
}

// ---- Saving

static void put_class(Text *record, LowAddress class) {
    put_number(record, MINIMUM(class, SOME_CLASS));
    if (class >= SOME_CLASS) put_place(record, low_pointer(class));
}

static void put_counts(Text *record, MethodProfile *profile) {
    for (ProfileCursor site = profile_cursor(profile); profile_next(&site);) {
        for (int row = 0; site.types && row < PROFILED_CLASSES; row++) {
            put_class(record, site.types->rows[row].class);
            put_number(record, site.types->rows[row].count);
        }
        if (site.types) put_number(record, site.types->other_count);
        for (uint32_t index = 0; index < site.count; index++)
            site.are_classes ? put_class(record, site.cells[index]) : put_number(record, site.cells[index]);
    }
}

// What was unresolved here may be resolved in time in another run. Returns the number of traps.
static uint32_t put_traps(Text *record, const MethodProfile *profile) {
    uint32_t count = 0;
    for (const Trap *trap = profile->traps; trap; trap = trap->next) {
        if (trap->reason == TRAP_UNRESOLVED) continue;
        put_number(record, trap->reason);
        put_number(record, trap->bci);
        count++;
    }
    put_number(record, TRAP_NONE);
    return count;
}

// More of the same is news only while it doubles a profile that is still thin.
static bool save_profile(MethodProfile *live, Text *record) {
    Method *method = live->method;
    SAVED_SCOPE(saved, method);
    ARENA_SCOPE(arena);
    uint32_t known_trap_count = add_traps(method, &saved), live_heat = live->is_filled ? profile_heat(live) : 0;
    bool is_news = live->is_filled && (!saved.is_filled || live_heat > saved.heat.heat) &&
                   saved.heat.heat < heat_of_calls(options.full_threshold);
    MethodProfile *profile = saved.is_filled ? profile_copy(method, &arena) : live;
    if (saved.is_filled) is_news |= add_counts(profile, &saved);

    record->length = 0;
    put_number(record, profile->is_filled ? profile_heat(profile) : 0);
    put_number(record, profile->entry_count);
    put_number(record, saved.has_failed || profile->deoptimization_count);
    put_number(record, profile->is_filled);
    is_news |= put_traps(record, profile) > known_trap_count;
    if (!is_news) return false;
    if (profile->is_filled) put_counts(record, profile);
    add_record(STORE_PROFILE, key_for(method, KEY_PROFILE), record->characters, record->length, false);
    return true;
}

void save_profiles(void) {
    TEXT_SCOPE(record);
    uint32_t count = 0;
    FOR_EACH_PROFILE(profile) count += save_profile(profile, &record);
    LOG(LOG_SAVED_CODE, "total of profiles: %u saved", count);
}
