#include "heap/survey.h"

enum { MAX_STRING_LENGTH = UINT16_MAX, MAX_TRACE_DEPTH = 1 << 20 };

typedef struct {
    uint64_t method_name_id;
    uint32_t class_serial;
} DumpedFrame;

typedef VECTOR(uint64_t) Trace;

static void *find(const PointerMap *map, uint64_t key) {
    return key ? pointer_map_get(map, (void *)(uintptr_t)key) : NULL;
}

static void put(PointerMap *map, uint64_t key, void *value) {
    if (key) pointer_map_put(map, (void *)(uintptr_t)key, value);
}

const char *survey_string(const Survey *survey, uint64_t id) {
    const char *string = find(&survey->strings, id);
    return string ? string : "?";
}

DumpedClass *survey_class(const Survey *survey, uint64_t id) {
    DumpedClass *class = find(&survey->classes, id);
    return class && class->is_dumped ? class : NULL;
}

bool survey_is_permanent(const Survey *survey, const DumpedClass *class) {
    return !class->loader_id || find(&survey->builtin_loaders, class->loader_id);
}

static DumpedClass *class_entry(Survey *survey, uint64_t id) {
    DumpedClass *class = find(&survey->classes, id);
    if (!class) put(&survey->classes, id, class = ARENA_NEW(&survey->arena, DumpedClass));
    return class;
}

static void note_string(void *context, uint64_t id, uint64_t length) {
    Survey *survey = context;
    length = MINIMUM(length, MAX_STRING_LENGTH);
    char *string = arena_allocate(&survey->arena, length + 1);
    for (uint64_t index = 0; index < length; index++) string[index] = (char)hprof_read(survey->stream, 1);
    put(&survey->strings, id, string);
}

static void note_class_name(void *context, uint32_t serial, uint64_t id, uint64_t name_id) {
    Survey *survey = context;
    DumpedClass *class = class_entry(survey, id);
    class->name_id = name_id;
    put(&survey->classes_by_serial, serial + 1UL, class);
    const char *name = survey_string(survey, name_id);
    if (!strcmp(name, "jdk/internal/loader/ClassLoaders$AppClassLoader") ||
        !strcmp(name, "sun/misc/Launcher$AppClassLoader"))
        survey->builtin_loader_classes[0] = id;
    if (!strcmp(name, "jdk/internal/loader/ClassLoaders$PlatformClassLoader")) survey->builtin_loader_classes[1] = id;
}

static void note_frame(void *context, uint64_t id, uint64_t method_name_id, uint32_t class_serial) {
    Survey *survey = context;
    put(&survey->frames, id,
        arena_copy(&survey->arena, &(DumpedFrame){method_name_id, class_serial}, sizeof(DumpedFrame)));
}

static void note_trace(void *context, uint32_t serial, uint64_t depth) {
    Survey *survey = context;
    Trace *trace = ARENA_NEW(&survey->arena, Trace);
    trace->arena = &survey->arena;
    while (trace->count < MINIMUM(depth, MAX_TRACE_DEPTH) && !survey->stream->fault)
        VECTOR_PUSH(trace, hprof_read_id(survey->stream));
    put(&survey->traces, serial + 1UL, trace);
}

static void note_root(void *context, HprofRoot root) {
    Survey *survey = context;
    VECTOR_PUSH(&survey->roots, root);
    if (root.kind == ROOT_THREAD)
        put(&survey->thread_roots, root.thread_serial + 1UL, arena_copy(&survey->arena, &root, sizeof root));
}

static void note_sizes(Survey *survey, const HprofObject *unsafe) {
    static const char *const bases[BASIC_TYPE_LIMIT] = {
        [TYPE_BOOLEAN] = "ARRAY_BOOLEAN_BASE_OFFSET", [TYPE_CHAR] = "ARRAY_CHAR_BASE_OFFSET",
        [TYPE_FLOAT] = "ARRAY_FLOAT_BASE_OFFSET",     [TYPE_DOUBLE] = "ARRAY_DOUBLE_BASE_OFFSET",
        [TYPE_BYTE] = "ARRAY_BYTE_BASE_OFFSET",       [TYPE_SHORT] = "ARRAY_SHORT_BASE_OFFSET",
        [TYPE_INT] = "ARRAY_INT_BASE_OFFSET",         [TYPE_LONG] = "ARRAY_LONG_BASE_OFFSET",
        [TYPE_REFERENCE] = "ARRAY_OBJECT_BASE_OFFSET"};
    ObjectSizes *sizes = &survey->sizes;
    VECTOR_FOR_EACH(&unsafe->statics, field) {
        const char *name = survey_string(survey, field->name_id);
        if (field->value < 4 || field->value > 24) continue;
        if (!strcmp(name, "ARRAY_OBJECT_INDEX_SCALE")) sizes->reference = (uint32_t)field->value;
        for (BasicType type = TYPE_BOOLEAN; type <= TYPE_REFERENCE; type++)
            if (!strcmp(name, bases[type])) sizes->array_base[type] = (uint32_t)field->value;
    }
    // An array's header is an object's and a length.
    sizes->header = MINIMUM(sizes->array_base[TYPE_INT] - 4, 16);
}

