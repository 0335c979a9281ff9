// code_log.h: tells the user, and perf, what is compiled and what is given up.
#pragma once

#include "compiler/compile.h"

// `code` is NULL if the compilation bailed out or its result was not installed.
void log_compilation(const Compilation *compilation, const Code *code, int64_t nanoseconds);
void log_new_code(const Code *code, uint32_t instruction_size);
void log_retired_code(const Code *code, const char *cause);
void log_deoptimization(const Code *code, const struct Method *method, uint32_t bci, TrapReason reason);
