// unsafe.c: Unsafe's view of layouts, classes and threads. Its memory accesses are in unsafe_access.c.
#include "jdk/unsafe.h"

#include "base/memory.h"
#include "jdk/jni/functions.h"
#include "jdk/natives.h"
#include "jdk/reflection.h"
#include "jdk/support.h"
#include "os/virtual_memory.h"
#include "runtime/java_thread.h"
#include "runtime/linking.h"
#include "runtime/loading.h"
#include "runtime/strings.h"

// The cache line size stays 0, which tells the library never to ask for a write-back.
bool unsafe_constants_initialize(Thread *thread) {
    Class *class = require_boot_class(thread, "jdk/internal/misc/UnsafeConstants");
    if (!class) return false;
    Object *statics = class_mirror(class);
    PRIMITIVE_FIELD(int32_t, statics, class_declared_field(class, "ADDRESS_SIZE0", "I")->offset) = sizeof(void *);
    PRIMITIVE_FIELD(int32_t, statics, class_declared_field(class, "PAGE_SIZE", "I")->offset) = OS_PAGE_SIZE;
    PRIMITIVE_FIELD(bool, statics, class_declared_field(class, "UNALIGNED_ACCESS", "Z")->offset) = true;
    return true;
}

static bool write_back(Thread *thread, UNUSED Value *locals, UNUSED Value *result) {
    return throw_new(thread, UNSUPPORTED_OPERATION_EXCEPTION, "writebackMemory not enabled!");
}

// Layouts.

MAY_THROW static Field *field_of_kind(Thread *thread, const Object *reflected, bool is_static) {
    Field *field = field_of_reflected(reflected);
    return field_is_static(field) == is_static ? field : throw_without_message(thread, ILLEGAL_ARGUMENT_EXCEPTION);
}

static bool object_field_offset(Thread *thread, Value *locals, Value *result) {
    const Field *field = field_of_kind(thread, ARGUMENT(1).ref, false);
    if (field) result->j = field->offset;
    return field;
}

static bool static_field_offset(Thread *thread, Value *locals, Value *result) {
    const Field *field = field_of_kind(thread, ARGUMENT(1).ref, true);
    if (field) result->j = field->offset;
    return field;
}

static bool static_field_base(Thread *thread, Value *locals, Value *result) {
    const Field *field = field_of_kind(thread, ARGUMENT(1).ref, true);
    if (field) result->ref = class_mirror(field_holder(field));
    return field;
}

static bool object_field_offset_by_name(Thread *thread, Value *locals, Value *result) {
    const Class *class = mirror_class(ARGUMENT(1).ref);
    AUTO_FREE char *name = string_to_utf8(ARGUMENT(2).ref);
    for (uint16_t index = 0; index < class->field_count; index++) {
        if (strcmp(field_name(&class->fields[index]), name) != 0) continue;
        result->j = class->fields[index].offset;
        return true;
    }
    return throw_new(thread, INTERNAL_ERROR, "%s", name);
}

MAY_THROW static Class *array_class_in(Thread *thread, const Object *mirror) {
    Class *class = mirror_class(mirror);
    if (class_is_array(class)) return class;
    return throw_new(thread, ILLEGAL_ARGUMENT_EXCEPTION, "%s is not an array class", external_name(class).text);
}

static bool array_base_offset(Thread *thread, Value *locals, Value *result) {
    const Class *class = array_class_in(thread, ARGUMENT(1).ref);
    if (class) result->i = class->array_base;
    return class;
}

static bool array_index_scale(Thread *thread, Value *locals, Value *result) {
    const Class *class = array_class_in(thread, ARGUMENT(1).ref);
    if (class) result->i = 1 << class->element_shift;
    return class;
}

// Classes.

static bool should_be_initialized(UNUSED Thread *thread, Value *locals, Value *result) {
    const Class *class = mirror_class(ARGUMENT(1).ref);
    result->i = class->file && !class_is_initialized(class);
    return true;
}

static bool ensure_class_initialized(Thread *thread, Value *locals, UNUSED Value *result) {
    return initialize_class(thread, mirror_class(ARGUMENT(1).ref));
}

static bool allocate_uninitialized(Thread *thread, Value *locals, Value *result) {
    if (!ARGUMENT(1).ref) return throw_null_pointer(thread);
    return (result->ref = allocate_instance(thread, mirror_class(ARGUMENT(1).ref)));
}

// defineClass0(name, bytes, offset, length, loader, protectionDomain)
static bool define_from_array(Thread *thread, Value *locals, Value *result) {
    int32_t offset = ARGUMENT(3).i, length = ARGUMENT(4).i;
    if (offset < 0 || length < 0 || offset > array_length(ARGUMENT(2).ref) - length)
        return throw_without_message(thread, ARRAY_INDEX_OUT_OF_BOUNDS_EXCEPTION);

    AUTO_FREE char *name = dots_to_slashes(string_to_utf8(ARGUMENT(1).ref));
    AUTO_FREE uint8_t *bytes = checked_malloc((size_t)length + 1);
    memcpy(bytes, ARRAY_ELEMENTS(uint8_t, ARGUMENT(2).ref) + offset, (size_t)length);
    ClassDefinition definition = {
        .loader = loader_for(ARGUMENT(5).ref),
        .name = name,
        .bytes = bytes,
        .length = (size_t)length,
        .protection_domain = HANDLE_ARGUMENT(6),
    };
    Class *class = define_class(thread, &definition);
    if (class) result->ref = class_mirror(class);
    return class;
}

// Threads and the machine.

static bool throw_exception(Thread *thread, Value *locals, UNUSED Value *result) {
    return ARGUMENT(1).ref ? throw_object(thread, ARGUMENT(1).ref) : throw_null_pointer(thread);
}

static bool park(Thread *thread, Value *locals, UNUSED Value *result) {
    java_thread_park(thread, ARGUMENT(1).i, WIDE_ARGUMENT(2).j);
    return true;
}

static bool unpark(UNUSED Thread *thread, Value *locals, UNUSED Value *result) {
    Object *target = ARGUMENT(1).ref;
    if (target && is_instance(target, library.thread)) java_thread_unpark(target);
    return true;
}

static bool get_load_average(UNUSED Thread *thread, Value *locals, Value *result) {
    result->i = getloadavg(ARRAY_ELEMENTS(double, ARGUMENT(1).ref), ARGUMENT(2).i);
    return true;
}

// clang-format off
VM_NATIVES(unsafe, "jdk/internal/misc/Unsafe",
    {"registerNatives", NULL, native_does_nothing},
    {"objectFieldOffset0", NULL, object_field_offset},
    {"objectFieldOffset1", NULL, object_field_offset_by_name},
    {"staticFieldOffset0", NULL, static_field_offset},
    {"staticFieldBase0", NULL, static_field_base},
    {"arrayBaseOffset0", NULL, array_base_offset},
    {"arrayIndexScale0", NULL, array_index_scale},
    {"shouldBeInitialized0", NULL, should_be_initialized},
    {"ensureClassInitialized0", NULL, ensure_class_initialized},
    {"allocateInstance", NULL, allocate_uninitialized},
    {"defineClass0", NULL, define_from_array},
    {"throwException", NULL, throw_exception},
    {"park", NULL, park},
    {"unpark", NULL, unpark},
    {"getLoadAverage0", NULL, get_load_average},
    {"writeback0", NULL, write_back},
    {"writebackPreSync0", NULL, write_back},
    {"writebackPostSync0", NULL, write_back});
// clang-format on
