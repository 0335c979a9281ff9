// A record is
//
//     CoreHeader, in a page | metaspace's constant part | its variable part | relocations | root slots
//         | repeated methods | the boot loader's maps | graph of the roots
//
// A relocation is the offset, from the start of the header, of a pointer into libjvm.so, which is saved as its distance
// from the start of that. For this purpose the variable part follows the header.
#include "cache/objects/core_image.h"

#include "base/options.h"
#include "base/vector.h"
#include "cache/objects/graph.h"
#include "cache/objects/preinitialization.h"
#include "heap/heap.h"
#include "model/library_intrinsics.h"
#include "os/own_library.h"
#include "os/virtual_memory.h"
#include "runtime/calls.h"
#include "runtime/loading.h"
#include "runtime/modules.h"
#include "runtime/strings.h"

// All that the VM keeps of the loaded classes outside metaspace, but for tables that are rebuilt. The test
// cache/RestoredVariables finds what is missing here.
typedef struct Variables {
    Library library;
    IntrinsicMembers intrinsic_members;
    Loader *boot_loader;
    Module *java_base;
    RootSet interned_strings;
} Variables;

typedef union CoreHeader {
    struct {
        Variables variables;
        uint32_t variable_size, constant_size, relocation_count, root_count, repeated_count;
    };
    char page[OS_PAGE_SIZE];
} CoreHeader;

typedef VECTOR(uint32_t) WordVector;

static WordVector repeated_methods;  // Of the restored image.

// ---- Saving

typedef struct CoreWriter {
    MetaspaceImage image;
    CoreHeader *copy;  // Followed by the variable part.
    WordVector relocations, root_slots, repeated;
    VECTOR(Object *) roots;
} CoreWriter;

