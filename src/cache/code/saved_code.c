#include "cache/code/saved_code.h"

#include "base/hash.h"
#include "base/log.h"
#include "cache/code/additions.h"
#include "cache/code/keys.h"
#include "cache/code/record.h"
#include "cache/code/saved_profiles.h"
#include "cache/code/versions.h"
#include "compiler/method_record.h"
#include "model/loader.h"
#include "store/store.h"

// A method whose constants have differed from those of this many versions is taken to get new ones in every run.
enum { MAX_OTHER_ANSWERS = 2 };

// ---- The log

typedef enum { RESTORED, WAITING, REFUSED, SAVED, NOT_SAVED, EVENT_COUNT } Event;

static const char *const event_texts[] = {"restored", "waiting", "refused", "saved", "not saved"};
static uint32_t event_counts[CODE_LEVEL_COUNT][EVENT_COUNT];

// As in "restored full int java.lang.String.hashCode() @12: ...".
PRINTF_LIKE(3) static void report(Event event, const Compilation *compilation, const char *format, ...) {
    if (!log_is_enabled(LOG_SAVED_CODE)) return;
    __atomic_add_fetch(&event_counts[compilation->level][event], 1, __ATOMIC_RELAXED);
    TEXT_SCOPE(line);
    text_printf(&line, "%s %s %s", event_texts[event], code_level_name(compilation->level),
                method_external_name(compilation->method).text);
    if (compilation->osr_bci != NOT_OSR) text_printf(&line, " @%d", compilation->osr_bci);
    text_append(&line, ": ");
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&line, format, arguments);
    va_end(arguments);
    log_line(LOG_SAVED_CODE, "%s", text_string(&line));
}

static void report_refusal(const Compilation *compilation, Refusal refusal) {
#define AS_TEXT(name, text) text,
#define AS_NAME(kind, subject, operand, member) " at " #kind,
    static const char *const obstacles[] = {OBSTACLES(AS_TEXT)}, *const facts[] = {FACT_KINDS(AS_NAME) ""};
    if (!log_is_enabled(LOG_SAVED_CODE)) return;
    report(may_pass(refusal.obstacle) ? WAITING : REFUSED, compilation, "%s%s%s%s", obstacles[refusal.obstacle],
           facts[refusal.fact], refusal.class_name ? ": " : "",
           refusal.class_name ? external_name_of(refusal.class_name).text : "");
}

static void report_totals(CodeLevel level) {
    TEXT_SCOPE(line);
    for (Event event = 0; event < EVENT_COUNT; event++)
        text_printf(&line, "%s%u %s", event ? ", " : "", event_counts[level][event], event_texts[event]);
    LOG(LOG_SAVED_CODE, "total of %s code: %s", code_level_name(level), text_string(&line));
}

// ---- Restoring

// If there is an obstacle, the compilation is as it was.
static Obstacle try_record(Compilation *compilation, const StoreRecord *record) {
    uint8_t *bytes = arena_allocate(compilation->arena, record->size);
    if (!store_read(record, bytes)) return OBSTACLE_MALFORMED;
    Refusal refusal = replay_record(compilation, bytes, record->size);
    if (!refusal.obstacle) {
        report(RESTORED, compilation, "%zu bytes, %u bytecodes inlined", record->size, compilation->inlined_bytes);
        return OBSTACLE_NONE;
    }
    report_refusal(compilation, refusal);
    compilation_reset(compilation);
    return refusal.obstacle;
}

static Restoration outcome_of(Obstacle obstacle) {
    return !obstacle ? RESTORATION_DONE : may_pass(obstacle) ? RESTORATION_NOT_YET : RESTORATION_NONE;
}

bool is_known_to_be_warm(const Method *method) {
    StoreRecord record;
    return has_added_records() && store_find_in(STORE_PROGRAM, STORE_CODE, key_for(method, KEY_STARTER), &record);
}

