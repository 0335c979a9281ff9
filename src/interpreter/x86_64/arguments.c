// arguments.c: calls a C function of any signature through one that covers them all.
//
// System V lets a caller pass more than the callee reads. So every call fills all argument registers, adds a structure
// that lands where stack arguments lie, and takes back a pair that comes from both result registers. A float is the
// low half of a double's place.
#include "interpreter/x86_64/arguments.h"

typedef struct ResultRegisters {
    uint64_t integer;
    double floating;
} ResultRegisters;

typedef ResultRegisters (*AnyFunction)(uint64_t, ...);

enum { FEW = 8 };

#define CALL(function, i, f, ...)                                                                               \
    ((AnyFunction)(function))(i[0].bits, i[1].bits, i[2].bits, i[3].bits, i[4].bits, i[5].bits, f[0].d, f[1].d, \
                              f[2].d, f[3].d, f[4].d, f[5].d, f[6].d, f[7].d, ##__VA_ARGS__)

#define CALL_WITH_STACK(function, registers, stack, count, capacity)      \
    ({                                                                    \
        struct {                                                          \
            uint64_t slots[capacity];                                     \
        } copy;                                                           \
        memcpy(copy.slots, stack, (count) * sizeof(Value));               \
        CALL(function, (registers)->integers, (registers)->floats, copy); \
    })

static NOINLINE ResultRegisters call_with_many(const void *function, const ArgumentRegisters *registers,
                                               const Value *stack, size_t count) {
    return CALL_WITH_STACK(function, registers, stack, count, MAX_ARGUMENT_SLOTS);
}

Value call_c_function(const void *function, const ArgumentRegisters *registers, const Value *stack, size_t stack_count,
                      BasicType result_type) {
    ResultRegisters result = stack_count == 0     ? CALL(function, registers->integers, registers->floats)
                             : stack_count <= FEW ? CALL_WITH_STACK(function, registers, stack, stack_count, FEW)
                                                  : call_with_many(function, registers, stack, stack_count);
    return basic_type_is_floating(result_type) ? (Value){.d = result.floating} : (Value){.bits = result.integer};
}
