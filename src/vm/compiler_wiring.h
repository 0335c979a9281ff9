// compiler_wiring.h: connects the compiler to the interpreter, the runtime and the heap.
#pragma once

// Call it after the heap is initialized and before any thread or class exists. It starts no thread.
void wire_compiler(void);
