#include "compiler/perf_map.h"

#include "base/log.h"
#include "base/options.h"
#include "base/printable.h"
#include "compiler/code_log.h"
#include "compiler/installation.h"
#include "os/file.h"

#include <fcntl.h>
#include <unistd.h>

// perf fixes the file's name. Since that is in a shared directory, an existing file is never written through.
static int create_map(void) {
    AUTO_FREE char *path = checked_format("/tmp/perf-%d.map", (int)getpid());
    unlink(path);
    return open(path, O_WRONLY | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC, 0644);
}

static void append_line(Text *text, const Code *code) {
    text_printf(text, "%x %x ", low_address(code_entry(code)), code->sites);
    text_append_printable(text, code_title(code).text);
    text_append_char(text, '\n');
}

void perf_map_add(const Code *code) {
    static Mutex lock;
    static bool is_created;
    static int file;
    if (!options.write_perf_map) return;
    MUTEX_SCOPE(&lock);
    if (!is_created && (file = create_map()) < 0) log_warning("Cannot create the map for perf: %m");
    is_created = true;
    TEXT_SCOPE(line);
    append_line(&line, code);
    if (file >= 0) os_write_all(file, text_string(&line), line.length);
}

static void append_installed(Code *code, void *text) { append_line(text, code); }

bool perf_map_rewrite(void) {
    if (options.write_perf_map) return true;  // It has every line already.
    TEXT_SCOPE(lines);
    mutex_lock(&compiler_lock);
    visit_installed_code(append_installed, &lines);
    mutex_unlock(&compiler_lock);
    AUTO_CLOSE int file = create_map();
    return file >= 0 && os_write_all(file, text_string(&lines), lines.length);
}
