// natives.h: the library's native methods that the VM implements itself, and the binding of all native methods.
//
//     static bool get_class(UNUSED Thread *thread, Value *locals, Value *result) {
//         result->ref = class_mirror(class_of(ARGUMENT(0).ref));
//         return true;
//     }
//
//     VM_NATIVES(object, "java/lang/Object",
//                {"getClass", "()Ljava/lang/Class;", get_class},
//                {"notify", "()V", notify});
//
// The linker gathers the tables, so a table is all that it takes, and a class may have several. Binding consults them
// before any library, and RegisterNatives does not override them. A JVM_* function that a library imports must still
// exist, even if a row here keeps it from ever being called.
#pragma once

#include "model/method.h"
#include "thread/handle.h"

typedef struct NativeRow {
    const char *name;
    const char *descriptor;  // NULL matches any.
    VmNative function;
} NativeRow;

typedef struct NativeTable {
    const char *class_name;  // Of a class of the boot loader.
    const NativeRow *rows;
    size_t row_count;
} NativeTable;

// The explicit alignment keeps the compiler from padding the section.
#define VM_NATIVES(identifier, class_name, ...)                                                                     \
    static const NativeRow identifier##_native_rows[] = {__VA_ARGS__};                                              \
    __attribute__((used, section("vm_natives"), aligned(8))) static const NativeTable identifier##_native_table = { \
        class_name, identifier##_native_rows, COUNT_OF(identifier##_native_rows)}

// A reference argument as a handle, which it is for as long as the native runs.
#define HANDLE_ARGUMENT(slot) ((Handle){&ARGUMENT(slot).ref})

// For registerNatives and its kin.
bool native_does_nothing(Thread *thread, Value *locals, Value *result);

// Opens libjava, from the property sun.boot.library.path. Prints the cause of a failure.
bool natives_initialize(void);

// RuntimeHooks.bind_native.
MAY_THROW bool bind_native(Thread *thread, Method *method);

// The native method that an agent has renamed with a prefix, to put this one in its place; or NULL.
Method *native_wrapped_by(const Method *wrapper);

// RegisterNatives for one method; a NULL function unregisters it.
void register_native(Method *method, void *function);
