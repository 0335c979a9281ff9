#include "heap/invisible/segment.h"

#include "base/memory.h"
#include "heap/invisible/invisible.h"
#include "heap/object_walk.h"
#include "os/virtual_memory.h"

static Segment *first_segment;
static size_t used_bytes;

#define FOR_EACH_SEGMENT(segment) for (Segment *segment = first_segment; segment; segment = segment->next)

// Memory.

static size_t extent_of(size_t size) { return align_up(size, GROUP_SIZE); }

Segment *segment_new(size_t size) {
    size_t extent = extent_of(size);
    char *start = heap_layout.start;
    Segment **link = &first_segment;
    for (; *link && (size_t)((*link)->space.start - start) < extent; link = &(*link)->next)
        start = (*link)->space.start + extent_of(space_max_size(&(*link)->space));
    if ((size_t)(heap_layout.collected_start - start) < extent || !os_commit(start, extent)) return NULL;

    Segment *segment = checked_calloc(1, sizeof *segment);
    space_initialize(&segment->space, start, size);
    space_set_working_size(&segment->space, size);
    segment->outgoing = checked_calloc(extent / GROUP_SIZE, sizeof(CardSet));
    segment->next = *link;
    STORE_RELAXED(&used_bytes, used_bytes + size);
    return *link = segment;
}

void segment_free(Segment *segment) {
    Segment **link = &first_segment;
    while (*link != segment) link = &(*link)->next;
    *link = segment->next;

    Space *space = &segment->space;
    STORE_RELAXED(&used_bytes, used_bytes - space_max_size(space));
    card_table_clean(space->start, space->end);
    object_starts_forget(space->start, space->end);
    os_uncommit(space->start, extent_of(space_max_size(space)));
    root_set_destroy(&segment->holders);
    free(segment->outgoing);
    free(segment);
}

Segment *segment_of(const Object *object) {
    Segment *segment = first_segment;
    while (segment && !space_contains(&segment->space, object)) segment = segment->next;
    return segment;
}

void segment_pin_class(Segment *segment, const Class *class, PointerMap *pinned) {
    Loader *loader = class->loader;
    if (!loader->permanent && !pointer_map_put(pinned, loader, loader)) root_new(&segment->holders, *loader->holder);
}

size_t invisible_used(void) { return LOAD_RELAXED(&used_bytes); }

void invisible_for_each_object(ObjectVisitor visit, void *context) {
    FOR_EACH_SEGMENT(segment) { SPACE_FOR_EACH_OBJECT(&segment->space, object) visit(object, context); }
}

// The remembered set.

typedef struct CardVisit {
    RootVisitor visit;
    void *context;
    char *start, *end;  // The adjacent cards in hand.
    CardSet outgoing;   // Those of their group that have been found to lead out.
} CardVisit;

static void visit_slots(bool narrow, char *start, char *end, void *context) {
    CardVisit *cards = context;
    end = MINIMUM(end, cards->end);
    for (char *slot = MAXIMUM(start, cards->start); slot < end; slot += slot_size(narrow)) {
        Object *target = slot_load(narrow, slot);
        if (!is_collected(target)) continue;
        cards->visit(&target, cards->context);
        slot_store(narrow, slot, target);
        if (!is_collected(target)) continue;
        cards->outgoing |= (CardSet)1 << (uintptr_t)slot % GROUP_SIZE / CARD_SIZE;
        if (collector->is_young(target)) card_mark(slot);
    }
}

// Returns which of the given cards lead out. *known is an object that starts no later than the group.
static CardSet visit_cards(const Space *space, char *group, CardSet set, Object **known, CardVisit cards) {
    while (set) {
        card_set_take_run(&set, group, &cards.start, &cards.end);
        Object *object = object_start_before(cards.start, *known);
        for (; object && (char *)object < cards.end;
             object = space_next_object(space, (char *)object + object_size(object))) {
            object_visit_all(references_are_narrow(), object, class_of(object), visit_slots, &cards);
            *known = object;
        }
    }
    return cards.outgoing;
}

static void visit_segment(Segment *segment, RootScope scope, RootVisitor visit, void *context) {
    const Space *space = &segment->space;
    Object *known = (Object *)space->start;
    char *end = space->start + extent_of(space_max_size(space));
    char *dirty = card_table_next_dirty_group(space->start, end);
    for (char *group = space->start; group < end; group += GROUP_SIZE) {
        if (scope == ROOTS_YOUNG && (group = dirty) == end) break;
        CardSet *outgoing = &segment->outgoing[(size_t)(group - space->start) / GROUP_SIZE];
        CardSet set = scope == ROOTS_YOUNG ? 0 : *outgoing;
        if (group == dirty) {
            set |= card_table_take_group(group);
            dirty = card_table_next_dirty_group(group + GROUP_SIZE, end);
        }
        if (set)
            *outgoing = (*outgoing & ~set) |
                        visit_cards(space, group, set, &known, (CardVisit){.visit = visit, .context = context});
    }
    root_set_visit(&segment->holders, visit, context);
}

void invisible_visit_roots(RootScope scope, RootVisitor visit, void *context) {
    FOR_EACH_SEGMENT(segment) visit_segment(segment, scope, visit, context);
}
