#include "heap/work_stack.h"

#include "os/virtual_memory.h"

// Holds the slots of a group of cards, which a trace pushes beyond those of its objects; and is all that stays
// resident between collections.
#define KEPT_SIZE (128 * KB)

static char *memory;
static size_t memory_size;

WorkStack work_stack_open(size_t bytes) {
    // At worst every 32-bit slot is pending at once.
    size_t needed = align_up(bytes / sizeof(uint32_t) * sizeof(char *) + 2 * KEPT_SIZE, OS_PAGE_SIZE);
    if (needed > memory_size) {
        if (memory) os_release(memory, memory_size);
        memory_size = needed + align_down(needed / 2, OS_PAGE_SIZE);
        memory = os_allocate_pages(memory_size);
        if (!memory) FATAL("no address space for a work stack of %zu bytes", memory_size);
    }
    return (WorkStack){(char **)memory, (char **)memory};
}

void work_stack_close(void) {
    bool went_deep = *(char **)(memory + KEPT_SIZE - sizeof(char *)) != NULL;
    if (went_deep) os_discard(memory + KEPT_SIZE - OS_PAGE_SIZE, memory_size - KEPT_SIZE + OS_PAGE_SIZE);
}
