#include "runtime/access_control.h"

#include "base/memory.h"
#include "base/options.h"
#include "model/loader.h"
#include "runtime/class_extras.h"
#include "runtime/describe.h"
#include "runtime/exceptions.h"
#include "runtime/mirror.h"
#include "runtime/modules.h"
#include "runtime/resolve.h"

bool can_access_class(const Class *current, const Class *class) {
    if (in_same_package(current, class) || current->is_unchecked) return true;
    const Module *module = current->package->module;
    return (class->access_flags & ACC_PUBLIC) && module_reads(module, class->package->module) &&
           package_is_exported_to(class->package, module);
}

// The oldest compilers let nested classes use each other's private parts directly. With an option, such classes still
// run if they come from one place on the class path.
static bool is_access_relaxed(const Class *current, const Class *other) {
    if (!options.relax_access_control_check || options.bytecode_verification_local) return false;
    return current->loader == other->loader && current->loader->permanent && !current->package->module->name &&
           !other->package->module->name && class_protection_domain(current) == class_protection_domain(other);
}

bool check_class_access(Thread *thread, const Class *current, const Class *class) {
    class = class_element((Class *)class);
    if (class_is_primitive(class) || can_access_class(current, class) || is_access_relaxed(current, class)) return true;
    if (class->access_flags & ACC_PUBLIC)
        return throw_new(thread, ILLEGAL_ACCESS_ERROR, "%s", describe_module_barrier(current, class).text);
    return throw_new(thread, ILLEGAL_ACCESS_ERROR, "failed to access class %s from class %s (%s)",
                     external_name(class).text, external_name(current).text, describe_homes(class, current).text);
}

// Why `host` does not accept the class into its nest, or NULL if it does.
static const char *objection_of_host(const Class *host, const Class *class) {
    if (!host->file) return "host is not an instance class";
    if (!in_same_package(host, class)) return "types are in different packages";
    IndexList members = attribute_indices(host->file, host->file->attributes, ATTRIBUTE_NEST_MEMBERS);
    for (int index = 0; index < members.count; index++)
        if (!strcmp(constant_class_name(host->file, members.items[index]), class->name)) return NULL;
    return "current type is not listed as a nest member";
}

static Class *settle_nest_host(Class *class, Class *host) {
    Class *earlier = NULL;
    return COMPARE_AND_SET(&class->nest_host, &earlier, host) ? host : earlier;
}

// Makes the class its own host, and keeps the reason for the IllegalAccessError that may follow.
static Class *reject_nest_claim(Class *class, const char *reason) {
    class_extra_add(class, EXTRA_NEST_FAULT, 0, loader_copy_string(class->loader, reason));
    return settle_nest_host(class, class);
}

static Class *judge_nest_claim(Class *class, Class *host) {
    const char *objection = objection_of_host(host, class);
    if (!objection) return settle_nest_host(class, host);
    AUTO_FREE char *reason = checked_format("Type %s (loader: %s) is not a nest member of type %s (loader: %s): %s",
                                            external_name(class).text, describe_loader(class->loader).text,
                                            external_name(host).text, describe_loader(host->loader).text, objection);
    return reject_nest_claim(class, reason);
}

Class *class_nest_host(Thread *thread, Class *class) {
    Class *host = LOAD_ACQUIRE(&class->nest_host);
    if (host) return host;
    uint16_t index = (uint16_t)class_file_nest_host_index(class->file);
    if ((host = resolve_class(thread, class, index))) return judge_nest_claim(class, host);
    if (exception_is(thread->pending_exception, VIRTUAL_MACHINE_ERROR)) return NULL;
    AUTO_FREE char *reason =
        checked_format("Nest host resolution of %s with host %s failed: %s", external_name(class).text,
                       external_name_of(constant_class_name(class->file, index)).text,
                       describe_exception(take_pending_exception(thread)).text);
    return reject_nest_claim(class, reason);
}

const char *class_nest_fault(const Class *class) { return class_extra(class, EXTRA_NEST_FAULT, 0); }

static const Class *peek_nest_host(Class *class) {
    Class *host = LOAD_ACQUIRE(&class->nest_host);
    if (host) return host;
    host = peek_class(class, (uint16_t)class_file_nest_host_index(class->file));
    return host ? judge_nest_claim(class, host) : NULL;
}

bool can_surely_access_member(const Class *current, const Class *referenced, const Class *holder,
                              uint16_t access_flags) {
    if ((access_flags & ACC_PUBLIC) || current == holder || current->is_unchecked) return true;
    if (access_flags & ACC_PRIVATE) {
        const Class *host = peek_nest_host((Class *)current);
        return host && host == peek_nest_host((Class *)holder);
    }
    if (in_same_package(current, holder)) return true;
    return (access_flags & ACC_PROTECTED) && is_subtype(current, holder) &&
           ((access_flags & ACC_STATIC) || is_subtype(current, referenced) || is_subtype(referenced, current));
}

bool can_access_member(Thread *thread, Class *current, Class *referenced, Class *holder, uint16_t access_flags,
                       bool *allowed) {
    *allowed =
        can_surely_access_member(current, referenced, holder, access_flags) || is_access_relaxed(current, holder);
    if (*allowed || !(access_flags & ACC_PRIVATE)) return true;
    if (!class_nest_host(thread, current) || !class_nest_host(thread, holder)) return false;
    *allowed = can_surely_access_member(current, referenced, holder, access_flags);
    return true;
}
