#include "cache/objects/preinitialization.h"

#include "base/log.h"
#include "base/memory.h"
#include "classfile/bytecode.h"
#include "heap/access.h"
#include "interpreter/body.h"
#include "interpreter/instructions.h"
#include "os/trial.h"
#include "runtime/calls.h"
#include "runtime/linking.h"
#include "runtime/loading.h"
#include "runtime/resolve.h"

typedef struct NativeNames {
    const char *class;
    const char *names;  // Each between spaces. NULL for all.
} NativeNames;

// Unsafe's accessors are here since nothing that is here gives an address outside the heap.
static const NativeNames pure_natives[] = {
    {"java/lang/Object", " getClass hashCode clone "},
    {"java/lang/System", " arraycopy identityHashCode "},
    {"java/lang/String", " intern "},
    {"java/lang/StringUTF16", NULL},
    {"java/lang/Float", NULL},
    {"java/lang/Double", NULL},
    {"java/lang/StrictMath", NULL},
    {"java/lang/Class", " getPrimitiveClass desiredAssertionStatus0 initClassName isArray isPrimitive isInterface "
                        "isInstance isAssignableFrom isHidden getSuperclass getModifiers "},
    {"java/lang/reflect/Array", " newArray getLength "},
    {"java/security/AccessController", " ensureMaterializedForStackWalk "},
    {"java/util/concurrent/atomic/AtomicLong", " VMSupportsCS8 "},
    {"jdk/internal/reflect/Reflection", " getCallerClass "},
    {"jdk/internal/misc/CDS", " isDumpingClassList0 isDumpingArchive0 isSharingEnabled0 initializeFromArchive "
                              "getRandomSeedForDumping "},
    {"jdk/internal/misc/Unsafe",
     " arrayBaseOffset0 arrayIndexScale0 objectFieldOffset1 shouldBeInitialized0 ensureClassInitialized0 storeFence "
     "loadFence fullFence compareAndSetInt compareAndSetLong compareAndSetReference getIntVolatile getLongVolatile "
     "getReferenceVolatile putReferenceVolatile getByte getChar getShort getInt getLong putByte putChar putShort "
     "putInt "
     "putLong "},
};

// These initializers call a native that is not pure, for a value that changes nothing that has been computed from it:
// the iteration order of Set.of, and the number of processors that may help to resize a map.
static const struct {
    const char *class, *native;
} repeated_initializers[] = {
    {"java/util/ImmutableCollections", "nanoTime"},
    {"java/util/concurrent/ConcurrentHashMap", "availableProcessors"},
};

// The boot sets their static fields, even those that are final.
static const char *const boot_state_classes[] = {"java/lang/System", "jdk/internal/misc/VM"};

static const char *native_of_repeated_initializer(const Class *class) {
    for (size_t index = 0; index < COUNT_OF(repeated_initializers); index++)
        if (!strcmp(class->name, repeated_initializers[index].class)) return repeated_initializers[index].native;
    return NULL;
}

bool is_repeated_in_each_run(const Method *method) {
    const char *name = method_name(method);
    if (!method_is_native(method)) return !strcmp(name, "<clinit>") && native_of_repeated_initializer(method->holder);
    return method_is_static(method) && !strcmp(method_descriptor(method), "()V") &&
           (!strcmp(name, "registerNatives") || !strcmp(name, "initIDs"));
}

static bool is_pure_native(const Method *method) {
    AUTO_FREE char *spaced = checked_format(" %s ", method_name(method));
    for (const NativeNames *row = pure_natives; row != pure_natives + COUNT_OF(pure_natives); row++)
        if (!strcmp(row->class, method->holder->name)) return !row->names || strstr(row->names, spaced);
    return false;
}

// ---- What has happened so far. Resolution is lazy, so what is resolved is what has been used.

