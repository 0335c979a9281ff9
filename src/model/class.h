// class.h: the run-time form of a class, an interface, an array class or a primitive type.
//
// Invariants:
//  - A Class lies in its loader's metaspace and never moves. What cannot change is in `file`.
//  - Everything but `state`, the constant pool, the interface table and the links to later classes is fixed before any
//    other thread can see the class. That includes the vtable and the mirror.
#pragma once

#include "classfile/class_file.h"
#include "classfile/descriptor.h"
#include "model/object.h"

// How the collector must treat instances.
typedef enum ClassKind {
    KIND_INSTANCE,
    KIND_REFERENCE,  // java.lang.ref.Reference and its subclasses; `referent` and `discovered` are not in the runs.
    KIND_MIRROR,     // java.lang.Class: instances carry static fields, and keep a Loader alive.
    KIND_LOADER,     // java.lang.ClassLoader and its subclasses: instances keep a Loader alive.
    KIND_OBJECT_ARRAY,
    KIND_PRIMITIVE_ARRAY,
    KIND_PRIMITIVE,  // int.class and its kin: no instances.
} ClassKind;

typedef enum ReferenceStrength {
    REFERENCE_NONE,
    REFERENCE_SOFT,
    REFERENCE_WEAK,
    REFERENCE_FINAL,
    REFERENCE_PHANTOM,
} ReferenceStrength;

typedef enum ClassState {
    CLASS_LOADED,
    CLASS_LINKED,
    CLASS_INITIALIZING,
    CLASS_ERRONEOUS,
    CLASS_INITIALIZED,
} ClassState;

// Adjacent reference fields of an instance.
typedef struct ReferenceRun {
    uint32_t offset, count;
} ReferenceRun;

// The methods that a class has selected for interface methods, filled as calls miss. It is an open-addressed table:
// probe linearly from `method->hash & mask` until the method or 0. Entries are published target first, and a full table
// is replaced whole.
typedef struct InterfaceTable {
    uint32_t mask, count;
    struct InterfaceEntry {
        LowAddress method, target;
    } entries[];
} InterfaceTable;

// How other processes know a class. cache/code/class_names.h fills it in when it is first needed.
typedef struct LastingName {
    uint64_t lineage;      // A hash of its name and the kind of its loader, and of its relatives' lineages.
    uint64_t fingerprint;  // A hash of that and its content; 0 until the rest is there.
    uint32_t site;         // Of a hidden class: a hash of the call site that it was made for, if any.
    // No other class of a process can have this fingerprint: neither it nor a relative is hidden or has a loader of the
    // program's own.
    bool is_unique;
} LastingName;

enum { DISPLAY_SIZE = 8, NOT_IN_DISPLAY = DISPLAY_SIZE };

struct Class {
    // Subtype tests. A class with `depth` below DISPLAY_SIZE is at that index in the display of each of its subtypes.
    // Any other (an interface, an array of them, a deep class) is in their `secondary_supers`, itself included: an
    // open-addressed table, probed linearly from `name_hash & secondary_mask` until the class or 0.
    LowAddress display[DISPLAY_SIZE];
    const LowAddress *secondary_supers;
    uint32_t secondary_mask;
    uint32_t name_hash;  // Of the name alone, so the same in every run.
    InterfaceTable *interface_table;

    uint32_t instance_size;  // In bytes, aligned. For an array class, the offset of the elements.
    uint8_t kind;            // ClassKind
    uint8_t state;           // ClassState; read with class_is_initialized.
    uint8_t depth;
    uint8_t element_shift;  // Array classes: log2 of the size of an element.
    uint8_t array_base;     // Array classes: the offset of the elements.
    uint8_t element_type;   // BasicType: of an array class's components, or of a primitive type itself.
    uint8_t strength;       // ReferenceStrength
    bool has_finalizer;     // Object's constructor must register instances.
    uint16_t access_flags;  // As in the class file; an array class has its element's visibility.
    uint16_t reference_run_count;
    // The collector's short cut for most classes. Bit 31 - n stands for the nth word, of a reference's size, of an
    // instance. It is set for each reference, and for the header; or none is, if that cannot describe the instances.
    uint32_t plain_slots;
    const ReferenceRun *reference_runs;  // Of all instance fields, inherited ones too.

    Loader *loader;   // Owns this class. The defining loader is loader->named.
    Object **mirror;  // A root of the loader.
    Class *super;     // Object for an interface or an array class; NULL for Object and the primitive types.
    Class *component_type;
    Class *array_class;  // NULL until it is first needed.

    const char *name;                            // "java/lang/String", "[I", "int". A hidden class's ends in "+0x...".
    const ClassFile *file;                       // NULL for array classes and primitive types.
    Package *package;                            // Of the element type, for an array class.
    LowAddress *resolved;                        // The run-time constant pool: see runtime/resolve.h.
    Class **interfaces;                          // The direct superinterfaces.
    Field *fields;                               // Parallel to the file's.
    Method *methods;                             // Parallel to the file's.
    const uint16_t *field_table, *method_table;  // Hash tables of members, in classes that have many.
    uint16_t interface_count, field_count, method_count;
    uint16_t static_reference_count;  // They lie together in the mirror, from mirror_statics_offset().
    uint32_t fields_end;              // Where instance fields end, before padding.
    uint32_t gap_start, gap_end;      // Unused bytes among them, which a subclass may fill.
    uint32_t vtable_length;
    uint16_t modifiers;  // As the source had them, which is what Class.getModifiers answers.

