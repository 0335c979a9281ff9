#include "service/hprof/dump_file.h"

#include "base/memory.h"
#include "os/file.h"
#include "os/machine.h"
#include "os/mutex.h"
#include "os/thread.h"
#include "service/hprof/gzip.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LANES = 16 };

#define LANE_STACK_SIZE (256 * KB)

// Block number n goes through lane n modulo their count.
typedef struct Lane {
    DumpFile *file;
    uint8_t *block;
    size_t size;
    Gzip *gzip;  // NULL if the file is not compressed.
    bool has_thread;
} Lane;

struct DumpFile {
    int descriptor;
    char *created_path;  // NULL for a pipe or a device.
    char *final_path;    // NULL unless the created file is to be renamed.
    int error;           // The first errno.
    int64_t size;        // Only the lane whose turn it is adds to it.

    Mutex lock;
    Condition has_changed;
    uint64_t submitted, written;  // In blocks.
    uint32_t thread_count;
    bool is_closing;

    uint32_t lane_count;
    Lane lanes[MOST_LANES];
};

bool dump_file_has_failed(const DumpFile *file) { return LOAD_RELAXED(&file->error); }

static void note_failure(DumpFile *file, int error) {
    int none = 0;
    COMPARE_AND_SET(&file->error, &none, error);
}

static void await_written(DumpFile *file, uint64_t count) {
    MUTEX_SCOPE(&file->lock);
    while (file->written < count) condition_wait(&file->has_changed, &file->lock);
}

static void advance(DumpFile *file, uint64_t *count) {
    MUTEX_SCOPE(&file->lock);
    ++*count;
    condition_broadcast(&file->has_changed);
}

static void write_block(Lane *lane, uint64_t number) {
    DumpFile *file = lane->file;
    const uint8_t *bytes = lane->block;
    size_t size = lane->size;
    if (lane->gzip && !dump_file_has_failed(file) && !(bytes = gzip_compress(lane->gzip, bytes, &size, number == 0)))
        note_failure(file, EIO);
    await_written(file, number);
    if (!dump_file_has_failed(file) && !os_write_all(file->descriptor, bytes, size)) note_failure(file, errno);
    file->size += (int64_t)size;
    advance(file, &file->written);
}

// Returns false, having signed the thread off, if the block will never come.
static bool await_submitted(DumpFile *file, uint64_t number) {
    MUTEX_SCOPE(&file->lock);
    while (file->submitted <= number && !file->is_closing) condition_wait(&file->has_changed, &file->lock);
    if (file->submitted > number) return true;
    file->thread_count--;
    condition_broadcast(&file->has_changed);
    return false;
}

static void *run_lane(void *argument) {
    Lane *lane = argument;
    DumpFile *file = lane->file;
    os_set_thread_name("Heap dump");
    for (uint64_t number = (uint64_t)(lane - file->lanes); await_submitted(file, number); number += file->lane_count)
        write_block(lane, number);
    return NULL;
}

static Lane *current_lane(DumpFile *file) { return &file->lanes[file->submitted % file->lane_count]; }

uint8_t *dump_file_block(DumpFile *file) { return current_lane(file)->block; }

void dump_file_submit(DumpFile *file, size_t size) {
    Lane *lane = current_lane(file);
    lane->size = size;
    advance(file, &file->submitted);
    if (!lane->has_thread) write_block(lane, file->submitted - 1);
    if (file->submitted >= file->lane_count) await_written(file, file->submitted - file->lane_count + 1);
}

// Opening and closing.

static int open_target(DumpFile *file, const char *path, bool may_overwrite) {
    struct stat status;
    if (!may_overwrite || stat(path, &status) != 0) {
        int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
        if (descriptor >= 0) file->created_path = checked_strdup(path);
        return descriptor;
    }
    if (!S_ISREG(status.st_mode)) return open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
    AUTO_FREE char *temporary = checked_format("%s.XXXXXX", path);
    int descriptor = mkostemp(temporary, O_CLOEXEC);
    if (descriptor < 0) return descriptor;
    file->created_path = checked_strdup(temporary);
    file->final_path = checked_strdup(path);
    return descriptor;
}

// A dump is often wanted when memory and threads are short, so a lack of either is not fatal.
static bool open_lane(DumpFile *file, Lane *lane, int gzip_level) {
    lane->file = file;
    lane->block = malloc(DUMP_BLOCK_SIZE);
    if (!lane->block || (gzip_level && !(lane->gzip = gzip_new(gzip_level, DUMP_BLOCK_SIZE)))) return false;
    lane->has_thread = os_start_thread(run_lane, lane, LANE_STACK_SIZE);
    MUTEX_SCOPE(&file->lock);
    file->thread_count += lane->has_thread;
    return true;
}

DumpFile *dump_file_open(const char *path, int gzip_level, bool may_overwrite) {
    DumpFile *file = checked_calloc(1, sizeof *file);
    file->lane_count = 2 + (gzip_level ? (uint32_t)MINIMUM(os_processor_count(), MOST_LANES - 2) : 0);
    file->descriptor = open_target(file, path, may_overwrite);
    bool is_open = file->descriptor >= 0;
    for (uint32_t index = 0; is_open && index < file->lane_count; index++)
        is_open = open_lane(file, &file->lanes[index], gzip_level);
    if (is_open) return file;
    note_failure(file, errno);
    dump_file_close(file, false);
    return NULL;
}

static void end_lanes(DumpFile *file) {
    mutex_lock(&file->lock);
    file->is_closing = true;
    condition_broadcast(&file->has_changed);
    while (file->thread_count) condition_wait(&file->has_changed, &file->lock);
    mutex_unlock(&file->lock);
    for (uint32_t index = 0; index < file->lane_count; index++) {
        free_with_pages(file->lanes[index].block);
        gzip_free(file->lanes[index].gzip);
    }
}

int64_t dump_file_close(DumpFile *file, bool is_complete) {
    if (!is_complete) note_failure(file, EAGAIN);
    end_lanes(file);
    if (file->descriptor >= 0 && close(file->descriptor) != 0) note_failure(file, errno);
    if (!file->error && file->final_path && rename(file->created_path, file->final_path) != 0)
        note_failure(file, errno);
    if (file->error && file->created_path) unlink(file->created_path);
    int error = file->error;
    int64_t size = file->size;
    free(file->created_path);
    free(file->final_path);
    free(file);
    errno = error;
    return error ? -1 : size;
}
