// transfer.c: moves a graph into the invisible space, or out of it.
//
// Either way the objects to move are first marked in the live map, so that a lack of room is found before anything has
// changed; then copied in the order in which they lie; and then every reference to one of them is redirected.
#include "base/vector.h"
#include "heap/collection.h"
#include "heap/inspection.h"
#include "heap/invisible/invisible.h"
#include "heap/invisible/segment.h"
#include "heap/live_map.h"
#include "heap/object_walk.h"

#include <string.h>

// While the heap must stay fit to walk, an object's mark alone holds the place of its copy in the segment, in words.
#define LARGEST_GRAPH ((size_t)UINT32_MAX * OBJECT_ALIGNMENT)

// Objects return to the collector in blocks of this size, which is not large for any collector, or else one by one.
#define RETURN_BLOCK_SIZE (16 * KB)

typedef struct Transfer {
    Handle subject;
    Segment *segment;
    bool is_hiding;
    VECTOR(Object *) unscanned;
    size_t bytes;
    PointerMap pinned_loaders;
    Request block;  // What is left of the one that objects return to.
    TransferOutcome outcome;
} Transfer;

static void visit_slots_of(Object *object, RunVisitor visit, Transfer *transfer) {
    object_visit_all(references_are_narrow(), object, class_of(object), visit, transfer);
}

// Marking.

// The collector decides when these die, and acts on it.
static bool must_stay_visible(const Class *class) {
    if (class->kind == KIND_MIRROR || class->kind == KIND_LOADER || class->kind == KIND_REFERENCE) return true;
    return library.thread && is_subtype(class, library.thread);
}

static bool is_to_move(const Transfer *transfer, const Object *object) {
    if (!transfer->is_hiding) return space_contains(&transfer->segment->space, object);
    return is_collected(object) && !must_stay_visible(class_of(object));
}

static void mark(Transfer *transfer, Object *object) {
    if (!is_to_move(transfer, object) || !live_map_mark(&pause_map, false, object, OBJECT_ALIGNMENT)) return;
    transfer->bytes += object_size(object);
    if (instances_hold_references(class_of(object))) VECTOR_PUSH(&transfer->unscanned, object);
}

static void mark_root(Object **slot, void *transfer) { mark(transfer, *slot); }

static void mark_slots(bool narrow, char *start, char *end, void *transfer) {
    for (char *slot = start; slot != end; slot += slot_size(narrow)) mark(transfer, slot_load(narrow, slot));
}

static void mark_from_outside(Object *object, void *transfer) {
    if (!is_to_move(transfer, object)) visit_slots_of(object, mark_slots, transfer);
}

static void finish_marking(Transfer *transfer) {
    while (transfer->unscanned.count) visit_slots_of(VECTOR_POP(&transfer->unscanned), mark_slots, transfer);
    VECTOR_FREE(&transfer->unscanned);
}

static bool is_marked(const Object *object) { return live_map_test(&pause_map, object); }

// Redirecting.

// An original in a segment is never walked again, so its whole header can hold the address.
static Object *copy_of(const Transfer *transfer, const Object *original) {
    if (!transfer->is_hiding) return *(Object *const *)original;
    return (Object *)(transfer->segment->space.start + (size_t)original->mark * OBJECT_ALIGNMENT);
}

static void redirect_root(Object **slot, void *transfer) {
    if (is_marked(*slot)) *slot = copy_of(transfer, *slot);
}

static void redirect_slots(bool narrow, char *start, char *end, void *context) {
    const Transfer *transfer = context;
    for (char *slot = start; slot != end; slot += slot_size(narrow)) {
        Object *target = slot_load(narrow, slot);
        bool has_moved = is_marked(target);
        if (has_moved) slot_store(narrow, slot, target = copy_of(transfer, target));
        if (is_collected(target) && (has_moved || !is_collected(slot))) card_mark(slot);
    }
}

static void redirect_from(Object *object, void *transfer) {
    if (!is_marked(object)) visit_slots_of(object, redirect_slots, transfer);
}

static void redirect_all(Transfer *transfer) {
    heap_for_each_object(redirect_from, transfer);
    roots_visit(ROOTS_OF_EVERY_KIND, ROOTS_ALL, redirect_root, transfer);
}

// Hiding.

static void copy_into_segment(Object *object, void *context) {
    Transfer *transfer = context;
    if (!is_marked(object)) return;
    Space *space = &transfer->segment->space;
    size_t size = object_size(object);
    object_start_record(memcpy(space->top, object, size));
    segment_pin_class(transfer->segment, class_of(object), &transfer->pinned_loaders);
    object->mark = (uint32_t)(space_used(space) / OBJECT_ALIGNMENT);
    space->top += size;
}

