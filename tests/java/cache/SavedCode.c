// Preloaded into a VM, this takes the lowest addresses that it would use, so that its metaspace, card table and code
// cache all lie somewhere else.
#include <stdlib.h>
#include <sys/mman.h>

enum { MEGABYTE = 1 << 20 };

__attribute__((constructor)) static void occupy_low_addresses(void) {
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE;
    if (mmap((void *)(64L * MEGABYTE), 38 * MEGABYTE, PROT_NONE, flags, -1, 0) == MAP_FAILED) abort();
}
