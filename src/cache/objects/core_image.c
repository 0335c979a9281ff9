// A record is
//
//     CoreHeader | relocations | root slots | repeated methods | the VM's variables | metaspace | graph of the roots
//
// A relocation is the offset, from the start of the variables, of a pointer into libjvm.so, which is saved as its
// distance from the start of that.
#include "cache/objects/core_image.h"

#include "base/options.h"
#include "base/vector.h"
#include "cache/objects/graph.h"
#include "cache/objects/preinitialization.h"
#include "heap/heap.h"
#include "os/own_library.h"
#include "os/virtual_memory.h"
#include "runtime/calls.h"
#include "runtime/loading.h"
#include "runtime/modules.h"
#include "runtime/strings.h"

// All that the VM keeps of the loaded classes outside metaspace, but for tables that are rebuilt.
typedef struct Variables {
    Library library;
    Loader *boot_loader;
    Module *java_base;
    RootSet interned_strings;
} Variables;

typedef struct CoreHeader {
    uint32_t relocation_count, root_count, repeated_count, metaspace_size;
} CoreHeader;

typedef VECTOR(uint32_t) WordVector;

static WordVector repeated_methods;  // Of the restored image.

// ---- Saving

typedef struct CoreWriter {
    char *copy;  // The variables, then metaspace.
    size_t size;
    WordVector relocations, root_slots, repeated;
    VECTOR(Object *) roots;
} CoreWriter;

static void *copy_of(const CoreWriter *writer, const void *metadata) {
    return writer->copy + sizeof(Variables) + ((const char *)metadata - metaspace_start());
}

static void take_root(Object **slot, void *context) {
    CoreWriter *writer = context;
    VECTOR_PUSH(&writer->root_slots, low_address(slot));
    VECTOR_PUSH(&writer->roots, *slot);
    *(Object **)copy_of(writer, slot) = NULL;
}

// The entry and the hotness are set when the image is restored, and a native of another library is bound again.
static void take_method(CoreWriter *writer, const Method *method) {
    Method *copy = copy_of(writer, method);
    copy->entry = NULL;
    if (method_is_native(method) && !os_own_library_contains(method->native_function)) copy->native_function = NULL;
    if (method->body && class_is_initialized(method->holder) && is_repeated_in_each_run(method))
        VECTOR_PUSH(&writer->repeated, low_address(method));
}

// Finds the pointers by their values, so that no description of the structures has to be kept in step with them. A
// class file holds none, and other data would have to hit one of the few mapped pages among 2^35.
static bool find_pointers(CoreWriter *writer) {
    for (size_t offset = 0; offset < writer->size; offset += sizeof(void *)) {
        const char **word = (const char **)(writer->copy + offset);
        if (os_own_library_contains(*word)) {
            *word = (const char *)(*word - os_own_library_start());
            VECTOR_PUSH(&writer->relocations, (uint32_t)offset);
        } else if (os_is_mapped_high(*word)) {
            return false;
        }
    }
    return true;
}

static bool take_state(CoreWriter *writer) {
    *(Variables *)writer->copy = (Variables){library, boot_loader, java_base, interned_strings};
    memcpy(writer->copy + sizeof(Variables), metaspace_start(), writer->size - sizeof(Variables));
    Loader *loader = copy_of(writer, boot_loader);
    loader->dictionary = loader->packages = (StringMap){0};
    root_set_visit(&boot_loader->roots, take_root, writer);
    root_set_visit(&interned_strings, take_root, writer);
    for (const Class *class = boot_loader->classes; class; class = class->next_in_loader) {
        for (int index = 0; index < class->method_count; index++) take_method(writer, &class->methods[index]);
        if (class->file) memset(copy_of(writer, class->file), 0, class->file->size);
    }
    bool is_self_contained = find_pointers(writer);
    for (const Class *class = boot_loader->classes; class; class = class->next_in_loader)
        if (class->file) memcpy(copy_of(writer, class->file), class->file, class->file->size);
    return is_self_contained;
}

static void append_words(Text *record, const WordVector *words) {
    if (words->count) text_append_bytes(record, words->items, words->count * sizeof *words->items);
}

