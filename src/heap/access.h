// access.h: the one way to read and write references that lie in the heap.
//
// A reference is named by its holder and a byte offset, which serves fields, statics, elements and Unsafe alike.
// The `_as` forms take the width as an argument, so that code specialized for one width pays for no test.
//
// Invariants:
//  - The caller is RUNNING, and nothing here reaches a safepoint or checks null, bounds or types.
//  - A reference is never torn, and the stores that initialized an object are visible before a store that publishes it.
#pragma once

#include "heap/barrier.h"
#include "model/object.h"

// Slots without barriers, for collectors and for the functions below.

static ALWAYS_INLINE uint32_t reference_encode(const Object *object) {
    return (uint32_t)((uintptr_t)object >> NARROW_REFERENCE_SHIFT);
}

static ALWAYS_INLINE Object *reference_decode(uint32_t reference) {
    return (Object *)((uintptr_t)reference << NARROW_REFERENCE_SHIFT);
}

static ALWAYS_INLINE size_t slot_size(bool narrow) { return narrow ? sizeof(uint32_t) : sizeof(Object *); }

static ALWAYS_INLINE Object *slot_load(bool narrow, const void *slot) {
    return narrow ? reference_decode(LOAD_RELAXED((const uint32_t *)slot)) : LOAD_RELAXED((Object *const *)slot);
}

static ALWAYS_INLINE void slot_store(bool narrow, void *slot, Object *value) {
    if (narrow)
        STORE_RELAXED((uint32_t *)slot, reference_encode(value));
    else
        STORE_RELAXED((Object **)slot, value);
}

// Plain accesses.

static ALWAYS_INLINE Object *load_reference_as(bool narrow, const Object *holder, size_t offset) {
    return slot_load(narrow, (const char *)holder + offset);
}

static ALWAYS_INLINE void store_reference_as(bool narrow, Object *holder, size_t offset, Object *value) {
    void *slot = (char *)holder + offset;
    if (UNLIKELY(heap_barrier.is_logging)) snapshot_log(slot_load(narrow, slot));
    __atomic_thread_fence(__ATOMIC_RELEASE);
    slot_store(narrow, slot, value);
    card_mark(slot);
}

static inline Object *load_reference(const Object *holder, size_t offset) {
    return load_reference_as(references_are_narrow(), holder, offset);
}

static inline void store_reference(Object *holder, size_t offset, Object *value) {
    store_reference_as(references_are_narrow(), holder, offset, value);
}

// Elements of arrays of references.

static ALWAYS_INLINE size_t reference_element_offset_as(bool narrow, int32_t index) {
    return array_base_for(slot_size(narrow)) + (size_t)index * slot_size(narrow);
}

static ALWAYS_INLINE Object *array_load_reference_as(bool narrow, const Object *array, int32_t index) {
    return load_reference_as(narrow, array, reference_element_offset_as(narrow, index));
}

static ALWAYS_INLINE void array_store_reference_as(bool narrow, Object *array, int32_t index, Object *value) {
    store_reference_as(narrow, array, reference_element_offset_as(narrow, index), value);
}

static inline Object *array_load_reference(const Object *array, int32_t index) {
    return array_load_reference_as(references_are_narrow(), array, index);
}

static inline void array_store_reference(Object *array, int32_t index, Object *value) {
    array_store_reference_as(references_are_narrow(), array, index, value);
}

// Sequentially consistent accesses.

static inline Object *load_reference_volatile(const Object *holder, size_t offset) {
    Object *value = load_reference(holder, offset);
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    return value;
}

static inline void store_reference_volatile(Object *holder, size_t offset, Object *value) {
    store_reference(holder, offset, value);
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

// Returns what the slot held, which is `expected` exactly when `value` was stored.
Object *compare_and_exchange_reference(Object *holder, size_t offset, Object *expected, Object *value);

// Weak loads: what is read from Reference.referent or from a weak root becomes strongly reachable by passing here.

static inline Object *keep_alive(Object *referent) {
    if (UNLIKELY(heap_barrier.is_logging)) snapshot_log(referent);
    return referent;
}

static inline Object *load_reference_weak(const Object *holder, size_t offset) {
    return keep_alive(load_reference(holder, offset));
}

// Bulk accesses.

// The snapshot barrier, for elements that are about to be overwritten.
void snapshot_log_elements(const Object *array, int32_t first, int32_t count);

// The ranges may overlap.
void array_copy_references(const Object *source, int32_t source_index, Object *destination, int32_t destination_index,
                           int32_t count);

// Copies the fields or elements of `original` into `clone`, which has the same class and size and was allocated since
// the last safepoint.
void object_copy_contents(const Object *original, Object *clone);
