#include "store/directory.h"

#include "base/hash.h"
#include "os/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define SUFFIX ".pack"
enum { NAME_DIGITS = 16, MOST_FILES = 500, SECONDS_PER_HOUR = 3600 };

// The XDG specification says that a relative path is to be ignored.
static const char *absolute_path_in(const char *variable) {
    const char *value = secure_getenv(variable);
    return value && *value == '/' ? value : NULL;
}

char *cache_default_directory(void) {
    const char *caches = absolute_path_in("XDG_CACHE_HOME"), *home = absolute_path_in("HOME");
    return caches ? checked_format("%s/cezve", caches) : home ? checked_format("%s/.cache/cezve", home) : NULL;
}

char *cache_file_path(const char *directory, uint64_t build, const char *program) {
    return checked_format("%s/%016" PRIx64 SUFFIX, directory, hash_combine(build, hash_string(program)));
}

// ---- Trust

static char *parent_of(const char *path) {
    const char *slash = strrchr(path, '/');
    return !slash ? checked_strdup(".") : checked_strndup(path, slash == path ? 1 : (size_t)(slash - path));
}

static bool is_trusted(const struct stat *status, bool to_write) {
    return (status->st_uid == geteuid() || (status->st_uid == 0 && !to_write)) &&
           !(status->st_mode & (S_IWGRP | S_IWOTH));
}

// The file is judged by its descriptor, so that it cannot be exchanged after the check.
static int open_trusted(const char *path, int flags, struct stat *status) {
    bool to_write = flags & O_RDWR;
    AUTO_FREE char *directory = parent_of(path);
    if (stat(directory, status) != 0) return -1;
    if (is_trusted(status, to_write)) {
        int descriptor = open(path, flags | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, S_IRUSR | S_IWUSR);
        if (descriptor < 0) return -1;
        if (fstat(descriptor, status) == 0 && S_ISREG(status->st_mode) && is_trusted(status, to_write))
            return descriptor;
        close(descriptor);
    }
    errno = EPERM;
    return -1;
}

int cache_file_open(const char *path, bool counts_as_use) {
    struct stat status;
    int descriptor = open_trusted(path, O_RDONLY, &status);
    // Many file systems keep no time of access, so the time of modification stands for the last use.
    if (descriptor >= 0 && counts_as_use && time(NULL) - status.st_mtime > SECONDS_PER_HOUR) futimens(descriptor, NULL);
    return descriptor;
}

// Under sudo, HOME may still be the user's, who could not use or remove what root made there.
static bool may_create(const char *directory) {
    AUTO_FREE char *parent = parent_of(directory);
    struct stat status;
    if (stat(parent, &status) != 0) return errno == ENOENT && strcmp(parent, directory) != 0 && may_create(parent);
    return S_ISDIR(status.st_mode) && (status.st_uid == geteuid() || status.st_uid == 0) && access(parent, W_OK) == 0;
}

bool cache_directory_is_writable(const char *directory) {
    struct stat status;
    if (stat(directory, &status) != 0) return errno == ENOENT && may_create(directory);
    return S_ISDIR(status.st_mode) && is_trusted(&status, true) && access(directory, W_OK) == 0;
}

int cache_file_open_for_writing(const char *path) {
    AUTO_FREE char *directory = parent_of(path);
    if (!os_create_directories(directory)) return -1;
    struct stat status;
    int descriptor = open_trusted(path, O_RDWR | O_APPEND | O_CREAT, &status);
    // A file that cannot be used gives way, or its program would never be cached again.
    if (descriptor < 0 && (errno == EPERM || errno == EACCES || errno == ELOOP) &&
        cache_directory_is_writable(directory) && unlink(path) == 0)
        descriptor = open_trusted(path, O_RDWR | O_APPEND | O_CREAT, &status);
    return descriptor;
}

// ---- Eviction

static int compare_last_uses(const void *left, const void *right) {
    int64_t left_use = ((const CacheFile *)left)->last_use, right_use = ((const CacheFile *)right)->last_use;
    return (left_use < right_use) - (left_use > right_use);
}

CacheFiles cache_files_list(const char *directory) {
    CacheFiles files = {0};
    DIR *stream = opendir(directory);
    if (!stream) return files;
    for (const struct dirent *entry; (entry = readdir(stream));) {
        const char *name = entry->d_name;
        struct stat status;
        if (strspn(name, "0123456789abcdef") != NAME_DIGITS || strncmp(name + NAME_DIGITS, SUFFIX, strlen(SUFFIX)) != 0)
            continue;
        const char *rest = name + NAME_DIGITS + strlen(SUFFIX);
        if ((*rest && (*rest != '.' || strlen(rest) != strlen(".XXXXXX"))) ||
            fstatat(dirfd(stream), name, &status, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        VECTOR_PUSH(&files, (CacheFile){checked_format("%s/%s", directory, name), (size_t)status.st_size,
                                        status.st_mtime, *rest != '\0'});
    }
    closedir(stream);
    if (files.count) qsort(files.items, files.count, sizeof *files.items, compare_last_uses);
    return files;
}

void cache_files_free(CacheFiles *files) {
    VECTOR_FOR_EACH(files, file) free(file->path);
    VECTOR_FREE(files);
}

void cache_directory_trim(const char *directory, size_t max_size) {
    CacheFiles files = cache_files_list(directory);
    size_t size = 0;
    VECTOR_FOR_EACH(&files, file) {
        bool is_abandoned = file->is_temporary && time(NULL) - file->last_use > SECONDS_PER_HOUR;
        if (is_abandoned || (size += file->size) > max_size || file - files.items >= MOST_FILES) unlink(file->path);
    }
    cache_files_free(&files);
}
