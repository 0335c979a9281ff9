#include "cache/configuration.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/options.h"
#include "base/text.h"
#include "compiler/x86_64/cpu.h"
#include "heap/collector.h"
#include "model/library.h"
#include "os/file.h"
#include "os/own_library.h"
#include "runtime/properties.h"

#include <inttypes.h>
#include <sys/stat.h>

// Each class is fingerprinted in any case, but code reaches some fields of the library without a fact about their
// class.
static void describe_jdk(Text *text) {
    AUTO_FREE char *release_path = checked_format("%s/release", property_get("java.home"));
    AUTO_FREE char *modules_path = checked_format("%s/lib/modules", property_get("java.home"));
    AUTO_FREE char *release = os_read_file(release_path, NULL);
    struct stat modules;
    text_printf(text, " jdk=%" PRIx64 ",%jd,%" PRIx64, hash_string(release ? release : ""),
                stat(modules_path, &modules) == 0 ? (intmax_t)modules.st_size : 0,
                hash_bytes(&library.offsets, sizeof library.offsets));
}

static void describe_heap(Text *text) {
    text_printf(text, " references=%d collector=%s snapshot=%d", (int)reference_size, collector->name,
                heap_barrier.keeps_snapshot);
}

// Every option of the compiler counts, but for those known to decide only when code is made, or what is said about it.
static bool shapes_code(const Option *option) {
    const void *const harmless[] = {
        &options.use_interpreter,   &options.background_compilation,
        &options.quick_threshold,   &options.full_threshold,
        &options.print_compilation, &options.reserved_code_cache_size,
        &options.verify_ir,         &options.print_ir,
        &options.print_ir_after,    &options.time_compiler,
        &options.write_perf_map,    &options.compile_only,
        &options.compile_limit,
    };
    for (size_t index = 0; index < COUNT_OF(harmless); index++)
        if (option->value == harmless[index]) return false;
    return option >= option_of_field(&options.use_compiler) && option < option_of_field(&options.check_jni_calls);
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

char *describe_configuration(void) {
    Text text = {0};
    text_printf(&text, "cezve=%" PRIx64, os_own_library_hash());
    describe_jdk(&text);
    text_printf(&text, " cpu=%" PRIx32, cpu_features());
    describe_heap(&text);
    for (const Option *option = option_table; option < option_table + option_count; option++)
        if (shapes_code(option)) text_printf(&text, " %s=%" PRIx64, option->name, hash_value(option));
    return text_take(&text);
}
