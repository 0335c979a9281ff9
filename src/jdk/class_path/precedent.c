#include "jdk/class_path/precedent.h"

#include "base/memory.h"
#include "jdk/named_fields.h"
#include "model/library.h"
#include "runtime/calls.h"
#include "runtime/loading.h"
#include "runtime/lookup.h"
#include "runtime/mirror.h"
#include "runtime/modules.h"
#include "runtime/strings.h"

enum { MOST_TRIALS = 16 };

typedef struct Precedent {
    struct Precedent *next;
    Object **url;
    Object **domain;  // NULL until it is known.
    bool is_confirmed;
    int trial_count;
    const char *trial;  // The class that was last left to the library.
} Precedent;

static Mutex lock;

static Precedent *precedent_for(Loader *loader, Package *package, Object **url) {
    MUTEX_SCOPE(&lock);
    for (Precedent *precedent = package->precedents; precedent; precedent = precedent->next)
        if (precedent->url == url) return precedent;
    Precedent *precedent = loader_allocate(loader, sizeof *precedent);
    *precedent = (Precedent){.next = package->precedents, .url = url, .is_confirmed = !loader->permanent};
    return package->precedents = precedent;
}

// ---- URLClassLoader

// If the library refused the class, the program may have defined one of that name in another way.
static Object *domain_of_trial(Loader *loader, const Precedent *precedent) {
    const Class *class = precedent->trial ? find_loaded_class(loader, precedent->trial) : NULL;
    Object *domain = class && class->loader == loader ? class_protection_domain(class) : NULL;
    return optional_reference(optional_reference(domain, "codesource"), "location") == *precedent->url ? domain : NULL;
}

static Object *domain_by_trial(Loader *loader, Precedent *precedent, const char *class_name) {
    MUTEX_SCOPE(&lock);
    Object *domain = domain_of_trial(loader, precedent);
    // A program that keeps asking for classes that cannot be loaded must not fill metaspace.
    if (!domain && precedent->trial_count < MOST_TRIALS) {
        precedent->trial = loader_copy_string(loader, class_name);
        precedent->trial_count++;
    }
    return domain;
}

// ---- The built-in loaders

#define STRING "Ljava/lang/String;"
#define DOMAIN "Ljava/security/ProtectionDomain;"

typedef enum { FIND_MODULE, DEFINE_PACKAGE, GET_DOMAIN, CHECK_CLASS, NAME_PACKAGE, STEP_COUNT } Step;

static Method *method_of(const Loader *loader, Step step) {
    static const char *const methods[STEP_COUNT][2] = {
        [FIND_MODULE] = {"findLoadedModule", "(" STRING ")Ljdk/internal/loader/BuiltinClassLoader$LoadedModule;"},
        [DEFINE_PACKAGE] = {"defineOrCheckPackage",
                            "(" STRING "Ljava/util/jar/Manifest;Ljava/net/URL;)Ljava/lang/Package;"},
        [GET_DOMAIN] = {"getProtectionDomain", "(Ljava/security/CodeSource;)" DOMAIN},
        [CHECK_CLASS] = {"preDefineClass", "(" STRING DOMAIN ")" DOMAIN},
        [NAME_PACKAGE] = {"getNamedPackage", "(" STRING "Ljava/lang/Module;)Ljava/lang/NamedPackage;"},
    };
    return lookup_method(class_of(loader_object(loader)), methods[step][0], methods[step][1]);
}

// They are private, so an update of the library may change them.
static bool has_every_step(const Loader *loader) {
    for (Step step = 0; step < STEP_COUNT; step++)
        if (!method_of(loader, step)) return false;
    return true;
}

// The receiver is the loader, and `name` comes first, with dots, unless it is NULL. Others may have NULL slots.
MAY_THROW static bool take_step(Thread *thread, const Loader *loader, Step step, const char *name, Handle first,
                                Handle second, Value *result) {
    Value arguments[4] = {0}, *next = arguments + 1;
    if (name) {
        AUTO_FREE char *dotted = checked_strdup(name);
        for (char *slash = dotted; (slash = strchr(slash, '/'));) *slash = '.';
        if (!(next++->ref = string_from_utf8(thread, dotted))) return false;
    }
    arguments[0].ref = loader_object(loader);
    next[0].ref = first.slot ? handle_get(first) : NULL;
    next[1].ref = second.slot ? handle_get(second) : NULL;
    return call_method(thread, method_of(loader, step), arguments, result);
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

// Leaves domain->ref null if the class is to be left to the library, which has its own ways with a bad manifest.
MAY_THROW static bool domain_by_steps(Thread *thread, const Loader *loader, const CodeLocation *location,
                                      const Package *package, const char *class_name, Value *domain) {
    HANDLE_SCOPE(thread);
    Value value = {.ref = location->url ? *location->url : NULL};
    if (!location->url && !find_url_of_module(thread, loader, class_name, &value)) return false;
    if (!value.ref) return true;
    Handle url = handle_new(thread, value.ref);
    if (location->url && *package->name) {
        if (!read_manifest(thread, location, &value)) {
            if (is_instance(thread->pending_exception, library.error)) return false;
            thread->pending_exception = NULL;
            return true;
        }
        if (!take_step(thread, loader, DEFINE_PACKAGE, package->name, handle_new(thread, value.ref), url, NULL))
            return false;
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
        if (!loader->permanent)
            domain.ref = domain_by_trial(loader, precedent, definition->name);
        else if (has_every_step(loader) &&
                 !domain_by_steps(thread, loader, location, package, definition->name, &domain))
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
