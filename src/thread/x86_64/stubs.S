// stubs.S: every switch between a thread's two stacks. trampolines.h and transfer.h give the contracts.
//
// While the processor is on the VM stack, Thread.native_stack_pointer is 16-aligned and points at the interpreter's own
// stack pointer, followed by the address at which it continues. Thread.compiled_top and Thread.saved_registers are
// NULL, and a stub that sets them clears them before it goes back.
#include "thread/x86_64/thread_offsets.h"

        .intel_syntax noprefix
        .text

.macro STUB name
        .globl \name
        .hidden \name
        .type \name, @function
        .p2align 4
\name:
.endm

.macro LEAVE_NATIVE_STACK
        mov     rdi, rsp
        and     rsp, -16
        push    rcx
        push    rdi
        mov     [r15 + THREAD_NATIVE_STACK_POINTER], rsp
        mov     rsp, rsi
.endm

.macro EXIT reason
        mov     rsi, [r15 + THREAD_NATIVE_STACK_POINTER]
        mov     rdi, [rsi + 8]
        mov     ecx, \reason
        mov     rsp, [rsi]
        jmp     rdi
.endm

.macro LOAD_ARGUMENTS
        .set position, 0
        .irp register, rsi, rdx, rcx, r8, r9, rdi
        mov     \register, [r15 + THREAD_INTEGER_ARGUMENTS + 8 * position]
        .set position, position + 1
        .endr
        .irp number, 0, 1, 2, 3, 4, 5, 6, 7
        movsd   xmm\number, qword ptr [r15 + THREAD_FLOAT_ARGUMENTS + 8 * \number]
        .endr
.endm

.macro STORE_ARGUMENTS
        .set position, 0
        .irp register, rsi, rdx, rcx, r8, r9, rdi
        mov     [r15 + THREAD_INTEGER_ARGUMENTS + 8 * position], \register
        .set position, position + 1
        .endr
        .irp number, 0, 1, 2, 3, 4, 5, 6, 7
        movsd   qword ptr [r15 + THREAD_FLOAT_ARGUMENTS + 8 * \number], xmm\number
        .endr
.endm

// Leaves the SavedRegisters just below the return address.
.macro SAVE_REGISTERS
        mov     [r15 + THREAD_COMPILED_TOP], rsp
        sub     rsp, SAVED_REGISTERS_SIZE
        .set position, 0
        .irp register, rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15
        mov     [rsp + 8 * position], \register
        .set position, position + 1
        .endr
        .irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
        movsd   qword ptr [rsp + SAVED_FLOATS + 8 * \number], xmm\number
        .endr
        mov     [r15 + THREAD_SAVED_REGISTERS], rsp
.endm

.macro RESTORE_REGISTERS
        .set position, 0
        .irp register, rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14
        .ifnc \register, rsp
        mov     \register, [rsp + 8 * position]
        .endif
        .set position, position + 1
        .endr
        .irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
        movsd   xmm\number, qword ptr [rsp + SAVED_FLOATS + 8 * \number]
        .endr
        add     rsp, SAVED_REGISTERS_SIZE
.endm

// Calls runtime_functions[eax] on the native stack, and stays there. Leaves if it has thrown.
.macro CALL_RUNTIME
        mov     rsp, [r15 + THREAD_NATIVE_STACK_POINTER]
        mov     r10, [r15 + THREAD_RUNTIME_FUNCTIONS]
        mov     rdi, r15
        call    [r10 + 8 * rax]
        cmp     qword ptr [r15 + THREAD_PENDING_EXCEPTION], 0
        jne     exit_throwing
.endm

// ---- From the interpreter to compiled code ----

STUB enter_by_call
        LEAVE_NATIVE_STACK
        mov     r10, rdx
        LOAD_ARGUMENTS
        call    r10
        .globl  return_to_interpreter
        .hidden return_to_interpreter
return_to_interpreter:
        movq    rdx, xmm0
        EXIT    EXIT_RETURN

STUB enter_by_jump
        LEAVE_NATIVE_STACK
        mov     r10, rdx
        LOAD_ARGUMENTS
        jmp     r10

STUB enter_by_return
        LEAVE_NATIVE_STACK
        movq    xmm0, rax
        ret

// ---- From compiled code to the interpreter ----

STUB interpreter_entry
        STORE_ARGUMENTS
        mov     [r15 + THREAD_COMPILED_TOP], rsp
        EXIT    EXIT_CALL

STUB trampoline_stack_check
        STORE_ARGUMENTS
        mov     [r15 + THREAD_COMPILED_TOP], rsp
        EXIT    EXIT_STACK_CHECK

STUB trampoline_throw
        mov     [r15 + THREAD_PENDING_EXCEPTION], rax
        mov     [r15 + THREAD_COMPILED_TOP], rsp
exit_throwing:
        EXIT    EXIT_THROW

// The return has just popped this very address, and the walker needs it in place to look up the real one.
STUB return_to_invalidated_frame
        sub     rsp, 8
        jmp     trampoline_deoptimize

STUB trampoline_deoptimize
        SAVE_REGISTERS
        EXIT    EXIT_DEOPTIMIZE

// ---- From compiled code to C ----

STUB trampoline_runtime_call
        mov     [r15 + THREAD_COMPILED_TOP], rsp
        mov     eax, eax
        CALL_RUNTIME
        mov     rsp, [r15 + THREAD_COMPILED_TOP]
        mov     qword ptr [r15 + THREAD_COMPILED_TOP], 0
        ret

STUB trampoline_slow_path
        SAVE_REGISTERS
        mov     rax, [rsp + SAVED_REGISTERS_SIZE]
        movzx   eax, byte ptr [rax + 1]
        mov     rsi, [r15 + THREAD_SLOW_PATH_ARGUMENTS]
        mov     rdx, [r15 + THREAD_SLOW_PATH_ARGUMENTS + 8]
        mov     rcx, [r15 + THREAD_SLOW_PATH_ARGUMENTS + 16]
        CALL_RUNTIME
        mov     [r15 + THREAD_SLOW_PATH_RESULT], rax
        mov     rsp, [r15 + THREAD_SAVED_REGISTERS]
        mov     qword ptr [r15 + THREAD_COMPILED_TOP], 0
        mov     qword ptr [r15 + THREAD_SAVED_REGISTERS], 0
        RESTORE_REGISTERS
        ret

        .section .note.GNU-stack, "", @progbits
