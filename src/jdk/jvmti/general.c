// general.c: JVMTI's memory, versions, properties and clocks.
#include "base/log.h"
#include "jdk/jni/functions.h"
#include "jdk/jvmti/interface.h"
#include "os/clock.h"
#include "os/machine.h"
#include "os/thread.h"
#include "runtime/properties.h"

JVMTI_FUNCTION(Allocate, ANY_PHASE, true, ANY(jlong, size), NEEDED(unsigned char **, memory)) {
    if (size < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
    *memory = size ? malloc((size_t)size) : NULL;
    return *memory || !size ? JVMTI_ERROR_NONE : JVMTI_ERROR_OUT_OF_MEMORY;
}

JVMTI_FUNCTION(Deallocate, ANY_PHASE, true, ANY(unsigned char *, memory)) {
    free(memory);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetPhase, ANY_PHASE, true, NEEDED(jvmtiPhase *, phase)) {
    *phase = LOAD_ACQUIRE(&jvmti_phase);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetVersionNumber, ANY_PHASE, true, NEEDED(jint *, version)) {
    *version = JVMTI_VERSION;
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetJLocationFormat, ANY_PHASE, true, NEEDED(jvmtiJlocationFormat *, format)) {
    *format = JVMTI_JLOCATION_JVMBCI;
    return JVMTI_ERROR_NONE;
}

// clang-format off
#define JVMTI_ERRORS(ERROR) \
    ERROR(NONE) ERROR(INVALID_THREAD) ERROR(INVALID_THREAD_GROUP) ERROR(INVALID_PRIORITY) \
    ERROR(THREAD_NOT_SUSPENDED) ERROR(THREAD_SUSPENDED) ERROR(THREAD_NOT_ALIVE) ERROR(INVALID_OBJECT) \
    ERROR(INVALID_CLASS) ERROR(CLASS_NOT_PREPARED) ERROR(INVALID_METHODID) ERROR(INVALID_LOCATION) \
    ERROR(INVALID_FIELDID) ERROR(INVALID_MODULE) ERROR(NO_MORE_FRAMES) ERROR(OPAQUE_FRAME) ERROR(TYPE_MISMATCH) \
    ERROR(INVALID_SLOT) ERROR(DUPLICATE) ERROR(NOT_FOUND) ERROR(INVALID_MONITOR) ERROR(NOT_MONITOR_OWNER) \
    ERROR(INTERRUPT) ERROR(INVALID_CLASS_FORMAT) ERROR(CIRCULAR_CLASS_DEFINITION) ERROR(FAILS_VERIFICATION) \
    ERROR(UNSUPPORTED_REDEFINITION_METHOD_ADDED) ERROR(UNSUPPORTED_REDEFINITION_SCHEMA_CHANGED) \
    ERROR(INVALID_TYPESTATE) ERROR(UNSUPPORTED_REDEFINITION_HIERARCHY_CHANGED) \
    ERROR(UNSUPPORTED_REDEFINITION_METHOD_DELETED) ERROR(UNSUPPORTED_VERSION) ERROR(NAMES_DONT_MATCH) \
    ERROR(UNSUPPORTED_REDEFINITION_CLASS_MODIFIERS_CHANGED) ERROR(UNSUPPORTED_REDEFINITION_METHOD_MODIFIERS_CHANGED) \
    ERROR(UNSUPPORTED_REDEFINITION_CLASS_ATTRIBUTE_CHANGED) ERROR(UNMODIFIABLE_CLASS) ERROR(UNMODIFIABLE_MODULE) \
    ERROR(NOT_AVAILABLE) ERROR(MUST_POSSESS_CAPABILITY) ERROR(NULL_POINTER) ERROR(ABSENT_INFORMATION) \
    ERROR(INVALID_EVENT_TYPE) ERROR(ILLEGAL_ARGUMENT) ERROR(NATIVE_METHOD) ERROR(CLASS_LOADER_UNSUPPORTED) \
    ERROR(OUT_OF_MEMORY) ERROR(ACCESS_DENIED) ERROR(WRONG_PHASE) ERROR(INTERNAL) ERROR(UNATTACHED_THREAD) \
    ERROR(INVALID_ENVIRONMENT)
// clang-format on

JVMTI_FUNCTION(GetErrorName, ANY_PHASE, true, ANY(jvmtiError, error), NEEDED(char **, name)) {
#define AS_ROW(name) {JVMTI_ERROR_##name, #name},
    static const struct {
        jvmtiError error;
        char name[sizeof "UNSUPPORTED_REDEFINITION_METHOD_MODIFIERS_CHANGED"];
    } rows[] = {JVMTI_ERRORS(AS_ROW)};
    for (size_t index = 0; index < COUNT_OF(rows); index++) {
        if (rows[index].error != error) continue;
        *name = checked_format("JVMTI_ERROR_%s", rows[index].name);
        return JVMTI_ERROR_NONE;
    }
    return JVMTI_ERROR_ILLEGAL_ARGUMENT;
}

JVMTI_FUNCTION(SetVerboseFlag, ANY_PHASE, true, ANY(jvmtiVerboseFlag, flag), ANY(jboolean, value)) {
    switch (flag) {
    case JVMTI_VERBOSE_OTHER: break;
    case JVMTI_VERBOSE_GC: log_set_enabled(LOG_GC, value); break;
    case JVMTI_VERBOSE_CLASS: log_set_enabled(LOG_CLASS_LOAD, value); break;
    case JVMTI_VERBOSE_JNI: log_set_enabled(LOG_JNI, value); break;
    default: return JVMTI_ERROR_ILLEGAL_ARGUMENT;
    }
    return JVMTI_ERROR_NONE;
}

// ---- Extensions, of which there are none ----

JVMTI_FUNCTION(GetExtensionFunctions, ONLOAD | LIVE, true, NEEDED(jint *, count),
               NEEDED(jvmtiExtensionFunctionInfo **, functions)) {
    *count = 0;
    *functions = NULL;
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetExtensionEvents, ONLOAD | LIVE, true, NEEDED(jint *, count),
               NEEDED(jvmtiExtensionEventInfo **, events)) {
    *count = 0;
    *events = NULL;
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(SetExtensionEventCallback, ONLOAD | LIVE, true, ANY(jint, index), ANY(jvmtiExtensionEvent, callback)) {
    return JVMTI_ERROR_ILLEGAL_ARGUMENT;
}

// ---- JNI's functions ----

JVMTI_FUNCTION(GetJNIFunctionTable, START | LIVE, true, NEEDED(jniNativeInterface **, table)) {
    *table = memcpy(NEW_RESULTS(JniFunctions, 1), thread_initial_jni_functions, sizeof **table);
    return JVMTI_ERROR_NONE;
}

static void copy_jni_functions(void *table) {
    memcpy((void *)thread_initial_jni_functions, table, sizeof(JniFunctions));
}

JVMTI_FUNCTION(SetJNIFunctionTable, START | LIVE, true, NEEDED(const jniNativeInterface *, table)) {
    stop_the_world(thread, copy_jni_functions, (void *)table);
    return JVMTI_ERROR_NONE;
}

// ---- Properties ----

JVMTI_FUNCTION(GetSystemProperties, ONLOAD | LIVE, true, NEEDED(jint *, count), NEEDED(char ***, keys)) {
    *count = (jint)property_count();
    *keys = NEW_RESULTS(char *, *count);
    for (jint index = 0; index < *count; index++) give_text(*keys + index, property_key_at((size_t)index));
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetSystemProperty, ONLOAD | LIVE, true, NEEDED(const char *, key), NEEDED(char **, value)) {
    give_text(value, property_get(key));
    return *value ? JVMTI_ERROR_NONE : JVMTI_ERROR_NOT_AVAILABLE;
}

JVMTI_FUNCTION(SetSystemProperty, ONLOAD, true, NEEDED(const char *, key), ANY(const char *, value)) {
    if (!property_get(key)) return JVMTI_ERROR_NOT_AVAILABLE;
    if (value) property_set(key, value);
    return JVMTI_ERROR_NONE;
}

// ---- Clocks ----

static jvmtiError describe_timer(jvmtiTimerInfo *info, jvmtiTimerKind kind) {
    *info = (jvmtiTimerInfo){.max_value = -1, .kind = kind};
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetTimerInfo, ANY_PHASE, true, NEEDED(jvmtiTimerInfo *, info)) {
    return describe_timer(info, JVMTI_TIMER_ELAPSED);
}

JVMTI_FUNCTION(GetCurrentThreadCpuTimerInfo, START | LIVE, has->can_get_current_thread_cpu_time,
               NEEDED(jvmtiTimerInfo *, info)) {
    return describe_timer(info, JVMTI_TIMER_TOTAL_CPU);
}

JVMTI_FUNCTION(GetThreadCpuTimerInfo, LIVE, has->can_get_thread_cpu_time, NEEDED(jvmtiTimerInfo *, info)) {
    return describe_timer(info, JVMTI_TIMER_TOTAL_CPU);
}

JVMTI_FUNCTION(GetTime, ANY_PHASE, true, NEEDED(jlong *, nanoseconds)) {
    *nanoseconds = os_monotonic_nanoseconds();
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetCurrentThreadCpuTime, START | LIVE, has->can_get_current_thread_cpu_time,
               NEEDED(jlong *, nanoseconds)) {
    *nanoseconds = os_thread_cpu_nanoseconds();
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetThreadCpuTime, LIVE, has->can_get_thread_cpu_time, STOPPED(target), NEEDED(jlong *, nanoseconds)) {
    *nanoseconds = target->os_id ? os_cpu_nanoseconds_of(target->os_id, true) : 0;
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetAvailableProcessors, ANY_PHASE, true, NEEDED(jint *, count)) {
    *count = os_processor_count();
    return JVMTI_ERROR_NONE;
}
