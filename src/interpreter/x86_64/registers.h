// registers.h: keeps the interpreter's state in registers that C calls preserve.
//
// Left alone, gcc sees a few hundred equally likely handlers and may favour the wrong values. Stating
// the assignment at every dispatch settles it. clang allocates well by itself, and would only add moves.
#pragma once

#ifdef __clang__
#define PIN_REGISTERS(machine, table) ((void)0)
#else
#define PIN_REGISTERS(machine, table)                                                                                \
    do {                                                                                                             \
        register __typeof__((machine).pc) pc_ __asm__("r12") = (machine).pc;                                         \
        register Value *sp_ __asm__("r13") = (machine).sp;                                                           \
        register Value *locals_ __asm__("r14") = (machine).locals;                                                   \
        register Thread *thread_ __asm__("r15") = (machine).thread;                                                  \
        __asm__ volatile("" : "+r"(pc_), "+r"(sp_), "+r"(locals_), "+r"(thread_), "+b"((machine).top), "+r"(table)); \
        (machine).pc = pc_;                                                                                          \
        (machine).sp = sp_;                                                                                          \
        (machine).locals = locals_;                                                                                  \
        (machine).thread = thread_;                                                                                  \
    } while (0)
#endif
