#include "service/footprint.h"

#include "base/memory.h"
#include "code/code_cache.h"
#include "heap/heap.h"
#include "model/field.h"
#include "model/loader.h"
#include "model/profile.h"
#include "os/mappings.h"
#include "thread/frame.h"
#include "thread/safepoint.h"

#include <malloc.h>

// A file that takes less is not named.
#define NOTABLE_FILE_SIZE (256 * KB)

typedef enum { JAVA_HEAP, METASPACE, CODE_CACHE, VM_STACKS, NATIVE_STACKS, C_HEAP, FILES, OTHER, PART_COUNT } Part;

typedef struct {
    char *path;
    size_t resident;
} MappedFile;

typedef struct {
    size_t resident[PART_COUNT];
    VECTOR(MappedFile) files;
    size_t descriptions, classes, members, bytecode, profiles;  // In metaspace.
} Account;

static bool holds(const Mapping *mapping, const char *address) {
    return address >= mapping->start && address < mapping->end;
}

static Part part_of(const Mapping *mapping) {
    if (heap_contains(mapping->start)) return JAVA_HEAP;
    if (metaspace_contains(mapping->start)) return METASPACE;
    if (code_cache_contains(mapping->start)) return CODE_CACHE;
    if (*mapping->name == '/') return FILES;
    if (os_is_malloc_arena(mapping)) return C_HEAP;
    if (!strcmp(mapping->name, "[stack]")) return NATIVE_STACKS;
    FOR_EACH_THREAD(thread) {
        if (thread->stack_base && holds(mapping, thread->stack_base - 1)) return VM_STACKS;
        if (holds(mapping, thread->native_stack_limit)) return NATIVE_STACKS;
    }
    return OTHER;
}

static void count_mapping(const Mapping *mapping, void *context) {
    Account *account = context;
    if (!mapping->resident) return;
    Part part = part_of(mapping);
    account->resident[part] += mapping->resident;
    if (part != FILES) return;
    // A library's segments lie together.
    if (!account->files.count || strcmp(VECTOR_LAST(&account->files).path, mapping->name) != 0)
        VECTOR_PUSH(&account->files, ((MappedFile){checked_strdup(mapping->name), 0}));
    VECTOR_LAST(&account->files).resident += mapping->resident;
}

static void count_method(Account *account, const Method *method) {
    if (method_is_native(method)) return;
    if (method->body) account->bytecode += sizeof *method->body + method->info->code_length * sizeof(Cell);
    const MethodProfile *profile = method->profile;
    if (profile)
        account->profiles += sizeof *profile + profile->cell_count * sizeof *profile->cells +
                             profile->site_count * sizeof *profile->sites;
}

static void count_class(Account *account, const Class *class) {
    account->classes += sizeof *class + class->vtable_length * sizeof *class->vtable;
    if (!class->file) return;
    account->descriptions += class->file->size;
    account->classes += class->file->constant_count * sizeof *class->resolved;
    account->members += class->method_count * sizeof(Method) + class->field_count * sizeof(Field);
    for (int index = 0; index < class->method_count; index++) count_method(account, &class->methods[index]);
}

static void count_everything(void *context) {
    os_visit_mappings(count_mapping, context);
    for (const Loader *loader = first_loader(); loader; loader = loader->next)
        for (const Class *class = loader->classes; class; class = class->next_in_loader) count_class(context, class);
}

static void add_row(Text *text, const char *name, size_t size) {
    text_printf(text, "%-36s%9.1f MB\n", name, (double)size / MB);
}

static void add_detail(Text *text, const char *name, size_t size) {
    text_printf(text, "  %-43s%9.1f MB\n", name, (double)size / MB);
}

void footprint_describe(Text *text) {
    Account account = {0};
    stop_the_world(current_thread(), count_everything, &account);
    size_t total = 0;
    for (Part part = 0; part < PART_COUNT; part++) total += account.resident[part];

    add_row(text, "Java heap", account.resident[JAVA_HEAP]);
    add_detail(text, "objects, live or not yet collected", heap_used());
    add_row(text, "Metaspace", account.resident[METASPACE]);
    add_detail(text, "class descriptions", account.descriptions);
    add_detail(text, "classes, constant pools and vtables", account.classes);
    add_detail(text, "methods and fields", account.members);
    add_detail(text, "the interpreter's bytecode", account.bytecode);
    add_detail(text, "profiles", account.profiles);
    add_row(text, "Code cache", account.resident[CODE_CACHE]);
    add_row(text, "VM stacks", account.resident[VM_STACKS]);
    add_row(text, "Native stacks", account.resident[NATIVE_STACKS]);
    add_row(text, "C heap: compiler, tables, libraries", account.resident[C_HEAP]);
    add_detail(text, "in use", mallinfo2().uordblks);
    add_row(text, "Card table and other large blocks", account.resident[OTHER]);
    add_row(text, "Mapped files", account.resident[FILES]);
    for (size_t index = 0; index < account.files.count; index++) {
        MappedFile *file = &account.files.items[index];
        if (file->resident >= NOTABLE_FILE_SIZE) add_detail(text, strrchr(file->path, '/') + 1, file->resident);
        free(file->path);
    }
    VECTOR_FREE(&account.files);
    add_row(text, "Resident now", total);
    add_row(text, "Resident at most", MAXIMUM(total, os_peak_resident_size()));
}
