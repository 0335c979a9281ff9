// memory.c: what java.lang.Runtime asks of the heap. These functions are given no JNIEnv.
#include "base/options.h"
#include "heap/heap.h"
#include "jdk/entry.h"

EXPORT void JVM_GC(void) {
    if (options.disable_explicit_gc) return;
    ENTER_VM_LEAF(env_of(current_thread()));
    heap_collect(thread, CAUSE_SYSTEM_GC);
}

EXPORT jlong JVM_TotalMemory(void) {
    ENTER_VM_LEAF(env_of(current_thread()));
    return (jlong)heap_capacity();
}

EXPORT jlong JVM_FreeMemory(void) {
    ENTER_VM_LEAF(env_of(current_thread()));
    return (jlong)heap_free();
}

EXPORT jlong JVM_MaxMemory(void) { return (jlong)heap_max_capacity(); }

EXPORT jlong JVM_MaxObjectInspectionAge(void) { return heap_millis_since_full_collection(); }
