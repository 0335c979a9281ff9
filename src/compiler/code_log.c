#include "compiler/code_log.h"

#include "base/log.h"
#include "model/method.h"
#include "os/mutex.h"

#include <stdio.h>

static Title title_of(const Method *method, CodeLevel level, int32_t osr_bci) {
    Title title;
    int length = snprintf(title.text, sizeof title.text, "%s %s::%.100s", code_level_name(level),
                          external_name(method->holder).text, method_name(method));
    if (osr_bci != NOT_OSR) snprintf(title.text + length, sizeof title.text - (size_t)length, " @%d", osr_bci);
    return title;
}

Title code_title(const Code *code) { return title_of(code->method, code->level, code->osr_bci); }

static Mutex statistics_lock;
static CodeStatistics statistics;

CodeStatistics code_statistics(void) {
    MUTEX_SCOPE(&statistics_lock);
    return statistics;
}

static void count_compilation(const Compilation *compilation, const Code *code) {
    MUTEX_SCOPE(&statistics_lock);
    CompilationTally *tally = code ? &statistics.installed : &statistics.failed;
    const Method *method = compilation->method;
    tally->count++;
    tally->last_is_for_loop = compilation->osr_bci != NOT_OSR;
    tally->last_bytecode_size = method->info ? method->info->code_length : 0;
    (void)snprintf(tally->last_method, sizeof tally->last_method, "%s %s", method->holder->name, method_name(method));
}

void log_compilation(const Compilation *compilation, const Code *code, int64_t nanoseconds) {
    if (compilation->level != CODE_LEVEL_STARTER) count_compilation(compilation, code);
    if (!log_is_enabled(LOG_COMPILATION)) return;
    Title title = title_of(compilation->method, compilation->level, compilation->osr_bci);
    if (!code) {
        log_line(LOG_COMPILATION, "    - %s skipped: %s", title.text,
                 compilation->bailout ? bailout_text(compilation->bailout) : "it could not be installed");
        return;
    }
    log_line(LOG_COMPILATION, "%5u %s: %u bytecodes + %u inlined, %u bytes of code + %u of tables, %ld us", code->id,
             title.text, (unsigned)compilation->method->info->code_length, compilation->inlined_bytes,
             compilation->image.instruction_size, code->size - compilation->image.instruction_size,
             (long)(nanoseconds / 1000));
}

void log_retired_code(const Code *code, const char *cause) {
    LOG(LOG_COMPILATION, "%5u %s retired: %s", code->id, code_title(code).text, cause);
    MUTEX_SCOPE(&statistics_lock);
    statistics.invalidated++;
}

void log_deoptimization(const Code *code, const Method *method, uint32_t bci, TrapReason reason) {
    LOG(LOG_DEOPTIMIZATION, "%5u %s: %s at %s::%s @%u", code->id, code_title(code).text, trap_reason_text(reason),
        external_name(method->holder).text, method_name(method), bci);
}
