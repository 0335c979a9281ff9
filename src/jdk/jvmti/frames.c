// frames.c: JVMTI's stack traces, and its ways of leaving a frame.
#include "interpreter/observer.h"
#include "jdk/jvmti/breakpoints.h"
#include "jdk/jvmti/events.h"
#include "runtime/java_thread.h"
#include "runtime/loading.h"

jvmtiError find_frame(Thread *target, jint depth, JavaFrame *frame) {
    if (depth < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
    for (*frame = java_frame_top(target); frame->method && depth > 0; depth--) java_frame_next(frame);
    return frame->method ? JVMTI_ERROR_NONE : JVMTI_ERROR_NO_MORE_FRAMES;
}

JVMTI_FUNCTION(GetFrameCount, LIVE, true, STOPPED(target), NEEDED(jint *, count)) {
    *count = (jint)frame_count(target);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetFrameLocation, LIVE, true, STOPPED(target), ANY(jint, depth), NEEDED(jmethodID *, method),
               NEEDED(jlocation *, location)) {
    JavaFrame frame;
    jvmtiError error = find_frame(target, depth, &frame);
    if (error) return error;
    *method = method_id(frame.method);
    *location = frame.bci;
    return JVMTI_ERROR_NONE;
}

static jint copy_frames(JavaFrame frame, jint most, jvmtiFrameInfo *infos) {
    jint count = 0;
    for (; frame.method && count < most; java_frame_next(&frame))
        infos[count++] = (jvmtiFrameInfo){method_id(frame.method), frame.bci};
    return count;
}

JVMTI_FUNCTION(GetStackTrace, LIVE, true, STOPPED(target), ANY(jint, start), ANY(jint, most),
               NEEDED(jvmtiFrameInfo *, infos), NEEDED(jint *, count)) {
    JavaFrame frame = {0};
    jvmtiError error = find_frame(target, start < 0 ? start + (jint)frame_count(target) : start, &frame);
    if (most < 0 || (error && start != 0)) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
    *count = copy_frames(frame, most, infos);
    return JVMTI_ERROR_NONE;
}

// ---- Several threads at one moment ----

typedef struct {
    Thread *self;
    bool takes_all;
    References threads;
    jint most_frames;
    jvmtiStackInfo *infos;  // The frames follow them in the same block.
} Traces;

static jint depth_to_copy(const Traces *traces, jthread reference) {
    Thread *target = thread_for(object_of(reference));
    return target ? MINIMUM((jint)frame_count(target), traces->most_frames) : 0;
}

static void take_traces(void *context) {
    Traces *traces = context;
    FOR_EACH_THREAD(thread) {
        if (traces->takes_all && java_thread_is_visible(thread))
            VECTOR_PUSH(&traces->threads, local_reference(traces->self, thread->java_thread));
    }
    size_t total = 0, count = traces->threads.count;
    VECTOR_FOR_EACH(&traces->threads, reference) total += (size_t)depth_to_copy(traces, *reference);
    traces->infos = checked_malloc(count * sizeof(jvmtiStackInfo) + (total + 1) * sizeof(jvmtiFrameInfo));
    jvmtiFrameInfo *frames = (jvmtiFrameInfo *)(traces->infos + count);
    for (size_t index = 0; index < count; index++) {
        jthread reference = traces->threads.items[index];
        Thread *target = thread_for(object_of(reference));
        jint depth = target ? copy_frames(java_frame_top(target), traces->most_frames, frames) : 0;
        traces->infos[index] = (jvmtiStackInfo){reference, jvmti_thread_state(object_of(reference)), frames, depth};
        frames += depth;
    }
}

JVMTI_FUNCTION(GetAllStackTraces, LIVE, true, ANY(jint, most), NEEDED(jvmtiStackInfo **, infos),
               NEEDED(jint *, count)) {
    if (most < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
    Traces traces = {.self = thread, .takes_all = true, .most_frames = most};
    stop_the_world(thread, take_traces, &traces);
    *infos = traces.infos;
    *count = (jint)traces.threads.count;
    VECTOR_FREE(&traces.threads);
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(GetThreadListStackTraces, LIVE, true, ANY(jint, count), NEEDED(const jthread *, threads),
               ANY(jint, most), NEEDED(jvmtiStackInfo **, infos)) {
    if (count < 0 || most < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
    for (jint index = 0; index < count; index++)
        if (!object_of(threads[index]) || !is_instance(object_of(threads[index]), library.thread))
            return JVMTI_ERROR_INVALID_THREAD;
    Traces traces = {
        .self = thread, .threads = {.items = (jobject *)threads, .count = (uint32_t)count}, .most_frames = most};
    stop_the_world(thread, take_traces, &traces);
    *infos = traces.infos;
    return JVMTI_ERROR_NONE;
}

// ---- Leaving the top frame ----

static jvmtiError check_top_frame(Thread *self, Thread *target) {
    if (target != self && !thread_is_suspended(target)) return JVMTI_ERROR_THREAD_NOT_SUSPENDED;
    const Method *method = java_frame_top(target).method;
    if (!method) return JVMTI_ERROR_NO_MORE_FRAMES;
    if (method_is_native(method)) return JVMTI_ERROR_OPAQUE_FRAME;
    return has_frame_request(target) ? JVMTI_ERROR_INTERNAL : JVMTI_ERROR_NONE;
}

// A debugger learns that the frame is gone from the next step, wherever that is.
static void report_next_step(Thread *target) {
    if (target->agent_thread) target->agent_thread->step_method = NULL;
}

JVMTI_FUNCTION(PopFrame, LIVE, has->can_pop_frame, STOPPED(target)) {
    jvmtiError error = check_top_frame(thread, target);
    if (error) return error;
    if (frame_count(target) < 2) return JVMTI_ERROR_NO_MORE_FRAMES;
    if (!request_frame_pop(target)) return JVMTI_ERROR_OPAQUE_FRAME;
    cancel_frame_pops(target);
    report_next_step(target);
    return JVMTI_ERROR_NONE;
}

bool fits_descriptor(const Object *object, const Class *user, const char *descriptor) {
    if (!object) return true;
    AUTO_FREE char *name =
        *descriptor == 'L' ? checked_strndup(descriptor + 1, strlen(descriptor) - 2) : checked_strdup(descriptor);
    const Class *known = peek_loaded_class(user->loader, name);
    if (known) return is_instance(object, known);

    // The user's loader has never been asked for the class, so its name has to do.
    if (*descriptor == '[') return class_is_array(class_of(object));
    for (const Class *super = class_of(object); super; super = super->super)
        if (!strcmp(super->name, name)) return true;
    FOR_EACH_SECONDARY_SUPER(class_of(object), super) {
        if (!strcmp(super->name, name)) return true;
    }
    return false;
}

static jvmtiError force_return(Thread *self, Thread *target, BasicType type, Value result) {
    jvmtiError error = check_top_frame(self, target);
    if (error) return error;
    const Method *method = java_frame_top(target).method;
    if (basic_type_computational(method->return_type) != type ||
        (type == TYPE_REFERENCE &&
         !fits_descriptor(result.ref, method->holder, descriptor_result(method_descriptor(method)))))
        return JVMTI_ERROR_TYPE_MISMATCH;
    request_early_return(target, result);
    report_next_step(target);
    return JVMTI_ERROR_NONE;
}

#define RETURN_FUNCTION(Name, type, basic_type, ...)                                                               \
    JVMTI_FUNCTION(ForceEarlyReturn##Name, LIVE, has->can_force_early_return, STOPPED(target), ANY(type, value)) { \
        return force_return(thread, target, basic_type, (Value){__VA_ARGS__});                                     \
    }

RETURN_FUNCTION(Object, jobject, TYPE_REFERENCE, .ref = object_of(value))
RETURN_FUNCTION(Int, jint, TYPE_INT, .j = value)
RETURN_FUNCTION(Long, jlong, TYPE_LONG, .j = value)
RETURN_FUNCTION(Float, jfloat, TYPE_FLOAT, .f = value)
RETURN_FUNCTION(Double, jdouble, TYPE_DOUBLE, .d = value)

JVMTI_FUNCTION(ForceEarlyReturnVoid, LIVE, has->can_force_early_return, STOPPED(target)) {
    return force_return(thread, target, TYPE_VOID, (Value){0});
}
