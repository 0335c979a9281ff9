// unsafe_access.c: Unsafe's loads, stores and bulk operations, on the heap and off it.
//
// A location is an object and an offset, or null and an address. Slot 0 is the Unsafe; the library checks arguments.
#include <stdlib.h>

#include "heap/access.h"
#include "jdk/memory_fault.h"

// Of the location that starts at `slot`, and takes three slots.
static void *address_at(Value *locals, int slot) {
    return (void *)((uintptr_t)ARGUMENT(slot).ref + (uintptr_t)WIDE_ARGUMENT(slot + 1).j);
}

// Single accesses have their location first.
enum { BASE = 1, OFFSET = 2, OPERAND = 4 };

// Plain accesses may be unaligned. A boolean is whatever byte is there, so it is normalized both ways.
#define DEFINE_ACCESSORS(name, type, member, operand, NORMALIZE)                                         \
    static bool get_##name(UNUSED Thread *thread, Value *locals, Value *result) {                        \
        type value;                                                                                      \
        memcpy(&value, address_at(locals, BASE), sizeof value);                                          \
        result->member = NORMALIZE(value);                                                               \
        return true;                                                                                     \
    }                                                                                                    \
    static bool put_##name(UNUSED Thread *thread, Value *locals, UNUSED Value *result) {                 \
        type value = (type)NORMALIZE(operand(OPERAND).member);                                           \
        memcpy(address_at(locals, BASE), &value, sizeof value);                                          \
        return true;                                                                                     \
    }                                                                                                    \
    static bool get_##name##_volatile(UNUSED Thread *thread, Value *locals, Value *result) {             \
        result->member = NORMALIZE(__atomic_load_n((type *)address_at(locals, BASE), __ATOMIC_SEQ_CST)); \
        return true;                                                                                     \
    }                                                                                                    \
    static bool put_##name##_volatile(UNUSED Thread *thread, Value *locals, UNUSED Value *result) {      \
        __atomic_store_n((type *)address_at(locals, BASE), (type)NORMALIZE(operand(OPERAND).member),     \
                         __ATOMIC_SEQ_CST);                                                              \
        return true;                                                                                     \
    }

// Floats and doubles are moved as the integers that share their bits.
DEFINE_ACCESSORS(boolean, uint8_t, i, ARGUMENT, !!)
DEFINE_ACCESSORS(byte, int8_t, i, ARGUMENT, )
DEFINE_ACCESSORS(short, int16_t, i, ARGUMENT, )
DEFINE_ACCESSORS(char, uint16_t, i, ARGUMENT, )
DEFINE_ACCESSORS(int, int32_t, i, ARGUMENT, )
DEFINE_ACCESSORS(long, int64_t, j, WIDE_ARGUMENT, )

static size_t offset_of(Value *locals) { return (size_t)WIDE_ARGUMENT(OFFSET).j; }

// It serves as the plain load too. The location may be Reference.referent.
static bool get_reference(UNUSED Thread *thread, Value *locals, Value *result) {
    result->ref = keep_alive(load_reference_volatile(ARGUMENT(BASE).ref, offset_of(locals)));
    return true;
}

static bool put_reference(UNUSED Thread *thread, Value *locals, UNUSED Value *result) {
    store_reference(ARGUMENT(BASE).ref, offset_of(locals), ARGUMENT(OPERAND).ref);
    return true;
}

static bool put_reference_volatile(UNUSED Thread *thread, Value *locals, UNUSED Value *result) {
    store_reference_volatile(ARGUMENT(BASE).ref, offset_of(locals), ARGUMENT(OPERAND).ref);
    return true;
}

static bool get_uncompressed_object(UNUSED Thread *thread, Value *locals, Value *result) {
    result->ref = *(Object **)(uintptr_t)WIDE_ARGUMENT(1).j;
    return true;
}

// Atomic updates.

