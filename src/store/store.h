// store.h: what one run leaves for the next: records of bytes, each found by its kind and a 64-bit key.
//
// A run sees two packs. The program's pack, in the user's cache, is shared by all runs of one main class, module or
// jar name, whatever their class path and options. The boot image is shared by all programs. Both belong to one build
// of the VM and one JDK, so a key must cover everything else that its record depends on: content, options, the CPU.
//
// Invariants:
//  - A reader gets exactly the bytes that some run added under the kind and key, or nothing.
//  - Any record may vanish between runs, whatever becomes of those that were added with it.
//  - A run does not see its own additions. Other runs see all of them, after store_commit, or none.
//  - Any thread may call anything between store_open and the end of the process. Nothing reaches a safepoint.
//  - Finding costs no system call, and reading at most one. Only the packs' indices stay in memory.
#pragma once

#include "base/common.h"
#include "store/kinds.h"

// The program's pack comes first, so that its records replace the boot image's.
typedef enum { STORE_PROGRAM, STORE_BOOT, STORE_LAYER_COUNT } StoreLayer;

typedef struct {
    struct Pack *pack;
    const struct PackEntry *entry;
    size_t size;
} StoreRecord;

// Finding a record counts as using it, which keeps it from being evicted.
bool store_find(StoreKind kind, uint64_t key, StoreRecord *record);
bool store_find_in(StoreLayer layer, StoreKind kind, uint64_t key, StoreRecord *record);
// Fills record->size bytes. If the record is damaged, returns false, leaves any bytes there, and forgets the record.
bool store_read(const StoreRecord *record, void *destination);
// For those who read parts of a large record themselves, with pread. Returns the descriptor, or -1 if the record is
// damaged. The installed boot image is trusted as the VM's own library is; any other record is checked first.
int store_locate(const StoreRecord *record, size_t *offset);
// For a thread that the program does not wait for. Its reads are left out of the order that is read ahead.
void store_read_in_background(void);
// Finds and reads. Returns NULL, or bytes that the caller frees. `size` may be NULL.
void *store_load(StoreKind kind, uint64_t key, size_t *size);

// Whether additions are kept. If not, there is no point in preparing any.
bool store_is_writable(void);
// Copies the bytes, and writes them out in batches. They replace any record of the kind and key. Adding what the store
// has already writes nothing, and a run that adds nothing leaves the files alone.
void store_add(StoreKind kind, uint64_t key, const void *bytes, size_t size);
// The same for a record that tells of the JDK alone. If the installed boot image does not match this VM and JDK, such
// records make up a new one in the user's cache.
void store_add_for_library(StoreKind kind, uint64_t key, const void *bytes, size_t size);
// Whether this is a training run (-XX:+MakeBootImage), whose additions all go to the boot image.
bool store_is_making_boot_image(void);

typedef struct {
    uint64_t build;          // Tells this VM and JDK from all others.
    const char *program;     // Any text.
    const char *boot_image;  // Its path, or NULL for none.
    const char *directory;   // The user's cache, or NULL for none.
    size_t max_size;         // Of all the directory's files.
    bool is_read_only;
    bool makes_boot_image;
} StoreSettings;

// Until this is called, the store is empty and not writable.
void store_open(const StoreSettings *settings);
// Publishes the additions. Later ones are dropped.
void store_commit(void);
