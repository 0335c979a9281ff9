// classes.c: the commands that describe class loaders and their metaspace.
#include "base/options.h"
#include "base/printable.h"
#include "heap/access.h"
#include "runtime/loading.h"
#include "runtime/strings.h"
#include "service/commands/command.h"
#include "thread/safepoint.h"

#include <inttypes.h>

typedef struct Share {
    size_t classes, capacity, used;
} Share;

// A class loader, with the hidden classes that have a Loader of their own.
typedef struct LoaderTally {
    const Loader *loader;
    Share own, hidden;
} LoaderTally;

typedef struct Census {
    VECTOR(LoaderTally) loaders;
    Share total;
} Census;

static void add_share(Share *share, const Loader *loader) {
    for (const Class *class = loader->classes; class; class = class->next_in_loader)
        share->classes += class->file != NULL;
    share->capacity += loader->metaspace.capacity;
    share->used += loader->metaspace.used;
}

static void count_loaders(void *context) {
    Census *census = context;
    PointerMap positions = {0};  // Counted from 1.
    for (const Loader *loader = first_loader(); loader; loader = loader->next) {
        uintptr_t position = (uintptr_t)pointer_map_get(&positions, loader->named);
        if (!position) {
            VECTOR_PUSH(&census->loaders, (LoaderTally){.loader = loader->named});
            pointer_map_put(&positions, loader->named, (void *)(position = census->loaders.count));
        }
        LoaderTally *tally = &census->loaders.items[position - 1];
        add_share(loader == loader->named ? &tally->own : &tally->hidden, loader);
        add_share(&census->total, loader);
    }
    pointer_map_free(&positions);
}

// The result is valid until the next safepoint.
static Census take_census(Thread *thread) {
    Census census = {0};
    stop_the_world(thread, count_loaders, &census);
    return census;
}

static void print_share(Text *text, Share share) {
    text_printf(text, "%7zu  %9zu  %9zu  ", share.classes, share.capacity, share.used);
}

static void print_loader(Text *text, const LoaderTally *tally) {
    const Object *object = loader_object(tally->loader);
    const Object *parent = object ? load_reference(object, OFFSET_OF(class_loader, parent)) : NULL;
    text_printf(text, "0x%016" PRIxPTR "  0x%016" PRIxPTR "  0x%016" PRIxPTR "  ", (uintptr_t)object, (uintptr_t)parent,
                (uintptr_t)tally->loader);
    print_share(text, tally->own);
    text_append_printable(text, object ? external_name(class_of(object)).text : "<boot class loader>");
    text_append_char(text, '\n');
    if (!tally->hidden.classes) return;
    text_printf(text, "%60s", "");
    print_share(text, tally->hidden);
    text_append(text, " + hidden classes\n");
}

static bool print_loader_statistics(Session *session, UNUSED const Invocation *invocation) {
    Text *text = session->output;
    Census census = take_census(session->thread);
    text_printf(text, "%-20s%-20s%-20s%7s  %9s  %9s  Type\n", "ClassLoader", "Parent", "CLD*", "Classes", "ChunkSz",
                "BlockSz");
    VECTOR_FOR_EACH(&census.loaders, tally) print_loader(text, tally);
    text_printf(text, "Total = %-52u", census.loaders.count);
    print_share(text, census.total);
    text_append(text, "\nChunkSz: bytes of metaspace that the loader holds\nBlockSz: bytes of those that are in use\n");
    VECTOR_FREE(&census.loaders);
    return true;
}

static void print_size(Text *text, const char *label, size_t bytes) {
    text_printf(text, "%-28s%12.2f KB\n", label, (double)bytes / KB);
}

static bool print_metaspace(Session *session, const Invocation *invocation) {
    Text *text = session->output;
    Census census = take_census(session->thread);
    text_printf(text, "Total Usage - %u loaders, %zu classes:\n", census.loaders.count, census.total.classes);
    VECTOR_FREE(&census.loaders);
    print_size(text, "  Used by loaders:", census.total.used);
    print_size(text, "  Free in their chunks:", census.total.capacity - census.total.used);
    print_size(text, "  Used in all:", metaspace_used());
    print_size(text, "  Committed:", metaspace_committed());
    print_size(text, "  Reserved:", metaspace_reserved());
    text_append(text, "\nSettings:\n");
    if (options.max_metaspace_size)
        print_size(text, "  MaxMetaspaceSize:", options.max_metaspace_size);
    else
        text_append(text, "  MaxMetaspaceSize: unlimited\n");
    print_size(text, "  Initial GC threshold:", options.metaspace_size);
    print_size(text, "  Current GC threshold:", metaspace_high_water_mark());
    if (!argument_is_on(invocation, "show-loaders")) return true;
    text_append_char(text, '\n');
    return print_loader_statistics(session, invocation);
}

// clang-format off
const Command class_commands[] = {
    {"VM.classloader_stats", print_loader_statistics, IMPACT_LOW, FOR_MONITORS, "Print the classes and metaspace of each class loader.", NULL},
    {"VM.metaspace", print_metaspace, IMPACT_LOW, FOR_MONITORS, "Print the use and the limits of metaspace.",
     PARAMETERS({"show-loaders", PARAMETER_SWITCH, BY_NAME, "Add the share of each class loader"},
                {"basic", PARAMETER_SWITCH, BY_NAME, "Has no effect"},
                {"scale", PARAMETER_TEXT, BY_NAME, "Has no effect: each size has its unit"})},
    {0},
};
// clang-format on
