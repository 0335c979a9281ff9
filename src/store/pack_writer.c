#include "store/pack_writer.h"
#include "os/virtual_memory.h"

#include "base/hash.h"
#include "os/file.h"
#include "store/directory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define BATCH_SIZE (96 * KB)
#define TOLERATED_DEAD_SIZE (1 * MB)
enum { MOST_MERGES = 8, SPARE_SLOTS = 64 };

static bool fail(PackWriter *writer, int cause) {
    if (!writer->failure) writer->failure = cause;
    return false;
}

static size_t stored_size(const PackEntry *entry) { return sizeof(uint64_t) + entry->size; }

// ---- Appending

// Room for the header comes first. If several processes make that room at once, the rest is dead bytes.
static bool use_file(PackWriter *writer, int descriptor) {
    if (descriptor < 0) return fail(writer, errno);
    writer->descriptor = descriptor;
    writer->has_file = true;
    writer->file_size = (size_t)lseek(descriptor, 0, SEEK_END);
    if (writer->file_size >= sizeof(PackHeader)) return true;
    writer->file_size += sizeof(PackHeader);
    return os_write_all(descriptor, &(PackHeader){0}, sizeof(PackHeader)) || fail(writer, errno);
}

// Writing beyond the process's limit would raise a signal.
static size_t file_size_limit(void) {
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 ? MINIMUM(limit.rlim_cur, PACK_MAX_FILE_SIZE) : 0;
}

static bool open_file(PackWriter *writer) {
    if (writer->failure || writer->has_file) return !writer->failure;
    if (file_size_limit() < MB) return fail(writer, EFBIG);
    return use_file(writer, writer->is_image ? open(writer->path, O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, 0644)
                                             : cache_file_open_for_writing(writer->path));
}

// One call to write, which the system places after whatever others have appended.
static bool append(PackWriter *writer, const void *bytes, size_t size, uint32_t *offset) {
    if (!open_file(writer)) return false;
    if ((size_t)lseek(writer->descriptor, 0, SEEK_END) + size > file_size_limit()) return fail(writer, EFBIG);
    ssize_t count = TEMP_FAILURE_RETRY(write(writer->descriptor, bytes, size));
    if (count != (ssize_t)size) return fail(writer, count < 0 ? errno : ENOSPC);
    writer->file_size = (size_t)lseek(writer->descriptor, 0, SEEK_CUR);
    *offset = (uint32_t)(writer->file_size - size);
    return true;
}

static bool write_batch(PackWriter *writer) {
    uint32_t start = 0;
    if (writer->batch.length && !append(writer, writer->batch.characters, writer->batch.length, &start)) return false;
    for (; writer->written_count < writer->added.count; writer->written_count++)
        writer->added.items[writer->written_count].offset += start;
    if (writer->batch.capacity > 4 * BATCH_SIZE)
        text_free(&writer->batch);
    else if (writer->batch.length)
        text_truncate(&writer->batch, 0);
    return true;
}

// So that what follows the next `skipped` bytes can be mapped, unless another process appends first.
static void pad_to_page(PackWriter *writer, size_t skipped) {
    static const char zeros[OS_PAGE_SIZE];
    if (!open_file(writer)) return;
    size_t start = (size_t)lseek(writer->descriptor, 0, SEEK_END) + writer->batch.length + skipped;
    text_append_bytes(&writer->batch, zeros, align_up(start, OS_PAGE_SIZE) - start);
}

static void add_entry(PackWriter *writer, PackEntry entry, const void *bytes) {
    if (entry.size >= MB) pad_to_page(writer, sizeof(uint64_t));
    uint64_t checksum = pack_record_checksum(entry.key, bytes, entry.size);
    entry.offset = writer->batch.length;
    VECTOR_PUSH(&writer->added, entry);
    writer->added_size += stored_size(&entry);
    text_append_bytes(&writer->batch, &checksum, sizeof checksum);
    if (entry.size) text_append_bytes(&writer->batch, bytes, entry.size);
    if (writer->batch.length >= BATCH_SIZE) write_batch(writer);
}

