#include "model/dispatch.h"

#include "model/loader.h"

enum { UNASSIGNED = -3, FIRST_INTERFACE_TABLE_SIZE = 8 };

static struct {
    uint32_t mask, count;
    struct InterfaceEntry entry;
} empty_interface_table;

static Mutex interface_tables_lock;

static bool is_virtual(const ClassFile *file, const MethodInfo *info) {
    return !(info->access_flags & (ACC_STATIC | ACC_PRIVATE)) && method_info_name(file, info)[0] != '<';
}

static bool needs_own_entry(const ClassFile *file, const MethodInfo *info) {
    return !((file->access_flags | info->access_flags) & ACC_FINAL);
}

uint32_t vtable_length_bound(const ClassFile *file, const Class *super) {
    uint32_t length = super ? super->vtable_length : 0;
    if (file->access_flags & ACC_INTERFACE) return length;
    for (int index = 0; index < file->method_count; index++) {
        const MethodInfo *info = &class_file_methods(file)[index];
        length += needs_own_entry(file, info) && is_virtual(file, info);
    }
    return length;
}

static bool is_package_private(const Method *method) {
    return !(method->access_flags & (ACC_PUBLIC | ACC_PROTECTED | ACC_PRIVATE));
}

bool can_override(const Class *class, const Method *inherited) {
    return (inherited->access_flags & (ACC_PUBLIC | ACC_PROTECTED)) ||
           (is_package_private(inherited) && inherited->holder->package == class->package);
}

// Overriding is transitive since Java 7, so it is enough to override any method that has held the entry.
static bool overrides_entry(const Class *class, uint32_t index) {
    if (class->file->major_version < JAVA_7_VERSION)
        return can_override(class, low_pointer(class->super->vtable[index]));
    for (const Class *super = class->super; super && index < super->vtable_length; super = super->super)
        if (can_override(class, low_pointer(super->vtable[index]))) return true;
    return false;
}

// An entry can stand for a method only if nothing overrides the entry without overriding that method.
static bool can_share_entry(const Method *method, const Method *inherited, uint32_t index) {
    return !is_package_private(method) || (is_package_private(inherited) && inherited->vtable_index == (int32_t)index &&
                                           inherited->holder->package == method->holder->package);
}

static void override_inherited_entries(Class *class) {
    for (uint32_t index = 0; index < class->vtable_length; index++) {
        const Method *inherited = low_pointer(class->vtable[index]);
        Method *method = class_declared_method_like(class, inherited);
        if (!method || method->vtable_index == DISPATCH_DIRECT || !overrides_entry(class, index)) continue;
        class->vtable[index] = low_address(method);
        if (can_share_entry(method, inherited, index)) method->vtable_index = (int32_t)index;
    }
}

void inherit_dispatch(Class *class, const Class *object) {
    class->interface_table = (InterfaceTable *)&empty_interface_table;
    if (!object) return;
    class->vtable_length = object->vtable_length;
    memcpy(class->vtable, object->vtable, object->vtable_length * sizeof(LowAddress));
}

void make_methods(Class *class) {
    const ClassFile *file = class->file;
    bool is_interface = class_is_interface(class);
    class->method_count = file->method_count;
    class->methods = loader_allocate(class->loader, file->method_count * sizeof(Method));
    for (int index = 0; index < file->method_count; index++) {
        const MethodInfo *info = &class_file_methods(file)[index];
        class->methods[index] = (Method){
            .entry = method_initial_entry,
            .holder = class,
            .info = info,
            .hotness = method_initial_hotness,
            .vtable_index = !is_virtual(file, info) ? DISPATCH_DIRECT
                            : is_interface          ? DISPATCH_INTERFACE
                                                    : UNASSIGNED,
            .hash = info->hash,
            .access_flags = info->access_flags,
            .argument_slots = info->argument_slots,
            .return_type = info->result_type,
        };
        class->declares_default_methods |= is_interface && !(info->access_flags & (ACC_STATIC | ACC_ABSTRACT));
    }

    inherit_dispatch(class, class->super);
    if (is_interface) return;
    override_inherited_entries(class);
    for (Method *method = class->methods; method < class->methods + class->method_count; method++) {
        if (method->vtable_index != UNASSIGNED) continue;
        method->vtable_index = needs_own_entry(file, method->info) ? (int32_t) class->vtable_length++ : DISPATCH_DIRECT;
        if (method->vtable_index >= 0) class->vtable[method->vtable_index] = low_address(method);
    }
}

static void insert(InterfaceTable *table, struct InterfaceEntry added) {
    uint32_t index = ((const Method *)low_pointer(added.method))->hash;
    while (table->entries[index & table->mask].method) index++;
    table->entries[index & table->mask].target = added.target;
    STORE_RELEASE(&table->entries[index & table->mask].method, added.method);
    table->count++;
}

void interface_table_add(Class *class, const Method *method, const Method *target) {
    MUTEX_SCOPE(&interface_tables_lock);
    if (interface_table_find(class, method, method->hash)) return;
    InterfaceTable *table = class->interface_table;
    uint32_t size = table->mask + 1;
    if (2 * (table->count + 1) > size) {
        uint32_t larger_size = MAXIMUM(2 * size, FIRST_INTERFACE_TABLE_SIZE);
        InterfaceTable *larger = loader_allocate(class->loader, sizeof *larger + larger_size * sizeof *larger->entries);
        larger->mask = larger_size - 1;
        for (uint32_t index = 0; index < size; index++)
            if (table->entries[index].method) insert(larger, table->entries[index]);
        table = larger;
    }
    insert(table, (struct InterfaceEntry){low_address(method), low_address(target)});
    STORE_RELEASE(&class->interface_table, table);
}
