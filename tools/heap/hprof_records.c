#include "heap/hprof_records.h"

#include "service/hprof_format.h"

#include <inttypes.h>

typedef struct {
    HprofStream *stream;
    const HprofVisitor *visitor;
    void *context;
    HprofObject object;
    bool is_over;
} Walk;

static void fail_as_damaged(HprofStream *stream, const char *what) {
    hprof_fail(stream, "it is damaged: %s, before byte %" PRIu64, what, hprof_position(stream));
}

static void skip_to(HprofStream *stream, uint64_t end) {
    if (hprof_position(stream) > end)
        fail_as_damaged(stream, "a record is longer than it says");
    else
        hprof_skip(stream, end - hprof_position(stream));
}

static BasicType read_type(HprofStream *stream) {
    uint64_t tag = hprof_read(stream, 1);
    if (tag >= TYPE_BOOLEAN && tag <= TYPE_LONG) return (BasicType)tag;
    if (tag != HPROF_TYPE_OBJECT) fail_as_damaged(stream, "a value has an unknown type");
    return TYPE_REFERENCE;
}

static void read_fields(HprofStream *stream, HprofFields *fields, bool have_values) {
    fields->count = 0;
    for (uint64_t count = hprof_read(stream, 2); count && !stream->fault; count--) {
        HprofField field = {.name_id = hprof_read_id(stream)};
        field.type = read_type(stream);
        if (have_values) field.value = hprof_read(stream, hprof_value_size(stream, field.type));
        VECTOR_PUSH(fields, field);
    }
}

static void read_class(HprofStream *stream, HprofObject *class) {
    class->class_id = hprof_read_id(stream);
    class->loader_id = hprof_read_id(stream);
    class->signers_id = hprof_read_id(stream);
    class->domain_id = hprof_read_id(stream);
    hprof_skip(stream, 2 * stream->id_size + 4);
    for (uint64_t constants = hprof_read(stream, 2); constants && !stream->fault; constants--) {
        hprof_skip(stream, 2);
        hprof_skip(stream, hprof_value_size(stream, read_type(stream)));
    }
    read_fields(stream, &class->statics, true);
    read_fields(stream, &class->fields, false);
}

// Returns the size of what is left of the record.
static uint64_t read_description(HprofStream *stream, HprofObject *object) {
    switch (object->kind) {
    case HPROF_CLASS: read_class(stream, object); return 0;
    case HPROF_INSTANCE: object->class_id = hprof_read_id(stream); return object->length = hprof_read_u4(stream);
    case HPROF_OBJECT_ARRAY:
        object->length = hprof_read_u4(stream);
        object->class_id = hprof_read_id(stream);
        object->element_type = TYPE_REFERENCE;
        break;
    case HPROF_PRIMITIVE_ARRAY:
        object->length = hprof_read_u4(stream);
        object->element_type = read_type(stream);
        if (object->element_type == TYPE_REFERENCE) fail_as_damaged(stream, "a primitive array holds objects");
        break;
    }
    return object->length * hprof_value_size(stream, object->element_type);
}

static void walk_object(Walk *walk, HprofObjectKind kind) {
    HprofStream *stream = walk->stream;
    walk->object.kind = kind;
    walk->object.id = hprof_read_id(stream);
    hprof_skip(stream, 4);
    uint64_t size = read_description(stream, &walk->object), end = hprof_position(stream) + size;
    if (!walk->object.id) fail_as_damaged(stream, "an object has no identity");
    if (!stream->fault && walk->visitor->object) walk->is_over = !walk->visitor->object(walk->context, &walk->object);
    skip_to(stream, end);
}

// After its id, a root has up to two numbers.
static void walk_root(Walk *walk, RootKind kind, int number_count) {
    HprofRoot root = {kind, hprof_read_id(walk->stream), 0, UINT32_MAX};
    if (number_count > 0) root.thread_serial = hprof_read_u4(walk->stream);
    if (number_count > 1) root.place = hprof_read_u4(walk->stream);
    if (walk->visitor->root) walk->visitor->root(walk->context, root);
}