static bool is_pure_call(const Class *caller, const Method *callee) {
    if ((uintptr_t)callee & LINKED_CALL_TAG || callee->linker) return false;
    if (!(method_declared_flags(callee) & ACC_NATIVE) || is_pure_native(callee) || is_repeated_in_each_run(callee))
        return true;
    const char *excused = native_of_repeated_initializer(caller);
    return excused && !strcmp(method_name(callee), excused);
}

static bool has_pure_constant_pool(const Class *class) {
    for (uint16_t index = 1; index < class->file->constant_count; index++) {
        const void *entry = resolved_entry(class, index);
        ConstantTag tag = constant_tag(class->file, index);
        if (!entry || tag == CONSTANT_CLASS || tag == CONSTANT_STRING) continue;
        if (tag == CONSTANT_FIELDREF) {
            const Field *field = entry;
            if (field_holder(field) == library.class && !strcmp(field_name(field), "module")) return false;
        } else if ((tag != CONSTANT_METHODREF && tag != CONSTANT_INTERFACE_METHODREF) || !is_pure_call(class, entry)) {
            return false;
        }
    }
    return true;
}

// A reference that is still null is waiting for somebody to set it, and a number may be changed from its default.
static bool is_settled(const Field *field) {
    const Class *holder = field_holder(field);
    for (size_t index = 0; index < COUNT_OF(boot_state_classes); index++)
        if (!strcmp(holder->name, boot_state_classes[index])) return !strcmp(field_name(field), "$assertionsDisabled");
    return field_is_final(field) ||
           (field->type == TYPE_REFERENCE && load_reference(class_mirror(holder), field->offset));
}

// An instruction stays slow while the field's own class is being initialized, when no one else can have set it.
static bool reads_only_settled_statics(const Method *method) {
    const uint8_t *code = method_bytecode(method);
    for (int bci = 0; bci < method->info->code_length; bci += bytecode_length(code, bci))
        if (code[bci] == OP_GETSTATIC && instruction_at(method->body->cells + bci) != DO_SLOW &&
            !is_settled(resolved_entry(method->holder, (uint16_t)bytecode_constant_index(code, bci))))
            return false;
    return true;
}

static bool is_pure_so_far(const Class *class) {
    if (!class->file) return true;
    if (class->is_hidden || class->extras || !has_pure_constant_pool(class)) return false;
    for (const Method *method = class->methods; method != class->methods + class->method_count; method++)
        if (method->body && !method_is_native(method) && !reads_only_settled_statics(method)) return false;
    return true;
}

// ---- Trials

typedef struct Step {
    Thread *thread;
    Class *class;
    Method *method;  // To call once the class is initialized, or NULL.
} Step;

MAY_THROW static bool take_step(const Step *step) {
    return initialize_class(step->thread, step->class) &&
           (!step->method || call_method(step->thread, step->method, NULL, NULL));
}

// Any exception shows as a call of Throwable.fillInStackTrace.
static bool try_step(void *step) {
    if (!take_step(step) || first_loader() != boot_loader) return false;
    for (const Class *class = boot_loader->classes; class; class = class->next_in_loader)
        if (!is_pure_so_far(class)) return false;
    return true;
}

MAY_THROW static bool take_step_if_pure(Step step) {
    if (os_try_in_copy_of_process(try_step, &step)) return take_step(&step);
    LOG(LOG_CACHE, "%s is initialized in each run", step.class->name);
    return true;
}

bool preinitialize_planned_classes(Thread *thread, const CorePlan *plan) {
    // Many initializers keep the object that this makes, which has no state. System.initPhase1 makes another.
    Method *share_access = class_declared_method(library.system, "setJavaLangAccess", "()V");
    if (!take_step_if_pure((Step){thread, library.system, share_access})) return false;
    for (const PlannedClass *planned = plan->classes; planned != plan->classes + plan->count; planned++) {
        Class *class = planned->class;
        if (class && planned->was_initialized && !class_is_initialized(class) &&
            !take_step_if_pure((Step){thread, class, NULL}))
            return false;
    }
    return true;
}
