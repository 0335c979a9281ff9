// interface.h: environments, and how a function of JVMTI is written.
//
//     JVMTI_FUNCTION(GetMaxLocals, START | LIVE, true, METHOD(method), NEEDED(jint *, count)) {
//         *count = method->info->max_locals;
//         return JVMTI_ERROR_NONE;
//     }
//
// A row gives the phases, the capability, and each parameter with its kind. The entry point that it defines checks all
// of those, and the linker gathers it into the function table. The body has `environment`, and `thread`, which is
// RUNNING. That is NULL in the OnLoad phase and in functions of ANY_PHASE, which do not enter the VM.
//
// A jmethodID is a Method, a jfieldID a Field, and a location a bytecode index.
#pragma once

#include <jvmti.h>

#include "base/memory.h"
#include "jdk/entry.h"
#include "model/class_versions.h"
#include "thread/frame_iterator.h"

typedef uint64_t EventSet;
#define EVENT_BIT(name) ((EventSet)1 << (JVMTI_EVENT_##name - JVMTI_MIN_EVENT_TYPE_VAL))

// An environment is never freed, so the list can be read without a lock.
typedef struct Environment {
    jvmtiEnv face;  // First, so that an Environment * is a jvmtiEnv *.
    struct Environment *next;
    bool is_disposed;
    jvmtiCapabilities capabilities;
    jvmtiEventCallbacks callbacks;
    EventSet events;         // Enabled for all threads.
    EventSet thread_events;  // Enabled for some thread, now or earlier.
    const void *storage;
    struct TagTable *tags;
    char *const *native_prefixes;  // Ends with NULL; or NULL.
} Environment;

extern Environment *first_environment;
extern jvmtiPhase jvmti_phase;

#define FOR_EACH_ENVIRONMENT(each) \
    for (Environment *each = LOAD_ACQUIRE(&first_environment); each; each = LOAD_ACQUIRE(&each->next))

// ---- Results. What an agent gets, it releases with Deallocate, which is free(). ----

#define NEW_RESULTS(type, count) ((type *)checked_calloc((size_t)(count) + 1, sizeof(type)))

// Either may be NULL.
static inline void give_text(char **result, const char *text) {
    if (result) *result = text ? checked_strdup(text) : NULL;
}

typedef VECTOR(jobject) References;

static inline jvmtiError give_references(References *references, jint *count, jobject **result) {
    *count = (jint)references->count;
    *result = references->items;
    return JVMTI_ERROR_NONE;
}

// What agents know a frame's method by.
static inline jmethodID method_id(const Method *method) { return method ? (jmethodID)method_identity(method) : NULL; }

// ---- Calls ----

enum { ONLOAD = 1, START = 2, LIVE = 4, ANY_PHASE = 8 };

typedef struct JvmtiCall {
    jvmtiError error;  // Once it is set, no further argument is looked at.
    Thread *thread;
    bool has_entered;
    Handle earlier_exception;
    ThreadHold hold;  // Its target is NULL unless a thread is held.
} JvmtiCall;

JvmtiCall jvmti_call_open(const Environment *environment, unsigned phases, bool is_capable);
void jvmti_call_close(JvmtiCall *call);

static inline void call_expect(JvmtiCall *call, bool condition, jvmtiError error) {
    if (!call->error && !condition) call->error = error;
}

Class *call_class(JvmtiCall *call, jclass reference);
Thread *call_thread(JvmtiCall *call, jthread reference);
void call_release_thread(JvmtiCall *call);  // Before the call ends.

// The live thread that a reference means, which is the caller if that is NULL. The caller holds the thread list's lock.
jvmtiError find_thread(Thread *self, jthread reference, Thread **target);

// The thread is stopped, or is the caller.
jvmtiError find_frame(Thread *target, jint depth, JavaFrame *frame);

// The caller holds the thread list's lock.
jint jvmti_thread_state(const Object *java_thread);

// Whether the object, which may be null, suits a variable that `user` declares with the descriptor. Loads nothing.
bool fits_descriptor(const Object *object, const Class *user, const char *descriptor);

