// file.h: /tmp/hsperfdata_<user>/<pid>, by which tools find a VM and read its counters.
//
// The folder is used only if it is the user's own and closed to others' writing. The file is locked while it is mapped,
// which tells it from one that a killed VM has left, even if that ran in another namespace of process ids.
#pragma once

#include "base/common.h"

// Creates the file, removes those that have been left, and returns COUNTER_TABLE_SIZE zeroed bytes that are shared with
// it. Returns NULL if there can be no such file.
void *counter_file_create(void);

// No file is created afterwards. Takes no lock, so that a crash may call it.
void counter_file_remove(void);

// Maps the file of another VM, for os_unmap_file. A NULL user is any. On failure, errno is ESRCH if there is no file.
const void *counter_file_map(const char *user, int process, size_t *size);
