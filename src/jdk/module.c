// module.c: the natives of Module, and BootLoader's questions about its packages.
#include "model/module.h"

#include "base/vector.h"
#include "jdk/entry.h"
#include "jdk/support.h"
#include "runtime/modules.h"
#include "runtime/strings.h"

EXPORT void JVM_DefineModule(JNIEnv *env, jobject module, jboolean is_open, jstring version, jstring location,
                             jobjectArray packages) {
    ENTER_VM(env);
    AUTO_FREE char *version_text = string_to_utf8(object_of(version));
    AUTO_FREE char *location_text = string_to_utf8(object_of(location));
    leave_pending(define_module(thread, handle_of(module), is_open, version_text, location_text, handle_of(packages)));
}

EXPORT void JVM_SetBootLoaderUnnamedModule(JNIEnv *env, jobject module) {
    ENTER_VM(env);
    leave_pending(set_boot_unnamed_module(thread, handle_of(module)));
}

EXPORT void JVM_AddReadsModule(JNIEnv *env, jobject from, jobject to) {
    ENTER_VM(env);
    leave_pending(module_add_reads(thread, object_of(from), object_of(to)));
}

static void add_exports(JNIEnv *env, jobject from, jstring package, ExportTarget target, jobject to) {
    ENTER_VM(env);
    leave_pending(module_add_exports(thread, object_of(from), object_of(package), target, object_of(to)));
}

EXPORT void JVM_AddModuleExports(JNIEnv *env, jobject from, jstring package, jobject to) {
    add_exports(env, from, package, EXPORT_TO_ONE, to);
}

EXPORT void JVM_AddModuleExportsToAll(JNIEnv *env, jobject from, jstring package) {
    add_exports(env, from, package, EXPORT_TO_ALL, NULL);
}

EXPORT void JVM_AddModuleExportsToAllUnnamed(JNIEnv *env, jobject from, jstring package) {
    add_exports(env, from, package, EXPORT_TO_UNNAMED, NULL);
}

// Where a package comes from, if the boot loader has loaded any of its classes. The name has slashes.
EXPORT jstring JVM_GetSystemPackage(JNIEnv *env, jstring name) {
    ENTER_VM(env);
    AUTO_FREE char *text = string_to_utf8(object_of(name));
    const Package *package = find_package(boot_loader, text);
    if (!package || !package->boot_source) return NULL;
    const char *location = package->module->location ? package->module->location : package->boot_source;
    return local_reference(thread, string_from_utf8(thread, location));
}

EXPORT jobjectArray JVM_GetSystemPackages(JNIEnv *env) {
    ENTER_VM(env);
    VECTOR(const char *) names = {0};
    mutex_lock(&boot_loader->lock);
    STRING_MAP_FOR_EACH(&boot_loader->packages, entry) {
        const Package *package = entry->value;
        if (package->boot_source && *package->name) VECTOR_PUSH(&names, package->name);
    }
    mutex_unlock(&boot_loader->lock);
    Object *array = new_string_array(thread, names.items, names.count);
    VECTOR_FREE(&names);
    return local_reference(thread, array);
}
