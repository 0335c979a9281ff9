// thread.c: makes threads, and keeps the list of them.
#include "thread/thread.h"

#include <pthread.h>
#include <unistd.h>

#include "os/overflow_guard.h"
#include "os/virtual_memory.h"
#include "thread/handle.h"
#include "thread/lock_stack.h"
#include "thread/safepoint.h"
#include "thread/vm_stack.h"

// The JDK's natives put buffers of up to 64 KB on the stack.
#define NATIVE_HEADROOM (96 * KB)

const void *thread_initial_jni_functions;
uint8_t *thread_initial_card_table;
__thread Thread *this_thread;
Thread *first_thread;

static struct {
    Mutex mutex;
    const void *owner;  // The address of its this_thread, which even a thread that is not attached has.
    uint32_t depth;
    Thread **end;
} list = {.end = &first_thread};

void thread_list_lock(Thread *self) {
    if (LOAD_RELAXED(&list.owner) != &this_thread) {
        if (self && self->state == THREAD_RUNNING)
            mutex_lock_blocked(self, &list.mutex);
        else
            mutex_lock(&list.mutex);
        STORE_RELAXED(&list.owner, &this_thread);
    }
    list.depth++;
}

void thread_list_unlock(void) {
    if (--list.depth > 0) return;
    STORE_RELAXED(&list.owner, NULL);
    mutex_unlock(&list.mutex);
}

static bool allocate_stack(Thread *thread, size_t size) {
    size = align_up(size, OS_PAGE_SIZE);
    char *floor = vm_stack_allocate(size);
    if (!floor) return false;
    thread->stack_size = size;
    thread->stack_base = floor + size;
    thread->stack_limit = thread->stack_floor = (uintptr_t)floor;
    return true;
}

Thread *thread_create(size_t stack_size) {
    Thread *thread = calloc(1, sizeof *thread);
    if (!thread) return NULL;
    if (stack_size && !allocate_stack(thread, stack_size)) {
        free(thread);
        return NULL;
    }
    thread->state = THREAD_BLOCKED;
    thread->jni_functions = thread_initial_jni_functions;
    thread->card_table = thread_initial_card_table;
    thread->runtime_functions = runtime_functions;
    memcpy(thread->trampolines, trampoline_addresses, sizeof thread->trampolines);
    lock_stack_initialize(&thread->locks);
    return thread;
}

void thread_destroy(Thread *thread) {
    if (thread->stack_base) vm_stack_free(thread->stack_base - thread->stack_size, thread->stack_size);
    lock_stack_destroy(&thread->locks);
    handles_destroy(thread);
    VECTOR_FREE(&thread->patched_returns);
    VECTOR_FREE(&thread->osr_buffer);
    free(thread);
}

static void find_native_stack(Thread *thread) {
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) return;
    void *end;
    size_t size, guard_size;
    if (pthread_attr_getstack(&attributes, &end, &size) == 0 &&
        pthread_attr_getguardsize(&attributes, &guard_size) == 0) {
        thread->native_stack_limit = (char *)end + MINIMUM(NATIVE_HEADROOM, size / 2);
        // The launcher makes the main thread without a guard page. The kernel guards a process's first thread.
        bool is_guarded = guard_size || thread->os_id == getpid();
        os_guard_overflow(signal_stack_beneath(thread->stack_base - thread->stack_size), SIGNAL_STACK_SIZE,
                          is_guarded ? NULL : end);
    }
    pthread_attr_destroy(&attributes);
}

void thread_attach(Thread *thread) {
    thread->os_id = gettid();
    if (thread->stack_size) find_native_stack(thread);
    this_thread = thread;

    // Nobody is being stopped while the lock is ours.
    thread_list_lock(NULL);
    *(thread->link = list.end) = thread;
    list.end = &thread->next;
    thread->state = THREAD_RUNNING;
    thread_list_unlock();
}

void thread_detach(Thread *thread) {
    thread_list_lock(thread);
    *thread->link = thread->next;
    if (thread->next)
        thread->next->link = thread->link;
    else
        list.end = thread->link;
    thread->state = THREAD_BLOCKED;
    thread_list_unlock();
    this_thread = NULL;
    os_unguard_overflow();
}

static uintptr_t wanted_stack_limit(const Thread *thread) {
    return __atomic_load_n(&thread->requests, __ATOMIC_SEQ_CST) ? STACK_LIMIT_POLL : thread->stack_floor;
}

// Whoever changes the requests runs this afterwards. It repeats until what it stored is still right after
// the store, so the last store of all is right.
static void refresh_stack_limit(Thread *thread) {
    uintptr_t limit;
    do {
        limit = wanted_stack_limit(thread);
        __atomic_store_n(&thread->stack_limit, limit, __ATOMIC_SEQ_CST);
    } while (limit != wanted_stack_limit(thread));
}

void thread_add_request(Thread *thread, uint32_t request) {
    __atomic_fetch_or(&thread->requests, request, __ATOMIC_SEQ_CST);
    refresh_stack_limit(thread);
}

void thread_remove_request(Thread *thread, uint32_t request) {
    __atomic_fetch_and(&thread->requests, ~request, __ATOMIC_SEQ_CST);
    refresh_stack_limit(thread);
}
