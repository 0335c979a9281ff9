// log.h: what the VM tells its user: warnings, errors, and the topics that -Xlog and -verbose switch on.
//
// Every function writes whole lines with one call, so lines of different threads never mix.
#pragma once

#include "base/common.h"

// A topic's name is its set of tags in -Xlog.
#define LOG_TOPICS(TOPIC)                       \
    TOPIC(LOG_CLASS_LOAD, "class,load")         \
    TOPIC(LOG_CLASS_INIT, "class,init")         \
    TOPIC(LOG_CLASS_UNLOAD, "class,unload")     \
    TOPIC(LOG_MODULE_LOAD, "module,load")       \
    TOPIC(LOG_GC, "gc")                         \
    TOPIC(LOG_GC_HEAP, "gc,heap")               \
    TOPIC(LOG_GC_HEAP_EXIT, "gc,heap,exit")     \
    TOPIC(LOG_GC_METASPACE, "gc,metaspace")     \
    TOPIC(LOG_GC_PHASES, "gc,phases")           \
    TOPIC(LOG_GC_AGE, "gc,age")                 \
    TOPIC(LOG_GC_INIT, "gc,init")               \
    TOPIC(LOG_GC_START, "gc,start")             \
    TOPIC(LOG_GC_TASK, "gc,task")               \
    TOPIC(LOG_GC_CPU, "gc,cpu")                 \
    TOPIC(LOG_GC_ERGO, "gc,ergo")               \
    TOPIC(LOG_GC_MARKING, "gc,marking")         \
    TOPIC(LOG_SAFEPOINT, "safepoint")           \
    TOPIC(LOG_JNI, "jni,resolve")               \
    TOPIC(LOG_EXCEPTIONS, "exceptions")         \
    TOPIC(LOG_COMPILATION, "jit,compilation")   \
    TOPIC(LOG_INLINING, "jit,inlining")         \
    TOPIC(LOG_CACHE, "cache")                   \
    TOPIC(LOG_CLASS_CACHE, "class,cache")       \
    TOPIC(LOG_SAVED_CODE, "jit,cache")          \
    TOPIC(LOG_DEOPTIMIZATION, "deoptimization") \
    TOPIC(LOG_STARTUP, "startuptime")

#define AS_ENUMERATOR(topic, tags) topic,
typedef enum { LOG_TOPICS(AS_ENUMERATOR) LOG_TOPIC_COUNT } LogTopic;
#undef AS_ENUMERATOR

// A bit for each topic that goes somewhere.
extern uint64_t log_enabled_topics;
static inline bool log_is_enabled(LogTopic topic) { return UNLIKELY(log_enabled_topics >> topic & 1); }

// Logs one line. The arguments are evaluated only if the topic is on.
#define LOG(topic, ...) (log_is_enabled(topic) ? log_line(topic, __VA_ARGS__) : (void)0)
COLD PRINTF_LIKE(2) void log_line(LogTopic topic, const char *format, ...);

// Switches a topic on or off for standard output, as if with a wildcard that matched no other.
void log_set_enabled(LogTopic topic, bool enabled);
// `by_wildcard` also requires that a selection such as "class+load*" is in force there.
bool log_is_on_standard_output(LogTopic topic, bool by_wildcard);
// Applies what follows "-Xlog:". Prints the cause and returns false if it is malformed.
bool log_configure(const char *specification);
// Starts the clock that dates each line.
void log_start_clock(void);

// One line on standard error, whatever the options.
COLD PRINTF_LIKE(1) void log_warning(const char *format, ...);
COLD PRINTF_LIKE(1) void log_error(const char *format, ...);
