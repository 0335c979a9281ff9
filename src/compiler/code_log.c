#include "compiler/code_log.h"

#include "base/log.h"
#include "base/options.h"
#include "model/method.h"
#include "os/mutex.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

typedef struct {
    char text[640];
} Title;

// As in "full java.lang.String::hashCode @12".
static Title title_of(const Method *method, CodeLevel level, int32_t osr_bci) {
    static const char *const level_names[] = {"native", "quick", "full"};
    Title title;
    int length = snprintf(title.text, sizeof title.text, "%s %s::%.100s", level_names[level],
                          external_name(method->holder).text, method_name(method));
    if (osr_bci != NOT_OSR) snprintf(title.text + length, sizeof title.text - (size_t)length, " @%d", osr_bci);
    return title;
}

static Title code_title(const Code *code) { return title_of(code->method, code->level, code->osr_bci); }

void log_compilation(const Compilation *compilation, const Code *code, int64_t nanoseconds) {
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

// perf fixes the file's name. Since that is in a shared directory, an existing file is never written through.
static int open_perf_map(void) {
    char path[64];
    snprintf(path, sizeof path, "/tmp/perf-%d.map", (int)getpid());
    unlink(path);
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC, 0644);
    if (file < 0) log_warning("Cannot create %s: %m", path);
    return file;
}

void log_new_code(const Code *code, uint32_t instruction_size) {
    static Mutex lock;
    static bool is_opened;
    static int file;
    if (!options.write_perf_map) return;
    MUTEX_SCOPE(&lock);
    if (!is_opened) file = open_perf_map();
    is_opened = true;
    if (file >= 0) dprintf(file, "%x %x %s\n", low_address(code_entry(code)), instruction_size, code_title(code).text);
}

void log_retired_code(const Code *code, const char *cause) {
    LOG(LOG_COMPILATION, "%5u %s retired: %s", code->id, code_title(code).text, cause);
}

void log_deoptimization(const Code *code, const Method *method, uint32_t bci, TrapReason reason) {
    LOG(LOG_DEOPTIMIZATION, "%5u %s: %s at %s::%s @%u", code->id, code_title(code).text, trap_reason_text(reason),
        external_name(method->holder).text, method_name(method), bci);
}
