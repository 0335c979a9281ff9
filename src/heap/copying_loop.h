// copying_loop.h: the inner loops of an evacuation.
//
// One file of each collector includes this, and defines the five functions that it declares first. That file gets
// `copy_loops`, with a loop for each width of reference, with and without atomic operations; and push_slots_between.
#pragma once

#include "heap/card_table.h"
#include "heap/evacuation.h"
#include "heap/object_walk.h"
#include "heap/space.h"

#include <string.h>

// Whether the object is to be copied. It may be null, invisible, or itself a copy.
static ALWAYS_INLINE bool is_condemned(const Object *object);

// The same for a target in a slot that the evacuation has not yet reached, which cannot be a copy unless slots can be
// pushed twice. If not, it is called again when the slot is popped.
static ALWAYS_INLINE bool needs_evacuation(const Object *target, bool is_popped);

// Whether a condemned object's age counts. An old one's does not.
static ALWAYS_INLINE bool may_stay_young(const Object *object);

// A slot has been changed to where its object is now.
static ALWAYS_INLINE void after_update(Copier *copier, char *slot, Object *target);

// A slot of a copy, or of a scanned card, keeps its target, which may be null.
static ALWAYS_INLINE void pass_over(Copier *copier, char *slot, Object *target);

// Pushing.

// A copier, and the top of its stack in a register.
typedef struct Pusher {
    Copier *copier;
    Work *top;
} Pusher;

static ALWAYS_INLINE Pusher pusher_open(Copier *copier) { return (Pusher){copier, copier->slots->top}; }
static ALWAYS_INLINE void pusher_close(const Pusher *pusher) { pusher->copier->slots->top = pusher->top; }

// Whether a field is null or old is a toss-up, so this does not branch on it.
static ALWAYS_INLINE void push_slot(bool narrow, char *slot, void *context) {
    Pusher *pusher = context;
    Object *target = slot_load(narrow, slot);
    bool is_needed = needs_evacuation(target, false);
    work_push_if(&pusher->top, is_needed, slot);
    if (!is_needed) pass_over(pusher->copier, slot, target);
}

// Last to first, so that the copies lie in the order of the slots.
static ALWAYS_INLINE void push_slots(bool narrow, char *start, char *end, void *context) {
    Pusher *pusher = context;
    for (char *slot = work_push_all_but_slice(&pusher->top, start, end); slot != start;) {
        slot -= slot_size(narrow);
        Object *target = slot_load(narrow, slot);
        if (needs_evacuation(target, false)) {
            __builtin_prefetch(target);
            work_push_if(&pusher->top, true, slot);
        } else {
            pass_over(pusher->copier, slot, target);
        }
    }
}

static ALWAYS_INLINE void push_fields(bool narrow, Pusher *pusher, Object *object, const Class *class) {
    if (class_is_plain(class)) {
        object_visit_plain(narrow, object, class, push_slot, pusher);
        return;
    }
    object_visit_strong(narrow, object, class, push_slots, pusher);
    if (LIKELY(class->kind != KIND_REFERENCE)) return;
    char *slot = referent_slot(object);
    const Copier *copier = pusher->copier;
    if (!is_condemned(slot_load(narrow, slot)) || !references_discover(copier->discovery, copier->worker, object))
        push_slot(narrow, slot, pusher);
}

typedef struct SlotWindow {
    Pusher pusher;
    char *start, *end;
} SlotWindow;

static ALWAYS_INLINE void push_slots_in_window(bool narrow, char *start, char *end, void *context) {
    SlotWindow *window = context;
    start = MAXIMUM(start, window->start);
    end = MINIMUM(end, window->end);
    if (start < end) push_slots(narrow, start, end, &window->pusher);
}

// Pushes the slots in [start, end), walking from `object`, which starts no later; a Reference's referent counts as
// strong. Returns the last object or gap that starts before the end. `skip_dead` may be NULL.
static ALWAYS_INLINE Object *push_slots_between(bool narrow, Copier *copier, Object *object, char *start, char *end,
                                                DeadSkipper skip_dead) {
    SlotWindow window = {pusher_open(copier), start, end};
    for (char *next = (char *)object; next < end;) {
        if (UNLIKELY(skip_dead) && (next = skip_dead(next, end)) == end) break;
        object = (Object *)next;
        if (UNLIKELY(is_gap(object))) {
            next += gap_size(object);
            continue;
        }
        const Class *class = class_of(object);
        next += class_is_plain(class) ? class->instance_size : object_size_as(object, class);
        if (next <= start) continue;
        if (class_is_plain(class) && (char *)object >= start && next <= end)
            object_visit_plain(narrow, object, class, push_slot, &window.pusher);
        else
            object_visit_all(narrow, object, class, push_slots_in_window, &window);
    }
    pusher_close(&window.pusher);
    return object;
}

// Copying.

