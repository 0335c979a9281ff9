// arrays.c: copying arrays, objects and memory.
#include "compiler/leaves/leaves.h"

#include "heap/access.h"
#include "heap/heap.h"
#include "model/class.h"
#include "os/fault_guard.h"

// The arrays are of different classes, so the method can copy again what has been copied before an element fails.
static ALWAYS_INLINE int32_t copy_checked(bool narrow, const Object *source, int32_t source_index, Object *destination,
                                          int32_t destination_index, int32_t count) {
    if (UNLIKELY(heap_barrier.is_logging)) snapshot_log_elements(destination, destination_index, count);
    const Class *component_type = class_of(destination)->component_type;
    LowAddress passed = low_address(component_type);
    const char *from = (const char *)source + reference_element_offset(source_index);
    char *to = (char *)destination + reference_element_offset(destination_index);
    size_t step = narrow ? sizeof(uint32_t) : sizeof(Object *), size = (size_t)count * step, done = 0;
    for (; done < size; done += step) {
        Object *element = slot_load(narrow, from + done);
        if (LIKELY(element) && UNLIKELY(element->class_address != passed)) {
            if (!is_instance(element, component_type)) break;
            passed = element->class_address;
        }
        slot_store(narrow, to + done, element);
    }
    card_mark_range(to, done);
    return done == size ? 0 : LEAF_DECLINED;
}

// Moves between `unit` and twice as many bytes. Both halves are read before either is written, so overlap is harmless.
static ALWAYS_INLINE void move_ends(char *to, const char *from, size_t size, size_t unit) {
    char first[32], last[32];
    memcpy(first, from, unit);
    memcpy(last, from + size - unit, unit);
    memcpy(to, first, unit);
    memcpy(to + size - unit, last, unit);
}

// Most copies are so short that a second call, to the C library, would double their cost.
static ALWAYS_INLINE void move_bytes(char *to, const char *from, size_t size) {
    if (size > 64)
        memmove(to, from, size);
    else if (size >= 32)
        move_ends(to, from, size, 32);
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

static NOINLINE int32_t copy_any_references(Object *source, int32_t source_index, Object *destination,
                                            int32_t destination_index, int32_t count) {
    if (!is_subtype(class_of(source), class_of(destination)))
        return references_are_narrow()
                   ? copy_checked(true, source, source_index, destination, destination_index, count)
                   : copy_checked(false, source, source_index, destination, destination_index, count);
    array_copy_references(source, source_index, destination, destination_index, count);
    return 0;
}

// A short copy touches at most two cards.
static NOINLINE int32_t copy_references(Object *source, int32_t source_index, Object *destination,
                                        int32_t destination_index, int32_t count) {
    size_t size = (size_t)count * reference_size;
    if (class_of(source) != class_of(destination) || size > CARD_SIZE || UNLIKELY(heap_barrier.is_logging))
        return copy_any_references(source, source_index, destination, destination_index, count);
    if (!size) return 0;
    char *slots = (char *)destination + reference_element_offset(destination_index);
    move_bytes(slots, (char *)source + reference_element_offset(source_index), size);
    card_mark(slots);
    card_mark(slots + size - 1);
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

Object *leaf_clone(Thread *thread, const Object *original) {
    Class *class = class_of(original);
    bool is_plain = class->kind == KIND_INSTANCE && class->is_cloneable && !class->has_finalizer;
    Object *clone = is_plain ? heap_try_allocate(thread, class->instance_size) : NULL;
    if (UNLIKELY(!clone)) return NULL;
    clone->class_address = original->class_address;
    move_bytes((char *)(clone + 1), (const char *)(original + 1), class->instance_size - sizeof(Object));
    return clone;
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
    Transfer transfer = {(char *)unsafe_bytes(destination, destination_offset),
                         (char *)unsafe_bytes(source, source_offset), (size_t)size};
    if (!source || !destination) return run_guarding_faults(run_transfer, &transfer) ? 0 : LEAF_DECLINED;
    move_bytes(transfer.to, transfer.from, transfer.size);
    return 0;
}
