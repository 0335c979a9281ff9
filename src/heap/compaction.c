// The work is shared out by the chunks of the live map, in four steps:
//
//  1. Count the live bytes before each block of a chunk.
//  2. On one thread, give each chunk the address for its first object. An object's new address is then that, plus its
//     block's count, plus the bits below it in the block.
//  3. Slide each chunk's objects there, once whatever they would overwrite has moved, and correct their references
//     while they are in the cache. Only the move can have to wait for another worker.
//  4. Correct the roots, and large arrays a stretch at a time.
//
// A space can hold at least its own objects, so none moves up.
#include "heap/compaction.h"

#include "base/vector.h"
#include "heap/card_table.h"
#include "heap/layout.h"
#include "heap/live_map.h"
#include "heap/object_walk.h"
#include "heap/roots.h"
#include "heap/workers.h"

#include <string.h>

enum { CHUNKS_PER_COUNT = 64, CHUNKS_PER_SLIDE = 4, STRETCH_SIZE = 4 * LIVE_CHUNK_SIZE };

typedef struct Chunk {
    char *start;
    size_t live_bytes;          // With all of the object that overhangs.
    size_t overhang;            // How far that reaches past the end.
    bool overhang_is_deferred;  // It is an array so large that step 4 corrects it.
} Chunk;

typedef struct Stretch {
    char *start, *end;
} Stretch;

typedef struct CACHE_LINE_ALIGNED Progress {
    char *unmoved;  // The worker has no objects left to move below this.
} Progress;

typedef struct Compaction {
    VECTOR(Chunk) chunks;
    VECTOR(Stretch) stretches;
    int workers;
    Progress *progress;
    Beacon progressed;
    WorkRange range;
    RootScan roots;
} Compaction;

// Three side tables, and two bounds.
static struct Forwarding {
    const uint64_t *blocks;
    uint16_t *bytes_before_block;
    char **chunk_destinations;
    char *dense_end;  // Nothing below this moves.
    char *young_start;
} forwarding;

_Static_assert(LIVE_CHUNK_SIZE <= UINT16_MAX, "a count within a chunk takes 16 bits");

#define NOTHING_UNMOVED ((char *)UINTPTR_MAX)

static ALWAYS_INLINE Object *new_address(const struct Forwarding *tables, const Object *object) {
    size_t block = live_block_index(object);
    uint64_t earlier = tables->blocks[block] & ((UINT64_C(1) << live_bit_index(object)) - 1);
    return (Object *)(tables->chunk_destinations[live_chunk_index(object)] + tables->bytes_before_block[block] +
                      (size_t)__builtin_popcountll(earlier) * OBJECT_ALIGNMENT);
}

// Counting.

static void count_chunk(Chunk *chunk) {
    size_t first = live_block_index(chunk->start), live_bytes = 0;
    for (size_t block = first; block < first + LIVE_CHUNK_BLOCKS; block++) {
        if (!pause_map.blocks[block]) continue;
        forwarding.bytes_before_block[block] = (uint16_t)live_bytes;
        live_bytes += (size_t)__builtin_popcountll(pause_map.blocks[block]) * OBJECT_ALIGNMENT;
    }
    Object *last = live_bytes ? pause_map.overhangs[live_chunk_index(chunk->start)] : NULL;
    if (last) {
        chunk->overhang = (size_t)((char *)last + object_size(last) - (chunk->start + LIVE_CHUNK_SIZE));
        chunk->overhang_is_deferred = chunk->overhang > STRETCH_SIZE && class_of(last)->kind == KIND_OBJECT_ARRAY;
    }
    chunk->live_bytes = live_bytes + chunk->overhang;
}

static void count_chunks(UNUSED int worker, void *context) {
    Compaction *compaction = context;
    for (size_t index, end; work_range_take(&compaction->range, CHUNKS_PER_COUNT, &index, &end);)
        for (; index < end; index++) count_chunk(&compaction->chunks.items[index]);
}

// Planning.

static void defer_overhang(Compaction *compaction, const Chunk *chunk) {
    const Object *array = pause_map.overhangs[live_chunk_index(chunk->start)];
    char *moved = (char *)new_address(&forwarding, array), *end = moved + reference_element_offset(array_length(array));
    for (char *start = moved + reference_element_offset(0); start < end; start += STRETCH_SIZE)
        VECTOR_PUSH(&compaction->stretches, (Stretch){start, MINIMUM(start + STRETCH_SIZE, end)});
}

