#include "cache/code/keys.h"

#include "base/hash.h"
#include "base/options.h"
#include "cache/code/class_names.h"
#include "compiler/x86_64/cpu.h"
#include "heap/barrier.h"
#include "model/agents.h"
#include "model/library.h"

static bool is_among(const Option *option, const void *const *values) {
    while (*values && *values != option->value) values++;
    return *values;
}

// Every option of the compiler counts, but for those known to decide only where code is made, or what is said about it.
// Starter code is also the same whatever levels follow it, and when.
static bool shapes_code(const Option *option, bool is_starter) {
    const void *const harmless[] = {&options.background_compilation,   &options.print_compilation,
                                    &options.reserved_code_cache_size, &options.time_compiler,
                                    &options.write_perf_map,           NULL};
    const void *const tiering[] = {&options.tiered_stop_at_level, &options.use_on_stack_replacement,
                                   &options.starter_threshold,    &options.quick_threshold,
                                   &options.full_threshold,       NULL};
    return !is_among(option, harmless) && !(is_starter && is_among(option, tiering));
}

static uint64_t hash_value(const Option *option) {
    switch (option->type) {
    case OPTION_bool: return *(bool *)option->value;
    case OPTION_int: return (uint64_t) * (int *)option->value;
    case OPTION_size_t: return *(size_t *)option->value;
    case OPTION_double: return hash_bytes(option->value, sizeof(double));
    default: return *(OptionString *)option->value ? hash_string(*(OptionString *)option->value) : 0;
    }
}

// The store tells builds of the VM and the JDK apart. But a library class can be patched, and code reaches some of
// their fields without a fact about the class.
static uint64_t hash_configuration(bool is_starter) {
    const uint64_t machine[] = {cpu_features(), reference_size, heap_barrier.keeps_snapshot, agent_needs.keeps_locals,
                                hash_bytes(&library.offsets, sizeof library.offsets)};
    uint64_t hash = hash_bytes(machine, sizeof machine);
#define AS_ONE(...) +1
    const Option *first = option_of_field(&options.use_compiler), *end = first + (0 COMPILER_OPTIONS(AS_ONE));
    for (const Option *option = first; option != end; option++)
        if (shapes_code(option, is_starter)) hash = hash_combine(hash, hash_value(option));
    return hash | 1;
}

static uint64_t configuration(bool is_starter) {
    static uint64_t hashes[2];
    if (!LOAD_RELAXED(&hashes[is_starter])) STORE_RELAXED(&hashes[is_starter], hash_configuration(is_starter));
    return LOAD_RELAXED(&hashes[is_starter]);
}

uint64_t configuration_key(void) { return configuration(false); }

uint64_t key_for(const Method *method, KeyKind kind) {
    return hash_combine(configuration(kind == KEY_STARTER) + kind, method_key(method));
}
