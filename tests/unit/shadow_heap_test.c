// Runs each collector through a seeded series of allocations, stores, collections, hidings and revealings, beside a
// model of the same graph that no collector touches. SEED in the environment chooses another series.
#include "unit/heap_fixture.h"

#include "base/vector.h"
#include "heap/invisible/invisible.h"
#include "heap/references.h"

enum { ROOT_COUNT = 4096, STEPS = 60000, LONGEST_WALK = 6, MOST_GARBAGE = 1000 };

// An object's index in the model is its identity hash, and 0 stands for null.
typedef struct Shadow {
    const Class *class;
    uint32_t *targets;  // Of a node, an array of references, or a weak reference.
    uint32_t count;     // Of those, or of bytes.
    uint32_t last_check;
    const Object *address;  // As of that check.
} Shadow;

static VECTOR(Shadow) shadows;
static Handle roots[ROOT_COUNT];
static uint32_t shadow_roots[ROOT_COUNT], check_count;
static uint64_t random_state;

static uint32_t random_below(uint32_t bound) {
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((random_state >> 32) * bound >> 32);
}

static uint32_t identity_of(const Object *object) { return object ? object->mark >> MARK_HASH_SHIFT : 0; }
static Shadow *shadow_of(const Object *object) { return &shadows.items[identity_of(object)]; }
static uint8_t byte_of(uint32_t identity, uint32_t index) { return (uint8_t)(identity * 31 + index); }

static size_t offset_in(const Object *object, uint32_t index) {
    if (class_of(object) == array_class) return reference_element_offset((int32_t)index);
    return class_of(object) == weak_class ? REFERENT : index ? RIGHT : LEFT;
}

static bool has_strong_slots(const Object *object) {
    return object && class_of(object) != weak_class && shadow_of(object)->targets && shadow_of(object)->count;
}

// Changing the graph.

static void store(Object *holder, uint32_t index, Object *target) {
    store_reference(holder, offset_in(holder, index), target);
    shadow_of(holder)->targets[index] = identity_of(target);
}

static Object *pick_object(void) {
    Object *object = handle_get(roots[random_below(ROOT_COUNT)]);
    for (uint32_t steps = random_below(LONGEST_WALK); steps && has_strong_slots(object); steps--) {
        Object *next = load_reference(object, offset_in(object, random_below(shadow_of(object)->count)));
        if (next) object = next;
    }
    return object;
}

// Most arrays are short, some span cards and slices, and a few span chunks and the stretches of compaction.
static uint32_t pick_length(void) {
    uint32_t rarity = random_below(1000);
    return random_below(rarity < 930 ? 40 : rarity < 998 ? 1500 : 90000);
}

static Object *allocate(void) {
    uint32_t kind = random_below(20), identity = shadows.count;
    Class *class = kind < 11 ? node_class : kind < 15 ? array_class : kind < 19 ? bytes_class : weak_class;
    uint32_t count = class == node_class ? 2 : class == weak_class ? 1 : pick_length();
    Object *object = class_is_array(class) ? heap_allocate_array(thread, class, (int32_t)count)
                                           : heap_allocate_instance(thread, class);
    if (!object) return NULL;
    object->mark = identity << MARK_HASH_SHIFT;
    VECTOR_PUSH(&shadows,
                (Shadow){class, class == bytes_class ? NULL : calloc(count + 1, sizeof(uint32_t)), .count = count});
    for (uint32_t index = 0; class == bytes_class && index < count; index++) {
        assert_true(!ARRAY_ELEMENTS(uint8_t, object)[index]);
        ARRAY_ELEMENTS(uint8_t, object)[index] = byte_of(identity, index);
    }
    for (uint32_t links = class == bytes_class ? 0 : MINIMUM(count, 1 + count / 100); links; links--)
        store(object, random_below(count), pick_object());
    return object;
}