static bool exchange_if_reference(UNUSED Thread *thread, Value *locals, Value *result) {
    result->ref = keep_alive(compare_and_exchange_reference(ARGUMENT(BASE).ref, offset_of(locals),
                                                            ARGUMENT(OPERAND).ref, ARGUMENT(OPERAND + 1).ref));
    return true;
}

static bool set_if_reference(UNUSED Thread *thread, Value *locals, Value *result) {
    Object *expected = ARGUMENT(OPERAND).ref;
    result->i = compare_and_exchange_reference(ARGUMENT(BASE).ref, offset_of(locals), expected,
                                               ARGUMENT(OPERAND + 1).ref) == expected;
    return true;
}

static bool exchange_if_int(UNUSED Thread *thread, Value *locals, Value *result) {
    result->i =
        __sync_val_compare_and_swap((int32_t *)address_at(locals, BASE), ARGUMENT(OPERAND).i, ARGUMENT(OPERAND + 1).i);
    return true;
}

static bool set_if_int(UNUSED Thread *thread, Value *locals, Value *result) {
    result->i =
        __sync_bool_compare_and_swap((int32_t *)address_at(locals, BASE), ARGUMENT(OPERAND).i, ARGUMENT(OPERAND + 1).i);
    return true;
}

static bool exchange_if_long(UNUSED Thread *thread, Value *locals, Value *result) {
    result->j = __sync_val_compare_and_swap((int64_t *)address_at(locals, BASE), WIDE_ARGUMENT(OPERAND).j,
                                            WIDE_ARGUMENT(OPERAND + 2).j);
    return true;
}

static bool set_if_long(UNUSED Thread *thread, Value *locals, Value *result) {
    result->i = __sync_bool_compare_and_swap((int64_t *)address_at(locals, BASE), WIDE_ARGUMENT(OPERAND).j,
                                             WIDE_ARGUMENT(OPERAND + 2).j);
    return true;
}

static bool one_way_fence(UNUSED Thread *thread, UNUSED Value *locals, UNUSED Value *result) {
    __atomic_thread_fence(__ATOMIC_ACQ_REL);
    return true;
}

static bool full_fence(UNUSED Thread *thread, UNUSED Value *locals, UNUSED Value *result) {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    return true;
}

// Blocks of memory. The library turns a zero address into an OutOfMemoryError.

static bool allocate_memory(UNUSED Thread *thread, Value *locals, Value *result) {
    result->j = (intptr_t)malloc((size_t)WIDE_ARGUMENT(1).j);
    return true;
}

static bool reallocate_memory(UNUSED Thread *thread, Value *locals, Value *result) {
    result->j = (intptr_t)realloc((void *)(intptr_t)WIDE_ARGUMENT(1).j, (size_t)WIDE_ARGUMENT(3).j);
    return true;
}

static bool free_memory(UNUSED Thread *thread, Value *locals, UNUSED Value *result) {
    free((void *)(intptr_t)WIDE_ARGUMENT(1).j);
    return true;
}

static bool set_memory(UNUSED Thread *thread, Value *locals, UNUSED Value *result) {
    memset(address_at(locals, 1), ARGUMENT(6).i, (size_t)WIDE_ARGUMENT(4).j);
    return true;
}

static bool copy_memory(UNUSED Thread *thread, Value *locals, UNUSED Value *result) {
    memmove(address_at(locals, 4), address_at(locals, 1), (size_t)WIDE_ARGUMENT(7).j);
    return true;
}

#define SWAP_ELEMENTS(bits, start, size)                                       \
    for (char *element = start; element < start + size; element += bits / 8) { \
        uint##bits##_t value;                                                  \
        memcpy(&value, element, sizeof value);                                 \
        value = __builtin_bswap##bits(value);                                  \
        memcpy(element, &value, sizeof value);                                 \
    }

