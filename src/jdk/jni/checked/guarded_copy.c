#include "jdk/jni/checked/guarded_copy.h"

#include "base/memory.h"

enum { GUARD_SIZE = 32, GUARD_BYTE = 0xab, FREED_BYTE = 0xba };

typedef struct {
    void *original;
    size_t size;
    const char *releaser;
    uint8_t guard[GUARD_SIZE];
    uint8_t contents[];  // Another guard follows them.
} GuardedCopy;

void *guarded_copy_new(const void *original, size_t size, const char *releaser) {
    if (!original) return NULL;
    GuardedCopy *copy = checked_malloc(sizeof *copy + size + GUARD_SIZE);
    *copy = (GuardedCopy){.original = (void *)original, .size = size, .releaser = releaser};
    memset(copy->guard, GUARD_BYTE, GUARD_SIZE);
    memset(copy->contents + size, GUARD_BYTE, GUARD_SIZE);
    return memcpy(copy->contents, original, size);
}

static bool is_intact(const uint8_t *guard) {
    for (int index = 0; index < GUARD_SIZE; index++)
        if (guard[index] != GUARD_BYTE) return false;
    return true;
}

static NORETURN void fail(Thread *thread, const char *releaser, const char *fault) {
    jni_fail(thread, checked_format("%s: %s", releaser, fault));
}

void *guarded_copy_release(Thread *thread, const void *contents, const char *releaser, jint mode) {
    if (!contents) fail(thread, releaser, "elements vector NULL");
    GuardedCopy *copy = (GuardedCopy *)((const char *)contents - offsetof(GuardedCopy, contents));
    if (!is_intact(copy->guard) || !is_intact(copy->contents + copy->size))
        fail(thread, releaser, "failed bounds check, or the memory was not from JNI or was released already");
    if (strcmp(copy->releaser, releaser) != 0)
        fail(thread, releaser, checked_format("called on something that is for %s", copy->releaser));
    if (mode != 0 && mode != JNI_COMMIT && mode != JNI_ABORT) fail(thread, releaser, "Unrecognized array release mode");

    void *original = copy->original;
    if (mode != JNI_ABORT) memcpy(original, copy->contents, copy->size);
    if (mode == JNI_COMMIT) return original;
    memset(copy, FREED_BYTE, sizeof *copy + copy->size);
    __asm__ volatile("" : : "r"(copy) : "memory");  // Or the compiler would drop those stores as dead.
    free(copy);
    return original;
}
