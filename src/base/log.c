#include "base/log.h"

#include "base/log_output.h"
#include "base/memory.h"
#include "base/text.h"

#include <string.h>
#include <time.h>

#define MAXIMUM_OUTPUTS 8
#define TAG_SEPARATORS "+,"

typedef struct {
    LogOutput sink;
    const char *name;
    uint64_t topics;
    uint64_t wildcard_topics;  // What `topics` would be by the selections with wildcards alone.
} Output;

#define AS_TAGS(topic, tags) [topic] = (tags),
static const char *const topic_tags[] = {LOG_TOPICS(AS_TAGS)};

uint64_t log_enabled_topics;
static Output outputs[MAXIMUM_OUTPUTS];
static size_t output_count;
static int64_t start_time;

static int64_t monotonic_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

void log_start_clock(void) { start_time = monotonic_nanoseconds(); }

void log_line(LogTopic topic, const char *format, ...) {
    int64_t uptime = monotonic_nanoseconds() - start_time;
    TEXT_SCOPE(message);
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
    for (Output *output = outputs; output < outputs + output_count; output++)
        if (output->topics >> topic & 1)
            log_output_write(&output->sink, topic_tags[topic], uptime, text_string(&message));
}

static void write_error(const char *prefix, const char *format, va_list arguments) {
    TEXT_SCOPE(line);
    text_append(&line, prefix);
    text_vprintf(&line, format, arguments);
    text_append_char(&line, '\n');
    fwrite(line.characters, 1, line.length, stderr);
    fflush(stderr);
}

void log_warning(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_error("Cezve 64-Bit Server VM warning: ", format, arguments);
    va_end(arguments);
}

void log_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_error("", format, arguments);
    va_end(arguments);
}

static Output *output_named(const char *name, const char *settings) {
    for (Output *output = outputs; output < outputs + output_count; output++)
        if (strcmp(output->name, name) == 0) return output;
    if (output_count == MAXIMUM_OUTPUTS) {
        log_error("At most %d log outputs are supported", MAXIMUM_OUTPUTS);
        return NULL;
    }
    if (!log_output_open(&outputs[output_count].sink, name, settings)) return NULL;
    outputs[output_count].name = checked_strdup(name);
    return &outputs[output_count++];
}

static void switch_topics(Output *output, uint64_t topics, bool enabled, bool by_wildcard) {
    if (by_wildcard) output->wildcard_topics = (output->wildcard_topics & ~topics) | (enabled ? topics : 0);
    output->topics = enabled ? output->topics | topics : output->topics & ~topics;
    uint64_t all = 0;
    for (size_t index = 0; index < output_count; index++) all |= outputs[index].topics;
    log_enabled_topics = all;
}

void log_set_enabled(LogTopic topic, bool enabled) {
    Output *output = output_named("stdout", NULL);
    if (output) switch_topics(output, UINT64_C(1) << topic, enabled, true);
}

bool log_is_on_standard_output(LogTopic topic, bool by_wildcard) {
    for (const Output *output = outputs; output < outputs + output_count; output++)
        if (output->sink.file == stdout &&
            (output->topics & (by_wildcard ? output->wildcard_topics : UINT64_MAX)) >> topic & 1)
            return true;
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
    switch_topics(output, topics, level <= INFO, is_all || wildcard);
    return true;
}

bool log_configure(const char *specification) {
    if (strcmp(specification, "disable") == 0) {
        for (size_t index = 0; index < output_count; index++) switch_topics(&outputs[index], UINT64_MAX, false, true);
        return true;
    }
    AUTO_FREE char *copy = checked_strdup(specification);
    char *rest = copy;
    char *selections = strsep(&rest, ":"), *output_name = strsep(&rest, ":"), *decorators = strsep(&rest, ":");

    Output *output = output_named(output_name && *output_name ? output_name : "stdout", rest);
    if (!output || (decorators && *decorators && !log_output_decorate(&output->sink, decorators))) return false;
    while (selections)
        if (!apply_selection(output, strsep(&selections, ","))) return false;
    return true;
}
