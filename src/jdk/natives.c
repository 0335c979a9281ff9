#include "jdk/natives.h"

#include "base/log.h"
#include "base/memory.h"
#include "jdk/jvmti/agents.h"
#include "jdk/native_names.h"
#include "model/loader.h"
#include "os/library.h"
#include "runtime/calls.h"
#include "runtime/exceptions.h"
#include "runtime/hierarchy.h"
#include "runtime/properties.h"
#include "runtime/strings.h"

// The bounds of the section, which the linker defines.
extern const NativeTable first_table[] __asm__("__start_vm_natives") __attribute__((visibility("hidden")));
extern const NativeTable end_of_tables[] __asm__("__stop_vm_natives") __attribute__((visibility("hidden")));

static void *libjava;

bool native_does_nothing(UNUSED Thread *thread, UNUSED Value *locals, Value *result) {
    result->bits = 0;
    return true;
}

bool natives_initialize(void) {
    AUTO_FREE char *path = jdk_library_path("libjava.so");
    libjava = os_library_open(path);
    if (!libjava) log_error("Unable to load native library: %s", os_library_error());
    return libjava;
}

static bool is_boot_method(const Method *method) { return method->holder->loader->named == boot_loader; }

static VmNative find_vm_native(const Method *method) {
    if (!is_boot_method(method)) return NULL;
    const char *name = without_native_prefixes(method_name(method));
    for (const NativeTable *table = first_table; table != end_of_tables; table++) {
        if (strcmp(table->class_name, method->holder->name) != 0) continue;
        for (const NativeRow *row = table->rows; row != table->rows + table->row_count; row++)
            if (strcmp(row->name, name) == 0 &&
                (!row->descriptor || strcmp(row->descriptor, method_descriptor(method)) == 0))
                return row->function;
    }
    return NULL;
}

typedef bool (*SymbolFinder)(Thread *thread, const Method *method, const char *name, void **function);

static bool find_in_libjava(UNUSED Thread *thread, UNUSED const Method *method, const char *name, void **function) {
    *function = os_library_symbol(libjava, name);
    return true;
}

static bool find_through_loader(Thread *thread, const Method *method, const char *name, void **function) {
    Object *string = string_from_utf8(thread, name);
    Value address;
    if (!string ||
        !call_static(thread, library.class_loader, "findNative", "(Ljava/lang/ClassLoader;Ljava/lang/String;)J",
                     ARGUMENTS(reference_value(loader_object(method->holder->loader)), reference_value(string)),
                     &address))
        return false;
    *function = address.j ? (void *)(intptr_t)address.j : agents_find_symbol(name);
    return true;
}

// Tries the short name, then the long one. Leaves *function alone or NULL if neither is there.
MAY_THROW static bool find_by_name(Thread *thread, const Method *method, SymbolFinder find, void **function) {
    TEXT_SCOPE(name);
    if (!append_short_native_name(&name, method->holder->name, method_name(method))) return true;
    if (!find(thread, method, text_string(&name), function)) return false;
    if (*function || !append_native_parameters(&name, method_descriptor(method))) return true;
    return find(thread, method, text_string(&name), function);
}

MAY_THROW static bool find_jni_function(Thread *thread, const Method *method, void **function) {
    if (is_boot_method(method) && !find_by_name(thread, method, find_in_libjava, function)) return false;
    return *function || find_by_name(thread, method, find_through_loader, function);
}

// The method that an agent has put in the place of a native one, or NULL.
static const Method *wrapper_of(const Method *method) {
    const Method *wrapper =
        class_declared_method(method->holder, without_native_prefixes(method_name(method)), method_descriptor(method));
    return wrapper && !method_is_native(wrapper) ? wrapper : NULL;
}

Method *native_wrapped_by(const Method *wrapper) {
    const Class *class = wrapper->holder;
    for (Method *method = class->methods; method != class->methods + class->method_count; method++)
        if (method_is_native(method) && wrapper_of(method) == wrapper) return method;
    return NULL;
}

bool bind_native(Thread *thread, Method *method) {
    void *function = find_vm_native(method);
    if (function) {
        hierarchy_lock(thread);  // The flag shares its byte with one that this lock guards.
        method->is_vm_native = true;
        hierarchy_unlock();
    }
    if (!function && !find_jni_function(thread, method, &function)) return false;
    if (!function && wrapper_of(method) && !find_jni_function(thread, wrapper_of(method), &function)) return false;
    if (!function) return throw_new(thread, UNSATISFIED_LINK_ERROR, "'%s'", method_external_name(method).text);

    LOG(LOG_JNI, "[Dynamic-linking native method %s.%s ... %s]", external_name(method->holder).text,
        method_name(method), method->is_vm_native ? "VM" : "JNI");
    if (!method->is_vm_native) function = post_native_binding(thread, method, function);
    STORE_RELEASE(&method->native_function, function);
    return true;
}

void register_native(Method *method, void *function) {
    if (find_vm_native(method)) return;
    if (function)
        LOG(LOG_JNI, "[Registering JNI native method %s.%s]", external_name(method->holder).text, method_name(method));
    STORE_RELEASE(&method->native_function, function);
}