static Restoration restore_starter(Compilation *compilation) {
    uint64_t key = key_for(compilation->method, KEY_STARTER);
    StoreRecord record;
    bool is_known = store_find_in(STORE_PROGRAM, STORE_CODE, key, &record);
    if ((!is_known || !record.size) && !store_find_in(STORE_BOOT, STORE_CODE, key, &record)) return RESTORATION_NONE;
    Obstacle obstacle = try_record(compilation, &record);
    if (!obstacle && !is_known && !store_is_making_boot_image()) add_record(STORE_CODE, key, "", 0, false);
    return outcome_of(obstacle);
}

static uint16_t spent_versions(Method *method) {
    MUTEX_SCOPE(&compiler_lock);
    return method_record(method)->spent_versions;
}

// A version that has been used has outgrown all that follow it.
static void spend_version(const Compilation *compilation, const Versions *versions, uint32_t index, Obstacle obstacle) {
    MUTEX_SCOPE(&compiler_lock);
    MethodRecord *record = method_record(compilation->method);
    for (uint32_t spent = index; spent < (obstacle ? index + 1 : versions->count); spent++)
        if (versions->items[spent].osr_bci == compilation->osr_bci) record->spent_versions |= (uint16_t)(1u << spent);
    record->other_answer_count += obstacle == OBSTACLE_OTHER_ANSWER;
}

static Restoration restore_version(Compilation *compilation) {
    Versions versions = read_versions(compilation->method);
    uint32_t spent = versions.count ? spent_versions(compilation->method) : 0;
    Restoration outcome = RESTORATION_NONE;
    for (uint32_t index = 0; index < versions.count; index++) {
        Version version = versions.items[index];
        if (version.osr_bci != compilation->osr_bci || (spent >> index & 1)) continue;
        StoreRecord record;
        Obstacle obstacle =
            store_find(STORE_CODE, version.key, &record) ? try_record(compilation, &record) : OBSTACLE_MALFORMED;
        if (may_pass(obstacle)) {
            outcome = RESTORATION_NOT_YET;
            continue;
        }
        spend_version(compilation, &versions, index, obstacle);
        if (obstacle) continue;
        list_version(compilation->method, version, false);
        return RESTORATION_DONE;
    }
    return outcome;
}

Restoration restore_code(Compilation *compilation) {
    return compilation->level == CODE_LEVEL_STARTER ? restore_starter(compilation) : restore_version(compilation);
}

// ---- Saving

static bool has_unsteady_constants(Method *method) {
    MUTEX_SCOPE(&compiler_lock);
    return method_record(method)->other_answer_count >= MAX_OTHER_ANSWERS;
}

static void store_record(const Compilation *compilation, const Text *record) {
    const Method *method = compilation->method;
    if (compilation->level == CODE_LEVEL_STARTER) {
        add_record(STORE_CODE, key_for(method, KEY_STARTER), record->characters, record->length,
                   method->holder->loader->named->trusted);
        return;
    }
    uint64_t key = hash_combine(key_for(method, KEY_VERSIONS) + (uint32_t)compilation->osr_bci,
                                hash_bytes(record->characters, record->length));
    add_record(STORE_CODE, key, record->characters, record->length, false);
    list_version(method, (Version){key, compilation->osr_bci}, true);
}

void save_code(const Compilation *compilation) {
    bool is_starter = compilation->level == CODE_LEVEL_STARTER;
    if (!store_is_writable() || (store_is_making_boot_image() && !is_starter)) return;
    TEXT_SCOPE(record);
    if (!is_starter && has_unsteady_constants(compilation->method)) {
        report(NOT_SAVED, compilation, "its constants differ from run to run");
    } else if (!write_record(&record, compilation)) {
        report(NOT_SAVED, compilation, "it refers to something that has no name");
    } else {
        store_record(compilation, &record);
        report(SAVED, compilation, "%zu bytes, %u bytecodes inlined", record.length, compilation->inlined_bytes);
    }
}

void write_saved_code(void) {
    if (!uses_earlier_runs()) return;
    report_totals(CODE_LEVEL_STARTER);
    report_totals(last_code_level());
    if (!store_is_writable() || store_is_making_boot_image()) return;
    save_profiles();
    save_code_size();
}
