// types.c: interns verification types, and decides which are assignable to which.
#include "runtime/verifier/types.h"

#include "runtime/loading.h"

static TypeName *entry_of(TypeSystem *types, VerifyType named) { return &types->names.items[type_payload(named)]; }

// A name that is terminated where it ends is kept as it is, and must last.
static VerifyType intern(TypeSystem *types, const char *name, size_t length) {
    VerifyType type = (VerifyType)(uintptr_t)string_map_get_n(&types->by_name, name, length);
    if (type) return type;
    if (name[length] != '\0') name = arena_strndup(&types->arena, name, length);
    type = types->names.count << VERIFY_KIND_BITS | VERIFY_NAMED;
    VECTOR_PUSH(&types->names, (TypeName){.name = name});
    string_map_put(&types->by_name, name, (void *)(uintptr_t)type);
    return type;
}

VerifyType type_named(TypeSystem *types, const char *name) { return intern(types, name, strlen(name)); }

void type_system_initialize(TypeSystem *types, Thread *thread, Class *class) {
    *types = (TypeSystem){.thread = thread, .class = class};
    types->class_types = ARENA_ARRAY(&types->arena, VerifyType, class->file->constant_count);
    types->signatures = ARENA_ARRAY(&types->arena, const Signature *, class->file->constant_count);
    types->object = type_named(types, "java/lang/Object");
    types->throwable = type_named(types, "java/lang/Throwable");
    // A hidden class has another name than its file says, so only this one constant can denote it.
    types->current = types->class_types[class->file->this_class] = type_named(types, class->name);
    entry_of(types, types->current)->class = class_identity(class);
}

void type_system_destroy(TypeSystem *types) {
    string_map_free(&types->by_name);
    pointer_map_free(&types->recorded);
    VECTOR_FREE(&types->names);
    arena_release(&types->arena);
}

VerifyType type_of_class_constant(TypeSystem *types, int index) {
    if (!types->class_types[index])
        types->class_types[index] = type_named(types, constant_class_name(types->class->file, index));
    return types->class_types[index];
}

// The descriptor is [start, end).
static VerifyType type_of_descriptor(TypeSystem *types, const char *start, const char *end) {
    if (*start == 'L') return intern(types, start + 1, end - start - 2);
    return *start == '[' ? intern(types, start, end - start) : type_of_basic(basic_type_of(*start));
}

static const Signature *parse_signature(TypeSystem *types, const char *descriptor) {
    int count = *descriptor == '(' ? descriptor_parameter_count(descriptor) : 0;
    Signature *signature = arena_allocate(&types->arena, sizeof *signature + count * sizeof(VerifyType));
    if (*descriptor != '(') {
        signature->result = type_of_descriptor(types, descriptor, descriptor_skip(descriptor));
        return signature;
    }
    DescriptorIterator iterator = descriptor_iterate(descriptor);
    while (descriptor_next(&iterator)) {
        signature->parameters[signature->parameter_count++] = type_of_descriptor(types, iterator.start, iterator.end);
        signature->parameter_slots += basic_type_slots(iterator.type);
    }
    signature->result = type_of_descriptor(types, iterator.start, iterator.end);
    return signature;
}

const Signature *signature_of(TypeSystem *types, int descriptor_index) {
    const Signature **known = &types->signatures[descriptor_index];
    if (!*known) *known = parse_signature(types, constant_utf8(types->class->file, descriptor_index));
    return *known;
}

VerifyType array_component(TypeSystem *types, VerifyType array_of_references) {
    if (!entry_of(types, array_of_references)->component) {
        const char *descriptor = type_name(types, array_of_references) + 1;
        // A separate statement, since interning may move the entry.
        VerifyType component = type_of_descriptor(types, descriptor, descriptor_skip(descriptor));
        entry_of(types, array_of_references)->component = component;
    }
    return entry_of(types, array_of_references)->component;
}

VerifyType array_of(TypeSystem *types, VerifyType named) {
    const char *name = type_name(types, named);
    return type_named(types, arena_format(&types->arena, *name == '[' ? "[%s" : "[L%s;", name));
}

static MAY_THROW Class *class_of_type(TypeSystem *types, VerifyType named) {
    TypeName *entry = entry_of(types, named);
    if (!entry->class) entry->class = load_class(types->thread, types->class->loader->named, entry->name);
    return entry->class;
}

static bool is_array_assignable(TypeSystem *types, VerifyType from, VerifyType to) {
    return type_is_array(types, from) && array_element_type(types, from) == TYPE_REFERENCE &&
           array_element_type(types, to) == TYPE_REFERENCE &&
           is_assignable(types, array_component(types, from), array_component(types, to));
}

bool is_assignable_slowly(TypeSystem *types, VerifyType from, VerifyType to) {
    if (type_kind(to) != VERIFY_NAMED) return false;
    if (type_kind(from) != VERIFY_NAMED) return from == VERIFY_NULL;
    if (to == types->object) return true;
    if (type_is_array(types, to)) return is_array_assignable(types, from, to);

    const void *pair = (void *)((uintptr_t)from << 32 | to);
    if (types->premises && !pointer_map_put(&types->recorded, pair, types))
        premises_add_assignable(types->premises, type_name(types, from), type_name(types, to));
    const Class *target = class_of_type(types, to);
    if (!target) return false;
    if (type_is_array(types, from)) return takes_any_array(target);
    if (takes_any_object(target)) return true;
    const Class *source = class_of_type(types, from);
    return source && is_subtype(source, target);
}

void type_print(Text *text, const TypeSystem *types, VerifyType type) {
    static const char names[][sizeof "uninitializedThis"] = {
        [VERIFY_TOP] = "top",
        [VERIFY_INT] = "integer",
        [VERIFY_FLOAT] = "float",
        [VERIFY_DOUBLE] = "double",
        [VERIFY_LONG] = "long",
        [VERIFY_NULL] = "null",
        [VERIFY_UNINITIALIZED_THIS] = "uninitializedThis",
        [VERIFY_HALF] = "second half",
        [VERIFY_VOID] = "void",
        [VERIFY_ANY_REFERENCE] = "reference type",
    };
    if (type_kind(type) == VERIFY_NAMED)
        text_printf(text, "'%s'", type_name(types, type));
    else if (type_kind(type) == VERIFY_UNINITIALIZED)
        text_printf(text, "uninitialized %d", type_payload(type));
    else
        text_append(text, names[type]);
}
