// The ring is a window on an endless stream of items, each a pointer to an entry and then the record. A reader copies
// an item, and then checks that the thread had not begun to overwrite it.
#include "store/read_ahead.h"

#include "base/memory.h"
#include "os/clock.h"
#include "os/machine.h"
#include "os/mutex.h"
#include "os/thread.h"
#include "os/virtual_memory.h"

#include <string.h>

#define RING_SIZE (384 * KB)
#define LEAD (RING_SIZE * 3 / 4)  // The rest keeps what has been passed, for threads that are late.
#define LARGEST_RECORD (RING_SIZE / 8)
#define PAUSE_NANOSECONDS (NANOSECONDS_PER_MILLISECOND / 2)
enum { READS_BEFORE_START = 100, SHORTEST_ORDER = 400, LONGEST_ORDER = 1 << 16 };
enum { PLACE_COUNT = 8192, READS_WHEN_LOST = 16, MOST_IDLE_PAUSES = 2000 };

// A record's key, with its layer in place of the lowest bit, which is set in every key.
typedef uint64_t Step;

static const Pack *packs[STORE_LAYER_COUNT];
static const PackEntry *known_order;

static struct {
    Step steps[LONGEST_ORDER];
    uint32_t count;  // May pass the capacity.
} trail;

// Positions are in the stream, and 0 is none.
static struct {
    _Alignas(OS_PAGE_SIZE) uint8_t bytes[RING_SIZE];
    uint32_t places[PLACE_COUNT];   // By key: the position of the last item that had it.
    _Alignas(64) uint32_t claimed;  // Items that are not within RING_SIZE of this are gone.
    _Alignas(64) uint32_t taken;    // The position of the item that was last taken.
} ring;

static uint32_t *place_of(uint64_t key) { return &ring.places[(key >> 1) % PLACE_COUNT]; }

// ---- The thread

static uint32_t read_step(Step step, uint32_t position) {
    const Pack *pack = packs[step & 1];
    const PackEntry *entry = pack_find(pack, step | 1);
    if (!entry || entry->size > LARGEST_RECORD) return position;
    uint32_t size = (uint32_t)align_up(sizeof(PackEntry *) + entry->size, 64);
    if (position % RING_SIZE + size > RING_SIZE) position += RING_SIZE - position % RING_SIZE;
    STORE_RELAXED(&ring.claimed, position + size);
    __atomic_thread_fence(__ATOMIC_RELEASE);
    const PackEntry **item = (const PackEntry **)(ring.bytes + position % RING_SIZE);
    *item = entry;
    if (pack_read(pack, entry, item + 1)) STORE_RELEASE(place_of(entry->key), position);
    return position + size;
}

static uint32_t trail_length(void) { return MINIMUM(LOAD_RELAXED(&trail.count), LONGEST_ORDER); }

// Moves *next to what follows the run's latest read, if the order has that.
static bool find_place_in(const Step *order, uint32_t length, uint32_t *next) {
    Step latest = LOAD_RELAXED(&trail.steps[trail_length() - 1]);
    for (uint32_t index = 0; index < length; index++) {
        if (order[index] != latest) continue;
        *next = index + 1;
        return true;
    }
    return false;
}

static void follow(const Step *order, uint32_t length) {
    uint32_t next = 0, position = RING_SIZE, limit = position + LEAD, taken = 0, reads = trail_length();
    find_place_in(order, length, &next);
    for (int idle_pauses = 0; idle_pauses < MOST_IDLE_PAUSES && position < UINT32_MAX / 2; idle_pauses++) {
        while (next < length && position < limit) position = read_step(order[next++], position);
        os_futex_wait(&(uint32_t){0}, 0, PAUSE_NANOSECONDS);
        if (taken != LOAD_RELAXED(&ring.taken)) {
            taken = LOAD_RELAXED(&ring.taken);
            limit = MAXIMUM(limit, taken + LEAD);
        } else {
            // The run has gone another way, or has overtaken this thread.
            if (trail_length() < reads + READS_WHEN_LOST || !find_place_in(order, length, &next)) continue;
            limit = position + LEAD;
        }
        reads = trail_length();
        idle_pauses = 0;
    }
}

static void *run(UNUSED void *argument) {
    os_set_thread_name("Cache reader");
    AUTO_FREE Step *order = checked_malloc(known_order->size + 1U);
    if (pack_read(packs[STORE_PROGRAM], known_order, order)) follow(order, known_order->size / sizeof(Step));
    __atomic_store_n(&ring.claimed, UINT32_MAX, __ATOMIC_SEQ_CST);
    os_discard(ring.bytes, RING_SIZE);
    return NULL;
}

// ---- The run

void read_ahead_prepare(const Pack *const given[STORE_LAYER_COUNT]) {
    memcpy(packs, given, sizeof packs);
    known_order = pack_find(packs[STORE_PROGRAM], pack_key(STORE_READING_ORDER, 0));
}

static bool is_in_ring(uint32_t position) { return LOAD_RELAXED(&ring.claimed) - position <= RING_SIZE; }

bool read_ahead_take(const Pack *pack, const PackEntry *entry, void *destination) {
    if (!entry->size || entry->size > LARGEST_RECORD) return false;
    uint32_t count =
        trail_length() < LONGEST_ORDER ? __atomic_fetch_add(&trail.count, 1, __ATOMIC_RELAXED) : LONGEST_ORDER;
    if (count < LONGEST_ORDER) STORE_RELAXED(&trail.steps[count], (entry->key & ~1ULL) | (pack == packs[STORE_BOOT]));
    if (!known_order || count < READS_BEFORE_START) return false;
    if (count == READS_BEFORE_START && os_processor_count() > 1) os_start_thread(run, NULL, 128 * KB);

    uint32_t position = LOAD_ACQUIRE(place_of(entry->key));
    const PackEntry *const *item = (const PackEntry *const *)(ring.bytes + position % RING_SIZE);
    if (!position || !is_in_ring(position) || LOAD_RELAXED(item) != entry ||
        position % RING_SIZE + sizeof(PackEntry *) + entry->size > RING_SIZE)
        return false;
    memcpy(destination, item + 1, entry->size);
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    if (!is_in_ring(position)) return false;
    STORE_RELAXED(&ring.taken, position);
    return true;
}

// A run that has nothing else to write does so only for a longer order, so that comes to an end.
const void *read_ahead_order(bool has_other_additions, size_t *size) {
    *size = trail_length() * sizeof(Step);
    size_t known_size = known_order ? known_order->size : 0;
    bool is_longer = *size > known_size + known_size / 16;
    return trail_length() >= SHORTEST_ORDER && (has_other_additions || is_longer) ? trail.steps : NULL;
}
