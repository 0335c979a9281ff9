// invisible_heap.c: the natives of cezve.InvisibleHeap.
#include "heap/invisible/invisible.h"
#include "jdk/natives.h"
#include "runtime/exceptions.h"

typedef TransferOutcome Transfer(Thread *thread, Handle object, size_t *bytes);

MAY_THROW static bool call(Transfer *transfer, const char *lack, Thread *thread, Value *locals, Value *result) {
    size_t bytes = 0;
    switch (transfer(thread, HANDLE_ARGUMENT(0), &bytes)) {
    case TRANSFER_HAS_NO_ROOM: return throw_out_of_memory(thread, lack);
    case TRANSFER_IS_BARRED: return throw_new(thread, ILLEGAL_STATE_EXCEPTION, "in a JNI critical region");
    default: result->j = (int64_t)bytes; return true;
    }
}

static bool hide(Thread *thread, Value *locals, Value *result) {
    return call(invisible_hide, "Invisible heap space", thread, locals, result);
}

static bool reveal(Thread *thread, Value *locals, Value *result) {
    return call(invisible_reveal, "Java heap space", thread, locals, result);
}

static bool contains(UNUSED Thread *thread, Value *locals, Value *result) {
    result->i = is_invisible(ARGUMENT(0).ref);
    return true;
}

static bool used(UNUSED Thread *thread, UNUSED Value *locals, Value *result) {
    result->j = (int64_t)invisible_used();
    return true;
}

// clang-format off
VM_NATIVES(invisible_heap, "cezve/InvisibleHeap",
    {"hide0", NULL, hide},
    {"reveal0", NULL, reveal},
    {"contains0", NULL, contains},
    {"usedBytes0", NULL, used});
// clang-format on
