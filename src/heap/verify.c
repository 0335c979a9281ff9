#include "heap/verify.h"

#include "heap/card_table.h"
#include "heap/generations.h"
#include "heap/heap.h"
#include "heap/live_map.h"
#include "heap/object_walk.h"
#include "heap/roots.h"

typedef struct Verification {
    const char *when;
    Object *holder;
} Verification;

static void verify_header(const Object *object, const Object *previous, const char *when) {
    bool is_moving = (object->mark & MARK_LOCK_MASK) == MARK_FORWARDED || (object->mark & MARK_SELF_FORWARDED);
    bool has_class = object->class_address < 2 * GB && object->class_address % OBJECT_ALIGNMENT == 0;
    if (is_moving || !has_class || class_of(object)->kind >= KIND_PRIMITIVE || object_size(object) < sizeof(Object))
        FATAL("%s, the object at %p, which follows a %s, has mark %#x and class %#x", when, (void *)object,
              previous ? class_of(previous)->name : "boundary", object->mark, object->class_address);
}

// An object that reaches the start of a card must be the one that the start table finds from there.
static void verify_start_table(Object *object, const char *when) {
    char *card = (char *)align_down((uintptr_t)object + object_size(object), CARD_SIZE);
    if (card > (char *)object && object_start_before(card, (Object *)generations.start) != object)
        FATAL("%s, the start table misses the %s at %p", when, class_of(object)->name, (void *)object);
}

// Here the live map has a bit for the start of every object.
static void find_objects(const Space *space, const char *when) {
    const Object *previous = NULL;
    SPACE_FOR_EACH_OBJECT(space, object) {
        verify_header(object, previous, when);
        if (space == old_space()) verify_start_table(object, when);
        live_map_set(object);
        previous = object;
    }
}

static bool is_object_or_null(const Object *object) {
    return !object || (heap_contains(object) && (uintptr_t)object % OBJECT_ALIGNMENT == 0 && live_map_test(object));
}

static void verify_slots(bool narrow, char *start, char *end, void *context) {
    const Verification *verification = context;
    for (char *slot = start; slot != end; slot += slot_size(narrow)) {
        Object *target = slot_load(narrow, slot);
        const char *problem = NULL;
        if (!is_object_or_null(target))
            problem = "which is no object";
        else if (is_young(target) && !is_young(slot) && !card_is_dirty(slot))
            problem = "which is young, on a clean card";
        if (problem)
            FATAL("%s, offset %td of the %s at %p holds %p, %s", verification->when,
                  slot - (char *)verification->holder, class_of(verification->holder)->name,
                  (void *)verification->holder, (void *)target, problem);
    }
}

static void verify_root(Object **slot, void *context) {
    const Verification *verification = context;
    if (!is_object_or_null(*slot))
        FATAL("%s, the root at %p holds %p, which is no object", verification->when, (void *)slot, (void *)*slot);
}

void heap_verify(const char *when) {
    live_map_open();
    FOR_EACH_SPACE(space) find_objects(space, when);

    Verification verification = {.when = when};
    roots_visit_all(ROOTS_ALL, verify_root, &verification);
    FOR_EACH_SPACE(space) {
        SPACE_FOR_EACH_OBJECT(space, object) {
            verification.holder = object;
            object_visit_all(references_are_narrow(), object, class_of(object), verify_slots, &verification);
        }
    }
    live_map_close();
}
