#include "runtime/loading.h"

#include "base/memory.h"
#include "heap/access.h"
#include "runtime/boot_path.h"
#include "runtime/calls.h"
#include "runtime/class_files.h"
#include "runtime/describe.h"
#include "runtime/dictionary.h"
#include "runtime/exceptions.h"
#include "runtime/hooks.h"
#include "runtime/linking.h"
#include "runtime/mirror.h"
#include "runtime/module_image.h"
#include "runtime/modules.h"
#include "runtime/monitor.h"
#include "runtime/package_access.h"
#include "runtime/strings.h"

static Loader *make_loader(Object *class_loader) {
    static Mutex lock;
    MUTEX_SCOPE(&lock);
    Loader *loader = class_loader_record(class_loader);
    if (loader) return loader;
    loader = loader_new(class_loader, NULL);
    loader->trusted = is_boot_class(class_of(class_loader), "jdk/internal/loader/ClassLoaders$PlatformClassLoader");
    loader->permanent =
        loader->trusted || is_boot_class(class_of(class_loader), "jdk/internal/loader/ClassLoaders$AppClassLoader");
    make_unnamed_module(loader);
    STORE_RELEASE(&PRIMITIVE_FIELD(LowAddress, class_loader, OFFSET_OF(class_loader, vm_loader)), low_address(loader));
    return loader;
}

Loader *loader_for(Object *class_loader) {
    if (!class_loader) return boot_loader;
    Loader *loader = class_loader_record(class_loader);
    return loader ? loader : make_loader(class_loader);
}

Loader *system_loader(Thread *thread) {
    Value loader;
    return call_static(thread, library.class_loader, "getSystemClassLoader", "()Ljava/lang/ClassLoader;", NULL, &loader)
               ? loader_for(loader.ref)
               : NULL;
}

// A type as a name or a descriptor gives it: some dimensions of either a primitive type or a named class.
typedef struct {
    size_t dimensions;
    Class *primitive;
    const char *name;  // Not terminated. NULL, with no primitive type either, if the text was malformed.
    size_t length;
    const char *end;  // Of the text.
} TypeName;

static TypeName parse_descriptor(const char *descriptor) {
    TypeName type = {.dimensions = strspn(descriptor, "[")};
    const char *element = descriptor + type.dimensions;
    BasicType basic_type = basic_type_of(*element);
    if (type.dimensions > MAX_ARRAY_DIMENSIONS || (basic_type == TYPE_VOID && type.dimensions)) return type;
    type.end = element + 1;
    if (basic_type != TYPE_REFERENCE) {
        type.primitive = library.primitives[basic_type];
    } else if ((type.end = strchr(element, ';')) && element[1] != '[') {
        type.name = element + 1;
        type.length = (size_t)(type.end++ - type.name);
    }
    return type;
}

static TypeName parse_name(const char *name) {
    if (*name != '[') return (TypeName){.name = name, .length = strlen(name)};
    TypeName type = parse_descriptor(name);
    return type.end && !*type.end ? type : (TypeName){0};
}

Class *find_loaded_class(Loader *loader, const char *name) {
    TypeName type = parse_name(name);
    Class *class = type.name ? dictionary_find(loader->named, type.name, type.length) : type.primitive;
    while (class && type.dimensions--) class = LOAD_ACQUIRE(&class->array_class);
    return class;
}

Class *peek_loaded_class(Loader *loader, const char *name) {
    Class *class = find_loaded_class(loader, name);
    if (class || !loader->named->permanent) return class;
    class = find_loaded_class(boot_loader, name);
    return class && class->package->module->name ? class : NULL;
}

// The functions that follow leave *class NULL, with no exception, for a class that is simply not there.

static const char *location_of(const Module *module) { return module->location ? module->location : "jrt:/java.base"; }

