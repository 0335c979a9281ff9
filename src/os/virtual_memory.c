#include "os/virtual_memory.h"

#include <errno.h>
#include <sys/mman.h>

#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23  // Since Linux 5.14; older kernels refuse it, which is harmless.
#endif

// Leaves room for a program that is not position-independent, and for the C heap that follows it.
#define LOWEST_LOW_ADDRESS (64 * MB)
#define SMALLEST_SEARCH_STEP (16 * MB)
#define MOST_SEARCH_STEPS 1024

static void *map(void *address, size_t size, int protection, int flags) {
    void *start = mmap(address, size, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | flags, -1, 0);
    return start == MAP_FAILED ? NULL : start;
}

void *os_reserve(size_t size) { return map(NULL, size, PROT_NONE, 0); }
void *os_allocate_pages(size_t size) { return map(NULL, size, PROT_READ | PROT_WRITE, 0); }

void os_release(void *start, size_t size) {
    if (size) CHECK(munmap(start, size) == 0);
}

void *os_reserve_between(uintptr_t lowest, uintptr_t highest, size_t size, size_t alignment) {
    alignment = MAXIMUM(alignment, OS_PAGE_SIZE);
    size_t step = align_up(MAXIMUM((highest - lowest) / MOST_SEARCH_STEPS, SMALLEST_SEARCH_STEP), alignment);
    for (uintptr_t address = align_up(lowest, alignment); address < highest && size <= highest - address;
         address += step) {
        void *start = map((void *)address, size, PROT_NONE, MAP_FIXED_NOREPLACE);
        if ((uintptr_t)start == address) return start;
        if (start) os_release(start, size);  // Before Linux 4.17 the address is only a hint.
        if (!start && errno == ENOMEM) break;
    }
    return NULL;
}

void *os_reserve_low(size_t size) {
    // Starting behind the previous reservation usually makes the first attempt succeed.
    static uintptr_t previous_end = LOWEST_LOW_ADDRESS;
    void *start = os_reserve_between(LOAD_RELAXED(&previous_end), 2 * GB, size, OS_HUGE_PAGE_SIZE);
    if (!start) start = os_reserve_between(LOWEST_LOW_ADDRESS, 2 * GB, size, OS_HUGE_PAGE_SIZE);
    if (start) STORE_RELAXED(&previous_end, (uintptr_t)start + size);
    return start;
}

void os_reserve_again(void *start, size_t size) {
    CHECK(mmap(start, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1, 0) == start);
}

bool os_map_into(void *start, size_t size, int descriptor, size_t offset) {
    return mmap(start, size, PROT_READ, MAP_PRIVATE | MAP_FIXED, descriptor, (off_t)offset) == start;
}

bool os_commit(void *start, size_t size) { return mprotect(start, size, PROT_READ | PROT_WRITE) == 0; }

bool os_commit_executable(void *start, size_t size) {
    return mprotect(start, size, PROT_READ | PROT_WRITE | PROT_EXEC) == 0;
}

void os_discard(void *start, size_t size) { CHECK(madvise(start, size, MADV_DONTNEED) == 0); }

void os_uncommit(void *start, size_t size) {
    os_discard(start, size);
    // This fails only if the process has too many mappings, and the pages are gone either way.
    mprotect(start, size, PROT_NONE);
}

bool os_is_mapped_high(const void *address) {
    // The kernel puts nothing of a position-independent program below a quarter of the address space.
    const uintptr_t lowest = UINT64_C(1) << 45, end = UINT64_C(1) << 47;
    unsigned char is_resident;
    return (uintptr_t)address - lowest < end - lowest &&
           mincore((void *)align_down((uintptr_t)address, OS_PAGE_SIZE), OS_PAGE_SIZE, &is_resident) == 0;
}

void os_advise_huge_pages(void *start, size_t size, bool use_huge_pages) {
    madvise(start, size, use_huge_pages ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
}

void os_populate(void *start, size_t size) { madvise(start, size, MADV_POPULATE_WRITE); }
