#include "cache/code/keys.h"

#include "base/hash.h"
#include "base/options.h"
#include "cache/code/class_names.h"
#include "compiler/x86_64/cpu.h"
#include "heap/barrier.h"
#include "model/agents.h"
#include "model/library.h"

// Every option of the compiler counts, but for those known to decide only where code is made, or what is said about it.
static bool shapes_code(const Option *option) {
    const void *const harmless[] = {&options.background_compilation, &options.print_compilation,
                                    &options.reserved_code_cache_size, &options.time_compiler, &options.write_perf_map};
    for (size_t index = 0; index < COUNT_OF(harmless); index++)
        if (option->value == harmless[index]) return false;
    return true;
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
static uint64_t hash_configuration(void) {
    const uint64_t machine[] = {cpu_features(), reference_size, heap_barrier.keeps_snapshot, agent_needs.keeps_locals,
                                hash_bytes(&library.offsets, sizeof library.offsets)};
    uint64_t hash = hash_bytes(machine, sizeof machine);
#define AS_ONE(...) +1
    const Option *first = option_of_field(&options.use_compiler), *end = first + (0 COMPILER_OPTIONS(AS_ONE));
    for (const Option *option = first; option != end; option++)
        if (shapes_code(option)) hash = hash_combine(hash, hash_value(option));
    return hash | 1;
}

uint64_t configuration_key(void) {
    static uint64_t key;
    if (!LOAD_RELAXED(&key)) STORE_RELAXED(&key, hash_configuration());
    return LOAD_RELAXED(&key);
}

uint64_t key_for(const Method *method, KeyKind kind) {
    return hash_combine(configuration_key() + kind, method_key(method));
}
