// thread.h: everything that the VM keeps per thread, and the list of all threads.
//
// Invariants:
//  - A thread touches Java objects only while RUNNING. In any other state it counts as stopped, and others may read
//    its frames and move what they refer to.
//  - A Thread is made, attached and destroyed once. It is on the list from thread_attach to thread_detach.
//  - The list changes only under the lock that stopping the world also takes.
#pragma once

#include "base/vector.h"
#include "model/root_set.h"
#include "thread/x86_64/trampolines.h"

typedef struct Frame Frame;

typedef enum ThreadState {
    THREAD_RUNNING,    // In Java or VM code. It must poll.
    THREAD_IN_NATIVE,  // In a JNI function's caller, or in VM code that leaves the heap alone.
    THREAD_BLOCKED,    // Waiting for something within the VM.
} ThreadState;

// Reasons for a thread to leave its fast paths: the bits of Thread.requests.
enum {
    REQUEST_STOP = 1,
    REQUEST_ASYNC_EXCEPTION = 2,
    REQUEST_SUSPEND = 4,
    REQUEST_DEFERRED_THROW = 8,
    REQUEST_OBSERVE = 16,  // For as long as it is there, the thread is interpreted: see interpreter/observer.h.
};

// What stack_limit holds while there is a request: above every stack pointer, and odd, unlike any real limit.
#define STACK_LIMIT_POLL UINTPTR_MAX

// The objects that a thread has locked, oldest first: see thread/lock_stack.h.
typedef struct LockStack {
    Object **top;  // The first free entry.
    Object **end;
    Object **base;  // LOCK_REACH entries below it are NULL, so that fast paths need not test for the bottom.
} LockStack;

// Where a thread's next handle comes from: see thread/handle.h.
typedef struct HandleCursor {
    Object **top, **end;
    Object **free;  // The slots deleted in the innermost scope.
} HandleCursor;

// The arguments and the result of TRAMPOLINE_SLOW_PATH.
typedef struct SlowPathCall {
    Value arguments[3];
    Value result;
} SlowPathCall;

// A thread's part of the snapshot barrier: see heap/barrier.h.
typedef struct SnapshotLog {
    const void *entry;  // What compiled code calls to log an object; NULL while nothing is to be logged.
    Object **top, **end;
} SnapshotLog;

// A return address that lazy deoptimization has replaced.
typedef struct PatchedReturn {
    Value *slot;
    const void *original;
} PatchedReturn;

struct Thread {
    const void *jni_functions;  // First, so that a Thread * is a JNIEnv *.

    // What compiled code reads.
    uintptr_t stack_limit;  // Frames start above it; also the poll word.
    char *tlab_top, *tlab_end;
    uint8_t *card_table;  // Biased: the card of an address is card_table[address >> card shift].
    LockStack locks;
    Object *pending_exception;
    Object *java_thread;                        // The java.lang.Thread; NULL in the VM's own threads.
    const void *trampolines[TRAMPOLINE_COUNT];  // Here, so that a call to one takes a displacement of one byte.

    // The stacks: see thread/frame.h.
    Frame *top_frame;                 // The youngest frame that is not compiled.
    Value *compiled_top;              // Unless NULL, compiled frames lie on top_frame, and this is the last one's pc.
    SavedRegisters *saved_registers;  // That frame's registers, if its trampoline saved them.
    void *native_stack_pointer;       // Where C continues while the processor is on the VM stack.
    SlowPathCall slow_path;
    const void *const *runtime_functions;
    ArgumentRegisters argument_registers;  // Passed between the interpreter and compiled code.
    SnapshotLog snapshot;

    char *stack_base;                       // The VM stack's highest address.
    size_t stack_size;                      // What -Xss allows.
    uintptr_t stack_floor;                  // stack_limit when there is no request.
    char *native_stack_limit;               // Neither Java nor a native method is entered below this.
    VECTOR(PatchedReturn) patched_returns;  // The frames awaiting deoptimization, oldest first.
    VECTOR(Value) osr_buffer;

    HandleCursor handles;
    struct HandleBlock *first_handle_block;
    struct LocalFrame *local_frame;

