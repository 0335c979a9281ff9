#include "heap/access.h"

#include "model/library.h"

#include <string.h>

Object *compare_and_exchange_reference(Object *holder, size_t offset, Object *expected, Object *value) {
    void *slot = (char *)holder + offset;
    keep_alive(expected);
    Object *found = expected;
    if (references_are_narrow()) {
        uint32_t narrow_found = reference_encode(expected);
        COMPARE_AND_SET((uint32_t *)slot, &narrow_found, reference_encode(value));
        found = reference_decode(narrow_found);
    } else {
        COMPARE_AND_SET((Object **)slot, &found, value);
    }
    if (found == expected) card_mark(slot);
    return found;
}

void snapshot_log_elements(const Object *array, int32_t first, int32_t count) {
    for (int32_t index = first; index < first + count; index++) snapshot_log(array_load_reference(array, index));
}

// The C library moves aligned words whole, so neither copy below tears a reference.

void array_copy_references(const Object *source, int32_t source_index, Object *destination, int32_t destination_index,
                           int32_t count) {
    if (UNLIKELY(heap_barrier.is_logging)) snapshot_log_elements(destination, destination_index, count);
    char *slots = (char *)destination + reference_element_offset(destination_index);
    size_t size = (size_t)count * reference_size;
    memmove(slots, (const char *)source + reference_element_offset(source_index), size);
    card_mark_range(slots, size);
}

// The clone is new, so it needs no barrier.
void object_copy_contents(const Object *original, Object *clone) {
    memcpy(clone + 1, original + 1, object_size(original) - sizeof(Object));
}
