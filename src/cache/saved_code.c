#include "cache/saved_code.h"

#include "base/hash.h"
#include "base/log.h"
#include "base/options.h"
#include "cache/archive.h"
#include "cache/class_names.h"
#include "cache/configuration.h"
#include "cache/record.h"
#include "model/method.h"
#include "runtime/properties.h"

#include <pthread.h>

static Archive archive;
static bool is_open;

typedef enum { RESTORED, REFUSED, MISSING, SAVED, NOT_SAVED, EVENT_COUNT } Event;

static const char *const event_texts[] = {"restored", "refused", "missing", "saved", "not saved"};
static uint32_t event_counts[CODE_LEVEL_FULL + 1][EVENT_COUNT];

// ---- The log

static const char *level_text(CodeLevel level) { return level == CODE_LEVEL_FULL ? "full" : "quick"; }

// As in "restored full int java.lang.String.hashCode() @12: ...".
PRINTF_LIKE(3) static void report(Event event, const Compilation *compilation, const char *format, ...) {
    if (!log_is_enabled(LOG_SAVED_CODE)) return;
    __atomic_add_fetch(&event_counts[compilation->level][event], 1, __ATOMIC_RELAXED);
    TEXT_SCOPE(line);
    text_printf(&line, "%s %s %s", event_texts[event], level_text(compilation->level),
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
    report(REFUSED, compilation, "%s%s%s%s", obstacles[refusal.obstacle], facts[refusal.fact],
           refusal.class_name ? ": " : "", refusal.class_name ? external_name_of(refusal.class_name).text : "");
}

static void report_totals(CodeLevel level) {
    TEXT_SCOPE(line);
    for (Event event = 0; event < EVENT_COUNT; event++)
        text_printf(&line, "%s%u %s", event ? ", " : "", LOAD_RELAXED(&event_counts[level][event]), event_texts[event]);
    LOG(LOG_SAVED_CODE, "total of %s code: %s", level_text(level), text_string(&line));
}

// ---- The archive

// Each main class or jar has its own, so that a process reads and writes only what it is likely to use.
static void open_archive(void) {
    const char *command = property_get("sun.java.command");
    AUTO_FREE char *configuration = describe_configuration();
    AUTO_FREE char *name = checked_format("code of %.*s with %s", command ? (int)strcspn(command, " ") : 0,
                                          command ? command : "", configuration);
    archive_open(&archive, name);
    STORE_RELEASE(&is_open, true);
    LOG(LOG_SAVED_CODE, "read %u records, the %s", archive.count, name);
}

// By the class's locator, not its fingerprint, so that a changed class is told from a new one and displaces its old
// code.
static uint64_t key_of(const Compilation *compilation) {
    const Method *method = compilation->method;
    uint64_t task = (uint64_t)(uint32_t)compilation->osr_bci << 32 | compilation->level;
    return hash_combine(hash_combine(class_name_of(method->holder).locator, method->hash), task);
}

static bool try_version(Compilation *compilation, Version *version, Refusal *first_refusal) {
    const Compilation untouched = *compilation;
    Refusal refusal = replay_record(compilation, version->bytes, version->size);
    if (!refusal.obstacle && archive_claim(&archive, version, compilation->method)) return true;
    if (!first_refusal->obstacle) *first_refusal = refusal;
    release_known_objects(compilation);
    *compilation = untouched;
    return false;
}

bool restore_code(Compilation *compilation) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_archive);

    Refusal refusal = {0};
    Version *first = archive_find(&archive, key_of(compilation));
    for (Version *version = first; version; version = archive_next(&archive, version)) {
        const Method *user = LOAD_RELAXED(&version->user);
        if (user == compilation->method) break;
        if (user || !try_version(compilation, version, &refusal)) continue;
        report(RESTORED, compilation, "%u bytes, %u bytecodes inlined", version->size, compilation->inlined_bytes);
        return true;
    }
    if (refusal.obstacle)
        report_refusal(compilation, refusal);
    else
        report(MISSING, compilation, first ? "its saved code has been used" : "it has no saved code");
    return false;
}

void save_code(const Compilation *compilation) {
    TEXT_SCOPE(record);
    if (!write_record(&record, compilation))
        report(NOT_SAVED, compilation, "it refers to something that has no name");
    else if (!archive_add(&archive, key_of(compilation), record.characters, record.length))
        report(NOT_SAVED, compilation, "the archive is full");
    else
        report(SAVED, compilation, "%zu bytes, %u bytecodes inlined", record.length, compilation->inlined_bytes);
}

void write_saved_code(void) {
    if (!LOAD_ACQUIRE(&is_open)) return;
    report_totals(CODE_LEVEL_QUICK);
    report_totals(CODE_LEVEL_FULL);
    if (!archive_write(&archive))
        LOG(LOG_SAVED_CODE, "cannot write to %s, or it is not private to this user", options.saved_code_directory);
}
