// thread_offsets.h: the layout of a Thread as the assembler needs it. trampolines.c checks every number.
#pragma once

#define THREAD_PENDING_EXCEPTION 64
#define THREAD_COMPILED_TOP 136
#define THREAD_SAVED_REGISTERS 144
#define THREAD_NATIVE_STACK_POINTER 152
#define THREAD_SLOW_PATH_ARGUMENTS 160
#define THREAD_SLOW_PATH_RESULT 184
#define THREAD_RUNTIME_FUNCTIONS 192
#define THREAD_INTEGER_ARGUMENTS 200
#define THREAD_FLOAT_ARGUMENTS 248
#define THREAD_SNAPSHOT_TOP 320
#define THREAD_SNAPSHOT_END 328

#define SAVED_FLOATS 128
#define SAVED_REGISTERS_SIZE 256

// Why compiled code has come back to the interpreter: see transfer.h.
#define EXIT_RETURN 0
#define EXIT_CALL 1
#define EXIT_STACK_CHECK 2
#define EXIT_THROW 3
#define EXIT_DEOPTIMIZE 4