// Fills `tops`, and keeps only the chunks that have live objects. Returns the live bytes of the first space.
static size_t plan_destinations(Compaction *compaction, Space *const *spaces, char **tops) {
    size_t source = 0, receiver = 0, first_space_bytes = 0;
    uint32_t kept = 0;
    VECTOR_FOR_EACH(&compaction->chunks, chunk) {
        if (!chunk->live_bytes) continue;
        while (chunk->start >= spaces[source]->top) source++;
        bool is_pinned = spaces[source]->is_pinned;
        while (!is_pinned && receiver < source &&
               (spaces[receiver]->is_pinned || tops[receiver] + chunk->live_bytes > spaces[receiver]->end))
            receiver++;

        char **top = &tops[is_pinned ? source : receiver];
        forwarding.chunk_destinations[live_chunk_index(chunk->start)] = *top;
        if (*top == forwarding.dense_end) {
            char *chunk_end = chunk->start + LIVE_CHUNK_SIZE;
            char *hole = *top < chunk->start ? *top : live_map_find(&pause_map, *top, chunk_end, false);
            forwarding.dense_end = hole == chunk_end ? hole + chunk->overhang : hole;
        }
        *top += chunk->live_bytes;
        if (source == 0) first_space_bytes += chunk->live_bytes;
        if (chunk->overhang_is_deferred) defer_overhang(compaction, chunk);
        compaction->chunks.items[kept++] = *chunk;
    }
    compaction->chunks.count = kept;
    return first_space_bytes;
}

// Correcting.

static ALWAYS_INLINE void correct_slots(bool narrow, char *start, char *end, void *context) {
    const struct Forwarding *tables = context;
    for (char *slot = start; slot != end; slot += slot_size(narrow)) {
        Object *target = slot_load(narrow, slot);
        if ((char *)target < tables->dense_end) continue;
        target = new_address(tables, target);
        slot_store(narrow, slot, target);
        if (UNLIKELY((char *)target >= tables->young_start)) card_mark(slot);
    }
}

// Where objects move, whether a field is null is a toss-up, so this lets the tables take null to null.
static ALWAYS_INLINE void correct_field(bool narrow, char *slot, void *context) {
    const struct Forwarding *tables = context;
    Object *target = slot_load(narrow, slot);
    if ((uintptr_t)target - 1 < (uintptr_t)tables->dense_end - 1) return;
    target = new_address(tables, target);
    slot_store(narrow, slot, target);
    if (UNLIKELY((char *)target >= tables->young_start)) card_mark(slot);
}

// Elsewhere few targets move, and the other fields are best not written.
static ALWAYS_INLINE void correct_dense_field(bool narrow, char *slot, void *context) {
    correct_slots(narrow, slot, slot + slot_size(narrow), context);
}

static ALWAYS_INLINE void correct_objects_as(bool narrow, char *address, const char *end) {
    struct Forwarding tables = forwarding;
    bool is_dense = end <= tables.dense_end;
    while (address < end) {
        Object *object = (Object *)address;
        const Class *class = class_of(object);
        if (UNLIKELY(object->mark & MARK_SELF_FORWARDED)) object->mark &= ~(uint32_t)MARK_SELF_FORWARDED;
        object_start_record(object);
        if (!class_is_plain(class)) {
            address += object_size_as(object, class);
            object_visit_all(narrow, object, class, correct_slots, &tables);
            continue;
        }
        address += class->instance_size;
        if (is_dense)
            object_visit_plain(narrow, object, class, correct_dense_field, &tables);
        else
            object_visit_plain(narrow, object, class, correct_field, &tables);
    }
}

static void correct_chunk(const Chunk *chunk) {
    char *start = forwarding.chunk_destinations[live_chunk_index(chunk->start)], *end = start + chunk->live_bytes;
    if (chunk->overhang_is_deferred) {
        Object *array = new_address(&forwarding, pause_map.overhangs[live_chunk_index(chunk->start)]);
        array->mark &= ~(uint32_t)MARK_SELF_FORWARDED;
        object_start_record(array);
        end = (char *)array;
    }
    references_are_narrow() ? correct_objects_as(true, start, end) : correct_objects_as(false, start, end);
}

static void correct_root(Object **slot, UNUSED void *context) {
    if ((char *)*slot >= forwarding.dense_end) *slot = new_address(&forwarding, *slot);
}

static void correct_the_rest(UNUSED int worker, void *context) {
    Compaction *compaction = context;
    root_scan_visit(&compaction->roots, correct_root, NULL);
    struct Forwarding tables = forwarding;
    for (size_t index, end; work_range_take(&compaction->range, 1, &index, &end);) {
        Stretch stretch = compaction->stretches.items[index];
        if (references_are_narrow())
            correct_slots(true, stretch.start, stretch.end, &tables);
        else
            correct_slots(false, stretch.start, stretch.end, &tables);
    }
}

// Sliding.

