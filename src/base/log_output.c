#include "base/log_output.h"

#include "base/log.h"
#include "base/memory.h"
#include "base/option_text.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

// In the order in which they are written, each with its two names.
#define DECORATIONS(DECORATION)                     \
    DECORATION(TIME, "time", "t")                   \
    DECORATION(UTC_TIME, "utctime", "utc")          \
    DECORATION(UPTIME, "uptime", "u")               \
    DECORATION(TIME_MILLIS, "timemillis", "tm")     \
    DECORATION(UPTIME_MILLIS, "uptimemillis", "um") \
    DECORATION(TIME_NANOS, "timenanos", "tn")       \
    DECORATION(UPTIME_NANOS, "uptimenanos", "un")   \
    DECORATION(HOST_NAME, "hostname", "hn")         \
    DECORATION(PROCESS, "pid", "p")                 \
    DECORATION(THREAD, "tid", "ti")                 \
    DECORATION(LEVEL, "level", "l")                 \
    DECORATION(TAGS, "tags", "tg")

#define AS_ENUMERATOR(constant, name, short_name) constant,
typedef enum { DECORATIONS(AS_ENUMERATOR) DECORATION_COUNT } Decoration;

#define AS_NAMES(constant, name, short_name) {name, short_name},
static const char *const decoration_names[][2] = {DECORATIONS(AS_NAMES)};

enum { MILLION = 1000000, BILLION = 1000000000, MOST_FILES = 1000 };

// Decorations.

bool log_output_decorate(LogOutput *output, const char *decorators) {
    AUTO_FREE char *copy = checked_strdup(decorators);
    output->decorations = 0;
    for (char *rest = strcasecmp(copy, "none") ? copy : NULL, *name; (name = strsep(&rest, ","));) {
        Decoration found = 0;
        while (found < DECORATION_COUNT && strcasecmp(name, decoration_names[found][0]) != 0 &&
               strcasecmp(name, decoration_names[found][1]) != 0)
            found++;
        if (found == DECORATION_COUNT) {
            log_error("Invalid decorator '%s'.", name);
            return false;
        }
        output->decorations |= 1U << found;
    }
    return true;
}

static int64_t read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * BILLION + now.tv_nsec;
}

static void append_date(Text *text, const char *format, int64_t nanoseconds, bool is_local) {
    time_t seconds = nanoseconds / BILLION;
    struct tm parts;
    char date[64];
    text_append_bytes(text, date,
                      strftime(date, sizeof date, format, (is_local ? localtime_r : gmtime_r)(&seconds, &parts)));
}

static void append_decoration(Text *line, Decoration decoration, const char *tags, int64_t uptime) {
    char host[256] = "";
    int64_t now = read_clock(decoration == TIME_NANOS ? CLOCK_MONOTONIC : CLOCK_REALTIME);
    switch (decoration) {
    case TIME:
    case UTC_TIME:
        append_date(line, "%FT%T", now, decoration == TIME);
        text_printf(line, ".%03d", (int)(now % BILLION / MILLION));
        append_date(line, "%z", now, decoration == TIME);
        break;
    case UPTIME: text_printf(line, "%.3fs", (double)uptime / BILLION); break;
    case TIME_MILLIS: text_printf(line, "%" PRId64 "ms", now / MILLION); break;
    case UPTIME_MILLIS: text_printf(line, "%" PRId64 "ms", uptime / MILLION); break;
    case TIME_NANOS: text_printf(line, "%" PRId64 "ns", now); break;
    case UPTIME_NANOS: text_printf(line, "%" PRId64 "ns", uptime); break;
    case HOST_NAME: text_append(line, gethostname(host, sizeof host - 1) == 0 ? host : ""); break;
    case PROCESS: text_printf(line, "%d", getpid()); break;
    case THREAD: text_printf(line, "%d", gettid()); break;
    case LEVEL: text_append(line, "info"); break;
    default: text_append(line, tags);
    }
}

// Files.

