#include "runtime/access_control.h"

#include "runtime/describe.h"
#include "runtime/exceptions.h"
#include "runtime/modules.h"
#include "runtime/resolve.h"

bool can_access_class(const Class *current, const Class *class) {
    if (in_same_package(current, class) || current->is_unchecked) return true;
    const Module *module = current->package->module;
    return (class->access_flags & ACC_PUBLIC) && module_reads(module, class->package->module) &&
           package_is_exported_to(class->package, module);
}

bool check_class_access(Thread *thread, const Class *current, const Class *class) {
    class = class_element((Class *)class);
    if (class_is_primitive(class) || can_access_class(current, class)) return true;
    if (class->access_flags & ACC_PUBLIC)
        return throw_new(thread, ILLEGAL_ACCESS_ERROR, "%s", describe_module_barrier(current, class).text);
    return throw_new(thread, ILLEGAL_ACCESS_ERROR, "failed to access class %s from class %s (%s)",
                     external_name(class).text, external_name(current).text, describe_homes(class, current).text);
}

static bool is_listed_member(const Class *host, const Class *class) {
    if (!host->file || !in_same_package(host, class)) return false;
    IndexList members = attribute_indices(host->file, host->file->attributes, ATTRIBUTE_NEST_MEMBERS);
    for (int index = 0; index < members.count; index++)
        if (!strcmp(constant_class_name(host->file, members.items[index]), class->name)) return true;
    return false;
}

static bool is_virtual_machine_error(const Object *exception) {
    return exception_is(exception, OUT_OF_MEMORY_ERROR) || exception_is(exception, STACK_OVERFLOW_ERROR) ||
           exception_is(exception, INTERNAL_ERROR);
}

static Class *settle_nest_host(Class *class, Class *claimed) {
    Class *host = claimed && is_listed_member(claimed, class) ? claimed : class, *earlier = NULL;
    return COMPARE_AND_SET(&class->nest_host, &earlier, host) ? host : earlier;
}

Class *class_nest_host(Thread *thread, Class *class) {
    Class *host = LOAD_ACQUIRE(&class->nest_host);
    if (host) return host;
    host = resolve_class(thread, class, (uint16_t)class_file_nest_host_index(class->file));
    if (!host && is_virtual_machine_error(thread->pending_exception)) return NULL;
    thread->pending_exception = NULL;
    return settle_nest_host(class, host);
}

static const Class *peek_nest_host(Class *class) {
    Class *host = LOAD_ACQUIRE(&class->nest_host);
    if (host) return host;
    host = peek_class(class, (uint16_t)class_file_nest_host_index(class->file));
    return host ? settle_nest_host(class, host) : NULL;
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
    *allowed = can_surely_access_member(current, referenced, holder, access_flags);
    if (*allowed || !(access_flags & ACC_PRIVATE)) return true;
    if (!class_nest_host(thread, current) || !class_nest_host(thread, holder)) return false;
    *allowed = can_surely_access_member(current, referenced, holder, access_flags);
    return true;
}
