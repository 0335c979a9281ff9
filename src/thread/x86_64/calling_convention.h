// calling_convention.h: how compiled Java methods call one another on x86-64.
//
//  - r15 is the Thread, and rsp points into its VM stack. Every other register is the caller's to save.
//  - A call is `call [rbx + Method.entry]` with the callee's Method in ebx. Nothing is patched: the entry is compiled
//    code, or the stub that enters the interpreter, which also serves native methods, abstract ones and linkers.
//  - Integer and reference arguments go in rsi, rdx, rcx, r8, r9 and rdi, and floating ones in xmm0 to xmm7. The rest
//    go, in order, in 8-byte slots from [rsp] up. The caller pops them, so dropping a trailing argument is free. They
//    are not roots: the callee copies them out before its first safepoint.
//  - The result is in rax or xmm0. Values narrower than an int are extended to 32 bits; the upper half of an int is
//    undefined. References are plain addresses.
//  - rsp is 16-aligned at every call, so Code.frame_size is 8 more than a multiple of 16. It does not change within the
//    method, and is at most MAX_COMPILED_FRAME_SIZE.
//  - The upper halves of the vector registers are clear at every call.
//
// A prologue checks the stack and polls at once, before it makes its frame, and so needs no stack map:
//
//         cmp  rsp, [r15 + Thread.stack_limit]
//         jb   slow
//         sub  rsp, frame_size
//         ...
//     slow:
//         jmp  [r15 + TRAMPOLINE_STACK_CHECK]     ; with ebx and the arguments as they were
//
// A loop polls with the same comparison, and a slow path to safepoint_poll_java.
// Code that is entered in a loop has no check: it is called with one argument, a buffer in which local i is
// element i. The buffer is no root, so the code empties it before its first safepoint. The frame's locks stay where
// they are on the lock stack.
#pragma once

#include "model/object.h"

// In the processor's numbering.
typedef enum Register { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15 } Register;

enum {
    REGISTER_COUNT = 16,
    FLOAT_REGISTER_COUNT = 16,
    INTEGER_ARGUMENT_COUNT = 6,
    FLOAT_ARGUMENT_COUNT = 8,
    STACK_ALIGNMENT = 16,
    MAX_COMPILED_FRAME_SIZE = 32 * 1024,
};

#define THREAD_REGISTER R15
#define METHOD_REGISTER RBX
#define RESULT_REGISTER RAX
#define INTEGER_ARGUMENT_REGISTERS \
    { RSI, RDX, RCX, R8, R9, RDI }

// The registers of a call, in the order of the arguments.
typedef struct ArgumentRegisters {
    Value integers[INTEGER_ARGUMENT_COUNT];
    Value floats[FLOAT_ARGUMENT_COUNT];
} ArgumentRegisters;

// All registers of a compiled frame. Only the low 8 bytes of a vector register are kept.
typedef struct SavedRegisters {
    Value general[REGISTER_COUNT];
    Value floats[FLOAT_REGISTER_COUNT];
} SavedRegisters;
