#include "heap/evacuation.h"

#include "heap/card_table.h"
#include "heap/generations.h"
#include "heap/object_walk.h"
#include "heap/references.h"
#include "heap/work_stack.h"

#include <string.h>

// Small objects are copied in whole chunks, which may reach past their end: most then need no loop, and no branch on
// their size. A destination keeps that much spare.
enum { COPY_CHUNK = 32, SMALL_OBJECT_SIZE = 8 * COPY_CHUNK };

typedef struct Destination {
    char *top, *end;
} Destination;

// All that one worker changes. The hot loops keep a copy in registers.
typedef struct Copier {
    WorkStack slots;  // Each held a young object when it was pushed, and is pushed once.
    Destination survivor, old;
    char *young_start;
    uint32_t tenuring_age;  // In the bits of the mark.
} Copier;

static struct {
    Copier copier;
    EvacuationResult result;
} evacuation;

// Copying.

static ALWAYS_INLINE uint64_t header_of(const Object *object) {
    uint64_t header;
    memcpy(&header, object, sizeof header);
    return header;
}

static ALWAYS_INLINE void set_header(Object *object, uint64_t header) { memcpy(object, &header, sizeof header); }
static ALWAYS_INLINE bool is_forwarded(uint64_t header) { return (header & MARK_LOCK_MASK) == MARK_FORWARDED; }
static ALWAYS_INLINE Object *forwardee(uint64_t header) { return (Object *)(header - MARK_FORWARDED); }

static ALWAYS_INLINE bool has_room(const Destination *destination, size_t size) {
    return destination->top + size <= destination->end;
}

static ALWAYS_INLINE Object *copy_into(Destination *destination, const Object *object, size_t size) {
    char *copy = destination->top;
    destination->top = copy + size;
    memcpy(copy, object, COPY_CHUNK);
    if (UNLIKELY(size > SMALL_OBJECT_SIZE)) {
        memcpy(copy, object, size);
    } else {
        for (size_t done = COPY_CHUNK; done < size; done += COPY_CHUNK) {
            memcpy(copy + done, (const char *)object + done, COPY_CHUNK);
            __asm__("" : "+r"(done));  // Or the compiler turns the loop back into a call.
        }
    }
    return (Object *)copy;
}

// Pushed last to first, so that the copies lie in the order of the slots.
static ALWAYS_INLINE void push_young_slots(bool narrow, char *start, char *end, void *context) {
    Copier *copier = context;
    for (char *slot = work_stack_slice(&copier->slots, start, end); slot != start;) {
        slot -= slot_size(narrow);
        Object *target = slot_load(narrow, slot);
        if ((char *)target < copier->young_start) continue;
        __builtin_prefetch(target, 1);
        work_stack_push(&copier->slots, slot);
    }
}

static ALWAYS_INLINE void push_fields(bool narrow, Copier *copier, Object *object, const Class *class) {
    object_visit_strong(narrow, object, class, push_young_slots, copier);
    if (LIKELY(class->kind != KIND_REFERENCE)) return;
    char *slot = referent_slot(object);
    if (is_young(slot_load(narrow, slot)) && !references_discover(object)) work_stack_push(&copier->slots, slot);
}

// Returns the new address of an object in eden or "from".
static ALWAYS_INLINE Object *evacuate(bool narrow, Copier *copier, Object *object) {
    uint64_t header = header_of(object);
    if (is_forwarded(header)) return forwardee(header);

    const Class *class = class_of(object);
    size_t size = object_size_as(object, class);
    uint32_t age = header & MARK_AGE_MASK;
    Object *copy;
    if (age < copier->tenuring_age && has_room(&copier->survivor, size)) {
        copy = copy_into(&copier->survivor, object, size);
        set_header(copy, header + (1 << MARK_AGE_SHIFT));
        set_header(object, (uintptr_t)copy + MARK_FORWARDED);
        evacuation.result.ages.bytes[(age >> MARK_AGE_SHIFT) + 1] += size;
    } else if (LIKELY(has_room(&copier->old, size))) {
        copy = copy_into(&copier->old, object, size);
        set_header(object, (uintptr_t)copy + MARK_FORWARDED);
        object_start_record(copy);
    } else {
        // There is no more room when the object is next reached, so the fast paths need not test the bit.
        if (header & MARK_SELF_FORWARDED) return object;
        object->mark |= MARK_SELF_FORWARDED;
        evacuation.result.failed = true;
        copy = object;
    }
    push_fields(narrow, copier, copy, class);
    return copy;
}

static ALWAYS_INLINE void drain_as(bool narrow) {
    Copier copier = evacuation.copier;
    while (!work_stack_is_empty(&copier.slots)) {
        char *slot = work_stack_pop(&copier.slots);
        if (UNLIKELY(work_is_run(slot))) {
            push_young_slots(narrow, work_run_start(slot), work_stack_pop(&copier.slots), &copier);
            continue;
        }
        Object *copy = evacuate(narrow, &copier, slot_load(narrow, slot));
        slot_store(narrow, slot, copy);
        if (slot < copier.young_start && (char *)copy >= copier.young_start) card_mark(slot);
    }
    evacuation.copier = copier;
}

static NOINLINE void drain(void) { references_are_narrow() ? drain_as(true) : drain_as(false); }

// Roots and references.

static bool is_condemned(const Object *object) { return is_young(object) && !space_contains(generations.to, object); }