static void reset_original(Object *object, UNUSED void *context) {
    if (is_marked(object)) object->mark = 0;
}

static void hide(void *context) {
    Transfer *transfer = context;
    live_map_open(&pause_map);
    mark(transfer, handle_get(transfer->subject));
    finish_marking(transfer);
    if (transfer->bytes && transfer->bytes <= LARGEST_GRAPH) transfer->segment = segment_new(transfer->bytes);
    if (transfer->segment) {
        collector->for_each_object(copy_into_segment, transfer);
        pointer_map_free(&transfer->pinned_loaders);
        redirect_all(transfer);
        collector->for_each_object(reset_original, NULL);
    }
    live_map_clear(&pause_map);

    // This frees the originals, and ends any concurrent cycle, which has not seen the references change.
    if (transfer->segment)
        collector->collect_full(CAUSE_INVISIBLE_HEAP, false);
    else if (transfer->bytes)
        transfer->outcome = TRANSFER_HAS_NO_ROOM;
}

// Revealing.

// Any class that has references will do, to have the cards marked.
static bool claim_block(Request *request, size_t size) {
    static const Class with_references = {.kind = KIND_OBJECT_ARRAY};
    *request = (Request){.class = &with_references, .size = size};
    if (!collector->claim(request, CLAIM_ANYWHERE)) {
        request->size = 0;
        return false;
    }
    collector->prepare(request);
    return true;
}

static char *claim_for_return(Transfer *transfer, size_t size) {
    Request alone, *block = size > RETURN_BLOCK_SIZE / 16 ? &alone : &transfer->block;
    if (block == &alone ? !claim_block(block, size) : block->size < size && !claim_block(block, RETURN_BLOCK_SIZE))
        return NULL;
    block->size -= size;
    block->memory += size;
    return block->memory - size;
}

static char *next_marked(const Space *space, char *address) {
    return live_map_find(&pause_map, address, space->top, true);
}

static void restore_headers(const Transfer *transfer, const char *end) {
    const Space *space = &transfer->segment->space;
    for (char *object = space->start; (object = next_marked(space, object)) < end; object += OBJECT_ALIGNMENT) {
        Object *copy = copy_of(transfer, (Object *)object);
        *(Object *)object = *copy;
        copy->mark = 0;
    }
}

static bool copy_out_of_segment(Transfer *transfer) {
    const Space *space = &transfer->segment->space;
    for (char *object = space->start; (object = next_marked(space, object)) < space->top; object += OBJECT_ALIGNMENT) {
        size_t size = object_size((Object *)object);
        char *copy = claim_for_return(transfer, size);
        if (!copy) {
            restore_headers(transfer, object);
            return false;
        }
        memcpy(copy, object, size);
        if (!collector->is_young((Object *)copy)) object_start_record(copy);
        *(char **)object = copy;
    }
    return true;
}

static void reveal(void *context) {
    Transfer *transfer = context;
    if (!(transfer->segment = segment_of(handle_get(transfer->subject)))) return;
    collector->collect_full(CAUSE_INVISIBLE_HEAP, false);  // Only live objects are to keep any of the graph.

    live_map_open(&pause_map);
    roots_visit(ROOTS_OF_EVERY_KIND, ROOTS_ALL, mark_root, transfer);
    heap_for_each_object(mark_from_outside, transfer);
    finish_marking(transfer);
    if (copy_out_of_segment(transfer)) {
        Space *space = &transfer->segment->space;
        card_table_clean(space->start, space->end);
        memset(transfer->segment->outgoing, 0, align_up(space_used(space), GROUP_SIZE) / GROUP_SIZE * sizeof(CardSet));
        space->top = space->start;  // No walk is to meet the forwarding addresses.
        redirect_all(transfer);
        segment_free(transfer->segment);
        roots_may_all_be_young();
    } else {
        transfer->outcome = TRANSFER_HAS_NO_ROOM;
    }
    live_map_clear(&pause_map);
    collector->collect_full(CAUSE_INVISIBLE_HEAP, false);  // Sizes the heap for what it now holds.
}

static TransferOutcome run(Thread *thread, void (*operation)(void *), Transfer *transfer, size_t *bytes) {
    if (!heap_inspect(thread, operation, transfer)) return TRANSFER_IS_BARRED;
    if (transfer->outcome == TRANSFER_DONE) *bytes += transfer->bytes;
    return transfer->outcome;
}

TransferOutcome invisible_hide(Thread *thread, Handle root, size_t *bytes) {
    return run(thread, hide, &(Transfer){.subject = root, .is_hiding = true}, bytes);
}

TransferOutcome invisible_reveal(Thread *thread, Handle member, size_t *bytes) {
    return run(thread, reveal, &(Transfer){.subject = member}, bytes);
}
