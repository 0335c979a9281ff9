#include "os/own_library.h"

#include "base/hash.h"

#include <link.h>

// The linker defines this. The addresses in its segments count from it.
extern const ElfW(Ehdr) __ehdr_start __attribute__((visibility("hidden")));  // NOLINT(bugprone-reserved-identifier)

typedef ElfW(Phdr) Segment;

#define FOR_EACH_SEGMENT(segment)                                                                                     \
    for (const Segment *first_ = (const Segment *)(os_own_library_start() + __ehdr_start.e_phoff), *segment = first_; \
         segment < first_ + __ehdr_start.e_phnum; segment++)

const char *os_own_library_start(void) { return (const char *)&__ehdr_start; }

bool os_own_library_contains(const void *address) {
    uintptr_t offset = (uintptr_t)address - (uintptr_t)os_own_library_start();
    FOR_EACH_SEGMENT(segment) {
        if (segment->p_type == PT_LOAD && offset - segment->p_vaddr < segment->p_memsz) return true;
    }
    return false;
}

static uint64_t hash_build_id(const Segment *notes) {
    const char *next = os_own_library_start() + notes->p_vaddr, *end = next + notes->p_filesz;
    while (next < end) {
        const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)next;
        const char *contents = next + align_up(sizeof *note + note->n_namesz, notes->p_align);
        if (note->n_type == NT_GNU_BUILD_ID) return hash_bytes(contents, note->n_descsz);
        next = contents + align_up(note->n_descsz, notes->p_align);
    }
    return 0;
}

// Without a build identifier from the linker, every page of the code must be read.
uint64_t os_own_library_hash(void) {
    uint64_t hash = 0;
    FOR_EACH_SEGMENT(segment) {
        if (segment->p_type == PT_NOTE && (hash = hash_build_id(segment))) return hash;
    }
    FOR_EACH_SEGMENT(segment) {
        if (segment->p_type == PT_LOAD && !(segment->p_flags & PF_W))
            hash = hash_combine(hash, hash_bytes(os_own_library_start() + segment->p_vaddr, segment->p_filesz));
    }
    return hash;
}
