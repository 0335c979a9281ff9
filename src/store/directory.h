// directory.h: the user's cache: where it is, whose files may be trusted, and which of them make room.
//
// Packs hold machine code, and a checksum is no defence against someone who can write them. So a file is read only if
// it and its directory belong to this user or to root, and nobody else may write either.
#pragma once

#include "base/vector.h"

// $XDG_CACHE_HOME/cezve or ~/.cache/cezve, which the caller frees; NULL if the environment names neither.
char *cache_default_directory(void);
// The caller frees it.
char *cache_file_path(const char *directory, uint64_t build, const char *program);

// These return a descriptor, or -1 with errno set; it is EPERM if someone else could have written the file.
int cache_file_open(const char *path, bool counts_as_use);
// Creates what is missing, for this user alone. The descriptor reads and appends.
int cache_file_open_for_writing(const char *path);
// Whether that is likely to succeed.
bool cache_directory_is_writable(const char *directory);

typedef struct {
    char *path;
    size_t size;
    int64_t last_use;   // In seconds since 1970, to within an hour.
    bool is_temporary;  // A copy that is being made, or whose writer died.
} CacheFile;

typedef VECTOR(CacheFile) CacheFiles;

// The files whose names are the cache's, the most recently used first. Others in the directory are never touched.
CacheFiles cache_files_list(const char *directory);
void cache_files_free(CacheFiles *files);
// Removes the least recently used files until the rest fit.
void cache_directory_trim(const char *directory, size_t max_size);