static void set_root(uint32_t index, Object *object) {
    handle_set(roots[index], object);
    shadow_roots[index] = identity_of(object);
}

static void link_somewhere(Object *object) {
    Object *holder = pick_object();
    if (has_strong_slots(holder) && random_below(16))
        store(holder, random_below(shadow_of(holder)->count), object);
    else
        set_root(random_below(ROOT_COUNT), object);
}

static void drop_roots(uint32_t one_in) {
    for (uint32_t index = 0; index < ROOT_COUNT; index++)
        if (!random_below(one_in)) set_root(index, NULL);
}

// Comparing it with the model.

typedef struct Check {
    VECTOR(const Object *) pending, weak;
    size_t live_bytes;
} Check;

// A humongous object counts with all of its regions.
static size_t room_taken(const Object *object) {
    size_t size = object_size(object), region = options.g1_heap_region_size;
    return region && size >= region / 2 ? align_up(size, region) : size;
}

static void expect(Check *check, const Object *object, uint32_t identity) {
    if (identity_of(object) != identity || (object && !identity))
        fail_msg("%u is not %u", identity_of(object), identity);
    Shadow *shadow = shadow_of(object);
    if (!object) return;
    if (shadow->last_check == check_count) {
        assert_ptr_equal(object, shadow->address);
        return;
    }
    assert_ptr_equal(class_of(object), shadow->class);
    if (class_is_array(shadow->class)) assert_int_equal(array_length(object), shadow->count);
    shadow->last_check = check_count;
    shadow->address = object;
    check->live_bytes += room_taken(object);
    VECTOR_PUSH(&check->pending, object);
}

static void expect_contents(Check *check, const Object *object) {
    const Shadow *shadow = shadow_of(object);
    if (shadow->class == weak_class) {
        VECTOR_PUSH(&check->weak, object);
        return;
    }
    for (uint32_t index = 0; index < shadow->count; index++) {
        if (shadow->targets)
            expect(check, load_reference(object, offset_in(object, index)), shadow->targets[index]);
        else if (ARRAY_ELEMENTS(uint8_t, object)[index] != byte_of(identity_of(object), index))
            fail_msg("byte %u of %u has changed", index, identity_of(object));
    }
}

// Once exact, the heap must hold just what the model can reach.
static void compare(bool is_exact) {
    Check check = {0};
    check_count++;
    for (uint32_t index = 0; index < ROOT_COUNT; index++) expect(&check, handle_get(roots[index]), shadow_roots[index]);
    while (check.pending.count) expect_contents(&check, VECTOR_POP(&check.pending));
    VECTOR_FOR_EACH(&check.weak, each) {
        const Shadow *wanted = &shadows.items[shadow_of(*each)->targets[0]];
        const Object *referent = load_reference(*each, REFERENT);
        if (wanted->last_check == check_count)
            assert_ptr_equal(referent, wanted->address);
        else if (referent)
            assert_true(!is_exact && shadow_of(referent) == wanted);
    }
    if (is_exact) assert_int_equal(heap_used(), check.live_bytes);
    VECTOR_FREE(&check.pending);
    VECTOR_FREE(&check.weak);
}

// As the Reference Handler does.
static void unlink_pending(void) {
    for (Object *reference = references_take_pending(), *next; reference; reference = next) {
        next = load_reference(reference, DISCOVERED);
        store_reference(reference, DISCOVERED, NULL);
    }
}

// The series.

static void collect_and_compare(void) {
    for (int round = 0; round < 2; round++) {  // The first may keep a Reference for the handler.
        unlink_pending();
        collect_full();
    }
    compare(!invisible_used());
}

