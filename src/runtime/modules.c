#include "runtime/modules.h"

#include "base/log.h"
#include "base/memory.h"
#include "heap/access.h"
#include "runtime/exceptions.h"
#include "runtime/loading.h"
#include "runtime/strings.h"

Module *java_base;

static Mutex links_lock;

// Until the library defines java.base, every class of the boot loader is taken to be in it.
static bool java_base_is_defined(void) { return *java_base->object != NULL; }

static Module *new_module(Loader *loader, const char *name, Object *object) {
    Module *module = loader_allocate(loader, sizeof *module);
    module->name = name;
    module->loader = loader;
    module->object = root_new(&loader->roots, object);
    return module;
}

void modules_initialize(void) {
    java_base = new_module(boot_loader, "java.base", NULL);
    boot_loader->unnamed_module = new_module(boot_loader, NULL, NULL);
}

void make_unnamed_module(Loader *loader) {
    Object *object = load_reference(*loader->holder, OFFSET_OF(class_loader, unnamed_module));
    loader->unnamed_module = new_module(loader, NULL, object);
}

static LowAddress *record_field(Object *module) {
    return &PRIMITIVE_FIELD(LowAddress, module, OFFSET_OF(module, vm_module));
}

static Loader *loader_of_module(Object *module) {
    return loader_for(load_reference(module, OFFSET_OF(module, loader)));
}

Module *module_for(Object *module) {
    Module *record = low_pointer(LOAD_ACQUIRE(record_field(module)));
    return record ? record : loader_of_module(module)->unnamed_module;
}

static size_t package_name_length(const char *class_name) {
    const char *slash = strrchr(class_name, '/');
    return slash ? (size_t)(slash - class_name) : 0;
}

// The loader's lock is held.
static Package *add_package(Loader *loader, const char *name, size_t length, Module *module) {
    Package *package = loader_allocate(loader, sizeof *package + length + 1);
    package->name = memcpy(package + 1, name, length);
    package->module = module;
    string_map_put(&loader->packages, package->name, package);
    return package;
}

Package *find_package(Loader *loader, const char *name) {
    MUTEX_SCOPE(&loader->lock);
    return string_map_get(&loader->packages, name);
}

Package *package_for_class(Loader *loader, const char *class_name) {
    size_t length = package_name_length(class_name);
    MUTEX_SCOPE(&loader->lock);
    Package *package = string_map_get_n(&loader->packages, class_name, length);
    if (package) return package;
    return add_package(loader, class_name, length, java_base_is_defined() ? loader->unnamed_module : java_base);
}

Module *named_module_for_class(Loader *loader, const char *class_name) {
    MUTEX_SCOPE(&loader->lock);
    Package *package = string_map_get_n(&loader->packages, class_name, package_name_length(class_name));
    return package && package->module->name ? package->module : NULL;
}

Module *boot_module_for_class(const char *class_name) {
    return java_base_is_defined() ? named_module_for_class(boot_loader, class_name) : java_base;
}

// The caller frees the result.
static char *internal_package_name(const Object *string) {
    char *name = string_to_utf8(string);
    for (char *dot = name; (dot = strchr(dot, '.'));) *dot = '/';
    return name;
}

MAY_THROW static bool check_package(Thread *thread, Loader *loader, const char *module_name, const Object *string) {
    if (!string || class_of(string) != library.string)
        return throw_new(thread, ILLEGAL_ARGUMENT_EXCEPTION, "Bad package name");
    AUTO_FREE char *name = internal_package_name(string);
    if (!loader->trusted && (!strcmp(name, "java") || !strncmp(name, "java/", 5)))
        return throw_new(thread, ILLEGAL_ARGUMENT_EXCEPTION,
                         "Class loader (instance of): %s tried to define prohibited package name: %s",
                         external_name(class_of(loader_object(loader))).text, external_name_of(name).text);
    Package *existing = java_base_is_defined() ? find_package(loader, name) : NULL;
    if (!existing) return true;
    if (!existing->module->name)
        return throw_new(thread, ILLEGAL_STATE_EXCEPTION,
                         "Package %s for module %s is already in the unnamed module defined to the class loader", name,
                         module_name);
    return throw_new(thread, ILLEGAL_STATE_EXCEPTION,
                     "Package %s for module %s is already in another module, %s, defined to the class loader", name,
                     module_name, existing->module->name);
}

static Module *find_module(Loader *loader, const char *name) {
    MUTEX_SCOPE(&loader->lock);
    return string_map_get(&loader->modules, name);
}

// Every class so far is in java.base, and was made before there was an object for it.
static void adopt_early_classes(Object *module) {
    root_store(java_base->object, module);
    for (Loader *loader = first_loader(); loader; loader = loader->next)
        for (Class *class = loader->classes; class; class = class->next_in_loader)
            store_reference(class_mirror(class), OFFSET_OF(class, module), module);
}

Module *add_module(Object *object, const char *name) {
    Loader *loader = loader_of_module(object);
    bool is_java_base = !strcmp(name, java_base->name);
    Module *module = is_java_base ? java_base : new_module(loader, name, object);
    STORE_RELEASE(record_field(object), low_address(module));
    if (is_java_base) adopt_early_classes(object);
    MUTEX_SCOPE(&loader->lock);
    string_map_put(&loader->modules, module->name, module);
    return module;
}

