#include "base/log.h"

#include "base/memory.h"
#include "base/text.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define MAXIMUM_OUTPUTS 8
#define TAG_SEPARATORS "+,"

typedef struct {
    FILE *file;
    const char *name;
    uint64_t topics;
    bool is_decorated;
} Output;

#define AS_TAGS(topic, tags) [topic] = (tags),
static const char *const topic_tags[] = {LOG_TOPICS(AS_TAGS)};

uint64_t log_enabled_topics;
static Output outputs[MAXIMUM_OUTPUTS];
static size_t output_count;
static double start_seconds;

static double monotonic_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void log_start_clock(void) { start_seconds = monotonic_seconds(); }

static void write_line(FILE *file, const char *prefix, const char *format, va_list arguments) {
    TEXT_SCOPE(line);
    text_append(&line, prefix);
    text_vprintf(&line, format, arguments);
    text_append_char(&line, '\n');
    fwrite(line.characters, 1, line.length, file);
    fflush(file);
}

void log_line(LogTopic topic, const char *format, ...) {
    char decorations[64];
    snprintf(decorations, sizeof decorations, "[%.3fs][info][%s] ", monotonic_seconds() - start_seconds,
             topic_tags[topic]);
    for (Output *output = outputs; output < outputs + output_count; output++) {
        if (!(output->topics >> topic & 1)) continue;
        va_list arguments;
        va_start(arguments, format);
        write_line(output->file, output->is_decorated ? decorations : "", format, arguments);
        va_end(arguments);
    }
}

void log_warning(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_line(stderr, "Cezve 64-Bit Server VM warning: ", format, arguments);
    va_end(arguments);
}

void log_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_line(stderr, "", format, arguments);
    va_end(arguments);
}

static FILE *open_output(const char *name) {
    if (strcmp(name, "stdout") == 0) return stdout;
    if (strcmp(name, "stderr") == 0) return stderr;
    if (strncmp(name, "file=", strlen("file=")) == 0) name += strlen("file=");
    TEXT_SCOPE(path);
    for (const char *next = name; *next; next++) {
        if (next[0] == '%' && next[1] == 'p') {
            text_printf(&path, "%d", getpid());
            next++;
        } else if (*next != '"') {
            text_append_char(&path, *next);
        }
    }
    FILE *file = fopen(text_string(&path), "we");
    if (!file) log_error("Error opening log file '%s': %s", text_string(&path), strerror(errno));
    return file;
}

static Output *output_named(const char *name) {
    for (Output *output = outputs; output < outputs + output_count; output++)
        if (strcmp(output->name, name) == 0) return output;
    if (output_count == MAXIMUM_OUTPUTS) {
        log_error("At most %d log outputs are supported", MAXIMUM_OUTPUTS);
        return NULL;
    }
    FILE *file = open_output(name);
    if (!file) return NULL;
    outputs[output_count] = (Output){.file = file, .name = checked_strdup(name), .is_decorated = true};
    return &outputs[output_count++];
}

static void switch_topics(Output *output, uint64_t topics, bool enabled) {
    output->topics = enabled ? output->topics | topics : output->topics & ~topics;
    uint64_t all = 0;
    for (size_t index = 0; index < output_count; index++) all |= outputs[index].topics;
    log_enabled_topics = all;
}

void log_set_enabled(LogTopic topic, bool enabled) {
    Output *output = output_named("stdout");
    if (output) switch_topics(output, UINT64_C(1) << topic, enabled);
}

bool log_is_on_standard_output(LogTopic topic) {
    for (const Output *output = outputs; output < outputs + output_count; output++)
        if (output->file == stdout && output->topics >> topic & 1) return true;
    return false;
}

static const char *next_tag(const char *tags) {
    tags += strcspn(tags, TAG_SEPARATORS);
    return *tags ? tags + 1 : tags;
}

static bool has_all_tags(const char *tags, const char *wanted) {
    for (; *wanted; wanted = next_tag(wanted)) {
        size_t length = strcspn(wanted, TAG_SEPARATORS);
        const char *tag = tags;
        while (*tag && (strcspn(tag, TAG_SEPARATORS) != length || strncasecmp(tag, wanted, length) != 0))
            tag = next_tag(tag);
        if (!*tag) return false;
    }
    return true;
}

// Applies "tag+tag[*][=level]". Tags of HotSpot's that we have no topic for select nothing.
static bool apply_selection(Output *output, char *selection) {
    // Every line of ours has the level "info".
    static const char *const levels[] = {"trace", "debug", "info", "warning", "error", "off"};
    enum { INFO = 2 };

    char *tags = strsep(&selection, "=");
    size_t level = selection ? 0 : INFO;
    while (selection && level < COUNT_OF(levels) && strcasecmp(selection, levels[level]) != 0) level++;
    if (level == COUNT_OF(levels)) {
        log_error("Invalid level '%s' in log selection.", selection);
        return false;
    }

    bool is_all = !*tags || strcmp(tags, "all") == 0;
    char *wildcard = strchr(tags, '*');
    if (wildcard) *wildcard = '\0';
    uint64_t topics = 0;
    for (int topic = 0; topic < LOG_TOPIC_COUNT; topic++)
        if (is_all || (has_all_tags(topic_tags[topic], tags) && (wildcard || has_all_tags(tags, topic_tags[topic]))))
            topics |= UINT64_C(1) << topic;
    switch_topics(output, topics, level <= INFO);
    return true;
}

bool log_configure(const char *specification) {
    if (strcmp(specification, "disable") == 0) {
        for (size_t index = 0; index < output_count; index++) switch_topics(&outputs[index], UINT64_MAX, false);
        return true;
    }
    AUTO_FREE char *copy = checked_strdup(specification);
    char *rest = copy;
    char *selections = strsep(&rest, ":"), *output_name = strsep(&rest, ":"), *decorators = strsep(&rest, ":");

    Output *output = output_named(output_name && *output_name ? output_name : "stdout");
    if (!output) return false;
    if (decorators && *decorators) output->is_decorated = strcmp(decorators, "none") != 0;
    while (selections)
        if (!apply_selection(output, strsep(&selections, ","))) return false;
    return true;
}
