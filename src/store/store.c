#include "store/store.h"

#include "base/log.h"
#include "os/mutex.h"
#include "store/directory.h"
#include "store/pack_writer.h"
#include "store/read_ahead.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#define MAX_PACK_SIZE (256 * MB)

typedef struct {
    Pack pack;
    PackWriter writer;  // Has no path if the layer is not written.
} Layer;

static Layer layers[STORE_LAYER_COUNT];
static StoreSettings settings;
static bool is_writable, has_installed_image;
static Mutex lock;  // Guards the writers.

// Kept only for the log.
static struct { uint32_t found, read_ahead, missed, damaged, added; } counts[STORE_KIND_COUNT];

#define COUNT(kind, event) \
    (log_is_enabled(LOG_CACHE) ? (void)__atomic_add_fetch(&counts[kind].event, 1, __ATOMIC_RELAXED) : (void)0)

// ---- Opening

static void open_pack(Layer *layer, const char *title, const char *path, int descriptor) {
    int cause = errno;
    pack_open(&layer->pack, descriptor, settings.build);
    if (layer->pack.state == PACK_SOUND) {
        LOG(LOG_CACHE, "for %s: %u records in %s", title, layer->pack.count, path);
        return;
    }
    LOG(LOG_CACHE, "for %s: %s is not used: %s", title, path, pack_fault_text(&layer->pack, cause));
    if (descriptor >= 0) close(descriptor);
    pack_free(&layer->pack);
}

static void prepare_writer(Layer *layer, const char *path, const char *program, size_t max_size) {
    layer->writer = (PackWriter){.path = checked_strdup(path),
                                 .program = checked_strdup(program),
                                 .build = settings.build,
                                 .max_size = max_size,
                                 .is_image = settings.makes_boot_image};
}

// A pack may hold as many dead bytes as live ones, and two packs must fit in the cache.
static void open_in_cache(Layer *layer, const char *program) {
    AUTO_FREE char *path = cache_file_path(settings.directory, settings.build, program);
    open_pack(layer, program, path, cache_file_open(path, !settings.is_read_only));
    if (is_writable) prepare_writer(layer, path, program, MINIMUM(settings.max_size / 4, MAX_PACK_SIZE));
}

void store_open(const StoreSettings *given) {
    settings = *given;
    LOG(LOG_CACHE, BUILD_LOG_PREFIX "%016" PRIx64, settings.build);
    Layer *boot = &layers[STORE_BOOT];
    if (settings.boot_image)
        open_pack(boot, BOOT_IMAGE_PROGRAM, settings.boot_image, open(settings.boot_image, O_RDONLY | O_CLOEXEC));
    has_installed_image = boot->pack.count;
    if (settings.makes_boot_image) {
        is_writable = true;
        prepare_writer(boot, settings.boot_image, BOOT_IMAGE_PROGRAM, MAX_PACK_SIZE);
    } else if (settings.directory) {
        settings.directory = checked_strdup(settings.directory);
        is_writable = !settings.is_read_only && cache_directory_is_writable(settings.directory);
        if (!is_writable)
            LOG(LOG_CACHE, "%s is not written: it is read-only, or not this user's own", given->directory);
        if (settings.boot_image && !has_installed_image) open_in_cache(boot, BOOT_IMAGE_PROGRAM);
        open_in_cache(&layers[STORE_PROGRAM], settings.program);
        read_ahead_prepare((const Pack *[]){&layers[STORE_PROGRAM].pack, &boot->pack});
    }
}

// ---- Reading

static bool find_in(Pack *pack, uint64_t key, StoreRecord *record) {
    const PackEntry *entry = pack_find(pack, key);
    if (!entry || LOAD_RELAXED(pack_use_of(pack, entry)) == RECORD_DAMAGED) return false;
    STORE_RELAXED(pack_use_of(pack, entry), RECORD_USED);
    *record = (StoreRecord){pack, entry, entry->size};
    return true;
}

static bool find(StoreKind kind, uint64_t key, StoreRecord *record) {
    key = pack_key(kind, key);
    const Pack *boot = &layers[STORE_BOOT].pack;
    if (boot->count) __builtin_prefetch(boot->entries + pack_home_of(key, boot->count));
    return find_in(&layers[STORE_PROGRAM].pack, key, record) || find_in(&layers[STORE_BOOT].pack, key, record);
}

static bool count_search(StoreKind kind, bool is_found) {
    is_found ? COUNT(kind, found) : COUNT(kind, missed);
    return is_found;
}

bool store_find(StoreKind kind, uint64_t key, StoreRecord *record) {
    return count_search(kind, find(kind, key, record));
}

bool store_find_in(StoreLayer layer, StoreKind kind, uint64_t key, StoreRecord *record) {
    return count_search(kind, find_in(&layers[layer].pack, pack_key(kind, key), record));
}

