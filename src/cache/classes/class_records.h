// class_records.h: keeps parsed classes and the premises of their verification in the store.
//
// A class's record is its ClassFile as it stands. The key comes from the bytes that were parsed, or that they were
// inflated from, so nothing about files or their times can make a record stale.
#pragma once

#include "runtime/class_cache_hooks.h"

// Once the store is open.
ClassCacheHooks class_records_open(void);
// Before the store commits.
void class_records_finish(void);
