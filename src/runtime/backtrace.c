// backtrace.c: filling and reading the backtrace of a Throwable.
//
// Most exceptions are never printed, so filling is one walk and, usually, one allocation: an int[] that holds a Record.
// Only if some frame's class could be unloaded is that wrapped in an Object[], whose other elements pin the loaders.
#include "runtime/backtrace.h"

#include "base/options.h"
#include "heap/access.h"
#include "heap/heap.h"
#include "model/class_versions.h"
#include "model/library.h"
#include "model/loader.h"
#include "runtime/allocation.h"
#include "runtime/calls.h"
#include "thread/frame_iterator.h"

enum { USUAL_CAPACITY = 1024, RESERVED_CAPACITY = 32 };
enum { RECORD_ELEMENT, FIRST_PIN_ELEMENT };

typedef struct Record {
    uint32_t origin_is_hidden : 1;
    uint32_t redefinitions : 31;  // So far. A method that changes later still shows the lines that it had.
    TraceFrame frames[];
} Record;

static size_t record_size(int32_t depth) { return sizeof(Record) + (size_t)depth * sizeof(TraceFrame); }
static int32_t record_length(int32_t depth) { return (int32_t)(record_size(depth) / sizeof(int32_t)); }

static Record *record_in(const Object *backtrace) {
    if (class_of(backtrace) == library.object_array) backtrace = array_load_reference(backtrace, RECORD_ELEMENT);
    return (Record *)ARRAY_ELEMENTS(int32_t, backtrace);
}

static Object *backtrace_of(const Object *throwable) {
    return load_reference(throwable, OFFSET_OF(throwable, backtrace));
}

static void set_backtrace(Object *throwable, Object *backtrace, int32_t depth) {
    store_reference(throwable, OFFSET_OF(throwable, backtrace), backtrace);
    store_reference(throwable, OFFSET_OF(throwable, stack_trace), NULL);
    PRIMITIVE_FIELD(int32_t, throwable, OFFSET_OF(throwable, depth)) = depth;
}

static void skip_own_frames(JavaFrame *frame, const Class *throwable_class, const char *name) {
    while (frame->method && is_subtype(throwable_class, frame->method->holder) &&
           strcmp(method_name(frame->method), name) == 0)
        java_frame_next(frame);
}

// Returns the depth.
static int32_t record_frames(Thread *thread, const Class *throwable_class, Record *record, int32_t capacity) {
    JavaFrame frame = java_frame_top(thread);
    skip_own_frames(&frame, throwable_class, "fillInStackTrace");
    skip_own_frames(&frame, throwable_class, "<init>");
    record->origin_is_hidden = frame.method && method_is_hidden(frame.method);

    record->redefinitions = redefinition_count;

    int32_t depth = 0;
    for (; frame.method && depth < capacity; java_frame_next(&frame))
        if (!method_is_hidden(frame.method))
            record->frames[depth++] = (TraceFrame){low_address(frame.method), frame.bci};
    return depth;
}

// Counts the objects that keep the frames' classes alive, and stores them unless `backtrace` is NULL.
static int32_t pin_loaders(const Record *record, int32_t depth, Object *backtrace) {
    int32_t count = 0;
    const Loader *last = NULL;
    for (int32_t index = 0; index < depth; index++) {
        const Method *method = low_pointer(record->frames[index].method);
        const Loader *loader = method->holder->loader;
        if (loader->permanent || loader == last) continue;
        if (backtrace) array_store_reference(backtrace, FIRST_PIN_ELEMENT + count, *loader->holder);
        last = loader;
        count++;
    }
    return count;
}

// NULL if the heap has no room. The frames are still on the stack, so their classes survive a collection here.
static Object *new_backtrace(Thread *thread, const Record *record, int32_t depth) {
    Object *copy = heap_allocate_array(thread, library.primitive_arrays[TYPE_INT], record_length(depth));
    if (!copy) return NULL;
    memcpy(record_in(copy), record, record_size(depth));
    int32_t pins = pin_loaders(record, depth, NULL);
    if (pins == 0) return copy;

    HANDLE_SCOPE(thread);
    Handle kept = handle_new(thread, copy);
    Object *backtrace = heap_allocate_array(thread, library.object_array, FIRST_PIN_ELEMENT + pins);
    if (!backtrace) return NULL;
    array_store_reference(backtrace, RECORD_ELEMENT, handle_get(kept));
    pin_loaders(record, depth, backtrace);
    return backtrace;
}

