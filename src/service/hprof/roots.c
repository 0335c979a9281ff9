// roots.c: the records of threads' stacks, and of the roots.
//
// The collector's own list decides what is a root, so none can be missed. Those that a Java frame explains are written
// first, under that frame.
#include "heap/roots.h"

#include "heap/heap.h"
#include "service/hprof/dump.h"
#include "thread/frame_iterator.h"

enum { NO_FRAME = -1, UNKNOWN_LINE = -1, NATIVE_LINE = -3 };

#define FOR_EACH_FRAME(thread, frame) \
    for (JavaFrame frame = java_frame_top(thread); frame.method; java_frame_next(&frame))

// Threads that have an object are numbered from 1, in the order of their list.
static uint32_t trace_serial(uint32_t thread_serial) { return NO_TRACE + thread_serial; }

static const char *source_name(const Method *method) {
    const char *name = class_file_source_file(method->holder->file);
    return name ? name : "Unknown Source";
}

void declare_frame_names(Dump *dump) {
    FOR_EACH_THREAD(thread) {
        FOR_EACH_FRAME(thread, frame) {
            declare_name(dump, method_name(frame.method));
            declare_name(dump, method_descriptor(frame.method));
            declare_name(dump, source_name(frame.method));
        }
    }
}

static void write_frame(Dump *dump, const JavaFrame *frame, uint64_t identifier) {
    Writer *writer = &dump->writer;
    const Method *method = frame->method;
    int line = method_is_native(method)
                   ? NATIVE_LINE
                   : MAXIMUM(method_info_line_number(method->holder->file, method->info, frame->bci), UNKNOWN_LINE);
    begin_record(writer, HPROF_FRAME, 4 * identifier_size() + 8);
    put_identifier(writer, identifier);
    put_name(dump, method_name(method));
    put_name(dump, method_descriptor(method));
    put_name(dump, source_name(method));
    put_32(writer, (uint32_t)(uintptr_t)pointer_map_get(&dump->class_serials, class_identity(method->holder)));
    put_32(writer, (uint32_t)line);
}

// The frames' identifiers are those after `earlier`, up to `last`.
static void write_trace(Writer *writer, uint32_t thread_serial, uint64_t earlier, uint64_t last) {
    begin_record(writer, HPROF_TRACE, 12 + (last - earlier) * identifier_size());
    put_32(writer, trace_serial(thread_serial));
    put_32(writer, thread_serial);
    put_32(writer, (uint32_t)(last - earlier));
    while (earlier < last) put_identifier(writer, ++earlier);
}

void write_stacks(Dump *dump) {
    write_trace(&dump->writer, 0, 0, 0);
    uint64_t frame_count = 0;
    uint32_t serial = 0;
    FOR_EACH_THREAD(thread) {
        if (!thread->java_thread) continue;
        uint64_t earlier = frame_count;
        FOR_EACH_FRAME(thread, frame) write_frame(dump, &frame, ++frame_count);
        write_trace(&dump->writer, ++serial, earlier, frame_count);
    }
}

typedef struct Roots {
    Writer *writer;
    PointerMap written;  // The objects, as keys.
    uint32_t thread_serial;
} Roots;

// `detail_size` bytes are to follow.
static void begin_root(Roots *roots, uint8_t tag, Object *object, size_t detail_size) {
    pointer_map_put(&roots->written, object, object);
    begin_heap_record(roots->writer, tag, identifier_size() + detail_size);
    put_object(roots->writer, object);
}

static void write_thread_root(Roots *roots, uint8_t tag, Object *object, int32_t detail) {
    if (!object || !heap_contains(object)) return;
    begin_root(roots, tag, object, 8);
    put_32(roots->writer, roots->thread_serial);
    put_32(roots->writer, (uint32_t)detail);
}

static void write_slot(Roots *roots, Slot slot, int32_t depth) {
    if (slot.kind == SLOT_REFERENCE) write_thread_root(roots, HPROF_ROOT_JAVA_FRAME, slot.value.ref, depth);
}

static void write_frame_roots(Roots *roots, const JavaFrame *frame, int32_t depth) {
    for (uint32_t index = 0; index < java_frame_local_count(frame); index++)
        write_slot(roots, java_frame_local(frame, index), depth);
    for (uint32_t index = 0; index < java_frame_operand_count(frame); index++)
        write_slot(roots, java_frame_operand(frame, index), depth);
    for (uint32_t index = 0; index < frame->lock_count; index++)
        if (java_frame_lock(frame, index)) begin_root(roots, HPROF_ROOT_MONITOR_USED, java_frame_lock(frame, index), 0);
}

static bool is_new(const Roots *roots, const Object *object) {
    return heap_contains(object) && !pointer_map_get(&roots->written, object);
}

// Handles, and the fields of objects that compiled code has taken apart.
static void write_other_thread_root(Object **slot, void *roots) {
    if (is_new(roots, *slot)) write_thread_root(roots, HPROF_ROOT_JNI_LOCAL, *slot, NO_FRAME);
}

static void write_global_root(Object **slot, void *context) {
    Roots *roots = context;
    if (!is_new(roots, *slot)) return;
    begin_root(roots, HPROF_ROOT_JNI_GLOBAL, *slot, identifier_size());
    put_identifier(roots->writer, (uintptr_t)slot);
}

static void write_constant_root(Object **slot, void *roots) {
    bool is_class = class_of(*slot) == library.class && !class_is_primitive(mirror_class(*slot));
    if (is_new(roots, *slot)) begin_root(roots, is_class ? HPROF_ROOT_STICKY_CLASS : HPROF_ROOT_UNKNOWN, *slot, 0);
}

static void write_running_class(Roots *roots, const Class *class) {
    if (!class->loader->permanent) write_constant_root(class->mirror, roots);
}

void write_roots(Dump *dump) {
    Roots roots = {.writer = &dump->writer};
    for (Loader *loader = first_loader(); loader; loader = loader->next)
        if (loader->permanent) root_set_visit(&loader->roots, write_constant_root, &roots);
    FOR_EACH_THREAD(thread) {
        if (!thread->java_thread) continue;
        roots.thread_serial++;
        write_thread_root(&roots, HPROF_ROOT_THREAD_OBJECT, thread->java_thread,
                          (int32_t)trace_serial(roots.thread_serial));
        int32_t depth = 0;
        FOR_EACH_FRAME(thread, frame) {
            write_frame_roots(&roots, &frame, depth++);
            write_running_class(&roots, frame.method->holder);
        }
        thread_visit_roots(thread, write_other_thread_root, &roots);
    }
    roots_visit(ROOTS_STRONG, ROOTS_ALL, write_global_root, &roots);
    pointer_map_free(&roots.written);
}
