// survey.h: the first reading of a dump, which gathers its tables and numbers its objects.
#pragma once

#include "heap/hprof_records.h"
#include "heap/id_table.h"

typedef struct {
    uint64_t name_id, super_id, loader_id;
    HprofFields fields;
    bool is_dumped;       // Some classes are only named.
    struct Shape *shape;  // For the second reading.
} DumpedClass;

// The format does not say how large objects are, but the constants of the dumped program's Unsafe class do.
typedef struct {
    uint32_t header, reference;
    uint32_t array_base[BASIC_TYPE_LIMIT];
} ObjectSizes;

typedef struct {
    HprofStream *stream;
    Arena arena;
    IdTable objects;
    VECTOR(HprofRoot) roots;
    uint64_t most_edges;  // That the objects can have.
    ObjectSizes sizes;
    PointerMap strings, classes, frames;                 // By id.
    PointerMap classes_by_serial, traces, thread_roots;  // By one more than the serial.
    PointerMap builtin_loaders;                          // Their ids, as keys.
    uint64_t builtin_loader_classes[2];
} Survey;

// Any fault is left in the stream.
void survey_dump(Survey *survey, HprofStream *stream);
void survey_free(Survey *survey);

// Those that the dump lacks are "?", NULL and ROOT_NODE.
const char *survey_string(const Survey *survey, uint64_t id);
DumpedClass *survey_class(const Survey *survey, uint64_t id);
GraphRoot survey_describe_root(const Survey *survey, const HprofRoot *root, ObjectGraph *graph);

// Whether its loader is one that lives for ever.
bool survey_is_permanent(const Survey *survey, const DumpedClass *class);
