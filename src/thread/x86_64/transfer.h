// transfer.h: how the interpreter runs compiled code.
//
// A transfer moves the processor to the VM stack, and ends when compiled code next needs the interpreter, for whatever
// reason. It is made of jumps, so the only calls and returns are Java's own, and the processor predicts every return.
#pragma once

#include "thread/thread.h"
#include "thread/x86_64/thread_offsets.h"

// Except after EXIT_RETURN, Thread.compiled_top is set, and so is Thread.saved_registers if they were saved.
typedef struct Exit {
    // EXIT_RETURN       the method that the interpreter called has returned `result` or `float_result`
    // EXIT_CALL         `method` is to be interpreted, with Thread.argument_registers
    // EXIT_STACK_CHECK  the same, but its compiled prologue has run into Thread.stack_limit
    // EXIT_THROW        an exception is pending
    // EXIT_DEOPTIMIZE   the top frame is to be deoptimized
    uint32_t reason;
    Method *method;
    Value result, float_result;
} Exit;

// The stubs take the stack pointer in rsi and the target in rdx. The 128 bytes are the red zone.
#define TRANSFER(stub, thread, stack_pointer, target, method, value)                                             \
    ({                                                                                                           \
        register Thread *thread_ __asm__("r15") = (thread);                                                      \
        uint64_t rax_ = (value).bits, rbx_ = (uintptr_t)(method), rcx_, rdx_ = (uintptr_t)(target);              \
        Value *rsi_ = (stack_pointer);                                                                           \
        __asm__ volatile("lea -128(%%rsp), %%rsp\n\t"                                                            \
                         "push %%rbp\n\t"                                                                        \
                         "lea 1f(%%rip), %%rcx\n\t"                                                              \
                         "jmp " #stub "\n"                                                                       \
                         "1:\n\t"                                                                                \
                         "pop %%rbp\n\t"                                                                         \
                         "lea 128(%%rsp), %%rsp"                                                                 \
                         : "+a"(rax_), "+b"(rbx_), "=c"(rcx_), "+d"(rdx_), "+S"(rsi_)                            \
                         : "r"(thread_)                                                                          \
                         : "rdi", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "xmm0", "xmm1", "xmm2", "xmm3", \
                           "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13",   \
                           "xmm14", "xmm15", "cc", "memory");                                                    \
        (Exit){(uint32_t)rcx_, low_pointer((LowAddress)rbx_), {.bits = rax_}, {.bits = rdx_}};                   \
    })

// Calls `entry` with Thread.argument_registers. Any further arguments lie from `stack_pointer` up.
static ALWAYS_INLINE Exit transfer_call(Thread *thread, Value *stack_pointer, const void *entry, Method *method) {
    return TRANSFER(enter_by_call, thread, stack_pointer, entry, method, (Value){0});
}

// Jumps to `target` with Thread.argument_registers, and `value` in the result register.
static ALWAYS_INLINE Exit transfer_jump(Thread *thread, Value *stack_pointer, const void *target, Method *method,
                                        Value value) {
    return TRANSFER(enter_by_jump, thread, stack_pointer, target, method, value);
}

// Returns `result`, of any type, to the address in `return_slot`.
static ALWAYS_INLINE Exit transfer_return(Thread *thread, Value *return_slot, Value result) {
    return TRANSFER(enter_by_return, thread, return_slot, NULL, NULL, result);
}
