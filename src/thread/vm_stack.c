#include "thread/vm_stack.h"

#include "os/mutex.h"
#include "os/virtual_memory.h"

// The last compiled frame, or the interpreted frames that replace it, with a leaf call and a signal frame on top.
#define HEADROOM (256 * KB)
#define OVERHEAD (OS_PAGE_SIZE + SIGNAL_STACK_SIZE + HEADROOM)

// A spare stays resident only at its top.
#define KEPT_SIZE (8 * KB)
enum { MAX_SPARES = 8 };

typedef struct {
    char *floor;
    size_t size;
} Spare;

static Spare spares[MAX_SPARES];
static int spare_count;
static Mutex spares_lock;

static char *take_spare(size_t size) {
    MUTEX_SCOPE(&spares_lock);
    for (int index = spare_count; index--;) {
        Spare spare = spares[index];
        if (spare.size != size) continue;
        spares[index] = spares[--spare_count];
        return spare.floor;
    }
    return NULL;
}

static bool add_spare(Spare spare) {
    MUTEX_SCOPE(&spares_lock);
    if (spare_count == MAX_SPARES) return false;
    spares[spare_count++] = spare;
    return true;
}

char *vm_stack_allocate(size_t size) {
    char *spare = take_spare(size);
    if (spare) return spare;
    char *mapping = size <= INT32_MAX ? os_reserve(OVERHEAD + size) : NULL;
    if (!mapping) return NULL;
    if (!os_commit(mapping + OS_PAGE_SIZE, OVERHEAD + size - OS_PAGE_SIZE)) {
        os_release(mapping, OVERHEAD + size);
        return NULL;
    }
    if (size >= OS_HUGE_PAGE_SIZE) os_advise_huge_pages(mapping, OVERHEAD + size, false);
    return mapping + OVERHEAD;
}

// A large stack is rare, and would hold on to its share of what the system lets a process commit.
void vm_stack_free(char *floor, size_t size) {
    if (size <= 8 * MB) {
        os_discard(signal_stack_beneath(floor), SIGNAL_STACK_SIZE + HEADROOM + size - KEPT_SIZE);
        if (add_spare((Spare){floor, size})) return;
    }
    os_release(floor - OVERHEAD, OVERHEAD + size);
}

char *signal_stack_beneath(char *floor) { return floor - HEADROOM - SIGNAL_STACK_SIZE; }
