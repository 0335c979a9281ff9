// arrays.c: copying and comparing arrays.
#include "compiler/leaves/leaves.h"

#include "heap/access.h"
#include "model/class.h"
#include "os/fault_guard.h"

static uint64_t word_at(const uint8_t *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

// The index of the first byte that differs, or `size`.
static size_t first_difference(const uint8_t *left, const uint8_t *right, size_t size) {
    typedef uint64_t Words __attribute__((vector_size(16), aligned(1), may_alias));
    size_t index = 0;
    for (; index + 2 * sizeof(Words) <= size; index += 2 * sizeof(Words)) {
        const Words *first = (const Words *)(left + index), *second = (const Words *)(right + index);
        Words difference = (first[0] ^ second[0]) | (first[1] ^ second[1]);
        if (difference[0] | difference[1]) break;
    }
    for (; index + sizeof(uint64_t) <= size; index += sizeof(uint64_t)) {
        uint64_t difference = word_at(left + index) ^ word_at(right + index);
        if (difference) return index + (size_t)__builtin_ctzll(difference) / 8;
    }
    while (index < size && left[index] == right[index]) index++;
    return index;
}

// The arrays are of different classes, so the method can copy again what has been copied before an element fails.
static ALWAYS_INLINE int32_t copy_checked(bool narrow, const Object *source, int32_t source_index, Object *destination,
                                          int32_t destination_index, int32_t count) {
    if (UNLIKELY(heap_barrier.is_logging)) snapshot_log_elements(destination, destination_index, count);
    const Class *component_type = class_of(destination)->component_type, *passed = component_type;
    const char *from = (const char *)source + reference_element_offset(source_index);
    char *to = (char *)destination + reference_element_offset(destination_index);
    size_t step = narrow ? sizeof(uint32_t) : sizeof(Object *), size = (size_t)count * step, done = 0;
    for (; done < size; done += step) {
        Object *element = slot_load(narrow, from + done);
        if (element && class_of(element) != passed) {
            if (!is_instance(element, component_type)) break;
            passed = class_of(element);
        }
        slot_store(narrow, to + done, element);
    }
    card_mark_range(to, done);
    return done == size ? 0 : LEAF_DECLINED;
}

// Moves between `unit` and twice as many bytes. Both halves are read before either is written, so overlap is harmless.
static ALWAYS_INLINE void move_ends(char *to, const char *from, size_t size, size_t unit) {
    char first[16], last[16];
    memcpy(first, from, unit);
    memcpy(last, from + size - unit, unit);
    memcpy(to, first, unit);
    memcpy(to + size - unit, last, unit);
}

// Most copies are so short that a second call, to the C library, would double their cost.
static ALWAYS_INLINE void move_bytes(char *to, const char *from, size_t size) {
    if (size > 32)
        memmove(to, from, size);
    else if (size >= 16)
        move_ends(to, from, size, 16);
    else if (size >= 8)
        move_ends(to, from, size, 8);
    else if (size >= 4)
        move_ends(to, from, size, 4);
    else if (size >= 2)
        move_ends(to, from, size, 2);
    else if (size)
        *to = *from;
}

static NOINLINE int32_t copy_references(Object *source, int32_t source_index, Object *destination,
                                        int32_t destination_index, int32_t count) {
    const Class *from = class_of(source), *to = class_of(destination);
    if (from != to && !is_subtype(from, to))
        return references_are_narrow()
                   ? copy_checked(true, source, source_index, destination, destination_index, count)
                   : copy_checked(false, source, source_index, destination, destination_index, count);
    array_copy_references(source, source_index, destination, destination_index, count);
    return 0;
}

static bool are_valid_ranges(const Object *source, int32_t source_index, const Object *destination,
                             int32_t destination_index, int32_t count) {
    return (source_index | destination_index | count) >= 0 && count <= array_length(source) - source_index &&
           count <= array_length(destination) - destination_index;
}

int32_t leaf_array_copy(Object *source, int32_t source_index, Object *destination, int32_t destination_index,
                        int32_t count) {
    if (UNLIKELY(!source || !destination)) return LEAF_DECLINED;
    const Class *from = class_of(source), *to = class_of(destination);
    bool holds_primitives = from == to && from->kind == KIND_PRIMITIVE_ARRAY;
    if (!holds_primitives && UNLIKELY(from->kind != KIND_OBJECT_ARRAY || to->kind != KIND_OBJECT_ARRAY))
        return LEAF_DECLINED;
    if (UNLIKELY(!are_valid_ranges(source, source_index, destination, destination_index, count))) return LEAF_DECLINED;
    if (!holds_primitives) return copy_references(source, source_index, destination, destination_index, count);

    int shift = from->element_shift;
    move_bytes((char *)destination + from->array_base + ((size_t)destination_index << shift),
               (char *)source + from->array_base + ((size_t)source_index << shift), (size_t)count << shift);
    return 0;
}

void leaf_copy_to_new_array(Object *source, int32_t start, Object *copy, int32_t count) {
    move_bytes((char *)copy + reference_element_offset(0), (char *)source + reference_element_offset(start),
               (size_t)count * reference_size);
}

typedef struct {
    char *to;
    const char *from;
    size_t size;
} Transfer;

static void run_transfer(void *context) {
    const Transfer *transfer = context;
    move_bytes(transfer->to, transfer->from, transfer->size);
}

// After a fault in a truncated mapping, the method itself meets the same one, and throws.
int32_t leaf_copy_memory(Object *unsafe, Object *source, int64_t source_offset, Object *destination,
                         int64_t destination_offset, int64_t size) {
    Transfer transfer = {(char *)((intptr_t)destination + destination_offset),
                         (char *)((intptr_t)source + source_offset), (size_t)size};
    return run_guarding_faults(run_transfer, &transfer) ? 0 : LEAF_DECLINED;
}

// The index of the first element that differs, or the complement of the number left unchecked: none.
int32_t leaf_mismatch(Object *left, int64_t left_offset, Object *right, int64_t right_offset, int32_t length,
                      int32_t scale) {
    if (!left || !right) return LEAF_DECLINED;  // Memory outside the heap may fault, which only compiled code survives.
    size_t size = (size_t)length << scale;
    size_t index = first_difference((const uint8_t *)left + left_offset, (const uint8_t *)right + right_offset, size);
    return index == size ? ~0 : (int32_t)(index >> scale);
}

// The elements of a byte array start at a word's boundary, and the object ends at one.
int32_t leaf_bytes_equal(Object *left, Object *right) {
    if (UNLIKELY(!left || !right)) return LEAF_DECLINED;
    size_t size = (size_t)array_length(left);
    if (size != (size_t)array_length(right)) return false;
    const uint64_t *left_words = ARRAY_ELEMENTS(uint64_t, left), *right_words = ARRAY_ELEMENTS(uint64_t, right);
    if (size > 64) return memcmp(left_words, right_words, size) == 0;
    for (; size > sizeof(uint64_t); size -= sizeof(uint64_t))
        if (*left_words++ != *right_words++) return false;
    return !size || (*left_words ^ *right_words) << (64 - 8 * size) == 0;
}
