#include "runtime/class_files.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/options.h"
#include "model/agents.h"
#include "model/loader.h"
#include "runtime/exceptions.h"
#include "runtime/loading.h"

ClassCacheHooks class_cache;

bool is_accessor_loader(const Loader *loader) {
    return loader != boot_loader &&
           is_boot_class(class_of(loader_object(loader)), "jdk/internal/reflect/DelegatingClassLoader");
}

bool definition_is_verified(const ClassDefinition *definition) {
    const Loader *loader = definition->loader;
    if (definition->is_generated) return false;
    if (loader == boot_loader) return options.bytecode_verification_local;
    return (options.bytecode_verification_remote || options.bytecode_verification_local) && !is_accessor_loader(loader);
}

static ParseOptions parse_options_for(const ClassDefinition *definition) {
    return (ParseOptions){.expected_name = definition->is_hidden ? NULL : definition->name,
                          .trusted = !definition_is_verified(definition),
                          .privileged = definition->loader->trusted || definition->honours_vm_annotations,
                          .enable_preview = options.enable_preview,
                          .for_agents = LOAD_RELAXED(&agent_needs.sees_classes)};
}

static bool has_cache(void) { return class_cache.recall_file && !agents_see_class_files(); }

static uint64_t key_of(const ClassDefinition *definition, const ParseOptions *how) {
    return hash_combine(definition->stamp, (uint64_t)(how->trusted | how->privileged << 1 | how->for_agents << 2));
}

// What the parser would refuse in this run is left for it to explain.
static bool recall(ClassDefinition *definition, const ParseOptions *how) {
    ClassFile *file = class_cache.recall_file(key_of(definition, how));
    if (file && ((how->expected_name && strcmp(class_file_name(file), how->expected_name) != 0) ||
                 (file->minor_version == PREVIEW_MINOR_VERSION && !how->enable_preview))) {
        free(file);
        return false;
    }
    definition->file = file;
    return definition->is_cached = file;
}

bool recall_class_file(ClassDefinition *definition) {
    if (!has_cache()) return false;
    ParseOptions how = parse_options_for(definition);
    return recall(definition, &how);
}

static bool throw_parse_error(Thread *thread, const ParseError *error) {
    switch (error->kind) {
    case PARSE_UNSUPPORTED_CLASS_VERSION_ERROR:
        return throw_new(thread, UNSUPPORTED_CLASS_VERSION_ERROR, "%s", error->message);
    case PARSE_NO_CLASS_DEF_FOUND_ERROR: return throw_new(thread, NO_CLASS_DEF_FOUND_ERROR, "%s", error->message);
    case PARSE_OUT_OF_MEMORY: return throw_out_of_memory(thread, "Metaspace");
    default: return throw_new(thread, CLASS_FORMAT_ERROR, "%s", error->message);
    }
}

bool parse_class_file(Thread *thread, ClassDefinition *definition) {
    ParseOptions how = parse_options_for(definition);
    // What the VM and the library generate is small and trusted, and parsed as quickly as it would be read.
    bool uses_cache = has_cache() && (definition->origin != CLASS_MADE_AT_RUN_TIME || !how.trusted);
    if (uses_cache && !definition->stamp) {
        definition->stamp = hash_bytes(definition->bytes, definition->length);
        if (recall(definition, &how)) return true;
    }
    ParseError error;
    definition->file = class_file_parse(definition->bytes, definition->length, &how, &error);
    if (!definition->file) return throw_parse_error(thread, &error);
    definition->is_cached =
        uses_cache && class_cache.remember_file(key_of(definition, &how), definition->file, definition->origin);
    return true;
}

uint64_t library_class_stamp(const char *module, const char *class_name) {
    return hash_combine(hash_string(module), hash_string(class_name));
}
