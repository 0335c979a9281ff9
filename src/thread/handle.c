// handle.c: handles lie in a chain of blocks, which is in use up to the cursor and kept for reuse beyond it.
//
// A deleted slot holds the next of its scope's deleted slots, tagged so that it is no object.
#include "thread/handle.h"

enum { SLOTS_PER_BLOCK = 62, DELETED_TAG = 1 };

typedef struct HandleBlock {
    Object *slots[SLOTS_PER_BLOCK];
    struct HandleBlock *next;
} HandleBlock;

typedef struct LocalFrame {
    HandleScope scope;
    struct LocalFrame *outer;
} LocalFrame;

// NULL before the first handle of the outermost scope.
static HandleBlock *current_block(const Thread *thread) {
    return thread->handles.end ? (HandleBlock *)(thread->handles.end - SLOTS_PER_BLOCK) : NULL;
}

static HandleBlock *next_used_block(const Thread *thread, const HandleBlock *block) {
    if (block == current_block(thread)) return NULL;
    return block ? block->next : thread->first_handle_block;
}

static Object *const *used_end(const Thread *thread, const HandleBlock *block) {
    return block == current_block(thread) ? thread->handles.top : block->slots + SLOTS_PER_BLOCK;
}

static bool is_deleted(Object *const *slot) { return (uintptr_t)*slot & DELETED_TAG; }

static bool is_on_vm_stack(const Thread *thread, const void *address) {
    return (const char *)address < thread->stack_base && (uintptr_t)address >= (uintptr_t)thread->top_frame &&
           thread->top_frame;
}

Object **handle_find_slot(Thread *thread) {
    HandleCursor *cursor = &thread->handles;
    if (cursor->free) {
        Object **slot = cursor->free;
        cursor->free = (Object **)((uintptr_t)*slot - DELETED_TAG);
        return slot;
    }
    HandleBlock *full = current_block(thread);
    HandleBlock **link = full ? &full->next : &thread->first_handle_block;
    if (!*link) *link = checked_calloc(1, sizeof **link);
    cursor->top = (*link)->slots;
    cursor->end = cursor->top + SLOTS_PER_BLOCK;
    return cursor->top++;
}

void handle_delete(Thread *thread, Handle handle) {
    if (is_on_vm_stack(thread, handle.slot)) {
        *handle.slot = NULL;
    } else if (!is_deleted(handle.slot)) {
        *handle.slot = (Object *)((uintptr_t)thread->handles.free + DELETED_TAG);
        thread->handles.free = handle.slot;
    }
}

bool handle_belongs_to(const Thread *thread, Object *const *slot) {
    for (HandleBlock *block = NULL; (block = next_used_block(thread, block));)
        if (slot >= block->slots && slot < used_end(thread, block)) return !is_deleted(slot);
    return is_on_vm_stack(thread, slot);
}

void local_frame_push(Thread *thread) {
    LocalFrame *frame = checked_malloc(sizeof *frame);
    *frame = (LocalFrame){handle_scope_open(thread), thread->local_frame};
    thread->local_frame = frame;
}

void local_frame_pop(Thread *thread) {
    LocalFrame *frame = thread->local_frame;
    if (!frame) return;
    handle_scope_close(&frame->scope);
    thread->local_frame = frame->outer;
    free(frame);
}

void handles_visit(Thread *thread, RootVisitor visit, void *context) {
    for (HandleBlock *block = NULL; (block = next_used_block(thread, block));)
        for (Object **slot = block->slots; slot != used_end(thread, block); slot++)
            if (*slot && !is_deleted(slot)) visit(slot, context);
}

void handles_destroy(Thread *thread) {
    while (thread->local_frame) local_frame_pop(thread);
    for (HandleBlock *block = thread->first_handle_block, *next; block; block = next) {
        next = block->next;
        free(block);
    }
}
