// A native agent, whose functions Probe.java calls.
#define CLASS agents_support_Probe
#include "../../support/natives.h"

#include <jvmti.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static jvmtiEnv *jvmti;
static jrawMonitorID lock;
static char journal[4096];

#define TRY(function, ...) (*jvmti)->function(jvmti __VA_OPT__(, ) __VA_ARGS__)
#define JVMTI(function, ...) expect(TRY(function, __VA_ARGS__), JVMTI_ERROR_NONE, #function)
#define REFUSED(error, function, ...) expect(TRY(function, __VA_ARGS__), JVMTI_ERROR_##error, #function)

static void expect(jvmtiError actual, jvmtiError expected, const char *function) {
    if (actual == expected) return;
    fprintf(stderr, "%s gave %d, not %d\n", function, actual, expected);
    _Exit(1);
}

static void note(const char *what, const char *detail) {
    JVMTI(RawMonitorEnter, lock);
    size_t length = strlen(journal);
    snprintf(journal + length, sizeof journal - length, "%s%s ", what, detail);
    JVMTI(RawMonitorExit, lock);
}

static void note_method(const char *what, jmethodID method) {
    char *name;
    JVMTI(GetMethodName, method, &name, NULL, NULL);
    note(what, name);
    JVMTI(Deallocate, (unsigned char *)name);
}

static void note_class(const char *what, jclass class) {
    char *signature;
    JVMTI(GetClassSignature, class, &signature, NULL);
    if (!strcmp(signature, "Lagents/support/Probe;")) note(what, "");
    JVMTI(Deallocate, (unsigned char *)signature);
}

static void on_start(jvmtiEnv *face, JNIEnv *env) { note("start", ""); }
static void on_init(jvmtiEnv *face, JNIEnv *env, jthread thread) { note("init", ""); }
static void on_death(jvmtiEnv *face, JNIEnv *env) { puts("death"); }
static void on_load(jvmtiEnv *face, JNIEnv *env, jthread thread, jclass class) { note_class("load", class); }
static void on_prepare(jvmtiEnv *face, JNIEnv *env, jthread thread, jclass class) { note_class("prepare", class); }
static void on_entry(jvmtiEnv *face, JNIEnv *env, jthread thread, jmethodID method) { note_method(">", method); }
static void on_free(jvmtiEnv *face, jlong tag) { note("freed", tag == 1 ? "1" : "?"); }
static void on_collection(jvmtiEnv *face) { note("collection", ""); }
static void on_wait(jvmtiEnv *face, JNIEnv *env, jthread thread, jobject object, jlong time) { note("wait", ""); }

static void on_exit_of(jvmtiEnv *face, JNIEnv *env, jthread thread, jmethodID method, jboolean threw, jvalue result) {
    note_method(threw ? "!" : "<", method);
}

static void on_pop(jvmtiEnv *face, JNIEnv *env, jthread thread, jmethodID method, jboolean threw) {
    note_method(threw ? "thrown:" : "popped:", method);
}

