// method.h: the run-time form of a method.
//
// A Method is an identity, which lasts as long as its class. Its current body is `info`, with what the engines have
// derived from it.
#pragma once

#include "model/class.h"
#include "model/intrinsic.h"

// A native method that the VM implements. It runs in state RUNNING, on the frame's own local variables, which are
// roots: ARGUMENT(0) is the receiver, if any, and a long or a double takes two slots. Returns as MAY_THROW does.
typedef bool (*VmNative)(Thread *thread, Value *locals, Value *result);
#define ARGUMENT(slot) (locals[-(slot)])
// A long or a double in slots `slot` and `slot + 1` is held in the latter, which has the lower address.
#define WIDE_ARGUMENT(slot) (locals[-(slot)-1])

// The signature-polymorphic methods that the engines implement, by passing the call on to another method.
typedef enum Linker {
    LINKER_NONE,
    LINKER_INVOKE_BASIC,  // To the receiver's form.vmentry, with the same arguments.
    LINKER_TO_STATIC,     // The rest drop their last argument, a MemberName, and dispatch on its method.
    LINKER_TO_SPECIAL,
    LINKER_TO_VIRTUAL,
    LINKER_TO_INTERFACE,
} Linker;

// Values of vtable_index that are no index.
enum {
    DISPATCH_DIRECT = -1,     // Static, private, a constructor, or final and overriding nothing.
    DISPATCH_INTERFACE = -2,  // Declared by an interface: selected through the receiver's interface table.
};

struct Method {
    const void *entry;  // Where compiled callers go: compiled code, or the stub that enters the interpreter.
    Class *holder;
    const MethodInfo *info;  // In holder->file. NULL for a linker.
    union {
        struct InterpretedBody *body;   // The interpreter's; NULL until the first execution.
        const char *linker_descriptor;  // A linker's erased descriptor.
    };
    union {
        struct MethodProfile *profile;  // The compiler's; NULL until it takes an interest.
        void *native_function;          // A native method's VmNative or JNI function; NULL until bound.
    };
    LowAddress code;  // The installed Code that `entry` belongs to, or 0.
    int32_t hotness;  // Counted down by the interpreter.
    int32_t vtable_index;
    uint32_t hash;  // member_hash of the name and descriptor.
    uint16_t access_flags;
    uint16_t intrinsic;      // Intrinsic
    uint8_t argument_slots;  // The receiver included.
    uint8_t return_type;     // BasicType
    uint8_t linker;          // Linker
    bool is_vm_native : 1;
    bool is_overridden : 1;  // Some loaded class overrides it. Set under runtime/hierarchy.h's lock.
    bool is_debugged : 1;    // It must be interpreted. This and the next change only while the world is stopped.
    bool is_changed : 1;  // Its bytecode differs from the next version's if it is obsolete, else from an earlier one's.
};

// What each new Method starts with; vm/ sets them before any class is loaded.
extern const void *method_initial_entry;
extern int32_t method_initial_hotness;

static inline bool method_is_static(const Method *method) { return method->access_flags & ACC_STATIC; }
static inline bool method_is_private(const Method *method) { return method->access_flags & ACC_PRIVATE; }
static inline bool method_is_native(const Method *method) { return method->access_flags & ACC_NATIVE; }
static inline bool method_is_abstract(const Method *method) { return method->access_flags & ACC_ABSTRACT; }
static inline bool method_is_synchronized(const Method *method) { return method->access_flags & ACC_SYNCHRONIZED; }
static inline uint16_t method_index(const Method *method) { return (uint16_t)(method - method->holder->methods); }

// Whether an engine may do the method's work without running its bytecode.
static inline bool method_may_be_bypassed(const Method *method) { return !method->is_debugged && !method->is_changed; }

// What reflection shows: the VM makes some methods native that the library does not declare so.
static inline uint16_t method_declared_flags(const Method *method) {
    return method->info ? method->info->access_flags : method->access_flags;
}

// Whether a call needs no dispatch, whatever classes are loaded later.
static inline bool method_is_statically_bound(const Method *method) {
    return method->vtable_index == DISPATCH_DIRECT || (method->access_flags & ACC_FINAL) ||
           class_is_final(method->holder);
}

const char *method_name(const Method *method);
const char *method_descriptor(const Method *method);
bool method_is_constructor(const Method *method);

// Left out of stack traces: @Hidden, a compiled lambda form, or any method of a hidden class.
bool method_is_hidden(const Method *method);
bool method_is_caller_sensitive(const Method *method);

// As error messages show it: "int java.lang.String.indexOf(java.lang.String, int)".
ExternalName method_external_name(const Method *method);
ExternalName signature_external_name(const Class *holder, const char *name, const char *descriptor);
// The type at the start of a descriptor, as source code has it: "int[]".
ExternalName type_external_name(const char *descriptor);

const char *linker_name(Linker linker);
