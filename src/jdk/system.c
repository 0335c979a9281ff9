// system.c: what System, Runtime, VM and Shutdown ask about the process: time, properties, processors and the end.
#include "base/options.h"
#include "base/text.h"
#include "jdk/entry.h"
#include "jdk/invocation.h"
#include "jdk/natives.h"
#include "jdk/support.h"
#include "os/clock.h"
#include "os/machine.h"
#include "runtime/calls.h"
#include "runtime/input_arguments.h"
#include "runtime/properties.h"
#include "runtime/strings.h"
#include "service/service.h"

// Time.

static int64_t wall_clock_milliseconds(void) { return os_wall_clock_nanoseconds() / NANOSECONDS_PER_MILLISECOND; }

EXPORT jlong JVM_CurrentTimeMillis(UNUSED JNIEnv *env, UNUSED jclass class) { return wall_clock_milliseconds(); }
EXPORT jlong JVM_NanoTime(UNUSED JNIEnv *env, UNUSED jclass class) { return os_monotonic_nanoseconds(); }

static bool current_time_millis(UNUSED Thread *thread, UNUSED Value *locals, Value *result) {
    result->j = wall_clock_milliseconds();
    return true;
}

static bool nano_time(UNUSED Thread *thread, UNUSED Value *locals, Value *result) {
    result->j = os_monotonic_nanoseconds();
    return true;
}

// clang-format off
VM_NATIVES(time, "java/lang/System",
    {"currentTimeMillis", "()J", current_time_millis},
    {"nanoTime", "()J", nano_time});
// clang-format on

// The nanoseconds from `seconds` after 1970 until now, or -1 if that is 2^32 seconds or more either way.
EXPORT jlong JVM_GetNanoTimeAdjustment(UNUSED JNIEnv *env, UNUSED jclass class, jlong seconds) {
    const int64_t limit = INT64_C(1) << 32;
    int64_t now = os_wall_clock_nanoseconds(), now_seconds = now / NANOSECONDS_PER_SECOND;
    if (seconds <= now_seconds - limit || seconds >= now_seconds + limit) return -1;
    return (now_seconds - seconds) * NANOSECONDS_PER_SECOND + now % NANOSECONDS_PER_SECOND;
}

// Properties and arguments.

// Keys and values alternate.
EXPORT jobjectArray JVM_GetProperties(JNIEnv *env) {
    ENTER_VM(env);
    size_t count = property_count();
    AUTO_FREE const char **texts = checked_calloc(2 * count + 1, sizeof *texts);
    for (size_t index = 0; index < count; index++) {
        texts[2 * index] = property_key_at(index);
        texts[2 * index + 1] = property_value_at(index);
    }
    return local_reference(thread, new_string_array(thread, texts, 2 * count));
}

EXPORT jobjectArray JVM_GetVmArguments(JNIEnv *env) {
    ENTER_VM(env);
    return local_reference(thread, new_string_array(thread, input_arguments.items, input_arguments.count));
}

MAY_THROW static bool put_property(Thread *thread, jobject properties, const char *key, const char *value) {
    Object *pair = new_string_array(thread, (const char *[]){key, value ? value : ""}, 2);
    return pair && call_virtual(thread, "put", "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;",
                                ARGUMENTS(reference_value(object_of(properties)),
                                          reference_value(array_load_reference(pair, 0)),
                                          reference_value(array_load_reference(pair, 1))),
                                NULL);
}

EXPORT jobject JVM_InitAgentProperties(JNIEnv *env, jobject properties) {
    ENTER_VM(env);
    TEXT_SCOPE(arguments);
    input_arguments_print(&arguments);
    bool filled = put_property(thread, properties, "sun.java.command", property_get("sun.java.command")) &&
                  put_property(thread, properties, "sun.jvm.flags", "") &&
                  put_property(thread, properties, "sun.jvm.args", text_string(&arguments));
    return filled ? properties : NULL;
}

// A tool that asks is about to list the VMs there, among which it expects itself and none that has been killed.
EXPORT jstring JVM_GetTemporaryDirectory(JNIEnv *env) {
    ENTER_VM(env);
    service_publish_counters(thread);
    return local_reference(thread, string_from_utf8(thread, SERVICE_FOLDER));
}

// The machine.

EXPORT jint JVM_ActiveProcessorCount(void) { return os_processor_count(); }
EXPORT jboolean JVM_IsUseContainerSupport(void) { return options.use_container_support; }
EXPORT jboolean JVM_SupportsCX8(void) { return JNI_TRUE; }

// The end. Nothing has to happen before the shutdown hooks run.

EXPORT void JVM_BeforeHalt(void) {}

EXPORT void JVM_Halt(jint status) {
    ENTER_VM_LEAF(env_of(current_thread()));
    invocation_hooks.halt(status);
}
