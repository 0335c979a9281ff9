// buffer_checksums.c: CRC-32 and Adler-32 of a direct buffer, which may be a truncated mapping. libzip's own functions
// do the work, under a guard that they would not have if they were called through JNI.
#include "jdk/memory_fault.h"

#include "base/memory.h"
#include "os/fault_guard.h"
#include "os/library.h"
#include "runtime/exceptions.h"
#include "runtime/properties.h"
#include "thread/safepoint.h"

// How much is summed between safepoints.
enum { PIECE_SIZE = 256 * 1024 };

// Neither uses its JNIEnv or its class.
typedef int32_t (*Update)(void *environment, void *class, int32_t sum, int64_t address, int32_t start, int32_t count);

typedef struct {
    const char *symbol;
    Update update;  // Once it has been looked up.
} Checksum;

typedef struct {
    Update update;
    int64_t address;
    int32_t sum, count;
} Piece;

static Update find_update(Checksum *checksum) {
    Update update = LOAD_RELAXED(&checksum->update);
    if (update) return update;
    AUTO_FREE char *path = jdk_library_path("libzip.so");
    void *libzip = os_library_open(path);
    if (libzip) STORE_RELAXED(&checksum->update, update = (Update)os_library_symbol(libzip, checksum->symbol));
    return update;
}

static void add_piece(void *context) {
    Piece *piece = context;
    piece->sum = piece->update(NULL, NULL, piece->sum, piece->address, 0, piece->count);
}

// The arguments are the sum so far, an address, and the start and size of a range there.
MAY_THROW static bool update_from_buffer(Thread *thread, Checksum *checksum, Value *locals, Value *result) {
    Piece piece = {
        .update = find_update(checksum), .sum = ARGUMENT(0).i, .address = WIDE_ARGUMENT(1).j + ARGUMENT(3).i};
    if (!piece.update) return throw_new(thread, UNSATISFIED_LINK_ERROR, "%s", checksum->symbol);
    for (int32_t left = ARGUMENT(4).i; left > 0; left -= piece.count, piece.address += piece.count) {
        piece.count = MINIMUM(left, PIECE_SIZE);
        if (!run_guarding_faults(add_piece, &piece)) return throw_memory_fault(thread);
        safepoint_poll(thread);
    }
    result->i = piece.sum;
    return true;
}

static bool update_crc32(Thread *thread, Value *locals, Value *result) {
    static Checksum crc32 = {.symbol = "Java_java_util_zip_CRC32_updateByteBuffer0"};
    return update_from_buffer(thread, &crc32, locals, result);
}

static bool update_adler32(Thread *thread, Value *locals, Value *result) {
    static Checksum adler32 = {.symbol = "Java_java_util_zip_Adler32_updateByteBuffer"};
    return update_from_buffer(thread, &adler32, locals, result);
}

VM_NATIVES(crc32, "java/util/zip/CRC32", {"updateByteBuffer0", "(IJII)I", update_crc32});
VM_NATIVES(adler32, "java/util/zip/Adler32", {"updateByteBuffer", "(IJII)I", update_adler32});