static bool note_damage(const StoreRecord *record, bool is_sound) {
    if (is_sound) return true;
    STORE_RELAXED(pack_use_of(record->pack, record->entry), RECORD_DAMAGED);
    COUNT(record->entry->kind, damaged);
    return false;
}

static __thread bool is_in_background;

void store_read_in_background(void) { is_in_background = true; }

bool store_read(const StoreRecord *record, void *destination) {
    if (!is_in_background && read_ahead_take(record->pack, record->entry, destination)) {
        COUNT(record->entry->kind, read_ahead);
        return true;
    }
    return note_damage(record, pack_read(record->pack, record->entry, destination));
}

int store_locate(const StoreRecord *record, size_t *offset) {
    *offset = record->entry->offset + sizeof(uint64_t);
    bool is_sound = (has_installed_image && record->pack == &layers[STORE_BOOT].pack) ||
                    note_damage(record, pack_check(record->pack, record->entry));
    return is_sound ? record->pack->descriptor : -1;
}

static void *load(const StoreRecord *record) {
    void *bytes = checked_malloc(record->size + 1);
    if (store_read(record, bytes)) return bytes;
    free(bytes);
    return NULL;
}

void *store_load(StoreKind kind, uint64_t key, size_t *size) {
    StoreRecord record;
    if (!store_find(kind, key, &record)) return NULL;
    if (size) *size = record.size;
    return load(&record);
}

// ---- Writing

bool store_is_writable(void) { return LOAD_RELAXED(&is_writable); }
bool store_is_making_boot_image(void) { return settings.makes_boot_image; }

static bool has_record(StoreKind kind, uint64_t key, const void *bytes, size_t size) {
    StoreRecord record;
    AUTO_FREE void *stored = find(kind, key, &record) && record.size == size ? load(&record) : NULL;
    return stored && (!size || !memcmp(stored, bytes, size));
}

static void add(Layer *layer, StoreKind kind, uint64_t key, const void *bytes, size_t size) {
    if (!store_is_writable() || has_record(kind, key, bytes, size)) return;
    MUTEX_SCOPE(&lock);
    if (!is_writable) return;
    pack_writer_add(&layer->writer, kind, pack_key(kind, key), bytes, size);
    COUNT(kind, added);
}

void store_add(StoreKind kind, uint64_t key, const void *bytes, size_t size) {
    add(&layers[settings.makes_boot_image ? STORE_BOOT : STORE_PROGRAM], kind, key, bytes, size);
}

void store_add_for_library(StoreKind kind, uint64_t key, const void *bytes, size_t size) {
    bool is_replaced = pack_find(&layers[STORE_PROGRAM].pack, pack_key(kind, key));
    add(&layers[layers[STORE_BOOT].writer.path && !is_replaced ? STORE_BOOT : STORE_PROGRAM], kind, key, bytes, size);
}

static void log_counts(void) {
    for (StoreKind kind = 0; kind < STORE_KIND_COUNT; kind++)
        if (counts[kind].found || counts[kind].missed || counts[kind].added)
            LOG(LOG_CACHE, "records of %s: %u found, %u read ahead, %u missed, %u damaged, %u added",
                store_kind_text(kind), counts[kind].found, counts[kind].read_ahead, counts[kind].missed,
                counts[kind].damaged, counts[kind].added);
}

// Returns whether the cache has gained a file, or has grown enough to be worth measuring.
static bool commit(Layer *layer) {
    PackWriter *writer = &layer->writer;
    if (!writer->added.count) return false;
    if (pack_writer_commit(writer, &layer->pack))
        LOG(LOG_CACHE, ADDED_LOG_PREFIX "%zu bytes to %s", writer->added_size, writer->path);
    else
        LOG(LOG_CACHE, FAILED_LOG_PREFIX "%s: %s", writer->path, strerror(writer->failure));
    size_t step = settings.max_size / 1024 + 1;
    return !layer->pack.count || writer->file_size / step != layer->pack.header.index_offset / step;
}

static void add_reading_order(void) {
    PackWriter *writer = &layers[STORE_PROGRAM].writer;
    size_t size;
    const void *order = writer->path ? read_ahead_order(writer->added.count, &size) : NULL;
    if (order) pack_writer_add(writer, STORE_READING_ORDER, pack_key(STORE_READING_ORDER, 0), order, size);
}

void store_commit(void) {
    MUTEX_SCOPE(&lock);
    log_counts();
    if (!is_writable) return;
    STORE_RELAXED(&is_writable, false);
    add_reading_order();
    bool has_grown = false;
    for (StoreLayer layer = 0; layer < STORE_LAYER_COUNT; layer++) has_grown |= commit(&layers[layer]);
    if (has_grown && !settings.makes_boot_image) cache_directory_trim(settings.directory, settings.max_size);
}
