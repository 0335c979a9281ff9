#include "compiler/x86_64/null_faults.h"

#include "code/code_cache.h"
#include "code/site.h"
#include "os/x86_64/signal_context.h"
#include "thread/x86_64/trampolines.h"

static struct sigaction earlier;

static bool is_null_check(const siginfo_t *info, const char *pc) {
    return info->si_code > 0 && (uintptr_t)info->si_addr < NULL_PAGE_SIZE && code_cache_contains(pc) &&
           code_has_site(code_at(pc), pc + FAULT_SITE_OFFSET);
}

// The signal's own frame lies beyond the red zone, so there is room for a return address.
static void continue_as_if_called(ucontext_t *context, const void *target, const void *return_address) {
    greg_t *registers = context->uc_mcontext.gregs;
    registers[REG_RSP] -= (greg_t)sizeof return_address;
    *(const void **)registers[REG_RSP] = return_address;
    registers[REG_RIP] = (greg_t)target;
}

static void on_fault(int number, siginfo_t *info, void *context) {
    const char *pc = signal_context_pc(context);
    if (is_null_check(info, pc)) {
        continue_as_if_called(context, trampoline_addresses[TRAMPOLINE_DEOPTIMIZE], pc + FAULT_SITE_OFFSET);
    } else if (earlier.sa_flags & SA_SIGINFO) {
        earlier.sa_sigaction(number, info, context);
    } else if (earlier.sa_handler != SIG_DFL && earlier.sa_handler != SIG_IGN) {
        earlier.sa_handler(number);
    } else {
        sigaction(number, &earlier, NULL);
        (void)raise(number);
    }
}

void catch_null_faults(void) {
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_NODEFER | SA_ONSTACK};
    sigaction(SIGSEGV, &action, &earlier);
}