bool load_from_module_image(Thread *thread, const Module *module, const char *name, Handle domain, Class **class) {
    ClassDefinition definition = {.loader = module->loader,
                                  .name = name,
                                  .origin = CLASS_OF_LIBRARY,
                                  .stamp = library_class_stamp(module->name, name),
                                  .source = location_of(module),
                                  .protection_domain = domain,
                                  .accepts_earlier = true};
    AUTO_FREE const uint8_t *bytes = NULL;
    if (!recall_class_file(&definition) &&
        !(bytes = definition.bytes = module_image_read(module->name, name, &definition.length)))
        return true;
    return (*class = define_class(thread, &definition));
}

MAY_THROW static bool load_from_boot_path(Thread *thread, const Module *module, const char *name, Class **class) {
    ClassBytes found;
    if (boot_path_read(module ? module->name : NULL, name, &found)) {
        AUTO_FREE uint8_t *bytes = found.bytes;
        *class = define_class(thread, &(ClassDefinition){.loader = boot_loader,
                                                         .name = name,
                                                         .bytes = bytes,
                                                         .length = found.length,
                                                         .origin = CLASS_OF_PROGRAM,
                                                         .source = found.source,
                                                         .accepts_earlier = true});
        if (!*class) return false;
    } else if (module) {
        found.source = location_of(module);
        if (!load_from_module_image(thread, module, name, (Handle){0}, class)) return false;
    }
    if (*class) STORE_RELEASE(&(*class)->package->boot_source, found.source);
    return true;
}

MAY_THROW static bool call_load_class(Thread *thread, Loader *loader, const char *name, Class **class) {
    AUTO_FREE char *binary_name = checked_strdup(name);
    for (char *slash = binary_name; (slash = strchr(slash, '/'));) *slash = '.';
    Object *argument = string_from_utf8(thread, binary_name);
    Value result;
    if (!argument ||
        !call_virtual(thread, "loadClass", "(Ljava/lang/String;)Ljava/lang/Class;",
                      ARGUMENTS(reference_value(loader_object(loader)), reference_value(argument)), &result))
        return false;
    if (result.ref && mirror_class(result.ref)->file && !strcmp(mirror_class(result.ref)->name, name))
        *class = mirror_class(result.ref);
    return true;
}

MAY_THROW static bool record_initiation(Thread *thread, Loader *loader, Class *class) {
    Class *required = class && class->loader != loader ? dictionary_record(loader, class) : class;
    return required == class || throw_constraint_violation(thread, loader, required);
}

MAY_THROW static bool ask_loader(Thread *thread, Loader *loader, const char *name, Class **class) {
    // A loader that is not parallel capable is asked by one thread at a time.
    bool locks = !load_reference(loader_object(loader), OFFSET_OF(class_loader, parallel_lock_map));
    if (locks) monitor_enter_jni(thread, loader_object(loader));
    bool succeeded = (*class = dictionary_find(loader, name, strlen(name))) ||
                     (call_load_class(thread, loader, name, class) && record_initiation(thread, loader, *class));
    return (!locks || monitor_exit_jni(thread, loader_object(loader))) && succeeded;
}

// The built-in loaders pass the packages of the boot loader's modules straight on, so they need not be asked. But the
// application loader first consults any security manager, which may restrict packages outside java.*.
static bool may_bypass(const Loader *loader, const char *name) {
    return loader->trusted || (loader->permanent && (!has_security_manager() || !strncmp(name, "java/", 5)));
}

MAY_THROW static bool load_named(Thread *thread, Loader *loader, const char *name, size_t length, Class **class) {
    if ((*class = dictionary_find(loader, name, length))) return true;
    AUTO_FREE char *terminated = checked_strndup(name, length);
    Module *boot_module = may_bypass(loader, terminated) ? boot_module_for_class(terminated) : NULL;
    if (loader == boot_loader) return load_from_boot_path(thread, boot_module, terminated, class);

    if (boot_module && !load_named(thread, boot_loader, name, length, class)) return false;
    if (!boot_module && loader->permanent && !runtime_hooks.load_by_shortcut(thread, loader, terminated, class))
        return false;
    return *class ? record_initiation(thread, loader, *class) : ask_loader(thread, loader, terminated, class);
}

