// moves.h: the routines behind the IR's COPY, which cost a short copy less than a call of C would.
//
// Each moves rcx bytes from rsi to rdi as memmove does. It destroys those three, rax, rdx and the vector registers, and
// keeps the rest. So C cannot call them.
#pragma once

// Never splits an element of two or four bytes.
extern const char move_elements[];
// The same for elements of eight bytes.
extern const char move_wide_elements[];
// From an array of bytes to the start of one that holds only zeros and that no other thread can see. It stores whole
// words, which the loads that hash and compare a new string need not wait for.
extern const char move_to_blank_bytes[];
