#include "runtime/definition.h"
#include "model/agents.h"
#include "os/clock.h"

#include "base/log.h"
#include "base/memory.h"
#include "classfile/opcodes.h"
#include "heap/access.h"
#include "model/dispatch.h"
#include "model/layout.h"
#include "model/shared_texts.h"
#include "model/supertypes.h"
#include "runtime/class_files.h"
#include "runtime/derivation.h"
#include "runtime/describe.h"
#include "runtime/dictionary.h"
#include "runtime/exceptions.h"
#include "runtime/hierarchy.h"
#include "runtime/loading.h"
#include "runtime/mirror.h"
#include "runtime/modules.h"

#include <inttypes.h>

static uint64_t loaded_count;

uint64_t loaded_class_count(void) { return LOAD_RELAXED(&loaded_count); }

void count_loaded_class(const Class *class, const char *source) {
    __atomic_add_fetch(&loaded_count, 1, __ATOMIC_RELAXED);
    LOG(LOG_CLASS_LOAD, "%s source: %s", external_name(class).text,
        source ? source : describe_loader(class->loader).text);
}

static ReferenceStrength strength_of(const Class *class) {
    static const char *const names[] = {
        [REFERENCE_SOFT] = "java/lang/ref/SoftReference",
        [REFERENCE_WEAK] = "java/lang/ref/WeakReference",
        [REFERENCE_FINAL] = "java/lang/ref/FinalReference",
        [REFERENCE_PHANTOM] = "java/lang/ref/PhantomReference",
    };
    for (ReferenceStrength strength = REFERENCE_SOFT; strength <= REFERENCE_PHANTOM; strength++)
        if (class->super == library.reference && !strcmp(class->name, names[strength])) return strength;
    return class->super->strength;
}

static bool needs_finalization(const Class *class) {
    const Method *method = class_declared_method(class, "finalize", "()V");
    if (!method || method_is_static(method) || method_is_private(method)) return class->super->has_finalizer;
    return method->info->code_length != 1 || *method_info_code(class->file, method->info) != OP_RETURN;
}

// What the collector and the engines must know of instances.
static void classify(Class *class, Class **library_entry) {
    if (!class->super) return;
    class->kind = library_entry == &library.reference      ? KIND_REFERENCE
                  : library_entry == &library.class        ? KIND_MIRROR
                  : library_entry == &library.class_loader ? KIND_LOADER
                                                           : class->super->kind;
    if (class->kind == KIND_REFERENCE) class->strength = strength_of(class);
    class->has_finalizer = !class_is_interface(class) && needs_finalization(class);
    class->is_cloneable = library.cloneable && is_subtype(class, library.cloneable);
    class->is_record = class_is_final(class) && !strcmp(class->super->name, "java/lang/Record") &&
                       attribute_find(class->file, class->file->attributes, ATTRIBUTE_RECORD).data;
}

static void *copy_to_metaspace(Loader *loader, const void *bytes, size_t size) {
    return memcpy(loader_allocate(loader, size), bytes, size);
}

static void replace_find_class_action(Class *class) {
    if (strcmp(class->name, FIND_CLASS_ACTION) != 0) return;
    Method *bridge = class_declared_method(class, "run", "()Ljava/lang/Object;");
    if (bridge && class_declared_method(class, "run", "()Ljava/lang/Class;") &&
        class_declared_field(class, "val$name", "Ljava/lang/String;") &&
        class_declared_field(class, "this$0", "Ljava/net/URLClassLoader;"))
        bridge->access_flags |= ACC_NATIVE;
}

// Fills in a lasting copy of a class that has passed every check.
static Class *build(const Class *draft, Loader *owner, uint32_t *statics_size) {
    size_t vtable_size = vtable_length_bound(draft->file, draft->super) * sizeof(LowAddress);
    Class *class = memcpy(loader_allocate(owner, sizeof *class + vtable_size), draft, sizeof *class);
    const ClassFile *file = class->file = class_file_install(draft->file, owner);
    class->loader = owner;
    class->name = class_file_name(file);
    if (class->is_hidden) {
        AUTO_FREE char *name = checked_format("%s+0x%016" PRIxPTR, draft->name, (uintptr_t) class);
        class->name = loader_copy_string(owner, name);
    }
    const InnerClass *as_member = class_file_own_inner_class(file);
    class->modifiers = (as_member ? as_member->access_flags : file->access_flags) & ~ACC_SUPER;
    class->interfaces = copy_to_metaspace(owner, draft->interfaces, class->interface_count * sizeof(Class *));
    class->resolved = loader_allocate(owner, file->constant_count * sizeof(LowAddress));
    class->resolved[file->this_class] = low_address(class);
    if (!class->nest_host && (class->is_hidden || !class_file_nest_host_index(file))) class->nest_host = class;

    Class **library_entry = owner == boot_loader && !class->is_hidden ? library_entry_for(class->name) : NULL;
    set_supertypes(class, class->super, class_is_interface(class), class->interfaces, class->interface_count);
    class_index_members(class);
    make_methods(class);
    *statics_size = lay_out_fields(class, library_entry);
    classify(class, library_entry);
    if (library_entry) library_bind(library_entry, class);
    if (owner == boot_loader) {
        mark_intrinsics(class);
        replace_find_class_action(class);
    }
    return class;
}