JNIEXPORT jint Agent_OnLoad(JavaVM *vm, char *arguments, void *reserved) {
    if (!arguments || (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION) != JNI_OK) return JNI_ERR;
    REFUSED(WRONG_PHASE, GetFrameCount, NULL, &(jint){0});
    JVMTI(CreateRawMonitor, "journal", &lock);
    JVMTI(AddCapabilities, &(jvmtiCapabilities){.can_tag_objects = 1,
                                                .can_generate_object_free_events = 1,
                                                .can_generate_method_entry_events = 1,
                                                .can_generate_method_exit_events = 1,
                                                .can_generate_frame_pop_events = 1,
                                                .can_generate_monitor_events = 1,
                                                .can_generate_garbage_collection_events = 1});
    jvmtiEventCallbacks callbacks = {.VMStart = on_start,
                                     .VMInit = on_init,
                                     .VMDeath = on_death,
                                     .ClassLoad = on_load,
                                     .ClassPrepare = on_prepare,
                                     .MethodEntry = on_entry,
                                     .MethodExit = on_exit_of,
                                     .FramePop = on_pop,
                                     .ObjectFree = on_free,
                                     .MonitorWait = on_wait,
                                     .GarbageCollectionFinish = on_collection};
    JVMTI(SetEventCallbacks, &callbacks, sizeof callbacks);
    const jvmtiEvent events[] = {JVMTI_EVENT_VM_START,   JVMTI_EVENT_VM_INIT,       JVMTI_EVENT_VM_DEATH,
                                 JVMTI_EVENT_CLASS_LOAD, JVMTI_EVENT_CLASS_PREPARE, JVMTI_EVENT_FRAME_POP,
                                 JVMTI_EVENT_OBJECT_FREE};
    for (size_t index = 0; index < sizeof events / sizeof *events; index++)
        JVMTI(SetEventNotificationMode, JVMTI_ENABLE, events[index], NULL);
    note(arguments, "");
    return JNI_OK;
}

JNIEXPORT void Agent_OnUnload(JavaVM *vm) { puts("unloaded"); }

NATIVE(jstring, journal) {
    char copy[sizeof journal];
    JVMTI(RawMonitorEnter, lock);
    memcpy(copy, journal, sizeof copy);
    *journal = '\0';
    JVMTI(RawMonitorExit, lock);
    return JNI(NewStringUTF, copy);
}

NATIVE(void, report, jthread thread, jint event, jboolean is_on) {
    JVMTI(SetEventNotificationMode, is_on ? JVMTI_ENABLE : JVMTI_DISABLE, event, thread);
}

NATIVE(void, awaitFrame, jint depth) { JVMTI(NotifyFramePop, NULL, depth); }
NATIVE(void, tag, jobject object, jlong tag) { JVMTI(SetTag, object, tag); }
NATIVE(void, collect) { JVMTI(ForceGarbageCollection); }

NATIVE(jobject, tagged, jlong tag) {
    jint count;
    jobject *objects;
    JVMTI(GetObjectsWithTags, 1, &tag, &count, &objects, NULL);
    return count == 1 ? objects[0] : NULL;
}

static jint add_field(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo *info, jlong class_tag, jlong *tag,
                      jvalue value, jvmtiPrimitiveType type, void *sum) {
    *(jlong *)sum += (jlong)value.i * (info->field.index + 1);
    return JVMTI_VISIT_OBJECTS;
}

NATIVE(jlong, sumOfFields, jclass class, jobject start) {
    jlong sum = 0;
    jvmtiHeapCallbacks callbacks = {.primitive_field_callback = add_field};
    if (start)
        JVMTI(FollowReferences, 0, class, start, &callbacks, &sum);
    else
        JVMTI(IterateThroughHeap, 0, class, &callbacks, &sum);
    return sum;
}

NATIVE(void, misuse, jthread unstarted) {
    jint count;
    REFUSED(NULL_POINTER, GetFrameCount, NULL, NULL);
    REFUSED(INVALID_THREAD, GetFrameCount, self, &count);
    REFUSED(THREAD_NOT_ALIVE, GetFrameCount, unstarted, &count);
    REFUSED(INVALID_CLASS, GetClassModifiers, unstarted, &count);
    REFUSED(INVALID_METHODID, GetMaxLocals, NULL, &count);
    REFUSED(MUST_POSSESS_CAPABILITY, SuspendThread, NULL);
    REFUSED(MUST_POSSESS_CAPABILITY, SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_SINGLE_STEP, NULL);
    REFUSED(NOT_AVAILABLE, AddCapabilities, &(jvmtiCapabilities){.can_access_local_variables = 1});
    REFUSED(NO_MORE_FRAMES, NotifyFramePop, NULL, 1000);
    REFUSED(OPAQUE_FRAME, NotifyFramePop, NULL, 0);
    REFUSED(NOT_MONITOR_OWNER, RawMonitorExit, lock);
}
