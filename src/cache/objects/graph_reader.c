#include "cache/objects/graph.h"

#include "cache/objects/graph_format.h"
#include "heap/access.h"
#include "heap/heap.h"
#include "runtime/linking.h"
#include "runtime/loading.h"
#include "runtime/strings.h"

typedef struct GraphReader {
    GraphHeader header;
    const uint64_t *bitmap;
    const Outsider *outsiders;
    const uint32_t *root_codes;
    const char *names;
    Class **classes;
    Object **named;  // What each CODE_OUTSIDER stands for.
    char *objects;
} GraphReader;

static bool read_tables(GraphReader *graph, RecordReader *reader, Arena *arena) {
    GraphHeader *header = &graph->header;
    if (!record_read(reader, header, sizeof *header)) return false;
    size_t outsiders = bitmap_size(header), roots = outsiders + header->outsider_count * sizeof(Outsider);
    size_t names = roots + header->root_count * sizeof(uint32_t);
    const char *tables = record_read_new(reader, arena, names + header->names_size);
    if (!tables) return false;
    graph->bitmap = (const uint64_t *)tables;
    graph->outsiders = (const Outsider *)(tables + outsiders);
    graph->root_codes = (const uint32_t *)(tables + roots);
    graph->names = tables + names;
    graph->classes = ARENA_ARRAY(arena, Class *, header->class_count);
    graph->named = ARENA_ARRAY(arena, Object *, header->interned_count + header->outsider_count);
    return true;
}

MAY_THROW static bool prepare_classes(Thread *thread, const GraphReader *graph) {
    const char *name = graph->names;
    for (uint32_t index = 0; index < graph->header.class_count; index++, name += strlen(name) + 1)
        if (!(graph->classes[index] = load_class(thread, boot_loader, name))) return false;
    for (uint32_t index = 0; index < graph->header.outsider_count; index++) {
        Outsider outsider = graph->outsiders[index];
        if (outsider.field_index != OUTSIDER_IS_MIRROR &&
            !initialize_class(thread, graph->classes[outsider.class_index]))
            return false;
    }
    return true;
}

// The graph's hash tables may hold the object by the hash that it had.
static bool impose_hash(Object *object, uint32_t hash) {
    uint32_t mark = LOAD_RELAXED(&object->mark);
    while (hash && !(mark >> MARK_HASH_SHIFT))
        if (COMPARE_AND_SET(&object->mark, &mark, mark | hash << MARK_HASH_SHIFT)) return true;
    return !hash || mark >> MARK_HASH_SHIFT == hash;
}

static bool find_outsiders(const GraphReader *graph) {
    for (uint32_t index = 0; index < graph->header.outsider_count; index++) {
        Outsider outsider = graph->outsiders[index];
        const Class *class = graph->classes[outsider.class_index];
        Object *object = class_mirror(class);
        if (outsider.field_index != OUTSIDER_IS_MIRROR)
            object = load_reference(object, class->fields[outsider.field_index].offset);
        if (!object || !impose_hash(object, outsider.identity_hash)) return false;
        graph->named[graph->header.interned_count + index] = object;
    }
    return true;
}

static ALWAYS_INLINE Object *decode(const GraphReader *graph, uint32_t code) {
    size_t number = code >> CODE_SHIFT;
    return (code & CODE_KIND_MASK) == CODE_OBJECT ? (Object *)(graph->objects + number * OBJECT_ALIGNMENT)
                                                  : graph->named[number];
}

// Replaces the codes in a range of the objects' bytes.
static ALWAYS_INLINE void patch_as(bool narrow, const GraphReader *graph, size_t start, size_t end) {
    for (size_t base = align_down(start, BYTES_PER_BITMAP_ENTRY); base < end; base += BYTES_PER_BITMAP_ENTRY) {
        uint64_t bits = graph->bitmap[base / BYTES_PER_BITMAP_ENTRY];
        if (base < start) bits &= UINT64_MAX << (start - base) / PATCH_WORD_SIZE;
        if (end - base < BYTES_PER_BITMAP_ENTRY) bits &= ~(UINT64_MAX << (end - base) / PATCH_WORD_SIZE);
        for (; bits; bits &= bits - 1) {
            uint32_t *word = (uint32_t *)(graph->objects + base) + __builtin_ctzll(bits);
            if ((*word & CODE_KIND_MASK) == CODE_CLASS)
                *word = low_address(graph->classes[*word >> CODE_SHIFT]);
            else
                slot_store(narrow, word, decode(graph, *word));
        }
    }
}

static void patch(const GraphReader *graph, size_t start, size_t end) {
    if (references_are_narrow())
        patch_as(true, graph, start, end);
    else
        patch_as(false, graph, start, end);
}

static void relocate(Thread *thread, const GraphReader *graph) {
    uint32_t count = graph->header.interned_count;
    size_t string_size = count ? library.string->instance_size : 0;
    patch(graph, 0, count * string_size);
    for (uint32_t index = 0; index < count; index++)
        graph->named[index] = intern_string(thread, (Object *)(graph->objects + index * string_size));
    patch(graph, count * string_size, graph->header.objects_size);
}

bool graph_restore(Thread *thread, RecordReader *reader, Arena *arena, RestoredGraph *restored) {
    GraphReader graph;
    if (!read_tables(&graph, reader, arena) || !prepare_classes(thread, &graph) || !find_outsiders(&graph))
        return false;
    size_t size = graph.header.objects_size;
    if (!(graph.objects = heap_claim_block(size))) return false;
    // The record has been found whole, so only the disk itself can fail here.
    if (!record_read(reader, graph.objects, size)) FATAL("cannot read the cache: %m");
    relocate(thread, &graph);
    heap_adopt_block(graph.objects, size);

    *restored = (RestoredGraph){ARENA_ARRAY(arena, Object *, graph.header.root_count), graph.classes,
                                graph.header.root_count, graph.header.class_count};
    for (uint32_t index = 0; index < graph.header.root_count; index++)
        if (graph.root_codes[index] != CODE_NULL) restored->roots[index] = decode(&graph, graph.root_codes[index]);
    return true;
}