static void note_class(Survey *survey, const HprofObject *object) {
    DumpedClass *class = class_entry(survey, object->id);
    class->is_dumped = true;
    class->super_id = object->class_id;
    class->loader_id = object->loader_id;
    class->fields = (HprofFields){.arena = &survey->arena};
    VECTOR_FOR_EACH(&object->fields, field) VECTOR_PUSH(&class->fields, *field);
    const char *name = survey_string(survey, class->name_id);
    if (!strcmp(name, "jdk/internal/misc/Unsafe") || !strcmp(name, "sun/misc/Unsafe")) note_sizes(survey, object);
}

static bool note_object(void *context, const HprofObject *object) {
    Survey *survey = context;
    if (survey->objects.ids.count == INT32_MAX) hprof_fail(survey->stream, "it has more than two billion objects");
    VECTOR_PUSH(&survey->objects.ids, object->id);
    if (object->kind == HPROF_INSTANCE) survey->most_edges += object->length / survey->stream->id_size + 1;
    if (object->kind == HPROF_OBJECT_ARRAY) survey->most_edges += object->length + 1UL;
    if (object->kind == HPROF_CLASS) survey->most_edges += object->statics.count + 4UL;
    if (object->kind == HPROF_CLASS) note_class(survey, object);
    if (object->kind == HPROF_INSTANCE && (object->class_id == survey->builtin_loader_classes[0] ||
                                           object->class_id == survey->builtin_loader_classes[1]))
        put(&survey->builtin_loaders, object->id, survey);
    return true;
}

void survey_dump(Survey *survey, HprofStream *stream) {
    static const HprofVisitor visitor = {note_string, note_class_name, note_frame, note_trace, note_root, note_object};
    *survey = (Survey){.stream = stream, .sizes = {.header = 12, .reference = 4}};
    for (BasicType type = TYPE_BOOLEAN; type <= TYPE_REFERENCE; type++) survey->sizes.array_base[type] = 16;
    hprof_walk(stream, &visitor, survey);
    if (!stream->fault && !id_table_index(&survey->objects))
        hprof_fail(stream, "it is damaged: two objects have one identity");

    // Whatever the dump says, these are never unloaded, and paths read best if they start there.
    POINTER_MAP_FOR_EACH(&survey->classes, entry) {
        if (survey_is_permanent(survey, entry->value))
            VECTOR_PUSH(&survey->roots, (HprofRoot){.kind = ROOT_CLASS, .id = (uintptr_t)entry->key});
    }
}

void survey_free(Survey *survey) {
    PointerMap *maps[] = {&survey->strings, &survey->classes,      &survey->frames,         &survey->classes_by_serial,
                          &survey->traces,  &survey->thread_roots, &survey->builtin_loaders};
    for (size_t index = 0; index < COUNT_OF(maps); index++) pointer_map_free(maps[index]);
    id_table_free(&survey->objects);
    VECTOR_FREE(&survey->roots);
    arena_release(&survey->arena);
}

GraphRoot survey_describe_root(const Survey *survey, const HprofRoot *root, ObjectGraph *graph) {
    GraphRoot result = {.kind = root->kind};
    const HprofRoot *thread = root->kind == ROOT_FRAME ? find(&survey->thread_roots, root->thread_serial + 1UL) : NULL;
    if (!thread) return result;
    result.thread = id_table_find(&survey->objects, thread->id);
    const Trace *trace = find(&survey->traces, thread->place + 1UL);
    const DumpedFrame *frame =
        trace && root->place < trace->count ? find(&survey->frames, trace->items[root->place]) : NULL;
    const DumpedClass *class = frame ? find(&survey->classes_by_serial, frame->class_serial + 1UL) : NULL;
    if (class)
        result.method = object_graph_method_name(graph, survey_string(survey, class->name_id),
                                                 survey_string(survey, frame->method_name_id));
    return result;
}
