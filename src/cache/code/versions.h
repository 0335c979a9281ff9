// versions.h: the list of a method's saved code of the last level.
//
// A method has several versions, since it is compiled again as it learns, since loops have their own, and since classes
// change between runs. Each is a record whose key is a hash of its bytes. They are listed in the reverse of the order
// in which a run took them up, so the one that it ended with comes first.
#pragma once

#include "model/method.h"

enum { MAX_VERSIONS = 16, MAX_VERSIONS_PER_ENTRY = 4 };

typedef struct {
    uint64_t key;
    int64_t osr_bci;
} Version;

typedef struct {
    uint32_t count;
    Version items[MAX_VERSIONS];
} Versions;

bool has_versions(const Method *method);
// As earlier runs left them.
Versions read_versions(const Method *method);

// Lists the version first from the next run on. One that is not new keeps its place, unless this run has listed
// another.
void list_version(const Method *method, Version version, bool is_new);
