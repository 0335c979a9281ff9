#include "runtime/reserved_stack.h"

#include "model/method.h"
#include "thread/frame_iterator.h"

// A small part of the headroom that lies beyond each stack's limit.
#define RESERVED_SIZE (16 * KB)

// Critical sections are shallow, and an ordinary overflow should not pay for a walk of the whole stack.
enum { DEEPEST_CRITICAL_SECTION = 64 };

bool may_use_reserved_stack(Thread *thread, uintptr_t address) {
    if (address < thread->stack_floor - RESERVED_SIZE) return false;
    JavaFrame frame = java_frame_top(thread);
    for (int depth = 0; frame.method && depth < DEEPEST_CRITICAL_SECTION; depth++, java_frame_next(&frame))
        if (frame.method->info && (frame.method->info->flags & ANNOTATED_RESERVED_STACK_ACCESS)) return true;
    return false;
}
