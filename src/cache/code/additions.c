#include "cache/code/additions.h"

#include "base/memory.h"
#include "cache/code/keys.h"
#include "code/code_cache.h"
#include "os/mutex.h"

#include <string.h>

enum { MAX_HELD_RECORDS = 40, MARKER_KEY = 0 };

#define MIN_NOTED_CODE_SIZE (256 * KB)

typedef struct {
    StoreKind kind;
    uint64_t key;
    void *bytes;
    size_t size;
    bool is_for_library;
} Addition;

static struct {
    Mutex lock;  // Also keeps the additions in order, since a later one replaces an earlier.
    Addition held[MAX_HELD_RECORDS];
    uint32_t count;
    bool is_flowing;
} additions;

static void pass_on(const Addition *addition) {
    (addition->is_for_library ? store_add_for_library : store_add)(addition->kind, addition->key, addition->bytes,
                                                                   addition->size);
}

static void release_held(void) {
    for (Addition *addition = additions.held; addition != additions.held + additions.count; addition++) {
        pass_on(addition);
        free(addition->bytes);
    }
    if (!store_is_making_boot_image()) store_add(STORE_CODE, MARKER_KEY, "", 0);
    additions.is_flowing = true;
}

bool has_added_records(void) {
    static enum { UNKNOWN, NO, YES } answer;
    if (!LOAD_RELAXED(&answer))
        STORE_RELAXED(&answer, store_find_in(STORE_PROGRAM, STORE_CODE, MARKER_KEY, &(StoreRecord){0}) ? YES : NO);
    return LOAD_RELAXED(&answer) == YES;
}

void add_record(StoreKind kind, uint64_t key, const void *bytes, size_t size, bool is_for_library) {
    if (!store_is_writable()) return;
    Addition addition = {kind, key, (void *)bytes, size, is_for_library};
    MUTEX_SCOPE(&additions.lock);
    if (!additions.is_flowing && (additions.count == MAX_HELD_RECORDS || (!additions.count && !expected_code_size())))
        release_held();
    if (additions.is_flowing) {
        pass_on(&addition);
        return;
    }
    addition.bytes = memcpy(checked_malloc(size + 1), bytes, size);
    additions.held[additions.count++] = addition;
}

size_t expected_code_size(void) {
    StoreRecord record;
    size_t size;
    bool is_known = has_added_records() && store_find_in(STORE_PROGRAM, STORE_CODE, configuration_key(), &record) &&
                    record.size == sizeof size;
    return is_known && store_read(&record, &size) ? size : 0;
}

void save_code_size(void) {
    size_t size = code_cache_usage().used, expected = expected_code_size();
    if (size >= MIN_NOTED_CODE_SIZE && (size > expected + expected / 2 || size < expected / 2))
        add_record(STORE_CODE, configuration_key(), &size, sizeof size, false);
}