static int32_t needed_capacity(Thread *thread) {
    int32_t limit = options.max_java_stack_trace_depth > 0 ? options.max_java_stack_trace_depth : INT32_MAX;
    if (limit <= USUAL_CAPACITY) return limit;
    int32_t count = 0;
    for (JavaFrame frame = java_frame_top(thread); frame.method && count < limit; java_frame_next(&frame)) count++;
    return count;
}

void backtrace_fill(Thread *thread, Handle throwable) {
    int32_t capacity = needed_capacity(thread);
    AUTO_FREE Record *large = capacity > USUAL_CAPACITY ? checked_malloc(record_size(capacity)) : NULL;
    Record *record = large ? large : __builtin_alloca(record_size(capacity));

    int32_t depth = record_frames(thread, class_of(handle_get(throwable)), record, capacity);
    Object *backtrace = new_backtrace(thread, record, depth);
    set_backtrace(handle_get(throwable), backtrace, backtrace ? depth : 0);
}

bool backtrace_reserve(Thread *thread, Handle throwable) {
    HANDLE_SCOPE(thread);
    Handle record = handle_new(thread, new_primitive_array(thread, TYPE_INT, record_length(RESERVED_CAPACITY)));
    if (!handle_get(record)) return false;
    Object *backtrace = new_array(thread, library.object_array, FIRST_PIN_ELEMENT + RESERVED_CAPACITY);
    if (!backtrace) return false;
    array_store_reference(backtrace, RECORD_ELEMENT, handle_get(record));
    set_backtrace(handle_get(throwable), backtrace, 0);
    return true;
}

// Java code that got hold of the error may have replaced the reserved room by calling fillInStackTrace.
static bool has_reserved_room(const Object *backtrace) {
    return backtrace && class_of(backtrace) == library.object_array &&
           array_length(backtrace) == FIRST_PIN_ELEMENT + RESERVED_CAPACITY &&
           array_length(array_load_reference(backtrace, RECORD_ELEMENT)) == record_length(RESERVED_CAPACITY);
}

void backtrace_fill_reserved(Thread *thread, Object *throwable) {
    Object *backtrace = backtrace_of(throwable);
    if (!has_reserved_room(backtrace)) return;
    Record *record = record_in(backtrace);
    int32_t depth = record_frames(thread, class_of(throwable), record, RESERVED_CAPACITY);
    for (int32_t pin = pin_loaders(record, depth, backtrace); pin < RESERVED_CAPACITY; pin++)
        array_store_reference(backtrace, FIRST_PIN_ELEMENT + pin, NULL);
    set_backtrace(throwable, backtrace, depth);
}

// The library makes elements that have only names, and keeps them in the throwable.
void backtrace_copy_unpinned(Thread *thread, Handle copy, const Object *original) {
    Object *backtrace = backtrace_of(original);
    set_backtrace(handle_get(copy), backtrace, backtrace_depth(original));
    if (!backtrace || class_of(backtrace) != library.object_array) return;
    if (!call_virtual(thread, "getStackTrace", "()[Ljava/lang/StackTraceElement;", ARGUMENTS(handle_value(copy)), NULL))
        thread->pending_exception = NULL;
    store_reference(handle_get(copy), OFFSET_OF(throwable, backtrace), NULL);
}

int32_t backtrace_depth(const Object *throwable) {
    return backtrace_of(throwable) ? PRIMITIVE_FIELD(int32_t, throwable, OFFSET_OF(throwable, depth)) : 0;
}

TraceFrame backtrace_frame(const Object *throwable, int32_t index) {
    ASSERT(index < backtrace_depth(throwable));
    const Record *record = record_in(backtrace_of(throwable));
    TraceFrame frame = record->frames[index];
    return (TraceFrame){low_address(method_as_of(low_pointer(frame.method), record->redefinitions)), frame.bci};
}

bool backtrace_origin(const Object *throwable, Method **method, int32_t *bci) {
    if (backtrace_depth(throwable) == 0) return false;
    const Record *record = record_in(backtrace_of(throwable));
    *method = low_pointer(backtrace_frame(throwable, 0).method);
    *bci = record->frames[0].bci;
    return !record->origin_is_hidden;
}
