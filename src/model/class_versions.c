#include "model/class_versions.h"

#include "model/loader.h"

uint32_t redefinition_count;

// An obsolete version has no vtable, since nothing is an instance of it. This lies in its place.
static uint32_t *count_when_replaced(const Class *version) { return (uint32_t *)version->vtable; }

Class *class_draft_version(Class *class, const ClassFile *file) {
    Class *draft = loader_allocate(class->loader, sizeof *draft + sizeof *count_when_replaced(draft));
    memcpy(draft, class, sizeof *draft);
    draft->is_obsolete = true;
    draft->next_version = low_address(class);
    draft->vtable_length = 0;
    draft->file = file;
    draft->extras = NULL;
    draft->resolved = loader_allocate(class->loader, file->constant_count * sizeof(LowAddress));
    draft->resolved[file->this_class] = low_address(class);
    draft->methods = loader_allocate(class->loader, class->method_count * sizeof(Method));
    for (int index = 0; index < class->method_count; index++) {
        const Method *method = &class->methods[index];
        draft->methods[index] = (Method){.entry = method_initial_entry,
                                         .holder = draft,
                                         .info = &class_file_methods(file)[index],
                                         .hotness = INT32_MAX,
                                         .vtable_index = method->vtable_index,
                                         .hash = method->hash,
                                         .access_flags = method->access_flags,
                                         .intrinsic = method->intrinsic,
                                         .argument_slots = method->argument_slots,
                                         .return_type = method->return_type,
                                         .is_debugged = true};
    }
    return draft;
}

#define EXCHANGE(left, right)              \
    do {                                   \
        __typeof__(left) former_ = (left); \
        (left) = (right);                  \
        (right) = former_;                 \
    } while (0)

static void adopt_method(Method *method, Method *old) {
    EXCHANGE(method->info, old->info);
    if (method_is_native(method)) return;
    EXCHANGE(method->body, old->body);
    if (!old->is_changed) return;
    method->is_changed = true;
    method->profile = NULL;
    method->hotness = method_initial_hotness;
}

void class_adopt_version(Class *class, Class *draft) {
    EXCHANGE(class->file, draft->file);
    EXCHANGE(class->resolved, draft->resolved);
    EXCHANGE(class->extras, draft->extras);
    for (int index = 0; index < class->method_count; index++)
        adopt_method(&class->methods[index], &draft->methods[index]);
    if (class->next_version) draft->next_version = class->next_version;
    class->next_version = low_address(draft);
    *count_when_replaced(draft) = redefinition_count++;
}

Method *method_identity(const Method *method) {
    if (LIKELY(!method->holder->is_obsolete)) return (Method *)method;
    Class *class = class_identity(method->holder);
    for (const Class *version = class; version != method->holder;) {
        version = class_next_version(version);
        if (method_in_version(method, version)->is_changed) return (Method *)method;
    }
    return method_in_version(method, class);
}

Method *method_as_of(Method *method, uint32_t redefinitions) {
    if (LIKELY(!method->holder->next_version) || method->holder->is_obsolete || method->linker) return method;
    Method *found = method;
    for (Class *old = class_next_version(method->holder); old->is_obsolete; old = class_next_version(old))
        if (*count_when_replaced(old) >= redefinitions) found = method_in_version(method, old);
    return found;
}
