#include "jdk/class_path/precedent.h"

#include "base/memory.h"
#include "jdk/named_fields.h"
#include "model/library.h"
#include "runtime/calls.h"
#include "runtime/loading.h"
#include "runtime/modules.h"
#include "runtime/strings.h"

typedef struct Precedent {
    struct Precedent *next;
    Object **url;
    Object **domain;  // NULL until it is known.
    bool is_confirmed;
} Precedent;

static Mutex lock;

static Precedent *precedent_for(Loader *loader, Package *package, Object **url) {
    MUTEX_SCOPE(&lock);
    for (Precedent *precedent = package->precedents; precedent; precedent = precedent->next)
        if (precedent->url == url) return precedent;
    Precedent *precedent = loader_allocate(loader, sizeof *precedent);
    *precedent = (Precedent){.next = package->precedents, .url = url};
    return package->precedents = precedent;
}

#define STRING "Ljava/lang/String;"
#define DOMAIN "Ljava/security/ProtectionDomain;"

#define PACKAGE_OF_JAR "(" STRING "Ljava/util/jar/Manifest;Ljava/net/URL;)Ljava/lang/Package;"
#define BUILTIN_LOADER "jdk/internal/loader/BuiltinClassLoader"
#define URL_LOADER "java/net/URLClassLoader"

typedef enum {
    FIND_MODULE,
    DEFINE_OR_CHECK_PACKAGE,
    CHECK_PACKAGE,
    DEFINE_PACKAGE,
    DEFINE_PLAIN_PACKAGE,
    GET_DOMAIN,
    CHECK_CLASS,
    NAME_PACKAGE,
    STEP_COUNT
} Step;

enum { MOST_ARGUMENTS = 9 };

static const struct {
    const char *class, *name, *descriptor;
} steps[STEP_COUNT] = {
    [FIND_MODULE] = {BUILTIN_LOADER, "findLoadedModule", "(" STRING ")L" BUILTIN_LOADER "$LoadedModule;"},
    [DEFINE_OR_CHECK_PACKAGE] = {BUILTIN_LOADER, "defineOrCheckPackage", PACKAGE_OF_JAR},
    [CHECK_PACKAGE] = {URL_LOADER, "getAndVerifyPackage", PACKAGE_OF_JAR},
    [DEFINE_PACKAGE] = {URL_LOADER, "definePackage", PACKAGE_OF_JAR},
    [DEFINE_PLAIN_PACKAGE] = {"java/lang/ClassLoader", "definePackage",
                              "(" STRING STRING STRING STRING STRING STRING STRING
                              "Ljava/net/URL;)Ljava/lang/Package;"},
    [GET_DOMAIN] = {"java/security/SecureClassLoader", "getProtectionDomain", "(Ljava/security/CodeSource;)" DOMAIN},
    [CHECK_CLASS] = {"java/lang/ClassLoader", "preDefineClass", "(" STRING DOMAIN ")" DOMAIN},
    [NAME_PACKAGE] = {"java/lang/ClassLoader", "getNamedPackage",
                      "(" STRING "Ljava/lang/Module;)Ljava/lang/NamedPackage;"},
};

// NULL if the library has no such method. Most are private, so an update may change them.
static Method *method_of(Step step) {
    static Method *methods[STEP_COUNT];
    Method *method = LOAD_ACQUIRE(&methods[step]);
    const Class *class = method ? NULL : find_loaded_class(boot_loader, steps[step].class);
    if (class)
        STORE_RELEASE(&methods[step], method = class_declared_method(class, steps[step].name, steps[step].descriptor));
    return method;
}

static bool has_every_step(const Loader *loader) {
    for (Step step = 0; step < STEP_COUNT; step++)
        if (!method_of(step) && strcmp(steps[step].class, loader->permanent ? URL_LOADER : BUILTIN_LOADER) != 0)
            return false;
    return true;
}

// The receiver is the loader, and `name` comes first, with dots, unless it is NULL. Others may have NULL slots.
MAY_THROW static bool take_step(Thread *thread, const Loader *loader, Step step, const char *name, Handle first,
                                Handle second, Value *result) {
    Value arguments[MOST_ARGUMENTS] = {0}, *next = arguments + 1;
    if (name) {
        AUTO_FREE char *dotted = checked_strdup(name);
        for (char *slash = dotted; (slash = strchr(slash, '/'));) *slash = '.';
        if (!(next++->ref = string_from_utf8(thread, dotted))) return false;
    }
    arguments[0].ref = loader_object(loader);
    next[0].ref = first.slot ? handle_get(first) : NULL;
    next[1].ref = second.slot ? handle_get(second) : NULL;
    return call_selected(thread, method_of(step), arguments, result);
}

