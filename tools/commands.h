// commands.h: the subcommands of `cezve`. A new one is a row here and a folder of tools/.
//
// A command may use src/base, src/os, src/store, src/classfile and src/service/analysis, which need no running VM.
#pragma once

#include "base/common.h"

#include <stdarg.h>

// clang-format off
#define COMMANDS(COMMAND) \
    COMMAND(home, "Print the JDK home that runs on Cezve, for JAVA_HOME") \
    COMMAND(trace, "Run a program, and show each bytecode with its local variables and operand stack") \
    COMMAND(watch, "Serve a live page of a VM's memory, threads, allocations, compiler and classes") \
    COMMAND(layout, "Draw an object's header, fields and padding") \
    COMMAND(heap, "Say what fills a heap, what holds it there, and whether that is a leak") \
    COMMAND(cache, "Show, explain, clear or fill the start-up cache")
// clang-format on

// As for `main`, with the command's name as the first argument. Each command answers --help itself.
#define AS_DECLARATION(name, summary) int name##_command(int count, char **arguments);
COMMANDS(AS_DECLARATION)
#undef AS_DECLARATION

enum { USAGE_STATUS = 2 };

// Prints the complaint and where to find help. Returns USAGE_STATUS.
PRINTF_LIKE(2) int usage_error(const char *command, const char *format, ...);
bool is_help(const char *argument);
// $TMPDIR, if that is an absolute path; else /tmp.
const char *temporary_folder(void);

// A path in the JDK that this program belongs to, such as that of "bin/java". The caller frees it.
char *jdk_path(const char *relative_path);
