// loop.c: the interpreter's loop, in one copy for each width of references, so that no handler tests the width.
#include "interpreter/handlers/arithmetic.h"
#include "interpreter/handlers/arrays.h"
#include "interpreter/handlers/branches.h"
#include "interpreter/handlers/calls.h"
#include "interpreter/handlers/objects.h"
#include "interpreter/handlers/stack.h"
#include "interpreter/x86_64/registers.h"

// Each handler ends in a jump of its own, from which the processor learns what tends to follow that instruction.
#define DISPATCH()                               \
    do {                                         \
        PIN_REGISTERS(machine, table);           \
        goto *table[instruction_at(machine.pc)]; \
    } while (0)

// After inlining, only the outcomes that the handler has are left.
#define EXECUTE(name)                   \
    switch (execute_##name(&machine)) { \
    case NEXT: break;                   \
    case SLOW_PATH: goto slow_path;     \
    case SLOW_CALL: goto slow_call;     \
    case SLOW_LOOP: goto slow_loop;     \
    case OBSERVED: goto observed;       \
    case ATTENTION: goto attention;     \
    case THROWN: goto thrown;           \
    case TO_COMPILED: goto to_compiled; \
    case TO_C: goto to_c;               \
    }

// clang-format off
#define AS_ADDRESS(name) &&name,
#define AS_PAIR_ADDRESS(first, second) &&first##__##second,
#define AS_TRIPLE_ADDRESS(first, second, third) &&first##__##second##__##third,

#define AS_CODE(name) name: EXECUTE(name) DISPATCH();
#define AS_PAIR_CODE(first, second) first##__##second: EXECUTE(first) EXECUTE(second) DISPATCH();
#define AS_TRIPLE_CODE(first, second, third) \
    first##__##second##__##third: EXECUTE(first) EXECUTE(second) EXECUTE(third) DISPATCH();
// clang-format on

// The table of a thread that needs attention, which few processes ever have. A continuation belongs to no frame.
static COLD const void *const *fill_observing_table(const void **table, const void *const *handlers) {
    for (int instruction = 0; instruction < INSTRUCTION_COUNT; instruction++) {
        bool is_continuation = instruction == DO_RETURN_TO_COMPILED || instruction == DO_RETURN_TO_C;
        STORE_RELEASE(&table[instruction], handlers[is_continuation ? instruction : DO_TRAP]);
    }
    return table;
}

static ALWAYS_INLINE const void *const *table_for(const Thread *thread, const void *const *handlers,
                                                  const void **observing) {
    if (LIKELY(!(LOAD_RELAXED(&thread->requests) & ATTENTION_REQUESTS))) return handlers;
    return LOAD_ACQUIRE(&observing[INSTRUCTION_COUNT - 1]) ? observing : fill_observing_table(observing, handlers);
}

#define LOOP run_with_narrow_references
#define NARROW true
#include "interpreter/loop.inc"

#define LOOP run_with_wide_references
#define NARROW false
#include "interpreter/loop.inc"

bool run_loop(Thread *thread, Step step, Value *result) {
    return (references_are_narrow() ? run_with_narrow_references : run_with_wide_references)(thread, step, result);
}
