// stack_walker.c: the natives behind StackWalker, which hands frames to Java in batches.
//
// The walk's position is a JavaFrame in the C frame of JVM_CallStackWalk, and its address is the library's `anchor`.
// Java consumes the frames within that call, so the frames that lie ahead cannot return while the anchor is in use.
#include "jdk/entry.h"
#include "jdk/named_fields.h"
#include "model/loader.h"
#include "runtime/allocation.h"
#include "runtime/backtrace.h"
#include "runtime/calls.h"
#include "runtime/loading.h"
#include "runtime/lookup.h"
#include "runtime/member_names.h"
#include "thread/frame_iterator.h"

// The bits of StackStreamFactory's mode.
enum {
    FILL_CLASS_REFS_ONLY = 0x2,
    GET_CALLER_CLASS = 0x4,
    SHOW_HIDDEN_FRAMES = 0x20,
    FILL_LIVE_STACK_FRAMES = 0x100,
};

// The values of LiveStackFrameInfo.mode.
enum { MODE_INTERPRETED = 1, MODE_COMPILED = 2 };

typedef Slot (*SlotReader)(const JavaFrame *frame, uint32_t index);

// An Object[] in which a slot that holds no reference is a PrimitiveSlot.
MAY_THROW static Object *reflect_slots(Thread *thread, Class *info_class, const JavaFrame *frame, uint32_t count,
                                       SlotReader read) {
    HANDLE_SCOPE(thread);
    Handle slots = handle_new(thread, new_array(thread, library.object_array, (int32_t)count));
    if (!handle_get(slots)) return NULL;
    for (uint32_t index = 0; index < count; index++) {
        Slot slot = read(frame, index);
        Value element = slot.value;
        if (slot.kind != SLOT_REFERENCE &&
            !call_static(thread, info_class, "asPrimitive", "(J)Ljava/lang/LiveStackFrame$PrimitiveSlot;",
                         ARGUMENTS(long_value(slot.kind == SLOT_PRIMITIVE ? slot.value.j : 0)), &element))
            return NULL;
        array_store_reference(handle_get(slots), (int32_t)index, element.ref);
    }
    return handle_get(slots);
}

MAY_THROW static Object *reflect_locks(Thread *thread, const JavaFrame *frame) {
    Object *locks = new_array(thread, library.object_array, (int32_t)frame->lock_count);
    for (uint32_t index = 0; locks && index < frame->lock_count; index++)
        array_store_reference(locks, (int32_t)index, java_frame_lock(frame, index));
    return locks;
}

MAY_THROW static bool fill_live_frame(Thread *thread, Object *object, const JavaFrame *frame) {
    NAMED_PRIMITIVE(int32_t, object, "mode") =
        frame->physical.kind == FRAME_COMPILED ? MODE_COMPILED : MODE_INTERPRETED;
    Class *class = class_of(object);
    HANDLE_SCOPE(thread);
    Handle info = handle_new(thread, object);
    return FILL_NAMED_REFERENCE(thread, info, "locals",
                                reflect_slots(thread, class, frame, java_frame_local_count(frame), java_frame_local)) &&
           FILL_NAMED_REFERENCE(
               thread, info, "operands",
               reflect_slots(thread, class, frame, java_frame_operand_count(frame), java_frame_operand)) &&
           FILL_NAMED_REFERENCE(thread, info, "monitors", reflect_locks(thread, frame));
}

MAY_THROW static bool fill_frame(Thread *thread, const JavaFrame *frame, int64_t mode, Object *buffer, int32_t index) {
    if (mode & FILL_CLASS_REFS_ONLY) {
        array_store_reference(buffer, index, class_mirror(frame->method->holder));
        return true;
    }
    Object *info = array_load_reference(buffer, index);
    member_name_set_method(NAMED_REFERENCE(info, "memberName"), frame->method);
    NAMED_PRIMITIVE(int32_t, info, "bci") = MAXIMUM(frame->bci, 0);
    return !(mode & FILL_LIVE_STACK_FRAMES) || fill_live_frame(thread, info, frame);
}

// Fills up to `count` elements of the buffer from *index on, and advances both that and the frame.
MAY_THROW static bool fill_batch(Thread *thread, JavaFrame *frame, int64_t mode, Handle buffer, int32_t count,
                                 int32_t *index) {
    if (array_length(handle_get(buffer)) - *index < count)
        return throw_new(thread, ILLEGAL_ARGUMENT_EXCEPTION, "not enough space in buffers");

    bool shows_hidden = (mode & SHOW_HIDDEN_FRAMES) && !(mode & GET_CALLER_CLASS);
    for (int32_t end = *index + count; frame->method && *index < end; java_frame_next(frame)) {
        if (!shows_hidden && method_is_hidden(frame->method)) continue;
        if (!fill_frame(thread, frame, mode, handle_get(buffer), (*index)++)) return false;
    }
    return true;
}

static bool is_walker_frame(const Method *method, const Class *abstract_walker) {
    return is_subtype(method->holder, abstract_walker) || is_boot_class(method->holder, "java/lang/StackWalker");
}

EXPORT jobject JVM_CallStackWalk(JNIEnv *env, jobject walker, jlong mode, jint skip_count, jint batch_size,
                                 jint start_index, jobjectArray buffer) {
    ENTER_VM(env);
    Method *consume = lookup_method(class_of(object_of(walker)), "doStackWalk", "(JIIII)Ljava/lang/Object;");
    CHECK(consume);

    JavaFrame frame = java_frame_top(thread);
    while (frame.method && is_walker_frame(frame.method, consume->holder)) java_frame_next(&frame);
    for (jint skipped = 0; frame.method && skipped < skip_count; skipped++) java_frame_next(&frame);
    if ((mode & GET_CALLER_CLASS) && frame.method && method_is_caller_sensitive(frame.method))
        return throw_new(thread, UNSUPPORTED_OPERATION_EXCEPTION,
                         "StackWalker::getCallerClass called from @CallerSensitive '%s' method",
                         method_external_name(frame.method).text);

    int32_t end_index = start_index;
    if (!fill_batch(thread, &frame, mode, handle_of(buffer), batch_size, &end_index)) return NULL;
    Value result;
    if (!call_method(thread, consume,
                     ARGUMENTS(reference_value(object_of(walker)), long_value((intptr_t)&frame), int_value(skip_count),
                               int_value(batch_size), int_value(start_index), int_value(end_index)),
                     &result))
        return NULL;
    return local_reference(thread, result.ref);
}

EXPORT jint JVM_MoreStackWalk(JNIEnv *env, UNUSED jobject walker, jlong mode, jlong anchor, jint batch_size,
                              jint start_index, jobjectArray buffer) {
    ENTER_VM(env);
    int32_t end_index = start_index;
    leave_pending(fill_batch(thread, (JavaFrame *)(intptr_t)anchor, mode, handle_of(buffer), batch_size, &end_index));
    return end_index;
}

EXPORT void JVM_InitStackTraceElement(JNIEnv *env, jobject element, jobject frame_info) {
    ENTER_VM(env);
    const Object *info = object_of(frame_info);
    const Method *method = member_name_target(NAMED_REFERENCE(info, "memberName"));
    TraceFrame frame = {low_address(method), NAMED_PRIMITIVE(int32_t, info, "bci")};
    leave_pending(describe_frame(thread, handle_of(element), frame));
}