MAY_THROW static bool make_defined_mirror(Thread *thread, Class *class, uint32_t statics_size,
                                          const ClassDefinition *definition) {
    // The classes that come before java.lang.Class get theirs once it is there.
    if (!library.class) return true;
    if (!make_mirror(thread, class, statics_size)) return false;
    Object *mirror = class_mirror(class);
    if (definition->protection_domain.slot)
        store_reference(mirror, OFFSET_OF(class, protection_domain), handle_get(definition->protection_domain));
    if (definition->class_data.slot)
        store_reference(mirror, OFFSET_OF(class, class_data), handle_get(definition->class_data));
    return true;
}

// The outcome when the name already means `other`, because of a record or of a constraint.
MAY_THROW static Class *resolve_conflict(Thread *thread, const ClassDefinition *definition, Class *other) {
    Loader *loader = definition->loader->named;
    if (!dictionary_find(loader, other->name, strlen(other->name)))
        return throw_constraint_violation(thread, loader, other);
    if (definition->accepts_earlier) return other;
    return throw_new(thread, LINKAGE_ERROR, "loader %s attempted duplicate %s definition for %s. (%s)",
                     describe_loader(loader).text, describe_kind(other), external_name(other).text,
                     describe_lineages(other, NULL).text);
}

// Makes the class visible to other threads. Returns the class that its name must mean, which may be another.
static Class *publish(Thread *thread, Class *class) {
    hierarchy_lock(thread);
    Class *result = class->is_hidden ? class : dictionary_record(class->loader, class);
    if (result == class) {
        // Code that assumed its absence must be gone before anyone can find it.
        add_to_loader(class);
        hierarchy_add(thread, class);
        STORE_RELEASE(&class->is_published, true);
    }
    hierarchy_unlock();
    return result;
}

MAY_THROW static Class *create(Thread *thread, const Class *draft, const ClassDefinition *definition) {
    bool has_own_loader = definition->is_hidden && !definition->is_strong;
    Loader *owner = has_own_loader ? loader_new(NULL, draft->loader) : draft->loader;
    uint32_t statics_size;
    Class *class = build(draft, owner, &statics_size);
    if (!make_defined_mirror(thread, class, statics_size, definition)) {
        if (has_own_loader) loader_abandon(owner);
        return NULL;
    }
    Class *result = publish(thread, class);
    if (result != class) {
        root_release(class->mirror);
        return resolve_conflict(thread, definition, result);
    }
    if (definition->nest_host) loader_depend_on(owner, definition->nest_host->loader);
    if (has_own_loader) root_store(owner->holder, class_mirror(class));
    count_loaded_class(class, definition->source);
    TELL_AGENTS(class_loaded, thread, class);
    return class;
}

MAY_THROW static Class *derive(Thread *thread, const ClassDefinition *definition) {
    const ClassFile *file = definition->file;
    Loader *loader = definition->loader->named;
    const char *name = definition->is_hidden && definition->name ? definition->name : class_file_name(file);
    if (!loader->trusted && !strncmp(name, "java/", 5))
        return throw_new(thread, SECURITY_EXCEPTION, "Prohibited package name: %.*s", (int)(strrchr(name, '/') - name),
                         external_name_of(name).text);
    Class *earlier = definition->is_hidden ? NULL : dictionary_find(loader, name, strlen(name));
    if (earlier) return resolve_conflict(thread, definition, earlier);

    // Nothing goes into metaspace until the class has passed its checks, so failures cost no memory.
    AUTO_FREE Class **interfaces = checked_calloc(file->interface_count + 1U, sizeof *interfaces);
    Class draft = {.name = name,
                   .file = file,
                   .loader = loader,
                   .package = package_for_class(loader, name),
                   .access_flags = file->access_flags,
                   .interfaces = interfaces,
                   .interface_count = file->interface_count,
                   .nest_host = definition->nest_host,
                   .is_hidden = definition->is_hidden,
                   .is_unchecked = is_accessor_loader(loader),
                   .is_cached = definition->is_cached,
                   .origin = definition->origin,
                   .needs_verification = definition_is_verified(definition)};
    if (!load_supertypes(thread, &draft, definition->protection_domain)) return NULL;
    if (library.class && !make_room_in_metaspace(thread, 2 * (size_t)file->size)) return NULL;
    return create(thread, &draft, definition);
}

MAY_THROW static Class *parse_and_derive(Thread *thread, const ClassDefinition *given) {
    __typeof__(agent_hooks.define_class) through_agents = LOAD_RELAXED(&agent_hooks.define_class);
    if (UNLIKELY(through_agents) && !given->is_hidden && !given->is_transformed) return through_agents(thread, given);
    ClassDefinition definition = *given;
    if (!definition.file && !parse_class_file(thread, &definition)) return NULL;
    UNUSED AUTO_FREE ClassFile *file = definition.file;
    return derive(thread, &definition);
}

static int64_t definition_nanoseconds;

int64_t class_definition_nanoseconds(void) { return LOAD_RELAXED(&definition_nanoseconds); }

// The time of a supertype's definition lies within that of the class which needed it.
Class *define_class(Thread *thread, const ClassDefinition *definition) {
    static __thread uint32_t depth;
    int64_t start = depth++ ? 0 : os_monotonic_nanoseconds();
    Class *class = parse_and_derive(thread, definition);
    if (--depth == 0) __atomic_add_fetch(&definition_nanoseconds, os_monotonic_nanoseconds() - start, __ATOMIC_RELAXED);
    return class;
}
