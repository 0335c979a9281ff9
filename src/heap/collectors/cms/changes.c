#include "heap/collectors/cms/changes.h"

#include "base/vector.h"
#include "heap/generational/generations.h"
#include "heap/live_map.h"
#include "heap/workers.h"

#define STRETCH_SIZE (32 * KB)

typedef struct ChangedGroup {
    char *start;
    CardSet cards;
    const Space *space;
    char *top;  // Of what can be walked there.
} ChangedGroup;

// How much of a young space the feed has given. The start table covers that part.
typedef struct YoungScan {
    char *scanned, *limit;
    Object *object;  // Starts no later than `scanned`.
} YoungScan;

static struct {
    bool has_begun;
    CardSet *for_marker, *for_minor;  // Side tables: the old cards that the other has cleaned.

    VECTOR(ChangedGroup) groups;  // The old ones first.
    uint32_t old_group_count;
    WorkRange range;
    Object *last_met;  // Spares the search for the start of a large array.

    Mutex young_lock;
    YoungScan young[SPACE_COUNT];
} changes;

static size_t group_index(const void *address) { return (uintptr_t)address >> GROUP_SHIFT; }
static char *end_of_groups(const Space *space) { return (char *)align_up((uintptr_t)space->top, GROUP_SIZE); }

static void mark_cards(const char *group, CardSet cards) {
    for (; cards; cards &= cards - 1) card_mark(group + __builtin_ctzll(cards) * CARD_SIZE);
}

static void forget_young(void) {
    for (int index = SPACE_EDEN; index < SPACE_COUNT; index++) {
        char *start = generations.spaces[index].start;
        changes.young[index] = (YoungScan){start, start, (Object *)start};
    }
    changes.range.end = changes.old_group_count;
    changes.last_met = NULL;
}

void changes_begin(void) {
    if (!changes.for_marker) {
        changes.for_marker = side_table_allocate(GROUP_SIZE, sizeof(CardSet));
        changes.for_minor = side_table_allocate(GROUP_SIZE, sizeof(CardSet));
    }
    changes.has_begun = true;
    changes.old_group_count = 0;
    forget_young();
}

// Minor collections.

void changes_before_minor(void) {
    if (!changes.has_begun) return;
    forget_young();
    for (char *group = old_space()->start; group < old_space()->top; group += GROUP_SIZE) {
        CardSet *cards = &changes.for_minor[group_index(group)];
        if (!*cards) continue;
        mark_cards(group, *cards);
        *cards = 0;
    }
}

void changes_note_cards(const char *group, CardSet cards) {
    if (changes.has_begun && cards) changes.for_marker[group_index(group)] |= cards;
}

bool changes_hold_card(const void *address) {
    return changes.has_begun &&
           changes.for_minor[group_index(address)] >> ((uintptr_t)address % GROUP_SIZE / CARD_SIZE) & 1;
}

void changes_end(void) {
    if (!changes.has_begun) return;
    changes_before_minor();
    side_table_discard(changes.for_marker, GROUP_SIZE, sizeof(CardSet));
    changes.has_begun = false;
}

// Taking.

static void add_group(ChangedGroup group, ChangeCount *count) {
    count->cards += (size_t)__builtin_popcountll(group.cards);
    VECTOR_PUSH(&changes.groups, group);
}

static void take_old(const Space *old, ChangeCount *count) {
    char *end = end_of_groups(old);
    for (char *group = old->start; (group = card_table_next_dirty_group(group, end)) < end; group += GROUP_SIZE) {
        CardSet cards = card_table_take_group(group);
        changes.for_minor[group_index(group)] |= cards;
        changes.for_marker[group_index(group)] |= cards;
    }
    for (char *group = old->start; group < end; group += GROUP_SIZE) {
        CardSet *cards = &changes.for_marker[group_index(group)];
        if (!*cards) continue;
        add_group((ChangedGroup){group, *cards, old, old->top}, count);
        *cards = 0;
    }
}

static void take_young(const Space *space, YoungScan *scan, ChangeCount *count) {
    char *end = end_of_groups(space);
    for (char *group = space->start; (group = card_table_next_dirty_group(group, end)) < end; group += GROUP_SIZE) {
        CardSet cards = card_table_take_group(group);
        if (group < scan->scanned) add_group((ChangedGroup){group, cards, space, scan->scanned}, count);
    }
    scan->limit = space->top;
    count->young_bytes += (size_t)(scan->limit - scan->scanned);
}

static void put_back(ChangedGroup group) {
    if (group.space == old_space())
        changes.for_marker[group_index(group.start)] |= group.cards;
    else
        mark_cards(group.start, group.cards);
}

ChangeCount changes_take(void) {
    ChangeCount count = {0};
    for (size_t index = changes.range.next; index < changes.range.end; index++) put_back(changes.groups.items[index]);
    changes.groups.count = 0;
    take_old(old_space(), &count);
    changes.old_group_count = changes.groups.count;
    for (int index = SPACE_EDEN; index < SPACE_COUNT; index++)
        take_young(&generations.spaces[index], &changes.young[index], &count);
    changes.range = (WorkRange){.end = changes.groups.count};
    changes.last_met = NULL;
    return count;
}

// Feeding.

static void feed_group(Marker *marker, ChangedGroup group) {
    Object *known = LOAD_RELAXED(&changes.last_met);
    if ((char *)known < group.space->start || (char *)known > group.start) known = (Object *)group.space->start;
    for (char *start, *end; group.cards;) {
        card_set_take_run(&group.cards, group.start, &start, &end);
        if (start >= group.top) break;
        known = marker_add_between(marker, object_start_before(start, known), start, MINIMUM(end, group.top));
    }
    STORE_RELAXED(&changes.last_met, known);
}

// Moves the scan on by a stretch, and returns it as it was, with the stretch's end for its limit.
static YoungScan cut_stretch(YoungScan *scan) {
    YoungScan stretch = *scan;
    scan->scanned = stretch.limit = MINIMUM(scan->scanned + STRETCH_SIZE, scan->limit);
    object_starts_forget((char *)align_up((uintptr_t)stretch.scanned, CARD_SIZE), stretch.limit);
    for (char *next = (char *)scan->object; next < stretch.limit;
         next += is_gap(next) ? gap_size(next) : object_size((Object *)next))
        object_start_record(scan->object = (Object *)next);
    return stretch;
}

static bool take_stretch(YoungScan *stretch) {
    MUTEX_SCOPE(&changes.young_lock);
    for (YoungScan *scan = changes.young + SPACE_EDEN; scan < changes.young + SPACE_COUNT; scan++) {
        if (scan->scanned == scan->limit) continue;
        *stretch = cut_stretch(scan);
        return true;
    }
    return false;
}

size_t changes_unscanned_eden(void) {
    return (size_t)(LOAD_RELAXED(&eden_space()->top) - changes.young[SPACE_EDEN].scanned);
}

// Cards come first, since a minor collection undoes all that has been done for the young generation.
bool changes_feed(Marker *marker) {
    YoungScan stretch;
    size_t index, end;
    if (work_range_take(&changes.range, 1, &index, &end))
        feed_group(marker, changes.groups.items[index]);
    else if (take_stretch(&stretch))
        marker_add_between(marker, stretch.object, stretch.scanned, stretch.limit);
    else
        return false;
    return true;
}