static void walk_heap_record(Walk *walk) {
    switch (hprof_read(walk->stream, 1)) {
    case HPROF_INSTANCE_DUMP: walk_object(walk, HPROF_INSTANCE); break;
    case HPROF_OBJECT_ARRAY_DUMP: walk_object(walk, HPROF_OBJECT_ARRAY); break;
    case HPROF_PRIMITIVE_ARRAY_DUMP: walk_object(walk, HPROF_PRIMITIVE_ARRAY); break;
    case HPROF_CLASS_DUMP: walk_object(walk, HPROF_CLASS); break;
    case HPROF_ROOT_STICKY_CLASS: walk_root(walk, ROOT_CLASS, 0); break;
    case HPROF_ROOT_THREAD_OBJECT: walk_root(walk, ROOT_THREAD, 2); break;
    case HPROF_ROOT_JNI_LOCAL:
    case HPROF_ROOT_JAVA_FRAME: walk_root(walk, ROOT_FRAME, 2); break;
    case HPROF_ROOT_NATIVE_STACK:
    case HPROF_ROOT_THREAD_BLOCK: walk_root(walk, ROOT_FRAME, 1); break;
    case HPROF_ROOT_MONITOR_USED: walk_root(walk, ROOT_FRAME, 0); break;
    case HPROF_ROOT_UNKNOWN: walk_root(walk, ROOT_VM, 0); break;
    case HPROF_ROOT_JNI_GLOBAL:
        walk_root(walk, ROOT_JNI, 0);
        hprof_skip(walk->stream, walk->stream->id_size);
        break;
    default: fail_as_damaged(walk->stream, "a record of the heap has an unknown tag");
    }
}

static uint64_t remaining(const HprofStream *stream, uint64_t end) {
    return end - MINIMUM(end, hprof_position(stream));
}

static void walk_record(Walk *walk, uint8_t tag, uint64_t end) {
    HprofStream *stream = walk->stream;
    const HprofVisitor *visitor = walk->visitor;
    if (tag == HPROF_HEAP_DUMP || tag == HPROF_HEAP_DUMP_SEGMENT) {
        while (hprof_position(stream) < end && !stream->fault && !walk->is_over) walk_heap_record(walk);
    } else if (tag == HPROF_STRING && visitor->string) {
        uint64_t id = hprof_read_id(stream);
        visitor->string(walk->context, id, remaining(stream, end));
    } else if (tag == HPROF_LOAD_CLASS && visitor->class_name) {
        uint32_t serial = hprof_read_u4(stream);
        uint64_t id = hprof_read_id(stream);
        hprof_skip(stream, 4);
        visitor->class_name(walk->context, serial, id, hprof_read_id(stream));
    } else if (tag == HPROF_FRAME && visitor->frame) {
        uint64_t id = hprof_read_id(stream), method_name_id = hprof_read_id(stream);
        hprof_skip(stream, 2 * stream->id_size);
        visitor->frame(walk->context, id, method_name_id, hprof_read_u4(stream));
    } else if (tag == HPROF_TRACE && visitor->trace) {
        uint32_t serial = hprof_read_u4(stream);
        hprof_skip(stream, 8);
        visitor->trace(walk->context, serial, remaining(stream, end) / stream->id_size);
    }
}

static void read_header(HprofStream *stream) {
    char version[sizeof HPROF_VERSION] = {0};
    for (size_t index = 0; index < sizeof version && !hprof_is_at_end(stream); index++)
        version[index] = (char)hprof_read(stream, 1);
    if (memcmp(version, "JAVA PROFILE 1.0.3", sizeof version) == 0)
        hprof_fail(stream, "it is Android's kind of dump, which hprof-conv converts");
    if (memcmp(version, HPROF_VERSION, sizeof version) != 0 &&
        memcmp(version, "JAVA PROFILE 1.0.1", sizeof version) != 0)
        hprof_fail(stream, stream->end_position ? "it is not a heap dump in the HPROF format" : "it is empty");
    stream->id_size = hprof_read_u4(stream);
    if (stream->id_size != 4 && stream->id_size != 8) fail_as_damaged(stream, "identifiers have an impossible size");
    hprof_skip(stream, 8);
}

void hprof_walk(HprofStream *stream, const HprofVisitor *visitor, void *context) {
    Walk walk = {stream, visitor, context, {0}, false};
    hprof_stream_rewind(stream);
    read_header(stream);
    while (!walk.is_over && !hprof_is_at_end(stream)) {
        uint8_t tag = (uint8_t)hprof_read(stream, 1);
        hprof_skip(stream, 4);
        uint32_t length = hprof_read_u4(stream);
        uint64_t end = hprof_position(stream) + length;
        walk_record(&walk, tag, end);
        if (!walk.is_over) skip_to(stream, end);
        walk.is_over |= tag == HPROF_HEAP_DUMP || tag == HPROF_HEAP_DUMP_END;
    }
    if (!walk.is_over) hprof_fail(stream, "it is cut short: it ends before the heap does");
    VECTOR_FREE(&walk.object.statics);
    VECTOR_FREE(&walk.object.fields);
}