// Swapping in place after the copy is right however the ranges overlap.
static bool copy_swap_memory(UNUSED Thread *thread, Value *locals, UNUSED Value *result) {
    size_t size = (size_t)WIDE_ARGUMENT(7).j;
    char *destination = memmove(address_at(locals, 4), address_at(locals, 1), size);
    switch (WIDE_ARGUMENT(9).j) {
    case 2: SWAP_ELEMENTS(16, destination, size) break;
    case 4: SWAP_ELEMENTS(32, destination, size) break;
    default: SWAP_ELEMENTS(64, destination, size)
    }
    return true;
}

// Memory off the heap may be a mapped file that has since been truncated.
#define DEFINE_GUARDED(name, is_on_heap)                                                                       \
    static bool guarded_##name(Thread *thread, Value *locals, Value *result) {                                 \
        return is_on_heap ? name(thread, locals, result) : call_guarding_faults(name, thread, locals, result); \
    }
#define GUARD(name) DEFINE_GUARDED(name, ARGUMENT(BASE).ref)
#define GUARD_COPY(name) DEFINE_GUARDED(name, (ARGUMENT(1).ref && ARGUMENT(4).ref))
#define GUARD_ACCESSORS(name) \
    GUARD(get_##name) GUARD(put_##name) GUARD(get_##name##_volatile) GUARD(put_##name##_volatile)

GUARD_ACCESSORS(boolean)
GUARD_ACCESSORS(byte)
GUARD_ACCESSORS(short)
GUARD_ACCESSORS(char)
GUARD_ACCESSORS(int)
GUARD_ACCESSORS(long)
GUARD(set_if_int)
GUARD(set_if_long)
GUARD(exchange_if_int)
GUARD(exchange_if_long)
GUARD(set_memory)
GUARD_COPY(copy_memory)
GUARD_COPY(copy_swap_memory)

// No native method of Unsafe has a native overload, so the rows need no descriptors.
// clang-format off
#define ACCESSOR_ROWS(Name, name) \
    {"get" #Name, NULL, guarded_get_##name}, {"get" #Name "Volatile", NULL, guarded_get_##name##_volatile}, \
    {"put" #Name, NULL, guarded_put_##name}, {"put" #Name "Volatile", NULL, guarded_put_##name##_volatile}

VM_NATIVES(unsafe_access, "jdk/internal/misc/Unsafe",
    {"getReference", NULL, get_reference},
    {"getReferenceVolatile", NULL, get_reference},
    {"putReference", NULL, put_reference},
    {"putReferenceVolatile", NULL, put_reference_volatile},
    {"compareAndSetReference", NULL, set_if_reference},
    {"compareAndSetInt", NULL, guarded_set_if_int},
    {"compareAndSetLong", NULL, guarded_set_if_long},
    {"compareAndExchangeReference", NULL, exchange_if_reference},
    {"compareAndExchangeInt", NULL, guarded_exchange_if_int},
    {"compareAndExchangeLong", NULL, guarded_exchange_if_long},
    ACCESSOR_ROWS(Int, int),
    ACCESSOR_ROWS(Long, long),
    ACCESSOR_ROWS(Boolean, boolean),
    ACCESSOR_ROWS(Byte, byte),
    ACCESSOR_ROWS(Short, short),
    ACCESSOR_ROWS(Char, char),
    ACCESSOR_ROWS(Float, int),
    ACCESSOR_ROWS(Double, long),
    {"getUncompressedObject", NULL, get_uncompressed_object},
    {"loadFence", NULL, one_way_fence},
    {"storeFence", NULL, one_way_fence},
    {"fullFence", NULL, full_fence},
    {"allocateMemory0", NULL, allocate_memory},
    {"reallocateMemory0", NULL, reallocate_memory},
    {"freeMemory0", NULL, free_memory},
    {"setMemory0", NULL, guarded_set_memory},
    {"copyMemory0", NULL, guarded_copy_memory},
    {"copySwapMemory0", NULL, guarded_copy_swap_memory});
// clang-format on