void pack_writer_add(PackWriter *writer, StoreKind kind, uint64_t key, const void *bytes, size_t size) {
    if (writer->failure || size > PACK_MAX_RECORD_SIZE || writer->added_size + size > writer->max_size) return;
    add_entry(writer, (PackEntry){.key = key, .size = size, .kind = kind}, bytes);
}

// ---- The index

static int compare_offsets(const void *left, const void *right) {
    return (int)((const PackEntry *)left)->offset - (int)((const PackEntry *)right)->offset;
}

// Of several records with one key, the one that was written last comes first.
static int compare_keys(const void *left, const void *right) {
    uint64_t left_key = ((const PackEntry *)left)->key, right_key = ((const PackEntry *)right)->key;
    return left_key != right_key ? (left_key < right_key ? -1 : 1) : compare_offsets(right, left);
}

static void sort(PackEntries *entries, int (*compare)(const void *, const void *)) {
    if (entries->count) qsort(entries->items, entries->count, sizeof(PackEntry), compare);
}

static void push_unless_replaced(PackEntries *index, PackEntry entry) {
    if (!index->count || VECTOR_LAST(index).key != entry.key) VECTOR_PUSH(index, entry);
}

// The additions are sorted. Records that this run found damaged are left out, and those it did not use grow older.
static void merge(const PackWriter *writer, const Pack *current, const Pack *seen, PackEntries *index) {
    const PackEntry *added = writer->added.items, *added_end = added + writer->added.count;
    VECTOR_RESERVE(index, (size_t)current->count + writer->added.count);
    PACK_FOR_EACH(current, each) {
        PackEntry entry = *each;
        while (added != added_end && added->key <= entry.key) push_unless_replaced(index, *added++);
        const PackEntry *as_seen = pack_find(seen, entry.key);
        RecordUse use = as_seen ? LOAD_RELAXED(pack_use_of(seen, as_seen)) : RECORD_USED;
        bool ages = use == RECORD_UNUSED && !writer->is_image;
        if (use == RECORD_DAMAGED || (ages && entry.age == PACK_MAX_AGE)) continue;
        entry.age = ages ? entry.age + 1 : 0;
        push_unless_replaced(index, entry);
    }
    while (added != added_end) push_unless_replaced(index, *added++);
}

// Keeps the youngest records that fit, and returns their size.
static size_t evict(PackEntries *index, size_t max_size) {
    size_t room_of_age[PACK_MAX_AGE + 1] = {0}, room = max_size, live_size = 0;
    VECTOR_FOR_EACH(index, entry) room_of_age[entry->age] += stored_size(entry);
    for (int age = 0; age <= PACK_MAX_AGE; age++) room -= room_of_age[age] = MINIMUM(room_of_age[age], room);
    uint32_t kept = 0;
    VECTOR_FOR_EACH(index, entry) {
        if (stored_size(entry) > room_of_age[entry->age]) continue;
        room_of_age[entry->age] -= stored_size(entry);
        live_size += stored_size(entry);
        index->items[kept++] = *entry;
    }
    index->count = kept;
    return live_size;
}

static bool append_index(PackWriter *writer, const PackEntries *index, PackHeader *header) {
    PackEntries slots = {0};
    VECTOR_RESERVE(&slots, pack_home_of(UINT64_MAX, index->count) + SPARE_SLOTS);
    VECTOR_FOR_EACH(index, entry) {
        while (slots.count < pack_home_of(entry->key, index->count)) VECTOR_PUSH(&slots, (PackEntry){0});
        VECTOR_PUSH(&slots, *entry);
    }
    VECTOR_RESIZE(&slots, MAXIMUM(slots.count, pack_home_of(UINT64_MAX, index->count)) + 1);
    size_t size = slots.count * sizeof(PackEntry);
    if (size >= PACK_MAPPED_INDEX_SIZE) {
        pad_to_page(writer, 0);
        write_batch(writer);
    }
    header->record_count = index->count;
    header->slot_count = slots.count;
    header->index_checksum = hash_bytes(slots.items, size);
    bool succeeded = append(writer, slots.items, size, &header->index_offset);
    VECTOR_FREE(&slots);
    header->checksum = pack_header_checksum(header);
    return succeeded;
}

