// First what describes each module; then, for each again, what it reads and its packages.
#include "cache/objects/module_tables.h"

#include "cache/stream.h"
#include "runtime/modules.h"

enum { MODULE_IS_OPEN = 1, MODULE_READS_UNNAMED = 2 };
enum { PACKAGE_TO_ALL = 1, PACKAGE_TO_UNNAMED = 2 };

void list_named_modules(ModuleVector *modules) {
    VECTOR_PUSH(modules, java_base);
    for (Loader *loader = first_loader(); loader; loader = loader->next) STRING_MAP_FOR_EACH(&loader->modules, entry) {
            if (entry->value != java_base) VECTOR_PUSH(modules, entry->value);
        }
}

// Empty stands for NULL.
static void put_text(Text *tables, const char *text) {
    text_append_bytes(tables, text ? text : "", text ? strlen(text) + 1 : 1);
}

static const char *take_text(StreamReader *reader) {
    const char *text = take_string(reader);
    return *text ? text : NULL;
}

// Positions in the list, from 1, and then 0.
static bool put_links(Text *tables, const ModuleLink *link, const PointerMap *positions) {
    for (; link; link = link->next) {
        uintptr_t position = (uintptr_t)pointer_map_get(positions, link->module);
        if (!position) return false;
        put_number(tables, position);
    }
    put_number(tables, 0);
    return true;
}

static bool put_module(Text *tables, const Module *module, const PointerMap *positions) {
    bool is_closed = put_links(tables, module->reads, positions);
    STRING_MAP_FOR_EACH(&module->loader->packages, entry) {
        const Package *package = entry->value;
        if (package->module != module) continue;
        put_text(tables, package->name);
        put_number(tables,
                   package->exported_to_all * PACKAGE_TO_ALL | package->exported_to_unnamed * PACKAGE_TO_UNNAMED);
        is_closed &= put_links(tables, package->exported_to, positions);
    }
    put_text(tables, NULL);
    return is_closed;
}

bool module_tables_write(Text *tables, const ModuleVector *modules) {
    PointerMap positions = {0};
    VECTOR_FOR_EACH(modules, each) {
        const Module *module = *each;
        pointer_map_put(&positions, module, (void *)(uintptr_t)(each - modules->items + 1));
        put_text(tables, module->name);
        put_text(tables, module->version);
        put_text(tables, module->location);
        put_number(tables, module->loader->packages.count);
        put_number(tables, module->is_open * MODULE_IS_OPEN | module->reads_all_unnamed * MODULE_READS_UNNAMED);
    }
    bool is_closed = true;
    VECTOR_FOR_EACH(modules, module) is_closed &= put_module(tables, *module, &positions);
    pointer_map_free(&positions);
    return is_closed;
}

static ModuleLink *take_links(StreamReader *reader, Loader *owner, Module *const *modules) {
    ModuleLink *first = NULL;
    for (uint64_t position; (position = take_number(reader));) {
        ModuleLink *link = loader_allocate(owner, sizeof *link);
        *link = (ModuleLink){modules[position - 1], first};
        first = link;
    }
    return first;
}

void module_tables_restore(const uint8_t *tables, size_t size, Object *const *objects, uint32_t count) {
    StreamReader reader = {tables, tables + size, false};
    AUTO_FREE Module **modules = checked_calloc(count, sizeof *modules);
    for (uint32_t index = 0; index < count; index++) {
        Module *module = modules[index] = add_module(objects[index], take_text(&reader));
        module->version = take_text(&reader);
        module->location = take_text(&reader);
        string_map_reserve(&module->loader->packages, (uint32_t)take_number(&reader));
        uint64_t flags = take_number(&reader);
        module->is_open = flags & MODULE_IS_OPEN;
        module->reads_all_unnamed = flags & MODULE_READS_UNNAMED;
        log_module(module);
    }
    for (uint32_t index = 0; index < count; index++) {
        Module *module = modules[index];
        module->reads = take_links(&reader, module->loader, modules);
        for (const char *name; (name = take_text(&reader));) {
            Package *package = add_package_to_module(module, name);
            uint64_t flags = take_number(&reader);
            package->exported_to_all = flags & PACKAGE_TO_ALL;
            package->exported_to_unnamed = flags & PACKAGE_TO_UNNAMED;
            package->exported_to = take_links(&reader, module->loader, modules);
        }
    }
}
