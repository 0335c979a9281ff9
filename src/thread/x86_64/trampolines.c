#include "thread/x86_64/trampolines.h"

#include "thread/thread.h"
#include "thread/x86_64/thread_offsets.h"

#define ASSERT_OFFSET(type, field, offset) _Static_assert(offsetof(type, field) == (offset), #field)

ASSERT_OFFSET(Thread, pending_exception, THREAD_PENDING_EXCEPTION);
ASSERT_OFFSET(Thread, compiled_top, THREAD_COMPILED_TOP);
ASSERT_OFFSET(Thread, saved_registers, THREAD_SAVED_REGISTERS);
ASSERT_OFFSET(Thread, native_stack_pointer, THREAD_NATIVE_STACK_POINTER);
ASSERT_OFFSET(Thread, slow_path.arguments, THREAD_SLOW_PATH_ARGUMENTS);
ASSERT_OFFSET(Thread, slow_path.result, THREAD_SLOW_PATH_RESULT);
ASSERT_OFFSET(Thread, runtime_functions, THREAD_RUNTIME_FUNCTIONS);
ASSERT_OFFSET(Thread, argument_registers.integers, THREAD_INTEGER_ARGUMENTS);
ASSERT_OFFSET(Thread, argument_registers.floats, THREAD_FLOAT_ARGUMENTS);
ASSERT_OFFSET(Thread, snapshot.top, THREAD_SNAPSHOT_TOP);
ASSERT_OFFSET(Thread, snapshot.end, THREAD_SNAPSHOT_END);
ASSERT_OFFSET(SavedRegisters, floats, SAVED_FLOATS);
_Static_assert(sizeof(SavedRegisters) == SAVED_REGISTERS_SIZE, "SavedRegisters");

extern const char trampoline_runtime_call[], trampoline_slow_path[], trampoline_deoptimize[], trampoline_throw[],
    trampoline_stack_check[], interpreter_entry[];

const void *const trampoline_addresses[TRAMPOLINE_COUNT] = {
    [TRAMPOLINE_RUNTIME_CALL] = trampoline_runtime_call, [TRAMPOLINE_SLOW_PATH] = trampoline_slow_path,
    [TRAMPOLINE_DEOPTIMIZE] = trampoline_deoptimize,     [TRAMPOLINE_THROW] = trampoline_throw,
    [TRAMPOLINE_STACK_CHECK] = trampoline_stack_check,   [TRAMPOLINE_INTERPRET] = interpreter_entry,
};

const void *runtime_functions[RUNTIME_FUNCTION_CAPACITY];