    bool is_obsolete;   // No class, but another version of one: see class_identity.
    bool is_published;  // Until then its name is reserved for it, but no search finds it.
    bool is_hidden;
    bool is_record;
    bool is_cloneable;
    bool is_unchecked;  // A reflection accessor: neither verified nor subject to access checks.
    bool needs_verification;
    bool is_cached;                       // Later runs will not parse it, and so may as well not verify it.
    uint8_t origin;                       // ClassOrigin
    bool is_early, is_initialized_early;  // Loaded, and initialized, before the module system is.
    bool declares_default_methods;
    bool default_methods_are_initialized;  // Of an interface: it and its superinterfaces are, where they declare any.

    LowAddress next_version;  // 0 unless it has been redefined.
    Class *nest_host;         // NULL until determined.
    Thread *initializing_thread;
    Class *next_in_loader;
    LastingName lasting_name;
    struct ClassExtras *extras;  // Rarely needed state, which runtime/ makes on demand.

    // The hierarchy, changed under runtime/hierarchy.h's lock.
    Class *first_subclass, *next_sibling;
    Class *implementor;  // Of an interface: NULL if none, the one class that introduces it, or itself if several do.

    LowAddress vtable[];  // Methods declared by classes. An array class has Object's.
};

static inline bool class_is_interface(const Class *class) { return class->access_flags & ACC_INTERFACE; }
static inline bool class_is_abstract(const Class *class) { return class->access_flags & ACC_ABSTRACT; }
static inline bool class_is_final(const Class *class) { return class->access_flags & ACC_FINAL; }
static inline bool class_is_primitive(const Class *class) { return class->kind == KIND_PRIMITIVE; }
static inline bool class_is_array(const Class *class) {
    return class->kind == KIND_OBJECT_ARRAY || class->kind == KIND_PRIMITIVE_ARRAY;
}
static inline bool class_is_initialized(const Class *class) { return LOAD_ACQUIRE(&class->state) == CLASS_INITIALIZED; }
static inline bool class_is_linked(const Class *class) { return LOAD_ACQUIRE(&class->state) >= CLASS_LINKED; }
static inline Object *class_mirror(const Class *class) { return *class->mirror; }

// Redefinition leaves a copy of the Class behind, which has the old file, constant pool and methods, for the frames
// that still run them. The versions form a ring: the class itself, then its copies from the newest to the oldest.
static inline Class *class_next_version(const Class *class) { return low_pointer(class->next_version); }

static inline Class *class_identity(const Class *version) {
    while (UNLIKELY(version->is_obsolete)) version = class_next_version(version);
    return (Class *)version;
}

// The version that has this file. Whoever holds an index into a constant pool across a safepoint asks for it
// afterwards.
static inline Class *class_version(const Class *class, const ClassFile *file) {
    while (UNLIKELY(class->file != file)) class = class_next_version(class);
    return (Class *)class;
}

// How a value of this type is held in a field or a slot.
static inline BasicType class_basic_type(const Class *class) {
    return class_is_primitive(class) ? (BasicType) class->element_type : TYPE_REFERENCE;
}

// The innermost component type of an array class; any other class itself.
static inline Class *class_element(Class *class) {
    while (class->component_type) class = class->component_type;
    return class;
}

static inline bool is_subtype(const Class *class, const Class *super) {
    LowAddress wanted = low_address(super);
    if (super->depth < DISPLAY_SIZE) return class->display[super->depth] == wanted;
    for (uint32_t index = super->name_hash;; index++) {
        LowAddress found = class->secondary_supers[index & class->secondary_mask];
        if (found == wanted) return true;
        if (!found) return false;
    }
}

// Declares `super` as each of the class's secondary supertypes in turn.
#define FOR_EACH_SECONDARY_SUPER(class, super)                          \
    for (uint32_t slot_ = 0; slot_ <= (class)->secondary_mask; slot_++) \
        for (Class *super = low_pointer((class)->secondary_supers[slot_]); super; super = NULL)

static inline bool is_instance(const Object *object, const Class *class) { return is_subtype(class_of(object), class); }

static inline size_t array_size(const Class *class, int32_t length) {
    return align_up(class->array_base + ((size_t)length << class->element_shift), OBJECT_ALIGNMENT);
}

// What the class has selected for an interface method, or NULL if no call has asked yet.
static inline Method *interface_table_find(const Class *class, const Method *method, uint32_t method_hash) {
    const InterfaceTable *table = LOAD_ACQUIRE(&class->interface_table);
    for (uint32_t index = method_hash;; index++) {
        const struct InterfaceEntry *entry = &table->entries[index & table->mask];
        LowAddress found = LOAD_ACQUIRE(&entry->method);
        if (found == low_address(method)) return low_pointer(entry->target);
        if (!found) return NULL;
    }
}

// Makes field_table and method_table.
void class_index_members(Class *class);

// Members that the class itself declares; NULL if there is none.
Method *class_declared_method(const Class *class, const char *name, const char *descriptor);
Method *class_declared_method_hashed(const Class *class, const char *name, const char *descriptor, uint32_t hash);
// With the name and descriptor of another, which are read only if the hash matches.
Method *class_declared_method_like(const Class *class, const Method *other);
Field *class_declared_field(const Class *class, const char *name, const char *descriptor);
Field *class_declared_field_hashed(const Class *class, const char *name, const char *descriptor, uint32_t hash);

// The name as Class.getName gives it, as a value that lasts to the end of the enclosing block and is cut if absurdly
// long: throw_new(thread, ..., "%s", external_name(class).text).
typedef struct ExternalName {
    char text[512];
} ExternalName;
ExternalName external_name(const Class *class);
ExternalName external_name_of(const char *internal_name);
// The same, whole; the caller frees it.
char *class_external_name(const Class *class);
