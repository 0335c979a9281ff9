// invocation.h: the JavaVM, through which native code attaches threads and ends the VM.
#pragma once

#include <jni.h>

#include "base/common.h"

extern JavaVM java_vm;

// Sets thread_initial_jni_functions and announces JNI's roots. Call it after the heap is made and before any thread is.
void jni_initialize(void);

bool jni_version_is_supported(jint version);

// What jdk/ needs from vm/, which fills the table.
typedef struct InvocationHooks {
    // DestroyJavaVM. The calling thread is attached and IN_NATIVE. It is to wait for the other threads with
    // java_thread_await_last, and run java.lang.Shutdown.shutdown.
    jint (*destroy)(void);

    // Runtime.halt, which also ends System.exit. The caller is RUNNING. It does not return.
    void (*halt)(int status);
} InvocationHooks;

extern InvocationHooks invocation_hooks;

// The options that the VM was given, as RuntimeMXBean.getInputArguments shows them. Copies the string.
void record_vm_argument(const char *argument);
size_t vm_argument_count(void);
const char *vm_argument_at(size_t index);

// Called once the VM is created, and when it is destroyed; threads can attach only in between.
void invocation_set_vm_is_live(bool is_live);
