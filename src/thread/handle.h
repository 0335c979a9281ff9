// handle.h: lets C code hold Java objects while the collector moves them.
//
// Invariants:
//  - Any MAY_THROW call may reach a safepoint, so every Object * held across it is stale.
//  - A Handle stays valid, and its slot in place, until the innermost enclosing scope or local frame ends.
//  - Only the owning thread touches its handles, while RUNNING, or a collector that has stopped that thread.
//  - Nothing here reaches a safepoint.
#pragma once

#include "thread/thread.h"

typedef struct Handle {
    Object **slot;  // Never NULL, even for a null object.
} Handle;

typedef struct HandleScope {
    Thread *thread;
    HandleCursor outer;
} HandleScope;

static inline HandleScope handle_scope_open(Thread *thread) {
    HandleScope scope = {thread, thread->handles};
    thread->handles.free = NULL;
    return scope;
}

static inline void handle_scope_close(HandleScope *scope) { scope->thread->handles = scope->outer; }

#define HANDLE_SCOPE(thread) \
    __attribute__((cleanup(handle_scope_close), unused)) HandleScope handle_scope = handle_scope_open(thread)

// Finds room when the current block is full.
Object **handle_find_slot(Thread *thread);

static inline Handle handle_new(Thread *thread, Object *object) {
    HandleCursor *cursor = &thread->handles;
    Object **slot = LIKELY(cursor->top != cursor->end) ? cursor->top++ : handle_find_slot(thread);
    *slot = object;
    return (Handle){slot};
}

static inline Object *handle_get(Handle handle) { return *handle.slot; }
static inline void handle_set(Handle handle, Object *object) { *handle.slot = object; }

// Drops the object, and lets the current scope use the slot again. The slot may also be a native method's argument.
void handle_delete(Thread *thread, Handle handle);

// Whether `slot` is a handle or a native method's argument in this thread.
bool handle_belongs_to(const Thread *thread, Object *const *slot);

// Scopes that do not follow C's blocks: JNI's PushLocalFrame and PopLocalFrame. Those that a native method leaves are
// popped when it returns. Popping when none was pushed does nothing.
void local_frame_push(Thread *thread);
void local_frame_pop(Thread *thread);

void handles_visit(Thread *thread, RootVisitor visit, void *context);
void handles_destroy(Thread *thread);
