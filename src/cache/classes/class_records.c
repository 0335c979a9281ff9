#include "cache/classes/class_records.h"

#include "base/log.h"
#include "base/memory.h"
#include "model/class.h"
#include "os/mutex.h"
#include "runtime/package_access.h"
#include "store/store.h"

#define MOST_MADE_BYTES (16 * MB)
enum { MOST_FRUITLESS_RUNS = 3, HISTORY_KEY = 0, FEW_CLASSES = 8 };

// Some programs make different classes in every run, and would never stop writing. So a run that adds classes which the
// VM did not read from files notes one of them. After a few runs that did not meet the noted class again, more are kept
// only by a run that misses far more than those did, as after an upgrade.
typedef struct {
    uint64_t sample_key;
    uint32_t fruitless_runs;
    uint32_t usual_misses;
} History;

static History history;  // As the last run left it.
static bool has_met_sample;

static struct {
    Mutex lock;
    uint32_t misses;
    uint64_t last_added_key;
    size_t made_size;
} run;

static uint32_t fruitless_runs(void) {
    bool is_surge = run.misses > 2 * history.usual_misses + FEW_CLASSES;
    return is_surge || LOAD_RELAXED(&has_met_sample) ? 0 : history.fruitless_runs;
}

static bool keeps_given_class(uint64_t key, const ClassFile *file, ClassOrigin origin) {
    MUTEX_SCOPE(&run.lock);
    run.misses++;
    if (fruitless_runs() >= MOST_FRUITLESS_RUNS) return false;
    if (origin == CLASS_MADE_AT_RUN_TIME) {
        // Code that a security manager confines must not reach other runs, as it could with two classes of one hash.
        if (run.made_size > MOST_MADE_BYTES || has_security_manager()) return false;
        run.made_size += file->size;
    }
    run.last_added_key = key;
    return true;
}

static bool keeps_class(uint64_t key, const ClassFile *file, ClassOrigin origin) {
    if (!store_is_writable() || (origin != CLASS_OF_LIBRARY && store_is_making_boot_image())) return false;
    return origin == CLASS_OF_LIBRARY || origin == CLASS_OF_PROGRAM || keeps_given_class(key, file, origin);
}

// One fruitless run does no harm, so only a longer series is worth a write to end it.
void class_records_finish(void) {
    MUTEX_SCOPE(&run.lock);
    History next = {0};
    if (run.last_added_key) next = (History){run.last_added_key, fruitless_runs() + 1, run.misses};
    if (run.last_added_key || (history.fruitless_runs > 1 && LOAD_RELAXED(&has_met_sample)))
        store_add(STORE_CLASS_HISTORY, HISTORY_KEY, &next, sizeof next);
}

static void add(StoreKind kind, uint64_t key, const void *bytes, size_t size, ClassOrigin origin) {
    (origin == CLASS_OF_LIBRARY ? store_add_for_library : store_add)(kind, key, bytes, size);
}

static ClassFile *recall_file(uint64_t key) {
    if (key == history.sample_key) STORE_RELAXED(&has_met_sample, true);
    return store_load(STORE_CLASS, key, NULL);
}

static bool remember_file(uint64_t key, const ClassFile *file, ClassOrigin origin) {
    bool is_kept = keeps_class(key, file, origin);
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

ClassCacheHooks class_records_open(void) {
    AUTO_FREE History *stored = store_load(STORE_CLASS_HISTORY, HISTORY_KEY, NULL);
    if (stored) history = *stored;
    return (ClassCacheHooks){recall_file, remember_file, recall_premises, remember_premises, recall_jar, remember_jar};
}