static void *copy_of(const CoreWriter *writer, const void *metadata) {
    return (char *)(writer->copy + 1) + ((const char *)metadata - writer->image.variable);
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

// Finds the pointers by their values, so that no description of the structures has to be kept in step with them. Other
// data, which is small numbers and 32-bit addresses, would have to hit one of the few mapped pages among 2^35.
static bool find_pointers(CoreWriter *writer) {
    for (size_t offset = 0; offset < sizeof(CoreHeader) + writer->image.variable_size; offset += sizeof(void *)) {
        const char **word = (const char **)((char *)writer->copy + offset);
        if ((uintptr_t)*word <= UINT32_MAX) continue;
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
    writer->copy->variables = (Variables){library, intrinsic_members, boot_loader, java_base, interned_strings};
    memcpy(writer->copy + 1, writer->image.variable, writer->image.variable_size);
    Loader *loader = copy_of(writer, boot_loader);
    loader->dictionary.entries = loader->packages.entries = NULL;
    root_set_visit(&boot_loader->roots, take_root, writer);
    root_set_visit(&interned_strings, take_root, writer);
    for (const Class *class = boot_loader->classes; class; class = class->next_in_loader)
        for (int index = 0; index < class->method_count; index++) take_method(writer, &class->methods[index]);
    return find_pointers(writer);
}

static void append_words(Text *record, const WordVector *words) {
    if (words->count) text_append_bytes(record, words->items, words->count * sizeof *words->items);
}

// Its keys and values are all in metaspace.
static size_t entries_size(const StringMap *map) { return map->capacity * sizeof *map->entries; }

const char *core_image_write(Text *record) {
    ARENA_SCOPE(arena);
    CoreWriter writer = {.image = metaspace_image(),
                         .relocations.arena = &arena,
                         .root_slots.arena = &arena,
                         .repeated.arena = &arena,
                         .roots.arena = &arena};
    AUTO_FREE CoreHeader *header = writer.copy = checked_calloc(1, sizeof *header + writer.image.variable_size);
    if (first_loader() != boot_loader || !take_state(&writer)) return "metaspace points to other memory";
    header->variable_size = (uint32_t)writer.image.variable_size;
    header->constant_size = (uint32_t)writer.image.constant_size;
    header->relocation_count = writer.relocations.count;
    header->root_count = writer.roots.count;
    header->repeated_count = writer.repeated.count;

    text_append_bytes(record, header, sizeof *header);
    text_append_bytes(record, writer.image.constant, writer.image.constant_size);
    text_append_bytes(record, header + 1, writer.image.variable_size);
    append_words(record, &writer.relocations);
    append_words(record, &writer.root_slots);
    append_words(record, &writer.repeated);
    text_append_bytes(record, boot_loader->dictionary.entries, entries_size(&boot_loader->dictionary));
    text_append_bytes(record, boot_loader->packages.entries, entries_size(&boot_loader->packages));
    const Class *refused =
        graph_write(record, writer.roots.items, writer.roots.count, &(GraphPolicy){.has_fixed_classes = true});
    return refused ? refused->name : NULL;
}

// ---- Restoring

static void set_variables(const Variables *variables) {
    library = variables->library;
    intrinsic_members = variables->intrinsic_members;
    boot_loader = variables->boot_loader;
    java_base = variables->java_base;
    interned_strings = variables->interned_strings;
}

static void relocate(const uint32_t *relocations, CoreHeader *header, const MetaspaceImage *image) {
    for (uint32_t index = 0; index < header->relocation_count; index++) {
        size_t offset = relocations[index];
        char *word = offset < sizeof *header ? header->page + offset : image->variable + offset - sizeof *header;
        *(uintptr_t *)word += (uintptr_t)os_own_library_start();
    }
}

static bool read_entries(RecordReader *reader, StringMap *map) {
    return record_read(reader, map->entries = checked_malloc(entries_size(map)), entries_size(map));
}

static void adopt_string(Object **slot, UNUSED void *context) { adopt_interned_string(slot); }

static bool restore_parts(Thread *thread, RecordReader *reader, CoreHeader *header, const MetaspaceImage *image) {
    ARENA_SCOPE(arena);
    size_t word_count = (size_t)header->relocation_count + header->root_count + header->repeated_count;
    const uint32_t *relocations;
    if (!record_map(reader, image->constant, image->constant_size) ||
        !record_read(reader, image->variable, image->variable_size) ||
        !(relocations = record_read_new(reader, &arena, word_count * sizeof(uint32_t))))
        return false;
    relocate(relocations, header, image);
    set_variables(&header->variables);
    RestoredGraph graph;
    if (!read_entries(reader, &boot_loader->dictionary) || !read_entries(reader, &boot_loader->packages) ||
        !graph_restore(thread, reader, &arena, &graph)) {
        string_map_free(&boot_loader->dictionary);
        string_map_free(&boot_loader->packages);
        return false;
    }

    metaspace_adopt_image(image, &boot_loader->metaspace);
    loader_adopt(boot_loader);
    const uint32_t *root_slots = relocations + header->relocation_count, *repeated = root_slots + header->root_count;
    for (uint32_t index = 0; index < header->root_count; index++)
        root_store(low_pointer(root_slots[index]), graph.roots[index]);
    root_set_visit(&interned_strings, adopt_string, NULL);
    for (uint32_t index = 0; index < header->repeated_count; index++) VECTOR_PUSH(&repeated_methods, repeated[index]);
    return true;
}

bool core_image_restore(Thread *thread, const StoreRecord *record) {
    RecordReader reader;
    CoreHeader header;
    if (!record_open(record, &reader) || !record_read(&reader, &header, sizeof header)) return false;
    MetaspaceImage image = metaspace_image();
    image.variable_size = header.variable_size;
    image.constant_size = header.constant_size;
    size_t limit = options.max_metaspace_size ? options.max_metaspace_size / 2 : SIZE_MAX;
    if (image.variable_size + image.constant_size > limit || !metaspace_prepare_image(&image)) return false;
    if (restore_parts(thread, &reader, &header, &image)) return true;
    set_variables(&(Variables){0});
    metaspace_abandon_image(&image);
    return false;
}

// The oldest come first, since later ones may need the natives that those register.
bool core_image_resume(Thread *thread) {
    while (repeated_methods.count)
        if (!call_method(thread, low_pointer(VECTOR_POP(&repeated_methods)), NULL, NULL)) return false;
    VECTOR_FREE(&repeated_methods);
    return true;
}