// The arguments are read after the class has been initialized.
MAY_THROW static Object *make(Thread *thread, const char *class_name, const char *descriptor, Handle argument) {
    Class *class = require_boot_class(thread, class_name);
    return class ? construct(thread, class, descriptor, ARGUMENTS(handle_value(argument), reference_value(NULL)))
                 : NULL;
}

MAY_THROW static bool read_manifest(Thread *thread, const CodeLocation *location, Value *manifest) {
    manifest->ref = NULL;
    if (location->jar_file)
        return call_virtual(thread, "getManifest", "()Ljava/util/jar/Manifest;",
                            ARGUMENTS(reference_value(*location->jar_file)), manifest);
    if (!location->manifest_bytes) return true;
    Object *stream = make(thread, "java/io/ByteArrayInputStream", "([B)V", (Handle){location->manifest_bytes});
    return stream && (manifest->ref = make(thread, "java/util/jar/Manifest", "(Ljava/io/InputStream;)V",
                                           handle_new(thread, stream)));
}

// Leaves url->ref null if the library does not know the module.
MAY_THROW static bool find_url_of_module(Thread *thread, const Loader *loader, const char *class_name, Value *url) {
    if (!take_step(thread, loader, FIND_MODULE, class_name, (Handle){0}, (Handle){0}, url)) return false;
    Method *method = url->ref ? class_declared_method(class_of(url->ref), "codeSourceURL", "()Ljava/net/URL;") : NULL;
    if (method) return call_method(thread, method, ARGUMENTS(*url), url);
    url->ref = NULL;
    return true;
}

MAY_THROW static bool define_package(Thread *thread, const Loader *loader, const CodeLocation *location,
                                     const char *name) {
    Value value;
    if (!read_manifest(thread, location, &value)) return false;
    Handle manifest = handle_new(thread, value.ref), url = {location->url}, none = {0};
    if (loader->permanent) return take_step(thread, loader, DEFINE_OR_CHECK_PACKAGE, name, manifest, url, NULL);
    if (!take_step(thread, loader, CHECK_PACKAGE, name, manifest, url, &value)) return false;
    return value.ref ||
           (handle_get(manifest) ? take_step(thread, loader, DEFINE_PACKAGE, name, manifest, url, NULL)
                                 : take_step(thread, loader, DEFINE_PLAIN_PACKAGE, name, none, none, NULL));
}

// Leaves domain->ref null if the class is to be left to the library.
MAY_THROW static bool find_domain(Thread *thread, const Loader *loader, const CodeLocation *location,
                                  const Package *package, const char *class_name, Value *domain) {
    HANDLE_SCOPE(thread);
    Value value = {.ref = location->url ? *location->url : NULL};
    if (!location->url && !find_url_of_module(thread, loader, class_name, &value)) return false;
    if (!value.ref) return true;
    Handle url = handle_new(thread, value.ref);
    // The library has its own answers to a bad manifest, a broken seal, or a race to define the package.
    if (location->url && *package->name && !define_package(thread, loader, location, package->name)) {
        if (is_instance(thread->pending_exception, library.error)) return false;
        thread->pending_exception = NULL;
        return true;
    }
    Object *source = make(thread, "java/security/CodeSource", "(Ljava/net/URL;[Ljava/security/CodeSigner;)V", url);
    return source && take_step(thread, loader, GET_DOMAIN, NULL, handle_new(thread, source), (Handle){0}, &value) &&
           take_step(thread, loader, CHECK_CLASS, class_name, handle_new(thread, value.ref), (Handle){0}, domain);
}

bool follow_precedent(Thread *thread, const CodeLocation *location, ClassDefinition *definition) {
    Loader *loader = definition->loader;
    Package *package = package_for_class(loader, definition->name);
    Precedent *precedent = precedent_for(loader, package, location->url);
    if (!LOAD_ACQUIRE(&precedent->domain)) {
        Value domain = {0};
        if (has_every_step(loader) && !find_domain(thread, loader, location, package, definition->name, &domain))
            return false;
        if (domain.ref) STORE_RELEASE(&precedent->domain, root_new(&loader->roots, domain.ref));
    }
    definition->protection_domain.slot = LOAD_ACQUIRE(&precedent->domain);
    return true;
}

bool confirm_precedent(Thread *thread, const CodeLocation *location, Class *class) {
    Precedent *precedent = precedent_for(class->loader, class->package, location->url);
    if (LOAD_ACQUIRE(&precedent->is_confirmed)) return true;
    Handle module = {class->package->module->object};
    if (!take_step(thread, class->loader, NAME_PACKAGE, class->package->name, module, (Handle){0}, NULL)) return false;
    STORE_RELEASE(&precedent->is_confirmed, true);
    return true;
}