static ALWAYS_INLINE void copy_body(Object *copy, const Object *object, size_t size) {
#ifdef __SANITIZE_THREAD__
    enum { SMALL_OBJECT_SIZE = 0 };  // It would take what is read of a neighbour for a race.
#else
    enum { SMALL_OBJECT_SIZE = 256 };
#endif
    if (UNLIKELY(size > SMALL_OBJECT_SIZE)) {
        memcpy(copy + 1, object + 1, size - sizeof(Object));
        return;
    }
    memcpy(copy + 1, object + 1, COPY_CHUNK);
    for (size_t done = sizeof(Object) + COPY_CHUNK; done < size; done += COPY_CHUNK) {
        memcpy((char *)copy + done, (const char *)object + done, COPY_CHUNK);
        __asm__("" : "+r"(done));  // Or the compiler turns the loop back into a call.
    }
}

static ALWAYS_INLINE size_t size_with_class(const Object *object, uint64_t header, const Class **class) {
    *class = low_pointer((LowAddress)(header >> 32));
    return class_is_plain(*class) ? (*class)->instance_size : object_size_as(object, *class);
}

// An object is forwarded before it is copied. Other workers need only its new address, so the loser of a race has
// nothing to undo, and nothing to wait for.
static ALWAYS_INLINE Object *evacuate_object(bool narrow, bool is_shared, Pusher *pusher, Object *object) {
    Copier *copier = pusher->copier;
    uint64_t header = LOAD_RELAXED(header_word(object));
    if (is_evacuated(header)) return evacuated_address(object, header);

    const Class *class;
    size_t size = size_with_class(object, header, &class);
    uint32_t age = header & MARK_AGE_MASK;
    Destination preferred = age < copier->tenuring_age && may_stay_young(object) ? TO_SURVIVOR : TO_OLD;
    CopyBuffer *buffer = &copier->buffers[preferred];
    if (UNLIKELY((uintptr_t)buffer->top + size > (uintptr_t)buffer->end) &&
        !(buffer = copier_find_room(copier, preferred, size))) {
        if (copier_strand(copier, object, header)) push_fields(narrow, pusher, object, class);
        return evacuated_address(object, LOAD_RELAXED(header_word(object)));
    }

    Object *copy = (Object *)buffer->top;
    uint64_t forwarding = (uintptr_t)copy + MARK_FORWARDED, found = header;
    if (!is_shared)
        *header_word(object) = forwarding;
    else if (UNLIKELY(!COMPARE_AND_SET(header_word(object), &found, forwarding)))
        return evacuated_address(object, found);

    buffer->top += size;
    if (buffer->destination == TO_SURVIVOR) {
        header += 1 << MARK_AGE_SHIFT;
        copier->ages.bytes[(age >> MARK_AGE_SHIFT) + 1] += size;
    } else {
        object_start_record(copy);
        copier->promoted_ages.bytes[age >> MARK_AGE_SHIFT] += size;
    }
    *header_word(copy) = header;
    copy_body(copy, object, size);
    push_fields(narrow, pusher, copy, class);
    return copy;
}

// Slots wait in a short queue while their targets are prefetched. That also gives the processor several objects that do
// not depend on each other to work on, and still leaves an object within a few of its parent.
enum { COPY_PREFETCH_DISTANCE = 4 };

static ALWAYS_INLINE void drain_as(bool narrow, bool is_shared, Copier *copier) {
    Pusher pusher = pusher_open(copier);
    const Work *base = copier->slots->base;
    char *queue[COPY_PREFETCH_DISTANCE];
    size_t added = 0, taken = 0;
    for (int budget = WORK_BUDGET; (budget && pusher.top != base) || added != taken;) {
        if (budget && pusher.top != base) {
            budget--;
            Work entry = *--pusher.top;
            if (UNLIKELY(work_is_run(entry))) {
                push_slots(narrow, work_run_start(entry), work_run_end(entry), &pusher);
                continue;
            }
            __builtin_prefetch(slot_load(narrow, (char *)entry));
            queue[added++ % COPY_PREFETCH_DISTANCE] = (char *)entry;
            if (added - taken < COPY_PREFETCH_DISTANCE) continue;
        }
        char *slot = queue[taken++ % COPY_PREFETCH_DISTANCE];
        Object *target = slot_load(narrow, slot);
        if (!needs_evacuation(target, true)) continue;
        target = evacuate_object(narrow, is_shared, &pusher, target);
        slot_store(narrow, slot, target);
        after_update(copier, slot, target);
    }
    pusher_close(&pusher);
}

static void drain_slots(Copier *copier) {
    if (references_are_narrow())
        copier->is_shared ? drain_as(true, true, copier) : drain_as(true, false, copier);
    else
        copier->is_shared ? drain_as(false, true, copier) : drain_as(false, false, copier);
}

static Object *evacuate_one(Copier *copier, Object *object) {
    Pusher pusher = pusher_open(copier);
    Object *copy = evacuate_object(references_are_narrow(), copier->is_shared, &pusher, object);
    pusher_close(&pusher);
    return copy;
}

static bool object_is_condemned(const Object *object) { return is_condemned(object); }

static const CopyLoops copy_loops = {object_is_condemned, evacuate_one, drain_slots};
