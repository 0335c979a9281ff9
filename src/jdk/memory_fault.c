#include "jdk/memory_fault.h"

#include "code/code_cache.h"
#include "os/fault_guard.h"
#include "os/x86_64/signal_context.h"
#include "runtime/exceptions.h"
#include "thread/safepoint.h"

bool throw_memory_fault(Thread *thread) {
    return throw_new(thread, INTERNAL_ERROR, "a fault occurred in a recent unsafe memory access operation");
}

typedef struct {
    VmNative function;
    Thread *thread;
    Value *locals, *result;
    bool has_succeeded;
} GuardedCall;

static void make_call(void *context) {
    GuardedCall *call = context;
    call->has_succeeded = call->function(call->thread, call->locals, call->result);
}

bool call_guarding_faults(VmNative access, Thread *thread, Value *locals, Value *result) {
    GuardedCall call = {access, thread, locals, result, false};
    return run_guarding_faults(make_call, &call) ? call.has_succeeded : throw_memory_fault(thread);
}

bool memory_fault_recover(ucontext_t *context) {
    abandon_guarded_run();
    if (!code_cache_contains(signal_context_pc(context))) return false;
    signal_context_skip_access(context);
    thread_defer_throw(current_thread(), throw_memory_fault);
    return true;
}