MAY_THROW static bool load_type(Thread *thread, Loader *loader, TypeName type, Class **class) {
    *class = type.primitive;
    if (type.name && !load_named(thread, loader->named, type.name, type.length, class)) return false;
    while (*class && type.dimensions--)
        if (!(*class = array_class_of(thread, *class))) return false;
    return true;
}

MAY_THROW static Class *load_or_fail(Thread *thread, Loader *loader, TypeName type, const char *text, size_t length) {
    Class *class;
    bool succeeded = load_type(thread, loader, type, &class);
    if (succeeded && class) return class;
    AUTO_FREE char *message = checked_strndup(text, length);
    if (succeeded) return throw_new(thread, NO_CLASS_DEF_FOUND_ERROR, "%s", message);
    if (!exception_is(thread->pending_exception, CLASS_NOT_FOUND_EXCEPTION)) return NULL;
    return throw_wrapping_pending(thread, NO_CLASS_DEF_FOUND_ERROR, message);
}

Class *load_class(Thread *thread, Loader *loader, const char *name) {
    return load_or_fail(thread, loader, parse_name(name), name, strlen(name));
}

Class *load_descriptor_class(Thread *thread, Loader *loader, const char *descriptor) {
    TypeName type = parse_descriptor(descriptor);
    return type.dimensions || !type.name
               ? load_or_fail(thread, loader, type, descriptor, (size_t)(descriptor_skip(descriptor) - descriptor))
               : load_or_fail(thread, loader, type, type.name, type.length);
}

Class *load_class_by_request(Thread *thread, Loader *loader, const char *name) {
    Class *class;
    if (!load_type(thread, loader, parse_name(name), &class)) return NULL;
    return class ? class : throw_new(thread, CLASS_NOT_FOUND_EXCEPTION, "%s", name);
}

bool try_load_boot_class(Thread *thread, const char *name, Class **class) {
    return load_type(thread, boot_loader, parse_name(name), class);
}

Class *require_boot_class(Thread *thread, const char *name) {
    Class *class = load_class(thread, boot_loader, name);
    return class && initialize_class(thread, class) ? class : NULL;
}

void *throw_constraint_violation(Thread *thread, Loader *loader, const Class *required) {
    return throw_new(
        thread, LINKAGE_ERROR,
        "loader constraint violation: loader %s wants to load %s %s. A different %s with the same name was "
        "previously loaded by %s. (%s)",
        describe_loader(loader).text, describe_kind(required), external_name(required).text, describe_kind(required),
        describe_loader(required->loader).text, describe_lineages(required, NULL).text);
}

// Mirrors and arrays need classes themselves, so the first few classes are finished afterwards.
MAY_THROW static bool load_first_classes(Thread *thread) {
    if (!load_class(thread, boot_loader, "java/lang/Class")) return false;
    if (!class_declared_method(library.object, "clone", "()Ljava/lang/Object;"))  // Array classes inherit it.
        return throw_new(thread, LINKAGE_ERROR, "Incompatible definition of java.lang.Object");
    for (Class *class = boot_loader->classes; class; class = class->next_in_loader)
        if (!class->mirror && !make_mirror(thread, class, 0)) return false;
    return load_class(thread, boot_loader, "java/lang/Cloneable") && make_primitive_classes(thread);
}

bool load_library_classes(Thread *thread) {
    boot_loader = loader_new(NULL, NULL);
    boot_loader->permanent = boot_loader->trusted = true;
    modules_initialize();
    if (!load_first_classes(thread)) return false;
#define AS_NAME(identifier, name) name,
    static const char *const names[] = {LIBRARY_CLASSES(AS_NAME)};
#undef AS_NAME
    for (size_t index = 0; index < COUNT_OF(names); index++)
        if (!load_class(thread, boot_loader, names[index])) return false;
    return true;
}
