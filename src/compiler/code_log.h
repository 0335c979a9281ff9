// code_log.h: tells the user, and tools, what is compiled and what is given up.
#pragma once

#include "compiler/compile.h"

typedef struct {
    char text[640];
} Title;

// As in "full java.lang.String::hashCode @12".
Title code_title(const Code *code);

typedef struct {
    uint64_t count;
    uint32_t last_bytecode_size;
    bool last_is_for_loop;
    char last_method[160];  // "java/lang/String hashCode"
} CompilationTally;

typedef struct {
    CompilationTally installed, failed;
    uint64_t invalidated;
} CodeStatistics;

CodeStatistics code_statistics(void);

// `code` is NULL if the compilation bailed out or its result was not installed.
void log_compilation(const Compilation *compilation, const Code *code, int64_t nanoseconds);
void log_retired_code(const Code *code, const char *cause);
void log_deoptimization(const Code *code, const struct Method *method, uint32_t bci, TrapReason reason);
