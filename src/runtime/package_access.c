#include "runtime/package_access.h"

#include "heap/access.h"
#include "model/library.h"
#include "runtime/calls.h"
#include "runtime/exceptions.h"
#include "runtime/mirror.h"
#include "runtime/resolve.h"

// A check that this thread is making.
typedef struct Check {
    const Class *class;
    Handle domain;
    const struct Check *outer;
} Check;

static __thread const Check *innermost;

bool has_security_manager(void) {
    return library.system && library.system->mirror &&
           load_reference(class_mirror(library.system), OFFSET_OF(system, security));
}

// A security manager of the application's own may need the very class that it is being asked about.
static bool is_being_checked(const Class *class, const Object *domain) {
    for (const Check *check = innermost; check; check = check->outer)
        if (check->class == class && handle_get(check->domain) == domain) return true;
    return false;
}

static bool has_named(const Class *user, const Class *class) {
    if (user->super == class) return true;
    for (int index = 0; index < user->interface_count; index++)
        if (user->interfaces[index] == class) return true;
    for (int index = 1; index < user->file->constant_count; index++) {
        Class *resolved =
            constant_tag(user->file, index) == CONSTANT_CLASS ? resolved_entry(user, (uint16_t)index) : NULL;
        if (resolved && class_element(resolved) == class) return true;
    }
    return false;
}

// Programs load what they need before they install a security manager, and count on keeping it. Refusals are rare, so
// searching after one is cheaper than recording each use.
static bool has_domain_named(const Loader *loader, const Object *domain, const Class *class) {
    for (const Class *user = LOAD_ACQUIRE(&loader->classes); user; user = user->next_in_loader)
        if (user->file && class_protection_domain(user) == domain && has_named(user, class)) return true;
    return false;
}

bool package_access_is_checked(const Class *user) {
    return user->loader->named != boot_loader && has_security_manager() && class_protection_domain(user);
}

bool check_domain_access(Thread *thread, Loader *loader, Object *domain, Class *class) {
    if (loader->named == boot_loader || !domain || !has_security_manager()) return true;
    class = class_element(class);
    if (class_is_primitive(class) || is_being_checked(class, domain)) return true;

    Method *method = class_declared_method(library.class_loader, "checkPackageAccess",
                                           "(Ljava/lang/Class;Ljava/security/ProtectionDomain;)V");
    HANDLE_SCOPE(thread);
    Check check = {class, handle_new(thread, domain), innermost};
    innermost = &check;
    bool allowed = call_method(thread, method,
                               ARGUMENTS(reference_value(loader_object(loader)), reference_value(class_mirror(class)),
                                         reference_value(domain)),
                               NULL);
    innermost = check.outer;
    if (allowed) return true;
    if (!exception_is(thread->pending_exception, SECURITY_EXCEPTION) ||
        !has_domain_named(loader->named, handle_get(check.domain), class))
        return false;
    take_pending_exception(thread);
    return true;
}

bool check_package_access(Thread *thread, const Class *user, Class *class) {
    return !package_access_is_checked(user) ||
           check_domain_access(thread, user->loader, class_protection_domain(user), class);
}
