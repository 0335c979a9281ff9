#include "heap/generational/scavenge.h"

#include "heap/copying_loop.h"
#include "heap/generational/generations.h"
#include "heap/generational/sizing.h"
#include "heap/heap_log.h"
#include "heap/workers.h"

// Workers take the dirty cards of the old generation this many groups at a time, at the least.
enum { GROUPS_PER_STRIPE = 8, STRIPES_PER_WORKER = 64 };

// How many bytes could be copied in the time that each takes.
enum { WORK_PER_CARD = CARD_SIZE / 4, WORK_PER_PAUSE = 64 * KB };
enum { SLOWEST_NANOSECONDS_PER_BYTE = 4 };

static struct {
    const Promotion *promotion;

    // Promotion marks cards of its own from the old generation's last group on, so that group is taken beforehand.
    char *old_top, *last_group;
    CardSet last_cards;
    WorkRange groups;
    size_t stripe;

    size_t scanned_cards;
    size_t expected_work;  // In bytes of objects and cards, by the collections so far.
} scavenging = {.expected_work = MB};

// The copying loop.

static ALWAYS_INLINE bool is_condemned(const Object *object) {
    return is_young(object) && !space_contains(generations.to, object);
}

static ALWAYS_INLINE bool needs_evacuation(const Object *target, bool is_popped) {
    return is_popped || is_young(target);
}

static ALWAYS_INLINE bool may_stay_young(UNUSED const Object *object) { return true; }

static ALWAYS_INLINE void after_update(UNUSED Copier *copier, char *slot, Object *target) {
    if (is_young(target) && !is_young(slot)) card_mark(slot);
}

static ALWAYS_INLINE void pass_over(UNUSED Copier *copier, UNUSED char *slot, UNUSED Object *target) {}

// Dirty cards.

// `known` starts no later than the group; returns an object that starts no later than the next.
static ALWAYS_INLINE Object *scan_group_as(bool narrow, Copier *copier, char *group, CardSet cards, Object *known) {
    cards = cards_referring_into(group, cards, scavenging.old_top, heap_layout.young_start, heap_layout.end);
    for (char *start, *end; cards;) {
        card_set_take_run(&cards, group, &start, &end);
        if (start >= scavenging.old_top) break;
        known = push_slots_between(narrow, copier, object_start_before(start, known), start,
                                   MINIMUM(end, scavenging.old_top), old_space()->skip_dead);
    }
    return known;
}

static Object *scan_group(Copier *copier, char *group, CardSet cards, Object *known) {
    if (scavenging.promotion->note_cards) scavenging.promotion->note_cards(group, cards);
    known = references_are_narrow() ? scan_group_as(true, copier, group, cards, known)
                                    : scan_group_as(false, copier, group, cards, known);
    if (!copier->plan->scans_first) copier_drain(copier);
    return known;
}

static void scan_dirty_cards(Copier *copier) {
    char *old_start = old_space()->start;
    Object *known = (Object *)old_start;
    size_t scanned_cards = 0;
    for (size_t first, last; work_range_take(&scavenging.groups, scavenging.stripe, &first, &last);) {
        char *end = old_start + last * GROUP_SIZE;
        for (char *group = old_start + first * GROUP_SIZE; (group = card_table_next_dirty_group(group, end)) < end;
             group += GROUP_SIZE) {
            CardSet cards = card_table_take_group(group);
            scanned_cards += (size_t)__builtin_popcountll(cards);
            known = scan_group(copier, group, cards, known);
        }
    }
    if (copier->worker == 0) scan_group(copier, scavenging.last_group, scavenging.last_cards, known);
    __atomic_add_fetch(&scavenging.scanned_cards, scanned_cards, __ATOMIC_RELAXED);
}

static void open_card_scan(int workers) {
    const Space *old = old_space();
    scavenging.old_top = old->top;
    scavenging.last_group = (char *)align_down((uintptr_t)old->top, GROUP_SIZE);
    scavenging.last_cards = scavenging.last_group < old->top ? card_table_take_group(scavenging.last_group) : 0;
    size_t groups = space_used(old) / GROUP_SIZE;
    scavenging.groups = (WorkRange){.end = groups};
    scavenging.stripe = MAXIMUM(groups / ((size_t)workers * STRIPES_PER_WORKER), GROUPS_PER_STRIPE);
    scavenging.scanned_cards = 0;
}

// Destinations.

// The old generation may pass its working size, which is for the next collection to notice.
static char *claim_at_old_top(size_t minimum, size_t *size) {
    return space_claim_below(old_space(), old_space()->end, minimum, size);
}

static void give_back_to_old_top(UNUSED char *start, char *top, char *end) { space_give_back(old_space(), top, end); }

const Promotion contiguous_promotion = {.claim = claim_at_old_top, .give_back = give_back_to_old_top};

static char *claim(Destination destination, size_t minimum, size_t *size) {
    return destination == TO_OLD ? scavenging.promotion->claim(minimum, size)
                                 : space_claim(generations.to, minimum, size);
}

static void give_back(Destination destination, char *start, char *top, char *end) {
    if (destination == TO_OLD)
        scavenging.promotion->give_back(start, top, end);
    else
        space_give_back(generations.to, top, end);
}

static void note_overrun(Space *space) { space->untouched = MAXIMUM(space->untouched, space->top + COPY_CHUNK); }

// The whole.

bool scavenge(CollectionCause cause, const Promotion *promotion) {
    ASSERT(space_is_empty(generations.to));
    Pause pause = pause_begin(PAUSE_YOUNG, cause);
    pause.workers = workers_for(MINIMUM(scavenging.expected_work, pause.before.whole.used));
    scavenging.promotion = promotion;
    open_card_scan(pause.workers);
    EvacuationResult result = evacuate(&(EvacuationPlan){
        .loops = &copy_loops,
        .workers = pause.workers,
        .tenuring_threshold = tenuring.threshold,
        .traced_bytes = promotion->fills_gaps ? pause.before.whole.used : young_used(),
        .scope = ROOTS_YOUNG,
        .claim = claim,
        .give_back = give_back,
        .scan_remembered = scan_dirty_cards,
        .scans_first = promotion->fills_gaps,
    });
    note_overrun(generations.to);
    note_overrun(old_space());
    if (result.stranded.count) {
        VECTOR_FREE(&result.stranded);
        pause_abandon(&pause);
        return false;
    }

    size_t work = result.survived_bytes + result.promoted_bytes + scavenging.scanned_cards * WORK_PER_CARD;
    // Many threads, or deep stacks, show only in the time.
    size_t timed_work = (size_t)pause_times(&pause).pause / SLOWEST_NANOSECONDS_PER_BYTE;
    scavenging.expected_work = MAXIMUM(MAXIMUM(work, timed_work * (size_t)pause.workers), scavenging.expected_work / 2);
    space_set_top(eden_space(), eden_space()->start);
    space_set_top(generations.from, generations.from->start);
    generations_swap_survivors();
    sizing_after_minor(&pause, &result, work + WORK_PER_PAUSE);
    heap_log_ages(&pause);
    pause_end(&pause);
    return true;
}
