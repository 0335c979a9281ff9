// A record is the size of the module tables, the tables, and a graph whose roots are the values of root_fields and then
// the modules.
#include "cache/objects/boot_layer.h"

#include "base/hash.h"
#include "base/log.h"
#include "base/options.h"
#include "base/text.h"
#include "cache/objects/graph.h"
#include "cache/objects/module_tables.h"
#include "heap/access.h"
#include "runtime/allocation.h"
#include "runtime/assertions.h"
#include "runtime/calls.h"
#include "runtime/linking.h"
#include "runtime/loading.h"
#include "runtime/properties.h"

#define BOOTSTRAP "jdk/internal/module/ModuleBootstrap"
#define ARCHIVED_LAYER "jdk/internal/module/ArchivedBootLayer"
#define ARCHIVED_LOADERS "jdk/internal/loader/ArchivedClassLoaders"
#define LAYER "Ljava/lang/ModuleLayer;"
#define FINDER "Ljava/lang/module/ModuleFinder;"

typedef struct FieldName {
    const char *class, *name, *descriptor;
} FieldName;

enum { LAYER_ROOT };

static const FieldName root_fields[] = {
    [LAYER_ROOT] = {ARCHIVED_LAYER, "archivedBootLayer", "L" ARCHIVED_LAYER ";"},
    {ARCHIVED_LOADERS, "archivedClassLoaders", "L" ARCHIVED_LOADERS ";"},
    {BOOTSTRAP, "unlimitedFinder", FINDER},
    {BOOTSTRAP, "limitedFinder", FINDER},
};

// The library fills these in again for restored loaders.
static const FieldName omitted_fields[] = {
    {"jdk/internal/loader/BuiltinClassLoader", "ucp", "Ljdk/internal/loader/URLClassPath;"},
    {"java/lang/ClassLoader", "classLoaderValueMap", "Ljava/util/concurrent/ConcurrentHashMap;"},
};

// A module option, as the property that the command line made of it. With any other, no layer is kept.
typedef struct ModuleOption {
    const char *property;             // Or the start of several.
    const char *method, *descriptor;  // Of ModuleBootstrap: it consumes the property, and applies it if it is an extra.
    bool is_extra;                    // It does not choose the modules.
} ModuleOption;

static const ModuleOption module_options[] = {
    {"jdk.module.main", NULL, NULL, false},
    {"jdk.module.addmods.", "addModules", "()Ljava/util/Set;", false},
    {"jdk.module.limitmods", "limitModules", "()Ljava/util/Set;", false},
    {"jdk.module.addreads.", "addExtraReads", "(" LAYER ")V", true},
    {"jdk.module.addexports.", "addExtraExportsAndOpens", "(" LAYER ")Z", true},
    {"jdk.module.addopens.", "addExtraExportsAndOpens", "(" LAYER ")Z", true},
    {"jdk.module.enable.native.access.", "addEnableNativeAccess", "(" LAYER ")V", true},
};

static struct {
    bool may_save, was_saved;
    uint64_t key_without_extras, key;
    bool is_given[COUNT_OF(module_options)];
    const Field *roots[COUNT_OF(root_fields)];

    // From restoring until the modules are defined.
    const uint8_t *tables;
    uint32_t tables_size;
    Object **modules;  // The root of an Object[].
} layer;

static bool note_module_option(const char *key, const char *value) {
    for (size_t index = 0; index < COUNT_OF(module_options); index++) {
        if (!starts_with(key, module_options[index].property)) continue;
        uint64_t hash = hash_combine(hash_string(key), hash_string(value));
        layer.is_given[index] = true;
        layer.key = hash_combine(layer.key, hash);
        if (!module_options[index].is_extra) layer.key_without_extras = hash_combine(layer.key_without_extras, hash);
        return true;
    }
    return false;
}

// Returns the property that rules a kept layer out, or NULL.
static const char *compute_keys(void) {
    layer.key = layer.key_without_extras = layout_key();
    for (size_t index = 0; index < property_count(); index++) {
        const char *key = property_key_at(index);
        if (starts_with(key, "jdk.system.module.") || !strcmp(key, "jdk.boot.class.path.append") ||
            (starts_with(key, "jdk.module.") && !note_module_option(key, property_value_at(index))))
            return key;
    }
    return NULL;
}

