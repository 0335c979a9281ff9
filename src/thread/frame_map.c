#include "thread/frame_map.h"

#include "model/loader.h"

// Stands for a frame that holds only its arguments, whether or not the method will ever read them.
enum { ARGUMENTS_BCI = -1 };

static FrameMap *compute(const Method *method, int32_t bci) {
    const MethodInfo *info = method->info;
    int words = slot_set_words(MAXIMUM(info->max_locals, info->argument_slots) + info->max_stack);
    FrameMap *map = metaspace_allocate(&method->holder->loader->metaspace, sizeof *map + words * sizeof(uint64_t));
    map->bci = bci;
    if (bci == ARGUMENTS_BCI) {
        flow_argument_map(method_descriptor(method), method_is_static(method), map->references);
    } else {
        Flow *flow = flow_analyze(method->holder->file, info);
        flow_reference_map(flow, bci, map->references);
        flow_free(flow);
    }
    return map;
}

const FrameMap *frame_map(const Frame *frame) {
    const Method *method = frame_method(frame);
    int32_t bci = frame->is_entering || method_is_native(method) ? ARGUMENTS_BCI : (int32_t)frame_bci(frame);
    LowAddress *first = &method->body->frame_maps;
    for (const FrameMap *map = low_pointer(LOAD_ACQUIRE(first)); map; map = low_pointer(map->next))
        if (map->bci == bci) return map;

    FrameMap *map = compute(method, bci);
    while (!COMPARE_AND_SET(first, &map->next, low_address(map))) continue;
    return map;
}
