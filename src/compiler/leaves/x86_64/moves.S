// moves.S: the routines behind the IR's COPY. See moves.h.
//
// Each range of sizes has a set of pieces that overlap to cover it. All are read before any is written.
        .intel_syntax noprefix
        .text

.macro ROUTINE name
        .globl \name
        .hidden \name
        .type \name, @function
        .p2align 5
\name:
.endm

ROUTINE move_elements
        cmp     rcx, 16
        ja      above_16
        lea     edx, [rcx - 4]
        cmp     ecx, 4
        jb      below_4
        // Four pieces at 0, d, size - 4 - d and size - 4, where d is 0, 4 or 8, so that words of any usual length
        // take one path.
        mov     eax, ecx
        shr     eax, 1
        and     eax, 12
        mov     ecx, edx
        sub     ecx, eax
        movd    xmm0, dword ptr [rsi]
        movd    xmm1, dword ptr [rsi + rax]
        movd    xmm2, dword ptr [rsi + rcx]
        movd    xmm3, dword ptr [rsi + rdx]
        movd    dword ptr [rdi], xmm0
        movd    dword ptr [rdi + rax], xmm1
        movd    dword ptr [rdi + rcx], xmm2
        movd    dword ptr [rdi + rdx], xmm3
        ret
below_4:
        cmp     ecx, 1
        jbe     below_2
        movzx   eax, word ptr [rsi]
        movzx   edx, word ptr [rsi + rcx - 2]
        mov     [rdi], ax
        mov     [rdi + rcx - 2], dx
        ret
below_2:
        jb      nothing
        movzx   eax, byte ptr [rsi]
        mov     [rdi], al
nothing:
        ret

ROUTINE move_wide_elements
        cmp     rcx, 16
        ja      above_16
        test    ecx, ecx
        jz      nothing
        mov     rax, [rsi]
        mov     rdx, [rsi + rcx - 8]
        mov     [rdi], rax
        mov     [rdi + rcx - 8], rdx
        ret

// The last word is read so that it ends with the source, and shifted down. If it is the only one, the first is read
// from before the source, and then overwritten.
ROUTINE move_to_blank_bytes
        lea     rdx, [rcx - 1]
        cmp     rdx, 16
        jae     not_one_or_two_words
        and     edx, 8
        movq    xmm0, qword ptr [rsi + rdx - 8]
        mov     rax, [rsi + rcx - 8]
        neg     ecx
        shl     ecx, 3
        shr     rax, cl
        movq    qword ptr [rdi], xmm0
        mov     [rdi + rdx], rax
        ret
not_one_or_two_words:
        test    ecx, ecx
        jz      nothing

above_16:
        cmp     rcx, 32
        ja      above_32
        movups  xmm0, [rsi]
        movups  xmm1, [rsi + rcx - 16]
        movups  [rdi], xmm0
        movups  [rdi + rcx - 16], xmm1
        ret

above_32:
        cmp     rcx, 128
        ja      above_128
        movups  xmm0, [rsi]
        movups  xmm1, [rsi + 16]
        movups  xmm2, [rsi + rcx - 32]
        movups  xmm3, [rsi + rcx - 16]
        cmp     ecx, 64
        jbe     outer_pieces
        movups  xmm4, [rsi + 32]
        movups  xmm5, [rsi + 48]
        movups  xmm6, [rsi + rcx - 64]
        movups  xmm7, [rsi + rcx - 48]
        movups  [rdi + 32], xmm4
        movups  [rdi + 48], xmm5
        movups  [rdi + rcx - 64], xmm6
        movups  [rdi + rcx - 48], xmm7
outer_pieces:
        movups  [rdi], xmm0
        movups  [rdi + 16], xmm1
        movups  [rdi + rcx - 32], xmm2
        movups  [rdi + rcx - 16], xmm3
        ret

// The last push only aligns the stack.
above_128:
        .irp register, r8, r9, r10, r11, rax
        push    \register
        .endr
        mov     rdx, rcx
        call    [rip + memmove@GOTPCREL]
        .irp register, rax, r11, r10, r9, r8
        pop     \register
        .endr
        ret

        .section .note.GNU-stack, "", @progbits