static void hide_or_reveal(Handle hidden) {
    size_t bytes = 0, used = invisible_used();
    if (!is_invisible(handle_get(hidden))) {
        handle_set(hidden, pick_object());
        if (handle_get(hidden) && invisible_hide(thread, hidden, &bytes) == TRANSFER_DONE)
            assert_int_equal(invisible_used(), used + bytes);
    } else if (invisible_reveal(thread, hidden, &bytes) == TRANSFER_DONE) {
        assert_true(!is_invisible(handle_get(hidden)) && invisible_used() + bytes <= used);
    }
    if (!is_invisible(handle_get(hidden))) handle_set(hidden, NULL);
}

static void run_series(bool hides) {
    HANDLE_SCOPE(thread);
    for (uint32_t index = 0; index < ROOT_COUNT; index++) {
        roots[index] = handle_new(thread, NULL);
        shadow_roots[index] = 0;
    }
    Handle hidden[] = {handle_new(thread, NULL), handle_new(thread, NULL), handle_new(thread, NULL)};
    uint64_t minors = minor_count(), seen = 0;
    for (int step = 1; step <= STEPS; step++) {
        Object *object = random_below(4) ? allocate() : pick_object();
        link_somewhere(object);
        new_bytes(ARRAY_BASE_ALIGNED + random_below(MOST_GARBAGE));
        if (heap_usage().available < 512 * KB) drop_roots(2);
        if (step % (STEPS / 6) == 0) collect_and_compare();
        if (hides && step % (STEPS / 16) == 0) hide_or_reveal(hidden[random_below(COUNT_OF(hidden))]);
        if (seen == minor_count() + full_count()) continue;
        seen = minor_count() + full_count();
        unlink_pending();
        compare(false);
    }
    assert_true(minor_count() > minors);

    drop_roots(1);
    for (size_t index = 0; index < COUNT_OF(hidden); index++)
        if (is_invisible(handle_get(hidden[index]))) hide_or_reveal(hidden[index]);
}

static void the_heap_follows_the_model(UNUSED void **state) { run_series(false); }
static void it_does_so_with_graphs_hidden(UNUSED void **state) { run_series(true); }

int main(void) {
#define MANY " UseDynamicNumberOfGCThreads=0 ParallelGCThreads="
#define VERIFIED " VerifyAfterGC=1 ZapUnusedHeapArea=1"
    static const char *const configurations[] = {
        "UseSerialGC=1 MaxHeapSize=4m" VERIFIED,
        "UseParNewGC=1 MaxHeapSize=8m UseCompressedOops=0 MaxTenuringThreshold=2" MANY "3" VERIFIED,
        "UseParallelGC=1 MaxHeapSize=4m" MANY "2" VERIFIED,
        "UseParallelGC=1 MaxHeapSize=4m NewRatio=1" MANY "7",
        "UseParallelGC=1 MaxHeapSize=40g GCTimeRatio=0" MANY "4",
#ifndef __SANITIZE_THREAD__  // These read words that others may be writing, where either value will do.
        "UseG1GC=1 MaxHeapSize=12m InitiatingHeapOccupancyPercent=0 G1HeapWastePercent=0 VerifyDuringGC=1" MANY
        "3" VERIFIED,
        "UseG1GC=1 MaxHeapSize=12m UseCompressedOops=0 G1EvacuationFailureALotInterval=3 "
        "StressConcurrentCycles=1" VERIFIED,
        "UseConcMarkSweepGC=1 MaxHeapSize=4m CMSInitiatingOccupancyFraction=0 ConcGCThreads=2 VerifyDuringGC=1" MANY
        "3" VERIFIED,
#endif
    };
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_heap_follows_the_model),
        cmocka_unit_test(it_does_so_with_graphs_hidden),
    };
    VECTOR_PUSH(&shadows, (Shadow){0});
    bool has_failed = false;
    for (size_t index = 0; index < COUNT_OF(configurations); index++) {
        random_state = (getenv("SEED") ? strtoull(getenv("SEED"), NULL, 10) : 1) * COUNT_OF(configurations) + index;
        has_failed |= run_with_options(configurations[index], tests, COUNT_OF(tests));
    }
    return has_failed;
}
