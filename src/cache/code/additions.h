// additions.h: passes new code and profiles to the store, once there are enough to be worth writing.
//
// Timing decides which methods get a little further in each run, so a large program never quite stops learning. A few
// records save less than writing them costs, so they are held back, and dropped if no more follow. A program that has
// little code, or has not run before, keeps everything.
#pragma once

#include "store/store.h"

// As store_add or, with `is_for_library`, store_add_for_library.
void add_record(StoreKind kind, uint64_t key, const void *bytes, size_t size, bool is_for_library);

// Whether any run of the program has added a record, under any configuration. Unlike a key, this costs nothing to know.
bool has_added_records(void);

// The size of all the code that the program has ended with; 0 if that was little. This is one of the CompilerHooks.
size_t expected_code_size(void);
// Notes this run's, if it is very different.
void save_code_size(void);