const char *core_image_write(Text *record) {
    ARENA_SCOPE(arena);
    CoreWriter writer = {.size = sizeof(Variables) + metaspace_extent(),
                         .relocations.arena = &arena,
                         .root_slots.arena = &arena,
                         .repeated.arena = &arena,
                         .roots.arena = &arena};
    AUTO_FREE char *copy = writer.copy = checked_malloc(writer.size);
    if (first_loader() != boot_loader || !take_state(&writer)) return "metaspace points to other memory";

    CoreHeader header = {writer.relocations.count, writer.roots.count, writer.repeated.count,
                         (uint32_t)(writer.size - sizeof(Variables))};
    text_append_bytes(record, &header, sizeof header);
    append_words(record, &writer.relocations);
    append_words(record, &writer.root_slots);
    append_words(record, &writer.repeated);
    text_append_bytes(record, copy, writer.size);
    const Class *refused =
        graph_write(record, writer.roots.items, writer.roots.count, &(GraphPolicy){.has_fixed_classes = true});
    return refused ? refused->name : NULL;
}

// ---- Restoring

static void set_variables(const Variables *variables) {
    library = variables->library;
    boot_loader = variables->boot_loader;
    java_base = variables->java_base;
    interned_strings = variables->interned_strings;
}

static void relocate(const uint32_t *relocations, uint32_t count, Variables *variables) {
    for (uint32_t index = 0; index < count; index++) {
        size_t offset = relocations[index];
        char *word =
            offset < sizeof *variables ? (char *)variables + offset : metaspace_start() + offset - sizeof *variables;
        *(uintptr_t *)word += (uintptr_t)os_own_library_start();
    }
}

static void adopt_string(Object **slot, UNUSED void *context) { adopt_interned_string(slot); }

static void rebuild_tables(void) {
    loader_adopt(boot_loader);
    for (Class *class = boot_loader->classes; class; class = class->next_in_loader) {
        if (!class->file) continue;
        string_map_put(&boot_loader->dictionary, class->name, class);
        string_map_put(&boot_loader->packages, class->package->name, class->package);
    }
    root_set_visit(&interned_strings, adopt_string, NULL);
}

bool core_image_restore(Thread *thread, const StoreRecord *record) {
    RecordReader reader;
    CoreHeader header;
    if (!record_open(record, &reader) || !record_read(&reader, &header, sizeof header)) return false;
    if (options.max_metaspace_size && header.metaspace_size > options.max_metaspace_size / 2) return false;
    ARENA_SCOPE(arena);
    size_t word_count = (size_t)header.relocation_count + header.root_count + header.repeated_count;
    const uint32_t *relocations = record_read_new(&reader, &arena, word_count * sizeof(uint32_t));
    Variables variables;
    if (!relocations || !record_read(&reader, &variables, sizeof variables) ||
        !metaspace_prepare_image(header.metaspace_size))
        return false;

    RestoredGraph graph;
    bool is_read = record_read(&reader, metaspace_start(), header.metaspace_size);
    if (is_read) {
        relocate(relocations, header.relocation_count, &variables);
        set_variables(&variables);
    }
    if (!is_read || !graph_restore(thread, &reader, &arena, &graph)) {
        set_variables(&(Variables){0});
        os_discard(metaspace_start(), header.metaspace_size);
        return false;
    }
    metaspace_adopt_image(header.metaspace_size, &boot_loader->metaspace);
    const uint32_t *root_slots = relocations + header.relocation_count, *repeated = root_slots + header.root_count;
    for (uint32_t index = 0; index < header.root_count; index++)
        root_store(low_pointer(root_slots[index]), graph.roots[index]);
    for (uint32_t index = 0; index < header.repeated_count; index++) VECTOR_PUSH(&repeated_methods, repeated[index]);
    rebuild_tables();
    return true;
}

// The oldest come first, since later ones may need the natives that those register.
bool core_image_resume(Thread *thread) {
    while (repeated_methods.count)
        if (!call_method(thread, low_pointer(VECTOR_POP(&repeated_methods)), NULL, NULL)) return false;
    VECTOR_FREE(&repeated_methods);
    return true;
}
