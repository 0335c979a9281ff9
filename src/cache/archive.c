// The stored form is the number of versions, an Entry for each in the order of Archive.versions, and then their bytes.
#include "cache/archive.h"

#include "base/hash.h"
#include "cache/stream.h"

#define MAX_ARCHIVE_SIZE (128 * MB)

typedef struct {
    uint64_t key, size;
} Entry;

static bool read_versions(Archive *archive) {
    StreamReader stream = {.next = archive->file.bytes, .end = archive->file.bytes + archive->file.size};
    uint64_t count = take_number(&stream);
    if (count > archive->file.size / sizeof(Entry)) return false;
    StreamReader entries = stream;
    take_bytes(&stream, count * sizeof(Entry));
    archive->versions = checked_calloc(count + 1, sizeof(Version));
    for (; archive->count < count; archive->count++) {
        Entry entry;
        take_copy(&entries, &entry, sizeof entry);
        archive->versions[archive->count] =
            (Version){.key = entry.key, .bytes = take_bytes(&stream, entry.size), .size = (uint32_t)entry.size};
    }
    return !stream.has_overrun;
}

void archive_open(Archive *archive, const char *name) {
    *archive = (Archive){.key = hash_string(name)};
    archive->file.bytes = store_load(STORE_CODE, archive->key, &archive->file.size);
    if (archive->file.bytes && !read_versions(archive)) archive->count = 0;
}

Version *archive_find(const Archive *archive, uint64_t key) {
    uint32_t low = 0;
    for (uint32_t high = archive->count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (archive->versions[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low < archive->count && archive->versions[low].key == key ? &archive->versions[low] : NULL;
}

Version *archive_next(const Archive *archive, Version *version) {
    return version + 1 < archive->versions + archive->count && version[1].key == version->key ? version + 1 : NULL;
}

bool archive_claim(Archive *archive, Version *version, const void *user) {
    MUTEX_SCOPE(&archive->lock);
    if (version->user) return false;
    STORE_RELAXED(&version->user, user);
    version->last_use = ++archive->use_count;
    return true;
}

bool archive_add(Archive *archive, uint64_t key, const void *bytes, size_t size) {
    MUTEX_SCOPE(&archive->lock);
    if (archive->added_size + size > MAX_ARCHIVE_SIZE) return false;
    archive->added_size += size;
    VECTOR_PUSH(&archive->added, (Version){.key = key,
                                           .bytes = memcpy(checked_malloc(size), bytes, size),
                                           .size = (uint32_t)size,
                                           .last_use = ++archive->use_count});
    return true;
}

// ---- Writing

typedef VECTOR(const Version *) Selection;

// The versions that this process has not used keep their order.
static int compare_versions(const void *left_item, const void *right_item) {
    const Version *left = *(const Version *const *)left_item, *right = *(const Version *const *)right_item;
    if (left->key != right->key) return left->key < right->key ? -1 : 1;
    if (left->last_use != right->last_use) return left->last_use > right->last_use ? -1 : 1;
    return (left > right) - (left < right);
}

// An archive that would be too large is cut down to what this process has added or used.
static void select_versions(const Archive *archive, Selection *selection) {
    bool keeps_unused = archive->file.size + archive->added_size <= MAX_ARCHIVE_SIZE;
    VECTOR_FOR_EACH(&archive->added, version) VECTOR_PUSH(selection, version);
    for (uint32_t index = 0; index < archive->count; index++)
        if (keeps_unused || archive->versions[index].last_use) VECTOR_PUSH(selection, &archive->versions[index]);
    qsort(selection->items, selection->count, sizeof *selection->items, compare_versions);

    uint32_t kept = 0;
    VECTOR_FOR_EACH(selection, version) {
        if (kept < MAX_VERSIONS || selection->items[kept - MAX_VERSIONS]->key != (*version)->key)
            selection->items[kept++] = *version;
    }
    selection->count = kept;
}

bool archive_write(Archive *archive) {
    MUTEX_SCOPE(&archive->lock);
    if (archive->added.count == 0) return true;
    Selection selection = {0};
    select_versions(archive, &selection);

    TEXT_SCOPE(stream);
    put_number(&stream, selection.count);
    VECTOR_FOR_EACH(&selection, version)
    text_append_bytes(&stream, &(Entry){(*version)->key, (*version)->size}, sizeof(Entry));
    VECTOR_FOR_EACH(&selection, version) text_append_bytes(&stream, (*version)->bytes, (*version)->size);
    VECTOR_FREE(&selection);
    store_add(STORE_CODE, archive->key, stream.characters, stream.length);
    return store_is_writable();
}
