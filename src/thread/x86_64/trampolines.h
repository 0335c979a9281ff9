// trampolines.h: how compiled code leaves for C and for the interpreter.
//
// Compiled code names a trampoline as [r15 + Thread.trampolines + 8 * n], and a C function by its index in
// runtime_functions, so that neither needs a relocation.
//
// A leaf function, which neither reaches a safepoint nor throws, needs no trampoline. It is called in the System V way
// through Thread.runtime_functions, and runs on the VM stack, where it may use 16 KB.
//
// The return address of every other call is a Site (code/site.h). When an exception is pending after such a call:
//  - ON_EXCEPTION_LAND continues at the landing pad with the frame's slots intact, the exception in rax and no longer
//    pending, and no other register but r15 and rsp defined;
//  - ON_EXCEPTION_DEOPTIMIZE, or any site of an invalidated frame, calls interpreter_hooks.deoptimize;
//  - ON_EXCEPTION_UNWIND releases the site's lock_count locks and pops the frame.
//
// An invalidated frame (thread/frame_iterator.h) is deoptimized as its call returns, as if it had then called
// TRAMPOLINE_DEOPTIMIZE from the same site: the result is among the saved registers, or in Thread.slow_path.
#pragma once

#include "thread/x86_64/calling_convention.h"

typedef enum Trampoline {
    // call. Calls runtime_functions[eax](thread, rsi, rdx, rcx, r8, r9), with xmm0 to xmm7, on the native stack. Keeps
    // no register, and returns the function's rax and xmm0 unless an exception is pending.
    TRAMPOLINE_RUNTIME_CALL,

    // call, followed by `test al, n`. The same for Thread.slow_path: result = runtime_functions[n](thread,
    // arguments...).
    // All registers but the flags are kept as SavedRegisters, which the site may name, so slow paths force no spills.
    TRAMPOLINE_SLOW_PATH,

    // call. Saves all registers and calls interpreter_hooks.deoptimize. Never returns.
    TRAMPOLINE_DEOPTIMIZE,

    // Throws the exception in rax, which is not null, from the site whose return address is on top of the stack: this
    // one after a call, or the caller's after a jmp with the frame popped and its locks released. Never returns.
    TRAMPOLINE_THROW,

    // jmp, from a prologue. Throws StackOverflowError in the caller, or polls and then calls Method.entry again.
    TRAMPOLINE_STACK_CHECK,

    // jmp, from a prologue. Interprets this call, whatever Method.entry is. This is the stub of uncompiled methods.
    TRAMPOLINE_INTERPRET,

    TRAMPOLINE_COUNT
} Trampoline;

extern const void *const trampoline_addresses[TRAMPOLINE_COUNT];

// The compiler fills this before it installs any code.
enum { RUNTIME_FUNCTION_CAPACITY = 256 };
extern const void *runtime_functions[RUNTIME_FUNCTION_CAPACITY];

// Return addresses that lead to no Code: of a compiled frame that the interpreter called, and of an invalidated one.
extern const char return_to_interpreter[], return_to_invalidated_frame[];
