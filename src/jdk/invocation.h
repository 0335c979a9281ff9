// invocation.h: the JavaVM, through which native code attaches threads and ends the VM.
#pragma once

#include <jni.h>

#include "runtime/uptime.h"

extern JavaVM java_vm;

// Sets thread_initial_jni_functions and announces JNI's roots. Call it after the heap is made and before any thread is.
void jni_initialize(void);

bool jni_version_is_supported(jint version);

// What jdk/ needs from vm/, which fills the table.
typedef struct InvocationHooks {
    // DestroyJavaVM. The calling thread is attached and IN_NATIVE, and the last that is no daemon. It is to run
    // java.lang.Shutdown.shutdown.
    jint (*destroy)(void);

    // Runtime.halt, which also ends System.exit. The caller is RUNNING. It does not return.
    void (*halt)(int status);
} InvocationHooks;

extern InvocationHooks invocation_hooks;

// Called once the VM is created, and when it is destroyed; threads can attach only in between.
void invocation_set_vm_is_live(bool is_live);

// Attaches the calling thread as a daemon of the system group, once the VM is live, and leaves it IN_NATIVE.
// Returns NULL if that fails.
JNIEnv *attach_service_thread(const char *name);