static void move_chunk(const Chunk *chunk) {
    char *destination = forwarding.chunk_destinations[live_chunk_index(chunk->start)];
    char *end = chunk->start + LIVE_CHUNK_SIZE;
    for (char *run = chunk->start, *run_end; (run = live_map_find(&pause_map, run, end, true)) < end; run = run_end) {
        run_end = live_map_find(&pause_map, run, end, false);
        size_t size = (size_t)(run_end - run) + (run_end == end ? chunk->overhang : 0);
        if (destination != run) memmove(destination, run, size);
        destination += size;
    }
}

static void report_progress(Compaction *compaction, int worker, char *unmoved) {
    __atomic_store_n(&compaction->progress[worker].unmoved, unmoved, __ATOMIC_SEQ_CST);
    beacon_flash_all(&compaction->progressed);
}

static void await_progress(Compaction *compaction, const char *needed) {
    for (const Progress *other = compaction->progress; other < compaction->progress + compaction->workers; other++)
        for (uint32_t seen; seen = beacon_read(&compaction->progressed), LOAD_ACQUIRE(&other->unmoved) < needed;)
            beacon_await(&compaction->progressed, seen);
}

// Chunks are taken in order, so the worker with the lowest never waits. Each holds up all others while it takes them,
// since it cannot say which they will be.
static void slide_chunks(int worker, void *context) {
    Compaction *compaction = context;
    for (;;) {
        __atomic_store_n(&compaction->progress[worker].unmoved, NULL, __ATOMIC_SEQ_CST);
        size_t first_index, end_index;
        if (!work_range_take(&compaction->range, CHUNKS_PER_SLIDE, &first_index, &end_index)) break;
        const Chunk *first = &compaction->chunks.items[first_index], *last = &compaction->chunks.items[end_index - 1];
        report_progress(compaction, worker, first->start);

        char *written_end = forwarding.chunk_destinations[live_chunk_index(last->start)] + last->live_bytes;
        if (written_end > forwarding.dense_end) {
            await_progress(compaction, MINIMUM(written_end, first->start));
            for (const Chunk *chunk = first; chunk <= last; chunk++) move_chunk(chunk);
        }
        report_progress(compaction, worker, NOTHING_UNMOVED);
        for (const Chunk *chunk = first; chunk <= last; chunk++) correct_chunk(chunk);
    }
    report_progress(compaction, worker, NOTHING_UNMOVED);
}

// The whole.

static void run_step(Compaction *compaction, WorkerTask step, size_t items) {
    compaction->range = (WorkRange){.end = items};
    workers_run(compaction->workers, step, compaction);
}

static void open_forwarding(char *first_address, char *young_start) {
    if (!forwarding.blocks) {
        forwarding.blocks = pause_map.blocks;
        forwarding.bytes_before_block = side_table_allocate(LIVE_BLOCK_SIZE, sizeof(uint16_t));
        forwarding.chunk_destinations = side_table_allocate(LIVE_CHUNK_SIZE, sizeof(char *));
    }
    forwarding.dense_end = first_address;
    forwarding.young_start = young_start;
}

static void close_forwarding(void) {
    side_table_discard(forwarding.bytes_before_block, LIVE_BLOCK_SIZE, sizeof(uint16_t));
    side_table_discard(forwarding.chunk_destinations, LIVE_CHUNK_SIZE, sizeof(char *));
}

size_t compact_live_objects(Space *const *spaces, size_t space_count, char *young_start, int workers) {
    Compaction compaction = {.workers = workers, .progress = workers_allocate(workers, sizeof(Progress))};
    for (int worker = 0; worker < workers; worker++) compaction.progress[worker].unmoved = NOTHING_UNMOVED;
    AUTO_FREE char **tops = checked_malloc(space_count * sizeof *tops);
    for (size_t index = 0; index < space_count; index++) {
        Space *space = spaces[index];
        tops[index] = space->start - space->pinned_slide;
        for (char *start = space->start; start < space->top; start += LIVE_CHUNK_SIZE)
            VECTOR_PUSH(&compaction.chunks, (Chunk){.start = start});
        if (space->start >= young_start) continue;
        card_table_clean(space->start, space->top);
        object_starts_forget(space->start, space->top);
    }

    open_forwarding(spaces[0]->start, young_start);
    run_step(&compaction, count_chunks, compaction.chunks.count);
    size_t first_space_bytes = plan_destinations(&compaction, spaces, tops);
    run_step(&compaction, slide_chunks, compaction.chunks.count);
    compaction.roots = root_scan_open(ROOTS_OF_EVERY_KIND, ROOTS_MARKED);
    run_step(&compaction, correct_the_rest, compaction.stretches.count);
    close_forwarding();

    for (size_t index = 0; index < space_count; index++)
        if (!spaces[index]->pinned_slide) space_set_top(spaces[index], tops[index]);
    VECTOR_FREE(&compaction.chunks);
    VECTOR_FREE(&compaction.stretches);
    free(compaction.progress);
    return first_space_bytes;
}
