// inflated_lock_stubs.S: see inflated_locks.h.
#include "compiler/x86_64/inflated_locks.h"

        .intel_syntax noprefix
        .text

// Leaves the object in rdi and its Monitor in rsi, as monitor_of does.
.macro BEGIN name
        .globl  \name
        .hidden \name
        .type   \name, @function
        .p2align 4
\name:
        push    rdi
        push    rsi
        push    rdx
        mov     rdi, rax
        mov     eax, [rdi]
        test    al, OBJECT_IS_INFLATED
        jz      declined
        shr     eax, OBJECT_HASH_SHIFT
        mov     rdx, [rip + monitor_table]
1:      and     eax, [rdx + MONITOR_TABLE_MASK]
        mov     rsi, [rdx + 8 * rax + MONITOR_TABLE_ENTRIES]
        inc     eax
        cmp     rdi, [rsi + MONITOR_OBJECT]
        jne     1b
.endm

.macro CHANGE_LOCK from, to
        mov     eax, \from
        mov     edx, \to
        lock cmpxchg [rsi + MONITOR_LOCK], edx
        jne     declined
.endm

.macro END set_carry
        \set_carry
        pop     rdx
        pop     rsi
        pop     rdi
        ret
.endm

BEGIN try_enter_inflated
        mov     rax, [r15 + THREAD_LOCKS_TOP]
        cmp     rax, [r15 + THREAD_LOCKS_END]
        je      declined
        CHANGE_LOCK LOCK_FREE, LOCK_HELD
        mov     rax, [r15 + THREAD_LOCKS_TOP]
        mov     [rax], rdi
        add     rax, 8
        mov     [r15 + THREAD_LOCKS_TOP], rax
        END     stc

// Declines unless this is the thread's only hold on the lock, and nobody is to be woken.
BEGIN try_exit_inflated
        mov     eax, [rsi + MONITOR_JNI_COUNT]
        or      rax, [rsi + MONITOR_NOTIFIED]
        jnz     declined
        mov     rax, [r15 + THREAD_LOCKS_TOP]
        sub     rax, 8
2:      cmp     rdi, [rax - 8]
        je      declined
        sub     rax, 8
        cmp     rax, [r15 + THREAD_LOCKS_BASE]
        ja      2b
        CHANGE_LOCK LOCK_HELD, LOCK_FREE
        sub     qword ptr [r15 + THREAD_LOCKS_TOP], 8
        END     stc

declined:
        END     clc

        .section .note.GNU-stack, "", @progbits
