#include "heap/tlab.h"

#include "base/options.h"
#include "heap/collector.h"

#define MIN_TLAB_SIZE (2 * KB)

// A buffer is given up only if no more than this fraction of it is left.
enum { REFILL_WASTE_FRACTION = 16 };

static size_t buffer_size;

// On average a thread has used half of its last buffer when a collection comes.
static size_t size_for(size_t allocating_threads) {
    if (options.tlab_size) return align_up(MAXIMUM(options.tlab_size, MIN_TLAB_SIZE), OBJECT_ALIGNMENT);
    size_t waste = collector->usage().eden_limit / 100 * (size_t)options.tlab_waste_target_percent;
    size_t size = align_down(2 * waste / allocating_threads, MIN_TLAB_SIZE);
    if (!OPTION_IS_GIVEN(tlab_waste_target_percent)) size = MINIMUM(size, CACHED_TLAB_SIZE);
    return MAXIMUM(size, MIN_TLAB_SIZE);
}

void tlabs_initialize(void) { buffer_size = size_for(1); }

char *tlab_allocate(Thread *thread, size_t size) {
    size_t left = (size_t)(thread->tlab_end - thread->tlab_top);
    bool refill = options.use_tlab && size <= buffer_size / 2 && left <= buffer_size / REFILL_WASTE_FRACTION;

    size_t claimed = refill ? buffer_size : size;
    char *memory = collector->claim_eden(size, &claimed);
    if (!memory) return NULL;
    if (!refill) {
        thread->allocated_bytes += size;
        return memory;
    }
    tlab_retire(thread);
    thread->tlab_start = memory;
    thread->tlab_top = memory + size;
    thread->tlab_end = thread->tlab_limit = memory + claimed;
    return memory;
}

void tlab_retire(Thread *thread) {
    thread->allocated_bytes += (size_t)(thread->tlab_top - thread->tlab_start);
    thread->tlab_start = thread->tlab_top = thread->tlab_end = thread->tlab_limit = NULL;
}

void tlabs_retire_all(void) {
    size_t count = 0;
    FOR_EACH_THREAD(thread) {
        count += thread->tlab_start != NULL;
        tlab_retire(thread);
    }
    buffer_size = size_for(MAXIMUM(count, 1));
}
