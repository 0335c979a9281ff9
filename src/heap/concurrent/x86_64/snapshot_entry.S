// snapshot_entry.S: the part of the snapshot barrier that all compiled code shares. See heap/concurrent/snapshot.h.
#include "thread/x86_64/thread_offsets.h"

        .intel_syntax noprefix
        .text
        .globl  snapshot_entry
        .hidden snapshot_entry
        .type   snapshot_entry, @function
        .p2align 4
snapshot_entry:
        push    rdi
        mov     rdi, [r15 + THREAD_SNAPSHOT_TOP]
        cmp     rdi, [r15 + THREAD_SNAPSHOT_END]
        je      buffer_is_full
        mov     [rdi], rax
        add     rdi, 8
        mov     [r15 + THREAD_SNAPSHOT_TOP], rdi
        pop     rdi
        ret

// A leaf call, from a stack of any alignment.
buffer_is_full:
        .irp register, rbp, rcx, rdx, rsi, r8, r9, r10, r11
        push    \register
        .endr
        mov     rbp, rsp
        sub     rsp, 8 * 16
        and     rsp, -16
        .irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
        movsd   qword ptr [rsp + 8 * \number], xmm\number
        .endr
        mov     rdi, rax
        call    snapshot_log
        .irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
        movsd   xmm\number, qword ptr [rsp + 8 * \number]
        .endr
        mov     rsp, rbp
        .irp register, r11, r10, r9, r8, rsi, rdx, rcx, rbp, rdi
        pop     \register
        .endr
        ret

        .section .note.GNU-stack, "", @progbits
