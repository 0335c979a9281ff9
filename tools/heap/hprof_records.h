// hprof_records.h: walks the records of a heap dump, checking that they fit together.
#pragma once

#include "base/vector.h"
#include "classfile/descriptor.h"
#include "heap/hprof_stream.h"
#include "service/analysis/object_graph.h"

typedef struct {
    uint64_t name_id;
    BasicType type;
    uint64_t value;  // Of a static field.
} HprofField;

typedef VECTOR(HprofField) HprofFields;

typedef enum { HPROF_CLASS, HPROF_INSTANCE, HPROF_OBJECT_ARRAY, HPROF_PRIMITIVE_ARRAY } HprofObjectKind;

typedef struct {
    HprofObjectKind kind;
    uint64_t id;
    uint64_t class_id;       // For a class, its superclass's.
    uint32_t length;         // In elements or, for an instance, in bytes of fields.
    BasicType element_type;  // Of an array.

    // Of a class.
    uint64_t loader_id, signers_id, domain_id;
    HprofFields statics, fields;
} HprofObject;

typedef struct {
    RootKind kind;
    uint64_t id;
    uint32_t thread_serial;
    uint32_t place;  // For a frame, its depth; for a thread, the serial of its stack trace.
} HprofRoot;

// Any may be NULL. What a record has beyond its description is next in the stream, and need not be read.
typedef struct {
    void (*string)(void *context, uint64_t id, uint64_t length);
    void (*class_name)(void *context, uint32_t serial, uint64_t id, uint64_t name_id);
    void (*frame)(void *context, uint64_t id, uint64_t method_name_id, uint32_t class_serial);
    void (*trace)(void *context, uint32_t serial, uint64_t depth);
    void (*root)(void *context, HprofRoot root);
    bool (*object)(void *context, const HprofObject *object);  // False ends the walk.
} HprofVisitor;

// Starts from the beginning of the file. Any fault is left in the stream.
void hprof_walk(HprofStream *stream, const HprofVisitor *visitor, void *context);

static inline size_t hprof_value_size(const HprofStream *stream, BasicType type) {
    return type == TYPE_REFERENCE ? stream->id_size : basic_type_size(type);
}