// *field is NULL if this JDK has no such field.
MAY_THROW static bool find_field(Thread *thread, FieldName name, const Field **field) {
    Class *class;
    if (!try_load_boot_class(thread, name.class, &class)) return false;
    *field = class ? class_declared_field(class, name.name, name.descriptor) : NULL;
    return true;
}

static Method *method_of_option(size_t index) {
    const ModuleOption *option = &module_options[index];
    return class_declared_method(find_loaded_class(boot_loader, BOOTSTRAP), option->method, option->descriptor);
}

// Whether this update of the JDK has the members that restoring relies on.
MAY_THROW static bool check_library(Thread *thread, bool *is_suitable) {
    *is_suitable = true;
    for (size_t index = 0; index < COUNT_OF(root_fields); index++) {
        if (!find_field(thread, root_fields[index], &layer.roots[index])) return false;
        *is_suitable &= layer.roots[index] != NULL;
    }
    for (size_t index = 0; *is_suitable && index < COUNT_OF(module_options); index++)
        *is_suitable = !layer.is_given[index] || !module_options[index].method || method_of_option(index);
    return true;
}

// ---- Restoring

MAY_THROW static bool keep_modules(Thread *thread, Object *const *objects, uint32_t count) {
    HANDLE_SCOPE(thread);
    AUTO_FREE Handle *handles = checked_calloc(count, sizeof *handles);
    for (uint32_t index = 0; index < count; index++) handles[index] = handle_new(thread, objects[index]);
    Object *array = new_array(thread, library.object_array, (int32_t)count);
    if (!array) return false;
    for (uint32_t index = 0; index < count; index++)
        array_store_reference(array, (int32_t)index, handle_get(handles[index]));
    layer.modules = root_new(&boot_loader->roots, array);
    return true;
}

// Fails with an exception, or with none if the record does not suit.
static bool restore_record(Thread *thread, const StoreRecord *record) {
    RecordReader reader;
    if (!record_open(record, &reader) || !record_read(&reader, &layer.tables_size, sizeof layer.tables_size))
        return false;
    uint8_t *tables = loader_allocate(boot_loader, layer.tables_size);
    layer.tables = tables;
    ARENA_SCOPE(arena);
    RestoredGraph graph;
    if (!record_read(&reader, tables, layer.tables_size) || !graph_restore(thread, &reader, &arena, &graph))
        return false;
    for (size_t index = 0; index < COUNT_OF(root_fields); index++)
        store_reference(class_mirror(field_holder(layer.roots[index])), layer.roots[index]->offset, graph.roots[index]);
    if (!keep_modules(thread, graph.roots + COUNT_OF(root_fields), graph.root_count - (uint32_t)COUNT_OF(root_fields)))
        return false;
    for (uint32_t index = 0; index < graph.class_count; index++)
        if (!initialize_class(thread, graph.classes[index])) return false;
    return true;
}

bool boot_layer_restore(Thread *thread) {
    // The library asserts that a restored layer comes with no module option.
    if (!options.cache_objects || assertions_enabled_for(BOOTSTRAP, true)) return true;
    const char *obstacle = compute_keys();
    if (obstacle) {
        LOG(LOG_CACHE, "the boot layer is not kept, because %s is set", obstacle);
        return true;
    }
    StoreRecord record;
    bool is_known =
        store_find(STORE_OBJECTS, layer.key_without_extras, &record) || store_find(STORE_OBJECTS, layer.key, &record);
    if (!is_known && !store_is_writable()) return true;
    if (!check_library(thread, &layer.may_save)) return false;
    if (!is_known || !layer.may_save || !restore_record(thread, &record)) return !thread->pending_exception;
    layer.may_save = false;
    LOG(LOG_STARTUP, "Restore the boot layer");
    LOG(LOG_CACHE, "restored the boot layer: %zu bytes", record.size);
    return true;
}

static Object *boot_layer_object(void) {
    const Field *field = layer.roots[LAYER_ROOT];
    const Object *archived = load_reference(class_mirror(field_holder(field)), field->offset);
    return load_reference(archived, class_declared_field(field_holder(field), "bootLayer", LAYER)->offset);
}