    uint32_t state;       // ThreadState; a futex word.
    uint32_t requests;    // A futex word.
    bool awaits_release;  // Spares the stopper a system call for each idle thread.
    bool is_stopped_alone;
    Object *async_exception;                 // What REQUEST_ASYNC_EXCEPTION throws.
    bool (*deferred_throw)(Thread *thread);  // What REQUEST_DEFERRED_THROW calls.

    // The heap's.
    char *tlab_start, *tlab_limit;  // tlab_end falls short of the limit only for heap/sampling.h.
    uint64_t sample_point;
    uint32_t sample_interval;
    uint64_t allocated_bytes;  // In retired buffers and outside any.
    uint32_t critical_depth;   // JNI critical regions entered.

    // Blocking. The first three are futex words.
    uint32_t park_permit, sleep_signal, wait_signal;
    Object *blocked_on;                 // The monitor that it waits to enter.
    Object *waiting_on;                 // The monitor in whose wait set it is.
    uint32_t jni_lock_count;            // The entries into monitors that it has made through JNI, and not yet left.
    const struct Class *awaited_class;  // Which another thread is initializing.

    struct WaitStatistics {
        uint64_t count;
        int64_t nanoseconds, since;  // `since` is 0 unless a wait is being timed.
    } blocking, waiting;             // For a monitor's lock; in sleep, park and Object.wait.

    // For debuggers, and NULL without one.
    struct FrameEdits *frame_edits;
    struct Observation *observation;
    struct AgentThread *agent_thread;

    Thread *next, **link;  // In the list; `link` is the pointer that leads here.
    int64_t start_time;    // When it got its object, by the monotonic clock.
    int32_t os_id;
    bool is_daemon;
    bool is_attached_by_jni;
    const char *name;  // Of one of the VM's own threads.
};

// The JNI function table and the card table that each new Thread starts with.
extern const void *thread_initial_jni_functions;
extern uint8_t *thread_initial_card_table;

extern __thread Thread *this_thread __attribute__((tls_model("initial-exec")));

// NULL if the calling thread is not attached.
static inline Thread *current_thread(void) { return this_thread; }

// May be called on any thread. A `stack_size` of 0 makes a thread that can run no Java. NULL if memory cannot be had.
Thread *thread_create(size_t stack_size);

// Makes `thread` the calling OS thread's, puts it on the list, and leaves it RUNNING. Until then, nothing in it is a
// root, so it must refer to no object.
void thread_attach(Thread *thread);

// Takes the calling thread, which is RUNNING and has retired its TLAB, off the list. May reach a safepoint.
void thread_detach(Thread *thread);

// Frees a thread that is not on the list.
void thread_destroy(Thread *thread);

// The list, oldest first. To read it, hold its lock or stop the world.
extern Thread *first_thread;
#define FOR_EACH_THREAD(thread) for (Thread *thread = first_thread; thread; thread = thread->next)

// Keeps threads from joining, leaving and being stopped. Locking may reach a safepoint; the holder never stops for
// one, and may itself stop threads. `self` is NULL in a thread that is not attached. It nests.
void thread_list_lock(Thread *self);
void thread_list_unlock(void);

// Visits every slot of a stopped thread that holds an object, once: frames, handles, locks and fields.
void thread_visit_roots(Thread *thread, RootVisitor visit, void *context);

// Visits each loader that the thread's frames need: those of their methods, and all that their compiled code refers to.
void thread_visit_loaders(Thread *thread, void (*visit)(Loader *loader));

static inline bool has_pending_exception(const Thread *thread) { return thread->pending_exception != NULL; }

// Whether the calling thread is too deep in its native stack to enter Java or a native method.
static inline bool native_stack_is_exhausted(const Thread *thread) {
    return (char *)__builtin_frame_address(0) < thread->native_stack_limit;
}

// Raises or withdraws a request, and keeps stack_limit in step. Any thread may call these.
void thread_add_request(Thread *thread, uint32_t request);
void thread_remove_request(Thread *thread, uint32_t request);