static Object *reach(Object *object) {
    if (!is_condemned(object)) return object;
    Object *copy = evacuate(references_are_narrow(), &evacuation.copier, object);
    if (!work_stack_is_empty(&evacuation.copier.slots)) drain();
    return copy;
}

static Object *if_reached(Object *object) {
    if (!is_condemned(object)) return object;
    uint64_t header = header_of(object);
    if (is_forwarded(header)) return forwardee(header);
    return header & MARK_SELF_FORWARDED ? object : NULL;
}

static void evacuate_root(Object **slot, UNUSED void *context) { *slot = reach(*slot); }

// Dirty cards.

typedef struct CardScan {
    Copier copier;
    char *start, *end;  // The adjacent dirty cards in hand.
} CardScan;

// Takes every word for a reference, which vectorizes and needs no object boundaries. It dismisses most of the cards
// that a store of an old object has dirtied.
static ALWAYS_INLINE bool card_may_hold_young(bool narrow, const char *card) {
    if (!narrow) return true;
    uint32_t lowest = reference_encode((Object *)generations.young_start);
    uint32_t span = reference_encode((Object *)generations.end) - lowest;
    uint32_t found = 0;
    for (size_t index = 0; index < CARD_SIZE / sizeof(uint32_t); index++)
        found |= ((const uint32_t *)card)[index] - lowest < span;
    return found;
}

static ALWAYS_INLINE void push_slots_on_cards(bool narrow, char *start, char *end, void *context) {
    CardScan *scan = context;
    start = MAXIMUM(start, scan->start);
    end = MINIMUM(end, scan->end);
    if (start < end) push_young_slots(narrow, start, end, &scan->copier);
}

// Scans the given cards of a group, below `limit`. `object` starts no later than they do; returns one that starts no
// later than the next group. The referent of an old Reference counts as strong.
static ALWAYS_INLINE Object *scan_group_as(bool narrow, char *group, CardSet cards, char *limit, Object *object) {
    for (CardSet rest = cards; rest; rest &= rest - 1) {
        int card = __builtin_ctzll(rest);
        if (!card_may_hold_young(narrow, group + card * CARD_SIZE)) cards &= ~((CardSet)1 << card);
    }

    CardScan scan = {.copier = evacuation.copier};
    while (cards) {
        CardSet later = cards & (cards + (cards & -cards));  // Without the lowest run of ones.
        scan.start = group + __builtin_ctzll(cards) * CARD_SIZE;
        scan.end = MINIMUM(group + GROUP_SIZE - __builtin_clzll(cards ^ later) * CARD_SIZE, limit);
        cards = later;
        if (scan.start >= limit) break;

        object = object_start_before(scan.start, object);
        for (char *next = (char *)object; next < scan.end;) {
            object = (Object *)next;
            const Class *class = class_of(object);
            next += object_size_as(object, class);
            object_visit_all(narrow, object, class, push_slots_on_cards, &scan);
        }
    }
    evacuation.copier = scan.copier;
    return object;
}

static Object *scan_group(char *group, CardSet cards, char *limit, Object *object) {
    object = references_are_narrow() ? scan_group_as(true, group, cards, limit, object)
                                     : scan_group_as(false, group, cards, limit, object);
    drain();
    return object;
}

// Must come before any promotion, which marks cards of its own from the old generation's last group on.
static void scan_dirty_cards(const Space *old) {
    char *limit = old->top;
    char *last_group = (char *)align_down((uintptr_t)limit, GROUP_SIZE);
    CardSet last_cards = last_group < limit ? card_table_take_group(last_group) : 0;

    Object *object = (Object *)old->start;
    for (char *group = old->start; (group = card_table_next_dirty_group(group, last_group)) < last_group;
         group += GROUP_SIZE)
        object = scan_group(group, card_table_take_group(group), limit, object);
    scan_group(last_group, last_cards, limit, object);
}

// The whole.

static Destination open_destination(const Space *space, char *end) {
    return (Destination){space->top, end - COPY_CHUNK};
}

static void close_destination(Space *space, const Destination *destination) {
    if (destination->top == space->top) return;
    space_set_top(space, destination->top);
    space->untouched = MAXIMUM(space->untouched, space->top + COPY_CHUNK);
}

EvacuationResult evacuate_young(uint32_t tenuring_threshold) {
    Space *old = old_space(), *to = generations.to;
    ASSERT(space_is_empty(to) && tenuring_threshold <= MAX_AGE);
    evacuation.result = (EvacuationResult){0};
    evacuation.copier = (Copier){
        .slots = work_stack_open(young_used()),
        .survivor = open_destination(to, to->limit),
        .old = open_destination(old, old->end),
        .young_start = generations.young_start,
        .tenuring_age = tenuring_threshold << MARK_AGE_SHIFT,
    };

    references_begin(false);
    scan_dirty_cards(old);
    roots_visit_strong(ROOTS_YOUNG, evacuate_root, NULL);
    roots_visit_loaders(ROOTS_YOUNG, evacuate_root, NULL);
    references_process(&(Tracer){.if_reached = if_reached, .reach = reach, .scope = ROOTS_YOUNG});

    evacuation.result.promoted_bytes = (size_t)(evacuation.copier.old.top - old->top);
    close_destination(to, &evacuation.copier.survivor);
    close_destination(old, &evacuation.copier.old);
    work_stack_close();
    return evacuation.result;
}
