// types.c: what is known of a reference's class and nullness, from its definition and from the tests that dominate.
#include "compiler/builder/builder.h"

typedef struct Refinement {
    struct Refinement *next;
    const Block *block;
    KnownType type;
} Refinement;

// Only so many of a value's latest refinements are consulted, which bounds the work in huge methods.
enum { MAX_REFINEMENTS = 24 };

static bool is_more_telling(const Class *class, const Class *other) {
    if (!other || is_subtype(class, other)) return true;
    return class_is_interface(other) && !class_is_interface(class) && class != library.object;
}

KnownType type_at(const Instruction *value, const Block *block) {
    KnownType type = {value->class, value->flags & IS_EXACT, value->flags & IS_NON_NULL};
    const Refinement *refinement = block ? value->refinements : NULL;
    for (int count = 0; refinement && count < MAX_REFINEMENTS; refinement = refinement->next, count++) {
        if (!block_dominates(refinement->block, block)) continue;
        KnownType shown = refinement->type;
        type.is_non_null |= shown.is_non_null;
        if (shown.class && !type.is_exact && (shown.is_exact || is_more_telling(shown.class, type.class))) {
            type.class = shown.class;
            type.is_exact = shown.is_exact;
        }
    }
    return type;
}

static bool is_plain_class(const Class *class) { return !class_is_interface(class) && !class_is_array(class); }

Verdict is_known_instance(const Builder *builder, const Instruction *value, const Class *class) {
    KnownType type = known_type(builder, value);
    if (class == library.object || (type.class && is_subtype(type.class, class))) return ALWAYS;
    if (type.is_exact) return NEVER;
    if (type.class && is_plain_class(type.class) && is_plain_class(class) && !is_subtype(class, type.class))
        return NEVER;

    const Refinement *refinement = is_reachable(builder) ? value->refinements : NULL;
    for (int count = 0; refinement && count < MAX_REFINEMENTS; refinement = refinement->next, count++)
        if (refinement->type.class && is_subtype(refinement->type.class, class) &&
            block_dominates(refinement->block, builder->path.block))
            return ALWAYS;
    return SOMETIMES;
}

static bool is_final_type(Class *class) {
    Class *element = class_element(class);
    return class_is_primitive(element) || class_is_final(element);
}

void refine(Builder *builder, Instruction *value, KnownType type) {
    if (!is_reachable(builder) || is_literal(value)) return;
    type.is_exact |= type.class && is_final_type(type.class);
    Refinement *refinement = ARENA_NEW(builder->arena, Refinement);
    *refinement = (Refinement){value->refinements, builder->path.block, type};
    value->refinements = refinement;
}

void set_type(Instruction *value, KnownType type) {
    value->class = type.class;
    value->flags |= (type.is_exact ? IS_EXACT : 0) | (type.is_non_null ? IS_NON_NULL : 0);
}

KnownType common_type(KnownType left, KnownType right) {
    Class *class = right.class ? left.class : NULL;
    while (class && !is_subtype(right.class, class)) class = class->super;
    return (KnownType){class, left.is_exact && right.is_exact && left.class == right.class,
                       left.is_non_null && right.is_non_null};
}

// The verifier lets any reference pass for an interface.
void set_declared_class(Instruction *value, Class *class) {
    if (!class || !value->block || value->class || class == library.object) return;
    if (class_is_interface(class_element(class))) class = class_is_array(class) ? library.object_array : NULL;
    set_type(value, (KnownType){class, class && is_final_type(class), false});
}

void set_declared_type(Builder *builder, Instruction *value, Class *holder, uint32_t index, const char *descriptor) {
    if (value->type != IR_REFERENCE || value->class) return;
    if (descriptor[0] == '[' && basic_type_is_primitive(basic_type_of(descriptor[1])))
        set_declared_class(value, library.primitive_arrays[basic_type_of(descriptor[1])]);
    else if (builder->is_full)
        set_declared_class(value, ask_declared_class(builder->compilation, holder, index, descriptor));
}

bool has_no_subtypes(Builder *builder, Class *class) {
    if (is_final_type(class)) return true;
    Class *element = class_element(class);
    return builder->is_full && !class_is_interface(element) && !class_is_abstract(element) &&
           assume_no_subclass(builder->compilation, element);
}
