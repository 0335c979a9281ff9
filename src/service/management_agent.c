#include "service/management_agent.h"

#include "heap/access.h"
#include "runtime/calls.h"
#include "runtime/loading.h"
#include "runtime/strings.h"

MAY_THROW static Class *load_agent_class(Thread *thread) {
    Class *modules = require_boot_class(thread, "jdk/internal/module/Modules");
    Object *name = modules ? string_from_utf8(thread, "jdk.management.agent") : NULL;
    Value module;
    if (!name || !call_static(thread, modules, "loadModule", "(Ljava/lang/String;)Ljava/lang/Module;",
                              ARGUMENTS(reference_value(name)), &module))
        return NULL;
    Loader *loader = loader_for(load_reference(module.ref, OFFSET_OF(module, loader)));
    return load_class(thread, loader, "jdk/internal/agent/Agent");
}

bool management_agent_call(Thread *thread, const char *name, const char *descriptor, const char *argument,
                           Value *result) {
    Class *agent = load_agent_class(thread);
    Object *string = agent && argument ? string_from_utf8(thread, argument) : NULL;
    return !has_pending_exception(thread) &&
           call_static(thread, agent, name, descriptor, ARGUMENTS(reference_value(string)), result);
}
