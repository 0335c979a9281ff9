// copying_loop.h: the inner loops of an evacuation.
//
// One file of each collector includes this, and defines the four functions that it declares first. That file gets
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

// A slot has been changed to where its object is now.
static ALWAYS_INLINE void after_update(Copier *copier, char *slot, Object *target);

// A slot of a copy, or of a scanned card, keeps its target, which may be null.
static ALWAYS_INLINE void pass_over(Copier *copier, char *slot, Object *target);

// Pushing.

// Last to first, so that the copies lie in the order of the slots.
static ALWAYS_INLINE void push_slots(bool narrow, char *start, char *end, void *context) {
    Copier *copier = context;
    WorkStack *stack = copier->slots;
    for (char *slot = work_stack_slice(stack, start, end); slot != start;) {
        slot -= slot_size(narrow);
        Object *target = slot_load(narrow, slot);
        if (needs_evacuation(target, false)) {
            __builtin_prefetch(target, 1);
            work_stack_push(stack, slot);
        } else {
            pass_over(copier, slot, target);
        }
    }
}

static ALWAYS_INLINE void push_fields(bool narrow, Copier *copier, Object *object, const Class *class) {
    object_visit_strong(narrow, object, class, push_slots, copier);
    if (LIKELY(class->kind != KIND_REFERENCE)) return;
    char *slot = referent_slot(object);
    if (!is_condemned(slot_load(narrow, slot)) || !references_discover(copier->discovery, copier->worker, object))
        push_slots(narrow, slot, slot + slot_size(narrow), copier);
}

typedef struct SlotWindow {
    Copier *copier;
    char *start, *end;
} SlotWindow;

static ALWAYS_INLINE void push_slots_in_window(bool narrow, char *start, char *end, void *context) {
    const SlotWindow *window = context;
    start = MAXIMUM(start, window->start);
    end = MINIMUM(end, window->end);
    if (start < end) push_slots(narrow, start, end, window->copier);
}

// Pushes the slots in [start, end), walking from `object`, which starts no later; a Reference's referent counts as
// strong. Returns the last object or gap that starts before the end.
static ALWAYS_INLINE Object *push_slots_between(bool narrow, Copier *copier, Object *object, char *start, char *end) {
    SlotWindow window = {copier, start, end};
    for (char *next = (char *)object; next < end;) {
        object = (Object *)next;
        if (UNLIKELY(is_gap(object))) {
            next += gap_size(object);
            continue;
        }
        const Class *class = class_of(object);
        next += object_size_as(object, class);
        object_visit_all(narrow, object, class, push_slots_in_window, &window);
    }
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
    return object_size_as(object, *class);
}

// An object is forwarded before it is copied. Other workers need only its new address, so the loser of a race has
// nothing to undo, and nothing to wait for.
static ALWAYS_INLINE Object *evacuate_object(bool narrow, bool is_shared, Copier *copier, Object *object) {
    uint64_t header = LOAD_RELAXED(header_word(object));
    if (is_evacuated(header)) return evacuated_address(object, header);

    const Class *class;
    size_t size = size_with_class(object, header, &class);
    uint32_t age = header & MARK_AGE_MASK;
    Destination preferred = age < copier->tenuring_age ? TO_SURVIVOR : TO_OLD;
    CopyBuffer *buffer = &copier->buffers[preferred];
    if (UNLIKELY((uintptr_t)buffer->top + size > (uintptr_t)buffer->end) &&
        !(buffer = copier_find_room(copier, preferred, size))) {
        if (copier_strand(copier, object, header)) push_fields(narrow, copier, object, class);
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
    }
    *header_word(copy) = header;
    copy_body(copy, object, size);
    push_fields(narrow, copier, copy, class);
    return copy;
}

static ALWAYS_INLINE void drain_as(bool narrow, bool is_shared, Copier *copier) {
    WorkStack *stack = copier->slots;
    for (int budget = WORK_BUDGET; budget && !work_stack_is_empty(stack); budget--) {
        Work entry = work_stack_pop(stack);
        if (UNLIKELY(work_is_run(entry))) {
            push_slots(narrow, work_run_start(entry), work_run_end(entry), copier);
            continue;
        }
        char *slot = (char *)entry;
        Object *target = slot_load(narrow, slot);
        if (!needs_evacuation(target, true)) continue;
        target = evacuate_object(narrow, is_shared, copier, target);
        slot_store(narrow, slot, target);
        after_update(copier, slot, target);
    }
}

static void drain_slots(Copier *copier) {
    if (references_are_narrow())
        copier->is_shared ? drain_as(true, true, copier) : drain_as(true, false, copier);
    else
        copier->is_shared ? drain_as(false, true, copier) : drain_as(false, false, copier);
}

static Object *evacuate_one(Copier *copier, Object *object) {
    return evacuate_object(references_are_narrow(), copier->is_shared, copier, object);
}

static bool object_is_condemned(const Object *object) { return is_condemned(object); }

static const CopyLoops copy_loops = {object_is_condemned, evacuate_one, drain_slots};
