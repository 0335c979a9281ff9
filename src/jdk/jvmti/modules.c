// modules.c: JVMTI's functions of modules, and of where loaders search.
#include "runtime/modules.h"

#include "jdk/jvmti/interface.h"
#include "runtime/boot_path.h"
#include "runtime/calls.h"
#include "runtime/loading.h"
#include "runtime/properties.h"
#include "runtime/strings.h"

#include <stdio.h>

static bool is_module(jobject reference) {
    return object_of(reference) && class_of(object_of(reference)) == library.module;
}

#define MODULE(name)                                              \
    (jobject, jobject, name,                                      \
     (call_expect(&call, given_##name, JVMTI_ERROR_NULL_POINTER), \
      call_expect(&call, !call.error && is_module(given_##name), JVMTI_ERROR_INVALID_MODULE), given_##name))

static void list_module(Thread *thread, References *found, const Module *module) {
    if (module && module->object && *module->object)
        VECTOR_PUSH(found, local_reference(thread, keep_alive(*module->object)));
}

JVMTI_FUNCTION(GetAllModules, LIVE, true, NEEDED(jint *, count), NEEDED(jobject **, modules)) {
    References found = {0};
    for (Loader *loader = first_loader(); loader; loader = loader->next) {
        MUTEX_SCOPE(&loader->lock);
        list_module(thread, &found, loader->unnamed_module);
        STRING_MAP_FOR_EACH(&loader->modules, entry) list_module(thread, &found, entry->value);
    }
    return give_references(&found, count, modules);
}

JVMTI_FUNCTION(GetNamedModule, LIVE, true, ANY(jobject, loader), NEEDED(const char *, package_name),
               NEEDED(jobject *, module)) {
    if (object_of(loader) && !is_instance(object_of(loader), library.class_loader)) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
    const Package *package = find_package(loader_for(object_of(loader)), package_name);
    *module = package && package->module->name ? local_reference(thread, *package->module->object) : NULL;
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(IsModifiableModule, LIVE, true, MODULE(module), NEEDED(jboolean *, result)) {
    *result = true;
    return JVMTI_ERROR_NONE;
}

// ---- Changing a module, which the library does ----

#define MODULE_TYPE "Ljava/lang/Module;"
#define CLASS_TYPE "Ljava/lang/Class;"
#define STRING_TYPE "Ljava/lang/String;"

bool call_modules(Thread *thread, const char *name, const char *descriptor, const Handle arguments[3]) {
    Class *modules = require_boot_class(thread, "jdk/internal/module/Modules");
    Value values[3] = {{0}};
    for (int index = 0; index < 3; index++)
        if (arguments[index].slot) values[index] = handle_value(arguments[index]);
    return modules && call_method(thread, class_declared_method(modules, name, descriptor), values, NULL);
}

// An unnamed module has every right already.
static jvmtiError change_module(Thread *thread, const char *name, const char *descriptor, jobject module,
                                jobject second, jobject third) {
    if (!load_reference(object_of(module), OFFSET_OF(module, name))) return JVMTI_ERROR_NONE;
    if (call_modules(thread, name, descriptor, (Handle[]){handle_of(module), handle_of(second), handle_of(third)}))
        return JVMTI_ERROR_NONE;
    return exception_is(thread->pending_exception, ILLEGAL_ARGUMENT_EXCEPTION) ? JVMTI_ERROR_ILLEGAL_ARGUMENT
                                                                               : JVMTI_ERROR_INTERNAL;
}

static jvmtiError change_package(Thread *thread, const char *name, jobject module, const char *package, jobject to) {
    HANDLE_SCOPE(thread);
    jobject string = local_reference(thread, string_from_utf8(thread, package));
    if (!string) return JVMTI_ERROR_OUT_OF_MEMORY;
    return change_module(thread, name, "(" MODULE_TYPE STRING_TYPE MODULE_TYPE ")V", module, string, to);
}

JVMTI_FUNCTION(AddModuleReads, LIVE, true, MODULE(module), MODULE(to)) {
    return change_module(thread, "addReads", "(" MODULE_TYPE MODULE_TYPE ")V", module, to, NULL);
}

JVMTI_FUNCTION(AddModuleExports, LIVE, true, MODULE(module), NEEDED(const char *, package), MODULE(to)) {
    return change_package(thread, "addExports", module, package, to);
}

JVMTI_FUNCTION(AddModuleOpens, LIVE, true, MODULE(module), NEEDED(const char *, package), MODULE(to)) {
    return change_package(thread, "addOpens", module, package, to);
}

JVMTI_FUNCTION(AddModuleUses, LIVE, true, MODULE(module), CLASS(service)) {
    return change_module(thread, "addUses", "(" MODULE_TYPE CLASS_TYPE ")V", module, (jobject)service->mirror, NULL);
}

JVMTI_FUNCTION(AddModuleProvides, LIVE, true, MODULE(module), CLASS(service), CLASS(provider)) {
    return change_module(thread, "addProvides", "(" MODULE_TYPE CLASS_TYPE CLASS_TYPE ")V", module,
                         (jobject)service->mirror, (jobject)provider->mirror);
}

// ---- Search paths ----

static bool is_jar(const char *path) {
    char magic[2];
    FILE *file = fopen(path, "re");
    bool matches = file && fread(magic, 1, sizeof magic, file) == sizeof magic && !memcmp(magic, "PK", sizeof magic);
    if (file) fclose(file);
    return matches;
}

JVMTI_FUNCTION(AddToBootstrapClassLoaderSearch, ONLOAD | LIVE, true, NEEDED(const char *, path)) {
    if (!thread)
        property_append_path("jdk.boot.class.path.append", path);
    else if (is_jar(path))
        boot_path_append(path);
    else
        return JVMTI_ERROR_ILLEGAL_ARGUMENT;
    return JVMTI_ERROR_NONE;
}

JVMTI_FUNCTION(AddToSystemClassLoaderSearch, ONLOAD | LIVE, true, NEEDED(const char *, path)) {
    if (!thread) {
        property_append_path("java.class.path", path);
        return JVMTI_ERROR_NONE;
    }
    if (!is_jar(path)) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
    HANDLE_SCOPE(thread);
    Handle string = handle_new(thread, string_from_utf8(thread, path));
    const Loader *system = handle_get(string) ? system_loader(thread) : NULL;
    if (!system) return JVMTI_ERROR_INTERNAL;
    Value loader = reference_value(loader_object(system));
    Method *append = NULL;
    for (const Class *class = class_of(loader.ref); class && !append; class = class->super)
        append = class_declared_method(class, "appendToClassPathForInstrumentation", "(" STRING_TYPE ")V");
    if (!append || method_is_static(append)) return JVMTI_ERROR_CLASS_LOADER_UNSUPPORTED;
    return call_method(thread, append, ARGUMENTS(loader, handle_value(string)), NULL) ? JVMTI_ERROR_NONE
                                                                                      : JVMTI_ERROR_INTERNAL;
}
