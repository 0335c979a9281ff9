#include "jdk/class_path/precedent.h"

#include "jdk/named_fields.h"
#include "runtime/loading.h"
#include "runtime/mirror.h"
#include "runtime/modules.h"

enum { MOST_ATTEMPTS = 16 };

typedef struct Precedent {
    struct Precedent *next;
    Object **url;
    Object **domain;    // NULL until it is known.
    const char *trial;  // The class that was last left to the library.
    int attempts;
} Precedent;

static Mutex lock;

static Precedent *precedent_for(Loader *loader, Package *package, Object **url) {
    for (Precedent *precedent = package->precedents; precedent; precedent = precedent->next)
        if (precedent->url == url) return precedent;
    Precedent *precedent = loader_allocate(loader, sizeof *precedent);
    *precedent = (Precedent){.next = package->precedents, .url = url};
    return package->precedents = precedent;
}

// If the library refused the class, the program may have defined one of that name in another way.
static Object *domain_of_trial(Loader *loader, const Precedent *precedent) {
    const Class *class = precedent->trial ? find_loaded_class(loader, precedent->trial) : NULL;
    Object *domain = class && class->loader == loader ? class_protection_domain(class) : NULL;
    Object *location = optional_reference(optional_reference(domain, "codesource"), "location");
    return location && (!precedent->url || location == *precedent->url) ? domain : NULL;
}

Object **domain_by_precedent(Loader *loader, const char *class_name, Object **url) {
    Package *package = package_for_class(loader, class_name);
    MUTEX_SCOPE(&lock);
    Precedent *precedent = precedent_for(loader, package, url);
    if (precedent->domain) return precedent->domain;
    Object *domain = domain_of_trial(loader, precedent);
    if (domain) return precedent->domain = root_new(&loader->roots, domain);
    // A program that keeps asking for classes that cannot be loaded must not fill metaspace.
    bool is_new = !precedent->trial || strcmp(precedent->trial, class_name) != 0;
    if (is_new && precedent->attempts < MOST_ATTEMPTS) {
        precedent->trial = loader_copy_string(loader, class_name);
        precedent->attempts++;
    }
    return NULL;
}
