#include "service/out_of_memory/explanation.h"

#include "base/options.h"
#include "base/printable.h"
#include "heap/heap.h"
#include "model/library.h"
#include "model/loader.h"
#include "service/analysis/wording.h"
#include "service/out_of_memory/live_graph.h"
#include "thread/frame_iterator.h"
#include "thread/safepoint.h"

#include <stdio.h>

enum { MAX_LOADER_KINDS = 3 };

typedef enum { AREA_NONE, AREA_HEAP, AREA_METASPACE } Area;

// Changed only with the world stopped, but for `area`.
static struct {
    Area area;       // The last that ran out.
    Thread *thread;  // Whose error `text` explains.
    Area explained_area;
    Text text;
    bool is_printed;
} state;

static void explain_heap(Text *text, const Diagnosis *diagnosis, bool is_complete) {
    text_printf(text, "The heap is limited to %s by -Xmx%s, and %s%s is live.\n",
                size_figure((int64_t)options.max_heap_size).text,
                OPTION_IS_GIVEN(max_heap_size) ? "" : ", which by default follows -XX:MaxRAMPercentage",
                is_complete ? "" : "more than ", size_figure(diagnosis->live.bytes).text);
    if (is_complete && !diagnosis->suspects.count && (size_t)diagnosis->live.bytes < heap_max_capacity() / 4) {
        text_append(text, "Probably no leak: one allocation was too large, or what filled the heap has been let go.\n");
        return;
    }
    word_verdict(text, diagnosis);
    if (diagnosis->verdict == VERDICT_LOADER_LEAK) word_loaders(text, &diagnosis->loaders);
    if (diagnosis->suspects.count) word_suspect(text, diagnosis, diagnosis->suspects.items);
}

typedef struct {
    const Class *class;  // Of the ClassLoader objects.
    int64_t loader_count, class_count, bytes;
} LoaderKind;

static int compare_kinds(const void *left, const void *right) {
    int64_t first = ((const LoaderKind *)left)->bytes, second = ((const LoaderKind *)right)->bytes;
    return (first < second) - (first > second);
}

static void list_loader_kinds(Text *text) {
    VECTOR(LoaderKind) kinds = {0};
    PointerMap places = {0};  // One more than the index.
    for (const Loader *loader = first_loader(); loader; loader = loader->next) {
        const Class *class = loader_object(loader) ? class_of(loader_object(loader)) : library.object;
        if (!pointer_map_get(&places, class)) {
            VECTOR_PUSH(&kinds, (LoaderKind){.class = class});
            pointer_map_put(&places, class, low_pointer(kinds.count));
        }
        LoaderKind *kind = &kinds.items[low_address(pointer_map_get(&places, class)) - 1];
        kind->loader_count += loader == loader->named;
        kind->bytes += (int64_t)loader->metaspace.capacity;
        for (const Class *each = loader->classes; each; each = each->next_in_loader) kind->class_count++;
    }
    if (kinds.count) qsort(kinds.items, kinds.count, sizeof *kinds.items, compare_kinds);
    for (const LoaderKind *kind = kinds.items; kind != kinds.items + MINIMUM(kinds.count, MAX_LOADER_KINDS); kind++) {
        text_printf(text, "  %s in %s classes of ", size_figure(kind->bytes).text,
                    count_figure(kind->class_count).text);
        if (kind->loader_count > 1) text_printf(text, "%s loaders of ", count_figure(kind->loader_count).text);
        text_append_printable(text,
                              kind->class == library.object ? "the boot loader" : external_name(kind->class).text);
        text_append(text, "\n");
    }
    pointer_map_free(&places);
    VECTOR_FREE(&kinds);
}

static void explain_metaspace(Text *text, const Diagnosis *diagnosis) {
    if (options.max_metaspace_size)
        text_printf(text, "Metaspace is limited to %s by -XX:MaxMetaspaceSize. It holds\n",
                    size_figure((int64_t)options.max_metaspace_size).text);
    else
        text_append(text, "Metaspace is as large as it can be. It holds\n");
    list_loader_kinds(text);
    if (diagnosis->verdict == VERDICT_LOADER_LEAK) word_verdict(text, diagnosis);
    if (diagnosis->loaders.name) word_loaders(text, &diagnosis->loaders);
}

static void explain(void *thread) {
    if (state.is_printed || (state.thread == thread && state.explained_area == state.area)) return;
    ObjectGraph graph;
    Diagnosis diagnosis;
    bool is_complete = build_live_graph(&graph);
    diagnose(&graph, NULL, NULL, &diagnosis);
    object_graph_free(&graph);
    state.thread = thread;
    state.explained_area = state.area;
    text_truncate(&state.text, 0);
    if (state.area == AREA_HEAP)
        explain_heap(&state.text, &diagnosis, is_complete);
    else
        explain_metaspace(&state.text, &diagnosis);
    arena_release(&diagnosis.arena);
}

// A handler of Throwable does not count, since most throw it again.
static bool expects_error(const JavaFrame *frame) {
    if (frame->bci == NATIVE_BCI) return false;
    const ClassFile *file = frame->method->holder->file;
    const ExceptionHandler *handlers = method_info_handlers(file, frame->method->info);
    for (const ExceptionHandler *handler = handlers; handler != handlers + frame->method->info->handler_count;
         handler++)
        if (handler->catch_type && handler_covers(handler, frame->bci) &&
            !strcmp(constant_class_name(file, handler->catch_type), "java/lang/OutOfMemoryError"))
            return true;
    return false;
}

void prepare_explanation(Thread *thread, const char *message) {
    bool is_heap = !strcmp(message, "Java heap space") || !strcmp(message, "GC overhead limit exceeded");
    Area area = is_heap ? AREA_HEAP : !strcmp(message, "Metaspace") ? AREA_METASPACE : AREA_NONE;
    STORE_RELAXED(&state.area, area);
    if (!area || !options.explain_out_of_memory_error || state.thread) return;
    for (JavaFrame frame = java_frame_top(thread); frame.method; java_frame_next(&frame))
        if (expects_error(&frame)) return;
    stop_the_world(thread, explain, thread);
}

static void explain_and_print(void *thread) {
    explain(thread);
    if (!state.is_printed) fprintf(stderr, "\n%s", text_string(&state.text));
    state.is_printed = true;
}

void print_explanation(Thread *thread) {
    if (LOAD_RELAXED(&state.area) && options.explain_out_of_memory_error)
        stop_the_world(thread, explain_and_print, thread);
}
