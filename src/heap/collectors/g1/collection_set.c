#include "heap/collectors/g1/collection_set.h"

#include "base/options.h"
#include "heap/collectors/g1/candidates.h"
#include "heap/copying_loop.h"
#include "heap/workers.h"

enum { GROUPS_PER_TURN = 4, SLOTS_PER_TURN = 512, SLOT_PREFETCH_DISTANCE = 16 };

// Each reference to a watched object costs every pause a card.
enum { MOST_REFERENCES_TO_WATCH = 32 };

// The dirty cards of a group, with what its region was like before anything was promoted into it.
typedef struct DirtyGroup {
    char *start, *top;
    CardSet cards;
} DirtyGroup;

typedef struct SlotBatch {
    const RememberedSlot *start, *end;
} SlotBatch;

Region *promotion_region;

static struct {
    VECTOR(Region *) regions;
    char *lowest, *highest;  // The bounds of what a dirty card can matter to.

    // All cards are taken before any worker can mark one again.
    VECTOR(DirtyGroup) groups;
    VECTOR(SlotBatch) batches;
    WorkRange group_range, batch_range;

    Region *survivor_region;
    size_t survivors_left;
    size_t claims_left;  // Under G1EvacuationFailureALotInterval.
} condemned;

// The copying loop.

static ALWAYS_INLINE bool is_condemned(const Object *object) { return *traits_at(object) & TRAIT_CONDEMNED; }
static ALWAYS_INLINE bool needs_evacuation(const Object *target, UNUSED bool is_popped) { return is_condemned(target); }
static ALWAYS_INLINE bool may_stay_young(const Object *object) { return *traits_at(object) & TRAIT_YOUNG; }

static NOINLINE void keep_watching(const char *slot, const Object *target) {
    card_mark(slot);
    __atomic_add_fetch(&region_at(target)->remembered_count, 1, __ATOMIC_RELAXED);
}

static ALWAYS_INLINE void after_update(UNUSED Copier *copier, char *slot, Object *target) {
    uint8_t traits = *traits_at(target);
    if (traits & TRAIT_YOUNG) card_mark(slot);
    if (UNLIKELY(traits & TRAIT_WATCHED)) keep_watching(slot, target);
}

static ALWAYS_INLINE void pass_over(UNUSED Copier *copier, char *slot, Object *target) {
    uint8_t traits = *traits_at(target);
    if (LIKELY(!(traits & (TRAIT_TRACKED | TRAIT_WATCHED)))) return;
    if (traits & TRAIT_WATCHED)
        keep_watching(slot, target);
    else
        remember_if_tracked(slot, target);
}

// What refers into the set.

static ALWAYS_INLINE void scan_group_as(bool narrow, Copier *copier, const DirtyGroup *group) {
    const Region *region = region_at(group->start);
    CardSet cards = cards_referring_into(group->start, group->cards, group->top, condemned.lowest, condemned.highest);
    Object *known = (Object *)region->head->space.start;
    for (char *start, *end; cards;) {
        card_set_take_run(&cards, group->start, &start, &end);
        if (start >= group->top) break;
        if (region->role == ROLE_OLD) known = object_start_before(start, known);
        known = push_slots_between(narrow, copier, known, start, MINIMUM(end, group->top), region->space.skip_dead);
    }
}

// A slot that has come to hold a young object lies on a dirty card, and is left to that.
static void scan_batch(Copier *copier, SlotBatch batch) {
    for (const RememberedSlot *entry = batch.start; entry != batch.end; entry++) {
        if (batch.end - entry > SLOT_PREFETCH_DISTANCE)
            __builtin_prefetch(remembered_slot_address(entry[SLOT_PREFETCH_DISTANCE]), 1);
        char *slot = remembered_slot_address(*entry);
        Object *target = slot ? slot_load(references_are_narrow(), slot) : NULL;
        if (*traits_at(target) != TRAIT_CONDEMNED) continue;
        __builtin_prefetch(target, 1);
        work_stack_push(copier->slots, slot);
    }
}