// Calls a static method of the library's jdk.internal.module.Modules. Unused handles have NULL slots.
MAY_THROW bool call_modules(Thread *thread, const char *name, const char *descriptor, const Handle arguments[3]);

// Kinds of parameters: the type that the agent passes, the type that the body gets, the name, and the conversion.
#define ANY(type, name) (type, type, name, given_##name)
#define CHECKED(outer, inner, name, error) \
    (outer, inner, name, (call_expect(&call, given_##name, error), (inner)given_##name))
#define NEEDED(type, name) CHECKED(type, type, name, JVMTI_ERROR_NULL_POINTER)
#define METHOD(name) CHECKED(jmethodID, Method *, name, JVMTI_ERROR_INVALID_METHODID)
#define FIELD(name) CHECKED(jfieldID, Field *, name, JVMTI_ERROR_INVALID_FIELDID)
#define OBJECT(name)         \
    (jobject, jobject, name, \
     (call_expect(&call, !call.error && object_of(given_##name), JVMTI_ERROR_INVALID_OBJECT), given_##name))
#define CLASS(name) (jclass, Class *, name, call_class(&call, given_##name))
// It is alive, and stays stopped until the body returns. Meanwhile the caller holds the thread list's lock.
#define STOPPED(name) (jthread, Thread *, name, call_thread(&call, given_##name))

typedef struct JvmtiRow {
    size_t offset;
    void *function;
} JvmtiRow;

// clang-format off
#define EACH_0(F)
#define EACH_1(F, first) F first
#define EACH_2(F, first, ...) F first EACH_1(F, __VA_ARGS__)
#define EACH_3(F, first, ...) F first EACH_2(F, __VA_ARGS__)
#define EACH_4(F, first, ...) F first EACH_3(F, __VA_ARGS__)
#define EACH_5(F, first, ...) F first EACH_4(F, __VA_ARGS__)
#define EACH_OF_COUNT(F, a, b, c, d, e, chosen, ...) chosen
#define EACH(...) EACH_OF_COUNT(__VA_ARGS__, EACH_5, EACH_4, EACH_3, EACH_2, EACH_1, EACH_0, )(__VA_ARGS__)

#define AS_GIVEN(outer, inner, name, conversion) , outer given_##name
#define AS_TAKEN(outer, inner, name, conversion) , inner name
#define AS_CONVERSION(outer, inner, name, conversion) inner name = conversion;
#define AS_PASSED(outer, inner, name, conversion) , name

// `capability` is an expression in `has`, which points to the environment's capabilities.
#define JVMTI_FUNCTION(Name, phases, capability, ...) \
    static jvmtiError Name(Environment *environment, Thread *thread EACH(AS_TAKEN, ##__VA_ARGS__)); \
    static jvmtiError enter_##Name(jvmtiEnv *face EACH(AS_GIVEN, ##__VA_ARGS__)) { \
        UNUSED const jvmtiCapabilities *has = &((Environment *)face)->capabilities; \
        __attribute__((cleanup(jvmti_call_close))) JvmtiCall call = jvmti_call_open((Environment *)face, phases, capability); \
        EACH(AS_CONVERSION, ##__VA_ARGS__) \
        return call.error ? call.error : Name((Environment *)face, call.thread EACH(AS_PASSED, ##__VA_ARGS__)); \
    } \
    _Static_assert(__builtin_types_compatible_p(__typeof__(&enter_##Name), __typeof__(((jvmtiInterface_1 *)0)->Name)), \
                   #Name " has the parameters of jvmti.h"); \
    JVMTI_ROW(Name, enter_##Name); \
    static jvmtiError Name(Environment *environment, Thread *thread EACH(AS_TAKEN, ##__VA_ARGS__))

#define JVMTI_ROW(Name, function) \
    __attribute__((used, section("jvmti_rows"), aligned(8))) static const JvmtiRow Name##_row = { \
        offsetof(jvmtiInterface_1, Name), (void *)(function)}
// clang-format on
