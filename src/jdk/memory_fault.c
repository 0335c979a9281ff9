#include "jdk/memory_fault.h"

#include "code/code_cache.h"
#include "os/x86_64/signal_context.h"
#include "runtime/exceptions.h"
#include "thread/safepoint.h"

#include <setjmp.h>

static __thread sigjmp_buf *volatile recovery;

static bool throw_memory_fault(Thread *thread) {
    return throw_new(thread, INTERNAL_ERROR, "a fault occurred in a recent unsafe memory access operation");
}

bool call_guarding_faults(VmNative access, Thread *thread, Value *locals, Value *result) {
    sigjmp_buf here;
    // The handler blocks no signal, so there is no mask to restore.
    if (sigsetjmp(here, false)) {
        recovery = NULL;
        return throw_memory_fault(thread);
    }
    recovery = &here;
    bool succeeded = access(thread, locals, result);
    recovery = NULL;
    return succeeded;
}

bool memory_fault_recover(ucontext_t *context) {
    if (recovery) siglongjmp(*recovery, 1);
    if (!code_cache_contains(signal_context_pc(context))) return false;
    signal_context_skip_access(context);
    thread_defer_throw(current_thread(), throw_memory_fault);
    return true;
}