static bool write_header(PackWriter *writer, const PackHeader *header) {
    return (fcntl(writer->descriptor, F_SETFL, 0) == 0 &&  // With O_APPEND, even pwrite appends.
            pwrite(writer->descriptor, header, sizeof *header, 0) == sizeof *header) ||
           fail(writer, errno);
}

// ---- Compacting

// The records keep their order, which is about the order in which runs read them.
static void copy_records(PackWriter *copy, int descriptor, PackEntries *index) {
    sort(index, compare_offsets);
    VECTOR_FOR_EACH(index, entry) {
        AUTO_FREE void *bytes = checked_malloc(stored_size(entry));
        if (!copy->failure && pack_read(&(Pack){.descriptor = descriptor}, entry, bytes))
            add_entry(copy, *entry, bytes);
    }
    write_batch(copy);
    sort(&copy->added, compare_keys);
}

static bool replace_by_copy(PackWriter *writer, PackEntries *index, PackHeader *header) {
    AUTO_FREE char *temporary = checked_format("%s.XXXXXX", writer->path);
    PackWriter copy = {0};
    if (use_file(&copy, mkostemp(temporary, O_APPEND | O_CLOEXEC))) copy_records(&copy, writer->descriptor, index);
    if (append_index(&copy, &copy.added, header) && write_header(&copy, header) &&
        ((writer->is_image && fchmod(copy.descriptor, 0644) != 0) || rename(temporary, writer->path) != 0))
        fail(&copy, errno);
    if (copy.has_file) close(copy.descriptor);
    if (copy.has_file && copy.failure) unlink(temporary);
    VECTOR_FREE(&copy.added);
    text_free(&copy.batch);
    writer->file_size = copy.file_size;
    return !copy.failure || fail(writer, copy.failure);
}

// Another process may have evicted the file, or replaced it by a copy.
static bool has_lost_its_name(const PackWriter *writer) {
    struct stat status;
    return fstat(writer->descriptor, &status) != 0 || !status.st_nlink;
}

// ---- Committing

static bool has_header(const PackWriter *writer, const PackHeader *expected) {
    uint64_t checksum;
    return pread(writer->descriptor, &checksum, sizeof checksum, 0) == sizeof checksum &&
           checksum == expected->checksum;
}

// Returns false if it failed, or if another process committed meanwhile and `may_yield` is set.
static bool try_commit(PackWriter *writer, const Pack *seen, bool may_yield) {
    Pack current;
    pack_open(&current, writer->descriptor, writer->build);
    PackEntries index = {0};
    merge(writer, &current, seen, &index);
    size_t live_size = evict(&index, writer->max_size);

    PackHeader header = {.magic = PACK_MAGIC, .build = writer->build};
    snprintf(header.program, sizeof header.program, "%s", writer->program);
    size_t tolerated_size = writer->is_image ? live_size + live_size / 16 : 2 * live_size + TOLERATED_DEAD_SIZE;
    bool succeeded = writer->file_size > tolerated_size || has_lost_its_name(writer)
                         ? replace_by_copy(writer, &index, &header)
                         : append_index(writer, &index, &header) &&
                               (!may_yield || has_header(writer, &current.header)) && write_header(writer, &header);
    VECTOR_FREE(&index);
    pack_free(&current);
    return succeeded;
}

// Two processes that overwrite the header in the same microsecond lose the additions of one, which a later run makes
// again. A lock would prevent that, but then a stopped process could hold up every other.
bool pack_writer_commit(PackWriter *writer, const Pack *seen) {
    // A file that has no room left is made new again.
    if (writer->failure == EFBIG && writer->has_file) unlink(writer->path);
    if (!open_file(writer) || !write_batch(writer)) return false;
    sort(&writer->added, compare_keys);
    for (int attempt = 1; !writer->failure; attempt++)
        if (try_commit(writer, seen, attempt < MOST_MERGES)) return true;
    return false;
}
