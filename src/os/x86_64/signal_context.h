// signal_context.h: the registers of a thread that a signal has interrupted.
#pragma once

#include "base/common.h"

#include <signal.h>
#include <stdio.h>

static inline void *signal_context_pc(const ucontext_t *context) { return (void *)context->uc_mcontext.gregs[REG_RIP]; }

static inline void *signal_context_sp(const ucontext_t *context) { return (void *)context->uc_mcontext.gregs[REG_RSP]; }

// Steps over the instruction, which addresses memory through a ModRM byte. If it loads an integer, it yields zero.
void signal_context_skip_access(ucontext_t *context);

static inline void signal_context_print(int descriptor, const ucontext_t *context) {
    // In the order of REG_R8 to REG_RIP.
    static const char *const names[] = {"r8",  "r9",  "r10", "r11", "r12", "r13", "r14", "r15", "rdi",
                                        "rsi", "rbp", "rbx", "rdx", "rax", "rcx", "rsp", "rip"};
    for (int index = REG_R8; index <= REG_RIP; index++)
        dprintf(descriptor, "%4s=%016llx%s", names[index], context->uc_mcontext.gregs[index],
                index % 4 == 3 || index == REG_RIP ? "\n" : " ");
}