bool boot_layer_define_modules(Thread *thread) {
    CHECK(layer.modules);
    int32_t count = array_length(*layer.modules);
    AUTO_FREE Object **modules = checked_calloc((size_t)count, sizeof *modules);
    for (int32_t index = 0; index < count; index++) modules[index] = array_load_reference(*layer.modules, index);
    module_tables_restore(layer.tables, layer.tables_size, modules, (uint32_t)count);
    root_release(layer.modules);
    layer.modules = NULL;

    for (size_t index = 0; index < COUNT_OF(module_options); index++)
        if (layer.is_given[index] && module_options[index].method &&
            !call_method(thread, method_of_option(index), ARGUMENTS(reference_value(boot_layer_object())), NULL))
            return false;
    return true;
}

// ---- Saving

// The static fields of these classes hold the layer and the loaders themselves; any others hold constants.
static bool takes_part_in_boot(const Class *class) {
    return class == library.system || starts_with(class->name, "jdk/internal/module/") ||
           starts_with(class->name, "jdk/internal/loader/");
}

static void find_constants(PointerMap *constants) {
    for (const Class *class = boot_loader->classes; class; class = class->next_in_loader) {
        if (!class_is_initialized(class) || class->is_hidden || takes_part_in_boot(class)) continue;
        for (const Field *field = class->fields; field != class->fields + class->field_count; field++) {
            if (!field_is_static(field) || field->type != TYPE_REFERENCE) continue;
            Object *value = load_reference(class_mirror(class), field->offset);
            // A field that is not final may be a cache, which an initializer does not fill.
            if (value && (field_is_final(field) || field->is_stable)) pointer_map_put(constants, value, (void *)field);
        }
    }
}

// The library's restoring warns of no incubator module, and takes it that the application loader has some module.
static bool library_can_restore(const ModuleVector *modules) {
    bool has_application_module = false;
    VECTOR_FOR_EACH(modules, module) {
        if (starts_with((*module)->name, "jdk.incubator.")) return false;
        has_application_module |= !(*module)->loader->trusted;
    }
    return has_application_module;
}

static void write_record(const ModuleVector *modules, const Field *const *omitted) {
    TEXT_SCOPE(record);
    text_append_bytes(&record, &(uint32_t){0}, sizeof(uint32_t));
    if (!module_tables_write(&record, modules)) return;
    *(uint32_t *)record.characters = (uint32_t)(record.length - sizeof(uint32_t));

    VECTOR(Object *) roots = {.arena = modules->arena};
    for (size_t index = 0; index < COUNT_OF(root_fields); index++)
        VECTOR_PUSH(&roots, load_reference(class_mirror(field_holder(layer.roots[index])), layer.roots[index]->offset));
    VECTOR_FOR_EACH(modules, module) VECTOR_PUSH(&roots, *(*module)->object);
    GraphPolicy policy = {.omitted = omitted};
    find_constants(&policy.constants);
    const Class *refused = graph_write(&record, roots.items, roots.count, &policy);
    pointer_map_free(&policy.constants);
    if (refused)
        LOG(LOG_CACHE, "the boot layer is not kept, because it holds a %s", refused->name);
    else
        store_add_for_library(STORE_OBJECTS, layer.key, record.characters, record.length);
    layer.was_saved = !refused;
}

bool boot_layer_was_saved(void) { return layer.was_saved; }

bool boot_layer_save(Thread *thread) {
    if (!layer.may_save || !store_is_writable()) return true;
    const Field *omitted[COUNT_OF(omitted_fields) + 1] = {0};
    for (size_t index = 0; index < COUNT_OF(omitted_fields); index++) {
        if (!find_field(thread, omitted_fields[index], &omitted[index])) return false;
        if (!omitted[index]) return true;
    }
    Class *archived = field_holder(layer.roots[LAYER_ROOT]);
    Method *archive = class_declared_method(archived, "archive", "(" LAYER ")V");
    const Field *boot_layer = class_declared_field(library.system, "bootLayer", LAYER);
    ARENA_SCOPE(arena);
    ModuleVector modules = {.arena = &arena};
    list_named_modules(&modules);
    if (!archive || !boot_layer || !class_declared_field(archived, "bootLayer", LAYER) ||
        !library_can_restore(&modules))
        return true;
    Object *object = load_reference(class_mirror(library.system), boot_layer->offset);
    if (!call_method(thread, archive, ARGUMENTS(reference_value(object)), NULL)) return false;
    write_record(&modules, omitted);
    return true;
}
