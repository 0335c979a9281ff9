// virtual_memory.h: address space, and the pages behind it.
//
// Reserved memory cannot be touched. Committed memory reads as zero, and costs nothing until it is touched.
// Addresses and sizes are multiples of OS_PAGE_SIZE. Reserving returns NULL, and committing false, on failure.
#pragma once

#include "base/common.h"

#define OS_PAGE_SIZE (4 * KB)
#define OS_HUGE_PAGE_SIZE (2 * MB)

void *os_reserve(size_t size);
// Reserves the lowest free stretch within [lowest, highest) that it finds.
void *os_reserve_between(uintptr_t lowest, uintptr_t highest, size_t size, size_t alignment);
// Below 2 GB, so that the addresses are LowAddresses; aligned to OS_HUGE_PAGE_SIZE.
void *os_reserve_low(size_t size);
// Reserves and commits.
void *os_allocate_pages(size_t size);
// Makes a range reserved and no more, whatever is mapped there.
void os_reserve_again(void *start, size_t size);
void os_release(void *start, size_t size);

bool os_commit(void *start, size_t size);
bool os_commit_executable(void *start, size_t size);  // Also writable.
// Puts part of a file in place of a reserved range, for reading. The offset is a multiple of OS_PAGE_SIZE too.
bool os_map_into(void *start, size_t size, int descriptor, size_t offset);
// Gives the pages back, and leaves the range reserved.
void os_uncommit(void *start, size_t size);
// Gives the pages back, and leaves the range committed: it reads as zero again.
void os_discard(void *start, size_t size);

// Whether the address is in one of the mappings at the top of the address space: libraries, stacks and the C heap.
bool os_is_mapped_high(const void *address);

// Advice, which the system may ignore.
void os_advise_huge_pages(void *start, size_t size, bool use_huge_pages);
// Faults a committed range in with one call, which is several times cheaper than a fault for each page.
void os_populate(void *start, size_t size);