static void scan_remembered(Copier *copier) {
    for (size_t index, end; work_range_take(&condemned.group_range, GROUPS_PER_TURN, &index, &end);) {
        for (; index < end; index++) {
            const DirtyGroup *group = &condemned.groups.items[index];
            references_are_narrow() ? scan_group_as(true, copier, group) : scan_group_as(false, copier, group);
            copier_drain(copier);
        }
    }
    for (size_t index, end; work_range_take(&condemned.batch_range, 1, &index, &end);) {
        scan_batch(copier, condemned.batches.items[index]);
        copier_drain(copier);
    }
}

// Destinations.

// No buffer has room for a humongous object, which is therefore stranded: traced where it lies.
static char *claim(Destination destination, size_t minimum, size_t *size) {
    if (is_humongous(minimum - COPY_CHUNK)) return NULL;
    *size = MAXIMUM(minimum, MINIMUM(*size, regions.size / 2));
    Region **current = destination == TO_OLD ? &promotion_region : &condemned.survivor_region;
    MUTEX_SCOPE(&regions.lock);
    if (!condemned.claims_left) return NULL;
    condemned.claims_left--;
    for (;;) {
        char *memory = *current ? space_claim(&(*current)->space, minimum, size) : NULL;
        if (memory) return memory;
        if (destination == TO_SURVIVOR && !condemned.survivors_left) return NULL;
        Region *next = region_take(destination == TO_OLD ? ROLE_OLD : ROLE_SURVIVOR);
        if (!next) return NULL;
        condemned.survivors_left -= destination == TO_SURVIVOR;
        *current = next;
    }
}

static void give_back(UNUSED Destination destination, char *start, char *top, char *end) {
    space_give_back(&region_at(start)->space, top, end);
}

// Before.

static void widen_bounds(const Region *region) {
    condemned.lowest = MINIMUM(condemned.lowest, region->space.start);
    condemned.highest = MAXIMUM(condemned.highest, region->space.end - OBJECT_ALIGNMENT);
}

static void condemn(Region *region) {
    *traits_of(region) |= TRAIT_CONDEMNED;
    widen_bounds(region);
    VECTOR_PUSH(&condemned.regions, region);
}

static void condemn_candidate(Region *region, EvacuationWork *work) {
    condemn(region);
    region->epoch++;
    work->old_live_bytes += region->live_bytes;
    work->remembered_slots += region->remembered_count;
    const RememberedSlot *start = remembered_slots(region), *end = start + region->remembered_count;
    for (; start < end; start += SLOTS_PER_TURN)
        VECTOR_PUSH(&condemned.batches, (SlotBatch){start, MINIMUM(start + SLOTS_PER_TURN, end)});
}

static void take_dirty_cards(const Region *region, EvacuationWork *work) {
    char *end = region->space.end;
    for (char *group = region->space.start; (group = card_table_next_dirty_group(group, end)) < end;
         group += GROUP_SIZE) {
        CardSet cards = card_table_take_group(group);
        if (*traits_of(region->head) & TRAIT_CONDEMNED) continue;
        work->cards += (size_t)__builtin_popcountll(cards);
        VECTOR_PUSH(&condemned.groups, (DirtyGroup){group, region->head->space.top, cards});
    }
}

static void prepare_set(CollectionSet set, EvacuationWork *work) {
    condemned.regions.count = condemned.groups.count = condemned.batches.count = 0;
    condemned.lowest = heap_layout.end;
    condemned.highest = heap_layout.start;
    for (size_t count = 0; count < set.candidate_count; count++) condemn_candidate(candidates_take(), work);
    FOR_EACH_REGION(region) {
        uint8_t traits = *traits_of(region);
        // The marker may be about to look at an object that it needs to mark.
        if (traits & (TRAIT_YOUNG | TRAIT_WATCHED) && !needs_mark(region->space.start)) condemn(region);
        if (traits & (TRAIT_TRACKED | TRAIT_WATCHED)) widen_bounds(region);
        if (traits & TRAIT_WATCHED) region->remembered_count = 0;
        if (region->role == ROLE_EDEN) work->eden_bytes += space_used(&region->space);
        if (region->role == ROLE_SURVIVOR) work->survivor_bytes += space_used(&region->space);
        if (traits & TRAIT_FRESH) work->fresh_bytes += space_used(&region->space);
        if (region->role >= ROLE_OLD) take_dirty_cards(region, work);
    }
    condemned.group_range = (WorkRange){.end = condemned.groups.count};
    condemned.batch_range = (WorkRange){.end = condemned.batches.count};
    condemned.survivor_region = NULL;
    condemned.survivors_left = set.survivor_limit;

    static uint64_t evacuations;
    uint64_t interval = (uint64_t)options.g1_evacuation_failure_interval;
    condemned.claims_left = interval && ++evacuations % interval == 0 ? evacuations / interval % 4 : SIZE_MAX;
}

