#include "os/file.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

void close_keeping_errno(const int *descriptor) {
    int cause = errno;
    if (*descriptor >= 0) close(*descriptor);
    errno = cause;
}

void os_reserve_standard_descriptors(void) {
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0) (void)open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

char *os_read_file(const char *path, size_t *size) {
    AUTO_CLOSE int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) != 0) return NULL;

    // The size is only a hint: files under /proc report none, and any file may grow.
    size_t capacity = (size_t)status.st_size + 256, length = 0;
    char *contents = checked_malloc(capacity);
    for (ssize_t count; (count = TEMP_FAILURE_RETRY(read(descriptor, contents + length, capacity - length)));) {
        if (count < 0) {
            free(contents);
            return NULL;
        }
        length += (size_t)count;
        if (length == capacity) contents = checked_realloc(contents, capacity *= 2);
    }
    contents[length] = '\0';
    if (size) *size = length;
    return contents;
}

const void *os_map_file(const char *path, size_t *size) {
    AUTO_CLOSE int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);  // Opening a pipe must not block.
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) != 0) return NULL;
    void *contents = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (contents == MAP_FAILED) return NULL;
    *size = (size_t)status.st_size;
    return contents;
}

void os_unmap_file(const void *contents, size_t size) { CHECK(munmap((void *)contents, size) == 0); }

bool os_read_at(int descriptor, void *bytes, size_t size, size_t offset) {
    for (size_t done = 0; done < size;) {
        ssize_t count = pread(descriptor, (char *)bytes + done, size - done, (off_t)(offset + done));
        if (count > 0)
            done += (size_t)count;
        else if (count == 0 || errno != EINTR)
            return false;
    }
    return true;
}

bool os_write_all(int descriptor, const void *bytes, size_t size) {
    for (size_t written = 0; written < size;) {
        ssize_t count = TEMP_FAILURE_RETRY(write(descriptor, (const char *)bytes + written, size - written));
        if (count < 0) return false;
        written += (size_t)count;
    }
    return true;
}

bool os_replace_file(const char *path, const void *bytes, size_t size) {
    AUTO_FREE char *temporary = checked_format("%s.XXXXXX", path);
    AUTO_CLOSE int descriptor = mkostemp(temporary, O_CLOEXEC);
    if (descriptor < 0) return false;
    if (os_write_all(descriptor, bytes, size) && rename(temporary, path) == 0) return true;
    int cause = errno;
    unlink(temporary);
    errno = cause;
    return false;
}

bool os_file_exists(const char *path) { return access(path, F_OK) == 0; }

bool os_is_directory(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool os_create_directories(const char *path) {
    if (os_is_directory(path)) return true;
    const char *slash = strrchr(path, '/');
    if (slash && slash != path) {
        AUTO_FREE char *parent = checked_strndup(path, (size_t)(slash - path));
        if (!os_create_directories(parent)) return false;
    }
    // Another process may have been quicker.
    return mkdir(path, S_IRWXU) == 0 || (errno == EEXIST && os_is_directory(path));
}
