#include "heap/verify.h"

#include "heap/card_table.h"
#include "heap/inspection.h"
#include "heap/layout.h"
#include "heap/live_map.h"
#include "heap/object_walk.h"
#include "heap/roots.h"

typedef struct Verification {
    const char *when;
    Object *object;  // The last one visited.
} Verification;

static bool has_sound_header(const Object *object) {
    bool is_moving = (object->mark & MARK_LOCK_MASK) == MARK_FORWARDED || (object->mark & MARK_SELF_FORWARDED);
    bool has_class = object->class_address < 2 * GB && object->class_address % OBJECT_ALIGNMENT == 0;
    return !is_moving && has_class && class_of(object)->kind < KIND_PRIMITIVE && object_size(object) >= sizeof(Object);
}

// Here the live map has a bit for the start of every object.
static void find_object(Object *object, void *context) {
    Verification *verification = context;
    if (!has_sound_header(object))
        FATAL("%s, the object at %p, which follows a %s, has mark %#x and class %#x", verification->when,
              (void *)object, verification->object ? class_of(verification->object)->name : "boundary", object->mark,
              object->class_address);
    const char *problem = is_collected(object) ? collector->check_object(object) : NULL;
    if (problem) FATAL("%s, the %s at %p %s", verification->when, class_of(object)->name, (void *)object, problem);
    live_map_mark(&pause_map, false, object, OBJECT_ALIGNMENT);
    verification->object = object;
}

const char *verify_start_table(const Space *space, Object *object) {
    char *card = (char *)align_down((uintptr_t)object + object_size(object), CARD_SIZE);
    if (card <= (char *)object) return NULL;
    Object *found = space_next_object(space, (char *)object_start_before(card, (Object *)space->start));
    while (found && found < object) found = space_next_object(space, (char *)found + object_size(found));
    return found == object ? NULL : "is missed by the start table";
}

static bool is_object(const Object *object) {
    return heap_contains(object) && (uintptr_t)object % OBJECT_ALIGNMENT == 0 && live_map_test(&pause_map, object);
}

static void verify_slots(bool narrow, char *start, char *end, void *context) {
    const Verification *verification = context;
    for (char *slot = start; slot != end; slot += slot_size(narrow)) {
        Object *target = slot_load(narrow, slot);
        if (!target) continue;
        const char *problem = is_object(target) ? NULL : "is no object";
        if (!problem && is_collected(slot) && is_collected(target)) problem = collector->check_slot(slot, target);
        if (problem)
            FATAL("%s, offset %td of the %s at %p holds %p, which %s", verification->when,
                  slot - (char *)verification->object, class_of(verification->object)->name,
                  (void *)verification->object, (void *)target, problem);
    }
}

static void verify_references(Object *object, void *context) {
    Verification *verification = context;
    verification->object = object;
    object_visit_all(references_are_narrow(), object, class_of(object), verify_slots, verification);
}

static void verify_root(Object **slot, void *context) {
    const Verification *verification = context;
    if (*slot && !is_object(*slot))
        FATAL("%s, the root at %p holds %p, which is no object", verification->when, (void *)slot, (void *)*slot);
}

void heap_verify(const char *when) {
    Verification verification = {.when = when};
    live_map_open(&pause_map);
    heap_for_each_object(find_object, &verification);
    roots_visit(ROOTS_OF_EVERY_KIND, ROOTS_ALL, verify_root, &verification);
    heap_for_each_object(verify_references, &verification);
    live_map_clear(&pause_map);
}
