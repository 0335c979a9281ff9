#include "heap/evacuation.h"

#include "heap/workers.h"

// Buffers start small, so that a small collection leaves small gaps.
#define SMALLEST_BUFFER (4 * KB)
#define LARGEST_BUFFER (128 * KB)
#define TOLERATED_WASTE (SMALLEST_BUFFER / 4)

typedef struct Evacuation {
    const EvacuationPlan *plan;
    Copier *copiers;
    RootScan roots;
} Evacuation;

// Buffers.

static void retire(Copier *copier, CopyBuffer *buffer) {
    if (!buffer->start) return;
    copier->copied_bytes[buffer->destination] += (size_t)(buffer->top - buffer->start);
    copier->plan->give_back(buffer->destination, buffer->start, buffer->top, buffer->end + COPY_CHUNK);
    buffer->start = buffer->top = buffer->end = NULL;
}

// A worker that is alone takes all that there is, and so leaves no gaps.
static size_t next_buffer_size(const Copier *copier, Destination destination) {
    if (copier->plan->workers == 1) return PTRDIFF_MAX;
    size_t share = align_down(copier->copied_bytes[destination] / 8, SMALLEST_BUFFER);
    return MINIMUM(MAXIMUM(share, SMALLEST_BUFFER), LARGEST_BUFFER);
}

static CopyBuffer *find_room_in(Copier *copier, Destination destination, size_t size) {
    CopyBuffer *buffer = &copier->buffers[destination];
    size_t left = (size_t)(buffer->end - buffer->top), minimum = size + COPY_CHUNK;
    if (left >= size) return buffer;
    if (size >= copier->refused_size[destination]) return NULL;

    bool keeps_buffer = left > TOLERATED_WASTE;
    if (keeps_buffer) buffer = &copier->outsized;
    retire(copier, buffer);
    size_t claimed = keeps_buffer ? minimum : MAXIMUM(minimum, next_buffer_size(copier, destination));
    char *start = copier->plan->claim(destination, minimum, &claimed);
    if (!start) {
        copier->refused_size[destination] = size;
        return NULL;
    }
    *buffer = (CopyBuffer){.top = start, .end = start + claimed - COPY_CHUNK, start, destination};
    return buffer;
}

CopyBuffer *copier_find_room(Copier *copier, Destination preferred, size_t size) {
    if (preferred == TO_SURVIVOR) {
        CopyBuffer *buffer = find_room_in(copier, TO_SURVIVOR, size);
        if (buffer) return buffer;
        if (size <= TOLERATED_WASTE) copier->tenuring_age = 0;  // It is full: spare the other objects the detour.
    }
    return find_room_in(copier, TO_OLD, size);
}

bool copier_strand(Copier *copier, Object *object, uint64_t header) {
    if (!COMPARE_AND_SET(header_word(object), &header, header | MARK_SELF_FORWARDED)) return false;
    VECTOR_PUSH(&copier->stranded, object);
    return true;
}

// The trace.

void copier_drain(Copier *copier) {
    while (!work_stack_is_empty(copier->slots)) {
        copier->plan->loops->drain(copier);
        work_stack_share(copier->slots);
    }
}

static Object *reach(Object *object, void *context) {
    Copier *copier = context;
    if (!copier->plan->loops->is_condemned(object)) return object;
    Object *copy = copier->plan->loops->evacuate(copier, object);
    copier_drain(copier);
    return copy;
}

static Object *if_reached(Object *object, void *context) {
    const Copier *copier = context;
    if (!copier->plan->loops->is_condemned(object)) return object;
    return is_evacuated(*header_word(object)) ? evacuated_address(object, *header_word(object)) : NULL;
}

static void evacuate_root(Object **slot, void *copier) { *slot = reach(*slot, copier); }

static void scan_remembered(int worker, void *context) {
    Evacuation *evacuation = context;
    evacuation->plan->scan_remembered(&evacuation->copiers[worker]);
}

static void trace(int worker, void *context) {
    Evacuation *evacuation = context;
    Copier *copier = &evacuation->copiers[worker];
    work_stack_join(copier->slots);
    if (!evacuation->plan->scans_first) evacuation->plan->scan_remembered(copier);
    root_scan_visit(&evacuation->roots, evacuate_root, copier);
    do copier_drain(copier);
    while (work_stack_steal(copier->slots));
}

static void finish_copier(Copier *copier, EvacuationResult *result) {
    retire(copier, &copier->outsized);
    for (int destination = 0; destination < DESTINATION_COUNT; destination++)
        retire(copier, &copier->buffers[destination]);
    result->survived_bytes += copier->copied_bytes[TO_SURVIVOR];
    result->promoted_bytes += copier->copied_bytes[TO_OLD];
    for (int age = 0; age <= MAX_AGE; age++) {
        result->ages.bytes[age] += copier->ages.bytes[age];
        result->promoted_ages.bytes[age] += copier->promoted_ages.bytes[age];
    }
    VECTOR_FOR_EACH(&copier->stranded, each) VECTOR_PUSH(&result->stranded, *each);
    VECTOR_FREE(&copier->stranded);
}

EvacuationResult evacuate(const EvacuationPlan *plan) {
    ASSERT(plan->tenuring_threshold <= MAX_AGE);
    Discovery discovery = references_begin(plan->workers, false);
    AUTO_FREE Copier *copiers = workers_allocate(plan->workers, sizeof(Copier));
    work_pool_open(&pause_work, plan->workers, plan->traced_bytes);
    for (int worker = 0; worker < plan->workers; worker++) {
        copiers[worker] = (Copier){
            .slots = &pause_work.stacks[worker],
            .tenuring_age = plan->tenuring_threshold << MARK_AGE_SHIFT,
            .worker = worker,
            .is_shared = plan->workers > 1,
            .plan = plan,
            .discovery = &discovery,
            .refused_size = {SIZE_MAX, SIZE_MAX},
        };
    }

    Evacuation evacuation = {plan, copiers, root_scan_open(ROOTS_STRONG | ROOTS_LOADERS, plan->scope)};
    if (plan->scans_first) workers_run(plan->workers, scan_remembered, &evacuation);
    workers_run(plan->workers, trace, &evacuation);
    copiers->is_shared = false;
    references_process(&discovery, &(Tracer){if_reached, reach, copiers, plan->scope});

    EvacuationResult result = {0};
    for (int worker = 0; worker < plan->workers; worker++) finish_copier(&copiers[worker], &result);
    work_pool_close(&pause_work);
    return result;
}
