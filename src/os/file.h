// file.h: whole files, read or mapped. On failure, errno has the cause.
#pragma once

#include "base/common.h"

// Closes a descriptor, unless it is negative, when its scope ends.
#define AUTO_CLOSE __attribute__((cleanup(close_keeping_errno)))
void close_keeping_errno(const int *descriptor);

// Fills each of the descriptors 0 to 2 that is closed with one that cannot be used as that stream. A file that took its
// number would get the program's output, and be lost if the program closed the stream.
void os_reserve_standard_descriptors(void);

// Returns the contents and a terminator, which the caller frees, or NULL. `size` may be NULL.
char *os_read_file(const char *path, size_t *size);

// Maps a regular file for reading. Returns NULL on failure, and for an empty file.
const void *os_map_file(const char *path, size_t *size);
void os_unmap_file(const void *contents, size_t size);

// False, too, if the file ends first.
bool os_read_at(int descriptor, void *bytes, size_t size, size_t offset);
bool os_write_all(int descriptor, const void *bytes, size_t size);
// Other processes see either the old contents or all of the new ones. The file is private to its owner.
bool os_replace_file(const char *path, const void *bytes, size_t size);

bool os_file_exists(const char *path);
bool os_is_directory(const char *path);
// Creates a directory and its missing parents, private to their owner.
bool os_create_directories(const char *path);
