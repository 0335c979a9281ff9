// scoped_memory.c: closing a memory scope that other threads may be using.
//
// The library has already marked the scope as closing, so only an access that is past its check can still touch the
// memory. Such an access lies in a @Scoped method that has the scope among its locals.
#include "jdk/natives.h"
#include "thread/frame_iterator.h"
#include "thread/safepoint.h"

// Scoped methods call little, so they are always near the top.
enum { FRAMES_SEARCHED = 10 };

typedef struct Closing {
    Thread *self;
    Handle scope;
    bool is_in_use;
} Closing;

static bool frame_uses(const JavaFrame *frame, const Object *scope) {
    if (!frame->method->info || !(frame->method->info->flags & ANNOTATED_SCOPED)) return false;
    for (uint32_t index = 0; index < java_frame_local_count(frame); index++) {
        Slot local = java_frame_local(frame, index);
        if (local.kind == SLOT_REFERENCE && local.value.ref == scope) return true;
    }
    return false;
}

static void find_users(void *context) {
    Closing *closing = context;
    FOR_EACH_THREAD(target) {
        JavaFrame frame = java_frame_top(target);
        if (target == closing->self || !frame.method) continue;
        // Compiled code may have moved the check out of the loop that it is in.
        if (frame.physical.kind == FRAME_COMPILED) compiled_frame_invalidate(&frame.physical);
        for (int depth = 0; frame.method && depth < FRAMES_SEARCHED; depth++, java_frame_next(&frame))
            closing->is_in_use |= frame_uses(&frame, handle_get(closing->scope));
    }
}

static bool close_scope(Thread *thread, Value *locals, Value *result) {
    Closing closing = {thread, HANDLE_ARGUMENT(1), false};
    stop_the_world(thread, find_users, &closing);
    result->i = !closing.is_in_use;
    return true;
}

// clang-format off
VM_NATIVES(scoped_memory, "jdk/internal/misc/ScopedMemoryAccess",
    {"registerNatives", NULL, native_does_nothing},
    {"closeScope0", NULL, close_scope});
// clang-format on