// After.

// Nothing has recorded what the stranded objects refer to, so the next pause is to scan them all.
static void retain(Region *region) {
    Space *space = &region->space;
    region_set_role(region, ROLE_OLD);
    for (char *address = space->start; address < space->top;)
        address = sweep_stretch(&pause_map, address, space->top, NULL);
    SPACE_FOR_EACH_OBJECT(space, object) object_start_record(object);
    card_mark_range(space->start, space_used(space));
}

// An array of primitives costs nothing to trace, so it can be watched for as long as little refers to it.
static void keep_humongous(const Object *object, EvacuationWork *work) {
    if (*traits_at(object) & TRAIT_FRESH) work->kept_fresh_bytes += object_size(object);
    bool is_cheap = class_of(object)->kind == KIND_PRIMITIVE_ARRAY &&
                    region_at(object)->remembered_count <= MOST_REFERENCES_TO_WATCH;
    *traits_at(object) = is_cheap ? TRAIT_WATCHED : 0;
}

static void settle_stranded(const ObjectList *stranded, EvacuationWork *work) {
    VECTOR_FOR_EACH(stranded, each) {
        Object *object = *each;
        object->mark &= ~(uint32_t)MARK_SELF_FORWARDED;
        if (region_at(object)->role == ROLE_HUMONGOUS) {
            keep_humongous(object, work);
            continue;
        }
        if (!work->has_failed) live_map_open(&pause_map);
        work->has_failed = true;
        live_map_mark(&pause_map, false, object, object_size(object));
    }
}

static void free_set(const EvacuationWork *work) {
    VECTOR_FOR_EACH(&condemned.regions, each) {
        Space *space = &(*each)->space;
        if (!(*traits_of(*each) & TRAIT_CONDEMNED)) continue;
        if (work->has_failed && live_map_find(&pause_map, space->start, space->top, true) < space->top)
            retain(*each);
        else
            region_free(*each);
    }
    if (work->has_failed) live_map_clear(&pause_map);
}

EvacuationWork evacuate_collection_set(Pause *pause, CollectionSet set) {
    EvacuationWork work = {0};
    prepare_set(set, &work);
    pause->workers = workers_for(set.expected_bytes + work.cards * CARD_SIZE / 4);
    pause_end_phase(pause, "Pre Evacuate Collection Set");

    EvacuationResult result = evacuate(&(EvacuationPlan){
        .loops = &copy_loops,
        .workers = pause->workers,
        .tenuring_threshold = set.tenuring_threshold,
        .traced_bytes = work.eden_bytes + work.survivor_bytes + work.fresh_bytes + set.candidate_count * regions.size,
        .scope = set.candidate_count ? ROOTS_ALL : ROOTS_YOUNG,
        .claim = claim,
        .give_back = give_back,
        .scan_remembered = scan_remembered,
    });
    pause_end_phase(pause, "Evacuate Collection Set");

    work.survived_bytes = result.survived_bytes;
    work.promoted_bytes = result.promoted_bytes;
    work.ages = result.ages;
    work.promoted_ages = result.promoted_ages;
    settle_stranded(&result.stranded, &work);
    VECTOR_FREE(&result.stranded);
    free_set(&work);
    pause_end_phase(pause, "Post Evacuate Collection Set");
    return work;
}