// Renames the file to the first of path.0, path.1 and so on that does not exist, or else to the oldest.
static bool archive(const LogOutput *output) {
    int digits = snprintf(NULL, 0, "%zu", output->file_count - 1);
    AUTO_FREE char *chosen = NULL;
    int64_t oldest = INT64_MAX;
    for (size_t number = 0; number < output->file_count && oldest; number++) {
        AUTO_FREE char *name = checked_format("%s.%0*zu", output->path, digits, number);
        struct stat status;
        int64_t time = stat(name, &status) == 0 ? status.st_mtim.tv_sec * BILLION + status.st_mtim.tv_nsec : 0;
        if (time >= oldest) continue;
        oldest = time;
        free(chosen);
        chosen = checked_strdup(name);
    }
    return chosen && rename(output->path, chosen) == 0;
}

// If no new file can be had, the lines go on into the old one.
static void rotate(LogOutput *output) {
    output->written = 0;
    FILE *next = archive(output) ? fopen(output->path, "we") : NULL;
    if (!next) return;
    dup3(fileno(next), fileno(output->file), O_CLOEXEC);
    fclose(next);
}

static bool apply_settings(LogOutput *output, const char *settings) {
    AUTO_FREE char *copy = checked_strdup(settings);
    for (char *rest = copy, *value; (value = strsep(&rest, ","));) {
        const char *key = strsep(&value, "=");
        size_t *field = !strcmp(key, "filecount")  ? &output->file_count
                        : !strcmp(key, "filesize") ? &output->file_size
                                                   : NULL;
        if (field && value && parse_size(value, field) && output->file_count <= MOST_FILES) continue;
        log_error("Invalid log output option '%s': write filecount=<0 to %d> or filesize=<bytes>.", key, MOST_FILES);
        return false;
    }
    return true;
}

static char *expand_name(const char *name) {
    Text path = {0};
    for (const char *next = name; *next; next++) {
        if (next[0] == '%' && (next[1] == 'p' || next[1] == 't')) {
            if (*++next == 'p')
                text_printf(&path, "%d", getpid());
            else
                append_date(&path, "%F_%H-%M-%S", read_clock(CLOCK_REALTIME), true);
        } else if (*next != '"') {
            text_append_char(&path, *next);
        }
    }
    return text_take(&path);
}

bool log_output_open(LogOutput *output, const char *name, const char *settings) {
    *output = (LogOutput){.decorations = 1 << UPTIME | 1 << LEVEL | 1 << TAGS, .file_count = 5, .file_size = 20 * MB};
    output->file = !strcmp(name, "stdout") ? stdout : !strcmp(name, "stderr") ? stderr : NULL;
    if (output->file) return true;
    if (settings && *settings && !apply_settings(output, settings)) return false;

    AUTO_FREE char *path = expand_name(name + (strncmp(name, "file=", strlen("file=")) == 0 ? strlen("file=") : 0));
    struct stat status;
    bool exists = lstat(path, &status) == 0;
    if (output->file_count && (!exists || S_ISREG(status.st_mode))) output->path = checked_strdup(path);
    if (output->path && exists) archive(output);
    output->file = fopen(path, "we");
    if (!output->file) log_error("Error opening log file '%s': %s", path, strerror(errno));
    return output->file;
}

void log_output_write(LogOutput *output, const char *tags, int64_t uptime_nanoseconds, const char *message) {
    TEXT_SCOPE(line);
    for (uint32_t rest = output->decorations; rest; rest &= rest - 1) {
        text_append_char(&line, '[');
        append_decoration(&line, __builtin_ctz(rest), tags, uptime_nanoseconds);
        text_append(&line, rest & (rest - 1) ? "]" : "] ");
    }
    text_printf(&line, "%s\n", message);

    flockfile(output->file);
    fwrite(line.characters, 1, line.length, output->file);
    fflush(output->file);
    output->written += line.length;
    if (output->path && output->file_size && output->written >= output->file_size) rotate(output);
    funlockfile(output->file);
}
