#include "runtime/describe.h"

#include "base/memory.h"
#include "heap/access.h"
#include "runtime/identity_hash.h"
#include "runtime/modules.h"
#include "runtime/strings.h"

#include <stdarg.h>
#include <stdio.h>

PRINTF_LIKE(1) static Description describe(const char *format, ...) {
    Description result;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

static Description describe_loader_object(const Object *object) {
    if (!object) return describe("'bootstrap'");
    AUTO_FREE char *name = string_to_utf8(load_reference(object, OFFSET_OF(class_loader, name_and_id)));
    return describe("%s", name ? name : external_name(class_of(object)).text);
}

Description describe_loader(const Loader *loader) { return describe_loader_object(loader_object(loader)); }

Description describe_module(const Module *module) {
    if (module->name) return describe("module %s", module->name);
    return describe("unnamed module @0x%08x", *module->object ? identity_hash(*module->object) : 0);
}

static Description describe_home(const Class *class) {
    const Module *module = class->package->module;
    // The JDK's own modules all have its version, which would only be noise.
    bool shows_version = module->version && !(module->location && !strncmp(module->location, "jrt:/", 5));
    return describe("%s%s%s%s of loader %s", module->name ? "module " : "unnamed module",
                    module->name ? module->name : "", shows_version ? "@" : "", shows_version ? module->version : "",
                    describe_loader(class->loader).text);
}

// Everyone knows the parents of the built-in loaders.
static Description describe_lineage(const Class *class) {
    if (class->loader->named->permanent) return describe_home(class);
    const Object *parent = load_reference(loader_object(class->loader), OFFSET_OF(class_loader, parent));
    return describe("%s, parent loader %s", describe_home(class).text, describe_loader_object(parent).text);
}

static Description describe_places(const Class *first, const Class *second, Description (*place)(const Class *)) {
    if (!second) return describe("%s is in %s", external_name(first).text, place(first).text);
    if (first->package->module == second->package->module)
        return describe("%s and %s are in %s", external_name(first).text, external_name(second).text,
                        place(first).text);
    return describe("%s is in %s; %s is in %s", external_name(first).text, place(first).text,
                    external_name(second).text, place(second).text);
}

Description describe_homes(const Class *first, const Class *second) {
    return describe_places(first, second, describe_home);
}

Description describe_lineages(const Class *first, const Class *second) {
    return describe_places(first, second, describe_lineage);
}

Description describe_module_barrier(const Class *current, const Class *class) {
    const Module *from = current->package->module, *to = class->package->module;
    Description reason = module_reads(from, to)
                             ? describe("%s does not export %s to %s", describe_module(to).text,
                                        external_name_of(class->package->name).text, describe_module(from).text)
                             : describe("%s does not read %s", describe_module(from).text, describe_module(to).text);
    return describe("class %s (in %s) cannot access class %s (in %s) because %s", external_name(current).text,
                    describe_module(from).text, external_name(class).text, describe_module(to).text, reason.text);
}

const char *describe_kind(const Class *class) {
    return class_is_interface(class)                 ? "interface"
           : class->file && class_is_abstract(class) ? "abstract class"
                                                     : "class";
}

Description describe_exception(const Object *exception) {
    AUTO_FREE char *message = string_to_utf8(load_reference(exception, OFFSET_OF(throwable, detail_message)));
    return describe("%s%s%s", external_name(class_of(exception)).text, message ? ": " : "", message ? message : "");
}
