// arrays.c: copying and comparing arrays.
#include "compiler/leaves/leaves.h"

#include "heap/access.h"
#include "model/class.h"

static uint64_t word_at(const uint8_t *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

size_t first_difference(const uint8_t *left, const uint8_t *right, size_t size) {
    size_t index = 0;
    for (; index + sizeof(uint64_t) <= size; index += sizeof(uint64_t)) {
        uint64_t difference = word_at(left + index) ^ word_at(right + index);
        if (difference) return index + (size_t)__builtin_ctzll(difference) / 8;
    }
    while (index < size && left[index] == right[index]) index++;
    return index;
}

static bool are_all_storable(const Object *source, int32_t start, int32_t count, const Class *component_type) {
    for (int32_t index = start; index < start + count; index++) {
        const Object *element = array_load_reference(source, index);
        if (element && !is_instance(element, component_type)) return false;
    }
    return true;
}

// Checking first and copying afterwards is sound only while no other thread can change the source in between, so each
// element is checked again as it is stored.
static void copy_storable(const Object *source, int32_t source_index, Object *destination, int32_t destination_index,
                          int32_t count) {
    const Class *component_type = class_of(destination)->component_type;
    for (int32_t index = 0; index < count; index++) {
        Object *element = array_load_reference(source, source_index + index);
        if (!element || is_instance(element, component_type))
            array_store_reference(destination, destination_index + index, element);
    }
}

int32_t leaf_array_copy(Object *source, int32_t source_index, Object *destination, int32_t destination_index,
                        int32_t count) {
    if (UNLIKELY(!source || !destination)) return LEAF_DECLINED;
    const Class *from = class_of(source), *to = class_of(destination);
    bool holds_primitives = from == to && from->kind == KIND_PRIMITIVE_ARRAY;
    if (UNLIKELY(!holds_primitives && (from->kind != KIND_OBJECT_ARRAY || to->kind != KIND_OBJECT_ARRAY)) ||
        UNLIKELY(!is_valid_range(source, source_index, count) ||
                 !is_valid_range(destination, destination_index, count)))
        return LEAF_DECLINED;

    if (holds_primitives) {
        int shift = from->element_shift;
        memmove((char *)destination + from->array_base + ((size_t)destination_index << shift),
                (char *)source + from->array_base + ((size_t)source_index << shift), (size_t)count << shift);
    } else if (from == to || is_subtype(from, to)) {
        array_copy_references(source, source_index, destination, destination_index, count);
    } else {
        if (!are_all_storable(source, source_index, count, to->component_type)) return LEAF_DECLINED;
        copy_storable(source, source_index, destination, destination_index, count);
    }
    return 0;
}

// The index of the first element that differs, or the complement of the number left unchecked: none.
int32_t leaf_mismatch(Object *left, int64_t left_offset, Object *right, int64_t right_offset, int32_t length,
                      int32_t scale) {
    size_t size = (size_t)length << scale;
    size_t index = first_difference((const uint8_t *)((uintptr_t)left + left_offset),
                                    (const uint8_t *)((uintptr_t)right + right_offset), size);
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
