#include "os/overflow_guard.h"

#include "os/virtual_memory.h"

#include <signal.h>
#include <sys/mman.h>

static __thread void *guard_page;
static __thread bool owns_signal_stack;

void os_guard_overflow(void *signal_stack, size_t size, void *unguarded_page) {
    // Compiled code tests for null by faulting, and a host may attach a thread that blocks every signal.
    sigset_t faults;
    sigemptyset(&faults);
    sigaddset(&faults, SIGSEGV);
    sigaddset(&faults, SIGBUS);
    pthread_sigmask(SIG_UNBLOCK, &faults, NULL);

    stack_t earlier;
    if (sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = size}, &earlier) == 0) {
        owns_signal_stack = earlier.ss_flags & SS_DISABLE;
        if (!owns_signal_stack) sigaltstack(&earlier, NULL);
    }
    if (unguarded_page && mprotect(unguarded_page, OS_PAGE_SIZE, PROT_NONE) == 0) guard_page = unguarded_page;
}

void os_unguard_overflow(void) {
    if (owns_signal_stack) sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    if (guard_page) mprotect(guard_page, OS_PAGE_SIZE, PROT_READ | PROT_WRITE);
    owns_signal_stack = false;
    guard_page = NULL;
}
