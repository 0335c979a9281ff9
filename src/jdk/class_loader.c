// class_loader.c: defining and finding classes, for ClassLoader, Class.forName and Lookup.
#include "base/memory.h"

#include "jdk/class_path/shortcuts.h"
#include "jdk/entry.h"
#include "jdk/support.h"
#include "runtime/access_control.h"
#include "runtime/linking.h"
#include "runtime/loading.h"
#include "runtime/mirror.h"
#include "runtime/package_access.h"
#include "runtime/strings.h"

// The flags of Lookup.defineClass and defineHiddenClass.
enum { NESTMATE_CLASS = 1, HIDDEN_CLASS = 2, STRONG_LOADER_LINK = 4, ACCESS_VM_ANNOTATIONS = 8 };

EXPORT jclass JVM_DefineClassWithSource(JNIEnv *env, const char *name, jobject loader, const jbyte *bytes, jsize length,
                                        jobject protection_domain, const char *source) {
    ENTER_VM(env);
    ClassDefinition definition = {
        .loader = loader_for(object_of(loader)),
        .name = name,
        .bytes = (const uint8_t *)bytes,
        .length = (size_t)length,
        .origin = !source                            ? CLASS_MADE_AT_RUN_TIME
                  : strncmp(source, "jrt:/", 5) != 0 ? CLASS_WITH_LOCATION
                                                     : CLASS_OF_LIBRARY,
        .source = source,
        .protection_domain = handle_of(protection_domain),
    };
    // A shortcut in another thread does not take the lock that a built-in loader holds here.
    definition.accepts_earlier = definition.loader->permanent && is_called_by_builtin_loader(thread, "defineClass", 4);
    return local_class(thread, define_class(thread, &definition));
}

EXPORT jclass JVM_LookupDefineClass(JNIEnv *env, jclass lookup, const char *name, const jbyte *bytes, jsize length,
                                    jobject protection_domain, jboolean initialize, int flags, jobject class_data) {
    ENTER_VM(env);
    if (!lookup) return throw_new(thread, ILLEGAL_ARGUMENT_EXCEPTION, "Lookup class is null");
    Class *lookup_class = class_of_jclass(lookup);
    ClassDefinition definition = {
        .loader = lookup_class->loader->named,
        .name = name,
        .bytes = (const uint8_t *)bytes,
        .length = (size_t)length,
        .source = flags & NESTMATE_CLASS ? lookup_class->name : "__JVM_LookupDefineClass__",
        .protection_domain = handle_of(protection_domain),
        .class_data = handle_of(class_data),
        .is_hidden = flags & HIDDEN_CLASS,
        .is_strong = flags & STRONG_LOADER_LINK,
        .honours_vm_annotations = flags & ACCESS_VM_ANNOTATIONS,
    };
    if (flags & NESTMATE_CLASS && !(definition.nest_host = class_nest_host(thread, lookup_class))) return NULL;

    // Nothing but this reference keeps a hidden class alive.
    Class *class = define_class(thread, &definition);
    jclass defined = local_class(thread, class);
    if (!class) return NULL;
    if ((!definition.is_hidden || definition.nest_host) && !in_same_package(class, lookup_class))
        return throw_new(thread, ILLEGAL_ARGUMENT_EXCEPTION,
                         "Lookup class and defined class are in different packages");
    return (initialize ? initialize_class(thread, class) : link_class(thread, class)) ? defined : NULL;
}

EXPORT jclass JVM_FindLoadedClass(JNIEnv *env, jobject class_loader, jstring binary_name) {
    ENTER_VM(env);
    Loader *loader = class_loader ? class_loader_record(object_of(class_loader)) : boot_loader;
    if (!loader || !binary_name) return NULL;
    AUTO_FREE char *name = string_to_utf8(object_of(binary_name));
    bool may_load = loader->permanent && class_loader && !strchr(name, '/');
    Class *class = find_loaded_class(loader, dots_to_slashes(name));
    // The loader would now go on to find the class itself.
    if (!class && may_load && is_called_by_builtin_loader(thread, "loadClassOrNull", 2) &&
        !load_for_builtin_loader(thread, loader, name, &class))
        return NULL;
    return local_class(thread, class);
}

EXPORT jclass JVM_FindClassFromBootLoader(JNIEnv *env, const char *name) {
    ENTER_VM(env);
    Class *class;
    return name && try_load_boot_class(thread, name, &class) ? local_class(thread, class) : NULL;
}

EXPORT jclass JVM_FindClassFromCaller(JNIEnv *env, const char *name, jboolean initialize, jobject class_loader,
                                      jclass caller) {
    ENTER_VM(env);
    Loader *loader = loader_for(object_of(class_loader));
    Class *class = load_class_by_request(thread, loader, name);
    if (!class) return NULL;
    Object *domain = caller ? class_protection_domain(class_of_jclass(caller)) : NULL;
    if (!check_domain_access(thread, loader, domain, class)) return NULL;
    return !initialize || initialize_class(thread, class) ? local_class(thread, class) : NULL;
}
