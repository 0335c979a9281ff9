// command_line.h: turns the arguments of JNI_CreateJavaVM into options, system properties, assertion directives and
// log settings.
//
// The sources are JAVA_TOOL_OPTIONS, the arguments, and _JAVA_OPTIONS, in that order; of two settings the later wins.
// The launcher has already expanded @files and JDK_JAVA_OPTIONS.
#pragma once

#include "base/common.h"

#include <jni.h>

// What a program that embeds the VM passed as the options "exit" and "abort", or NULL.
typedef struct {
    void (*exit)(jint status);
    void (*abort)(void);
} HostHooks;

extern HostHooks host_hooks;

// Call it after setting the default properties, which -D then overrides. Prints the cause of a failure.
bool command_line_parse(const JavaVMInitArgs *arguments);
// Prints what the options ask to be told about themselves. Call it once the heap has chosen its sizes.
void command_line_report(void);
