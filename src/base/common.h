// common.h: the few definitions that every file shares.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Marks a function that returns NULL or false exactly when it leaves an exception pending on the thread.
// Any such call may reach a safepoint, so every Object * held across it is stale.
#define MAY_THROW __attribute__((warn_unused_result))

#define NORETURN __attribute__((noreturn))
#define NOINLINE __attribute__((noinline))
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define COLD __attribute__((cold))
#define UNUSED __attribute__((unused))
#define EXPORT __attribute__((visibility("default")))
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

#define KB ((size_t)1 << 10)
#define MB ((size_t)1 << 20)
#define GB ((size_t)1 << 30)

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MINIMUM(left, right) ((left) < (right) ? (left) : (right))
#define MAXIMUM(left, right) ((left) > (right) ? (left) : (right))

#define LOAD_RELAXED(address) __atomic_load_n(address, __ATOMIC_RELAXED)
#define LOAD_ACQUIRE(address) __atomic_load_n(address, __ATOMIC_ACQUIRE)
#define STORE_RELAXED(address, value) __atomic_store_n(address, value, __ATOMIC_RELAXED)
#define STORE_RELEASE(address, value) __atomic_store_n(address, value, __ATOMIC_RELEASE)
// On failure, *expected becomes the value that was found.
#define COMPARE_AND_SET(address, expected, value) \
    __atomic_compare_exchange_n(address, expected, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)

// Alignments are powers of two.
static inline size_t align_up(size_t value, size_t alignment) { return (value + alignment - 1) & ~(alignment - 1); }
static inline size_t align_down(size_t value, size_t alignment) { return value & ~(alignment - 1); }

// Metadata and code lie below 2 GB, so their addresses fit in 32 bits.
typedef uint32_t LowAddress;
static inline LowAddress low_address(const void *pointer) { return (LowAddress)(uintptr_t)pointer; }
static inline void *low_pointer(LowAddress address) { return (void *)(uintptr_t)address; }

// Reports a fault of the VM itself, and aborts.
NORETURN COLD PRINTF_LIKE(3) void fatal_at(const char *file, int line, const char *format, ...);
#define FATAL(...) fatal_at(__FILE__, __LINE__, __VA_ARGS__)

// CHECK holds in every build; ASSERT is evaluated only when CEZVE_DEBUG is defined.
#define CHECK(condition) (LIKELY(condition) ? (void)0 : FATAL("check failed: %s", #condition))
#ifdef CEZVE_DEBUG
#define ASSERT(condition) CHECK(condition)
#else
#define ASSERT(condition) ((void)sizeof(!(condition)))
#endif
