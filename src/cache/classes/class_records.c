#include "cache/classes/class_records.h"

#include "base/log.h"
#include "base/memory.h"
#include "model/class.h"
#include "os/mutex.h"
#include "runtime/package_access.h"
#include "store/store.h"

#define MOST_MADE_BYTES (16 * MB)
enum { MOST_FRUITLESS_RUNS = 3, HISTORY_KEY = 0, FEW_CLASSES = 8 };

// Some programs make different classes in every run, and would never stop writing. So after a few runs that each
// added such classes, more are kept only by a run that misses far more than those did, as after an upgrade.
typedef struct {
    uint32_t adding_runs;
    uint32_t usual_misses;
} History;

static struct {
    Mutex lock;
    History history;
    uint32_t misses;
    size_t added_size;
} made;

static bool is_surge(void) { return made.misses > 2 * made.history.usual_misses + FEW_CLASSES; }

static bool keeps_made_class(const ClassFile *file) {
    MUTEX_SCOPE(&made.lock);
    if (!made.misses++) {
        AUTO_FREE History *history = store_load(STORE_CLASS_HISTORY, HISTORY_KEY, NULL);
        if (history) made.history = *history;
    }
    // Code that a security manager confines must not reach other runs, as it could with two classes of one hash.
    if ((made.history.adding_runs >= MOST_FRUITLESS_RUNS && !is_surge()) || made.added_size > MOST_MADE_BYTES ||
        has_security_manager() || store_is_making_boot_image())
        return false;
    made.added_size += file->size;
    return true;
}

void class_records_finish(void) {
    MUTEX_SCOPE(&made.lock);
    if (!made.added_size) return;
    History history = {is_surge() ? 1 : made.history.adding_runs + 1, made.misses};
    store_add(STORE_CLASS_HISTORY, HISTORY_KEY, &history, sizeof history);
}

static void add(StoreKind kind, uint64_t key, const void *bytes, size_t size, ClassOrigin origin) {
    (origin == CLASS_OF_LIBRARY ? store_add_for_library : store_add)(kind, key, bytes, size);
}

static ClassFile *recall_file(uint64_t key) { return store_load(STORE_CLASS, key, NULL); }

static bool remember_file(uint64_t key, const ClassFile *file, ClassOrigin origin) {
    bool is_kept =
        store_is_writable() && (origin == CLASS_OF_LIBRARY ||
                                (origin == CLASS_OF_PROGRAM ? !store_is_making_boot_image() : keeps_made_class(file)));
    LOG(LOG_CLASS_CACHE, "parsed %s: no record has its bytes%s", external_name_of(class_file_name(file)).text,
        is_kept ? "" : ", and none is added");
    if (is_kept) add(STORE_CLASS, key, file, file->size, origin);
    return is_kept;
}

static char *recall_premises(uint64_t key, size_t *size) { return store_load(STORE_VERIFICATION, key, size); }

static void remember_premises(uint64_t key, const Text *premises, ClassOrigin origin) {
    add(STORE_VERIFICATION, key, premises->characters, premises->length, origin);
}

static char *recall_jar(uint64_t key, size_t *size) { return store_load(STORE_JAR, key, size); }

static void remember_jar(uint64_t key, const Text *manifest) {
    if (!store_is_making_boot_image()) store_add(STORE_JAR, key, manifest->characters, manifest->length);
}

ClassCacheHooks class_records_hooks(void) {
    return (ClassCacheHooks){recall_file, remember_file, recall_premises, remember_premises, recall_jar, remember_jar};
}