Package *add_package_to_module(Module *module, const char *name) {
    MUTEX_SCOPE(&module->loader->lock);
    Package *package = string_map_get(&module->loader->packages, name);
    return package ? package : add_package(module->loader, name, strlen(name), module);
}

void log_module(const Module *module) {
    LOG(LOG_MODULE_LOAD, "%s location: %s", module->name, module->location ? module->location : "NULL");
}

bool define_module(Thread *thread, Handle handle, bool is_open, const char *version, const char *location,
                   Handle package_names) {
    Object *object = handle_get(handle), *packages = handle_get(package_names);
    if (!object) return throw_new(thread, NULL_POINTER_EXCEPTION, "Null module object");
    AUTO_FREE char *name = string_to_utf8(load_reference(object, OFFSET_OF(module, name)));
    if (!name) return throw_new(thread, ILLEGAL_ARGUMENT_EXCEPTION, "Module name cannot be null");
    Loader *loader = loader_of_module(object);
    if (!strcmp(name, java_base->name) && loader != boot_loader)
        return throw_new(thread, ILLEGAL_ARGUMENT_EXCEPTION, "Class loader must be the boot class loader");
    if (find_module(loader, name))
        return throw_new(thread, ILLEGAL_STATE_EXCEPTION, "Module %s is already defined", name);
    for (int32_t index = 0; packages && index < array_length(packages); index++)
        if (!check_package(thread, loader, name, array_load_reference(packages, index))) return false;

    Module *module = add_module(object, loader_copy_string(loader, name));
    module->is_open = is_open;
    module->version = version ? loader_copy_string(loader, version) : NULL;
    module->location = location ? loader_copy_string(loader, location) : NULL;
    for (int32_t index = 0; packages && index < array_length(packages); index++) {
        AUTO_FREE char *package = internal_package_name(array_load_reference(packages, index));
        add_package_to_module(module, package);
    }
    log_module(module);
    return true;
}

bool set_boot_unnamed_module(Thread *thread, Handle module) {
    if (!handle_get(module)) return throw_new(thread, NULL_POINTER_EXCEPTION, "Null module object");
    root_store(boot_loader->unnamed_module->object, handle_get(module));
    return true;
}

static bool is_linked(ModuleLink *const *list, const Module *module) {
    for (const ModuleLink *link = LOAD_ACQUIRE(list); link; link = link->next)
        if (link->module == module) return true;
    return false;
}

// A link is dropped when its module dies, and so must not lie in metaspace that is never freed.
static void add_link(Loader *owner, ModuleLink **list, Module *module) {
    MUTEX_SCOPE(&links_lock);
    if (is_linked(list, module)) return;
    ModuleLink *link = loader_allocate(owner->permanent ? module->loader : owner, sizeof *link);
    *link = (ModuleLink){module, *list};
    STORE_RELEASE(list, link);
}

bool module_reads(const Module *from, const Module *to) {
    return from == to || !from->name || to == java_base || (!to->name && from->reads_all_unnamed) ||
           is_linked(&from->reads, to);
}

bool package_is_exported_to(const Package *package, const Module *to) {
    const Module *from = package->module;
    return from == to || !from->name || from->is_open || package->exported_to_all ||
           (!to->name && package->exported_to_unnamed) || is_linked(&package->exported_to, to);
}

bool module_add_reads(Thread *thread, Object *from, Object *to) {
    if (!from) return throw_new(thread, NULL_POINTER_EXCEPTION, "from_module is null");
    Module *reader = module_for(from);
    if (!to)
        reader->reads_all_unnamed = true;
    else if (!module_reads(reader, module_for(to)))
        add_link(reader->loader, &reader->reads, module_for(to));
    return true;
}

bool module_add_exports(Thread *thread, Object *from, Object *package_name, ExportTarget target, Object *to) {
    if (!package_name) return throw_new(thread, NULL_POINTER_EXCEPTION, "package is null");
    if (!from) return throw_new(thread, NULL_POINTER_EXCEPTION, "from_module is null");
    if (target == EXPORT_TO_ONE && !to) return throw_new(thread, NULL_POINTER_EXCEPTION, "to_module is null");
    Module *module = module_for(from);
    if (!module->name || module->is_open) return true;

    AUTO_FREE char *name = internal_package_name(package_name);
    Package *package = find_package(module->loader, name);
    if (!package || package->module != module)
        return throw_new(thread, ILLEGAL_ARGUMENT_EXCEPTION, "Package %s not found in from_module %s", name,
                         module->name);
    switch (target) {
    case EXPORT_TO_ONE: add_link(module->loader, &package->exported_to, module_for(to)); break;
    case EXPORT_TO_ALL: package->exported_to_all = true; break;
    case EXPORT_TO_UNNAMED: package->exported_to_unnamed = true; break;
    }
    return true;
}

static void drop_dead_links(ModuleLink **list) {
    while (*list) {
        if (loader_survives((*list)->module->loader))
            list = &(*list)->next;
        else
            *list = (*list)->next;
    }
}

void modules_forget_dead(void) {
    for (Loader *loader = first_loader(); loader; loader = loader->next) {
        if (!loader_survives(loader)) continue;
        STRING_MAP_FOR_EACH(&loader->modules, entry) drop_dead_links(&((Module *)entry->value)->reads);
        STRING_MAP_FOR_EACH(&loader->packages, entry) drop_dead_links(&((Package *)entry->value)->exported_to);
    }
}
