// types.h: the verification type system (JVMS 4.10.1.2).
//
// Invariants:
//  - A class or array type is its name, interned, so equal types are equal integers.
//  - A class is loaded only when names alone cannot answer a question, since programs depend on which ones are.
//  - A long or a double takes two slots, of which the second is VERIFY_HALF.
#pragma once

#include "base/pointer_map.h"
#include "base/string_map.h"
#include "base/text.h"
#include "base/vector.h"
#include "model/class.h"
#include "runtime/verifier/premises.h"

// A kind in the low bits, and above them a name's number or the bci of a `new`.
typedef uint32_t VerifyType;

// The first nine have the values of their tags in a stack map. Those without a payload are types as they stand.
enum {
    VERIFY_TOP,
    VERIFY_INT,
    VERIFY_FLOAT,
    VERIFY_DOUBLE,
    VERIFY_LONG,
    VERIFY_NULL,
    VERIFY_UNINITIALIZED_THIS,
    VERIFY_NAMED,
    VERIFY_UNINITIALIZED,
    VERIFY_HALF,
    VERIFY_VOID,
    VERIFY_ANY_REFERENCE,  // Only ever expected: any reference, even an uninitialized one.
    VERIFY_KIND_BITS = 4,
};

static inline unsigned type_kind(VerifyType type) { return type % (1 << VERIFY_KIND_BITS); }
static inline int type_payload(VerifyType type) { return (int)(type >> VERIFY_KIND_BITS); }
static inline VerifyType uninitialized_type(int bci) {
    return (VerifyType)bci << VERIFY_KIND_BITS | VERIFY_UNINITIALIZED;
}
static inline bool type_is_wide(VerifyType type) { return type == VERIFY_LONG || type == VERIFY_DOUBLE; }

static inline bool type_is_reference(VerifyType type) {
    return type_kind(type) >= VERIFY_NULL && type_kind(type) <= VERIFY_UNINITIALIZED;
}

// TYPE_REFERENCE gives VERIFY_ANY_REFERENCE.
static inline VerifyType type_of_basic(BasicType type) {
    switch (type) {
    case TYPE_FLOAT: return VERIFY_FLOAT;
    case TYPE_DOUBLE: return VERIFY_DOUBLE;
    case TYPE_LONG: return VERIFY_LONG;
    case TYPE_REFERENCE: return VERIFY_ANY_REFERENCE;
    case TYPE_VOID: return VERIFY_VOID;
    default: return VERIFY_INT;
    }
}

typedef struct {
    const char *name;
    Class *class;          // NULL until it is needed.
    VerifyType component;  // Of an array of references; VERIFY_TOP until it is needed.
} TypeName;

// A method descriptor, or with no parameters a field's.
typedef struct {
    int parameter_count;
    int parameter_slots;
    VerifyType result;
    VerifyType parameters[];
} Signature;

// The types met while verifying one class.
typedef struct {
    Thread *thread;
    Class *class;
    Arena arena;
    StringMap by_name;
    VECTOR(TypeName) names;
    // These two are filled on demand, by the constant-pool index of a class and of a descriptor.
    VerifyType *class_types;
    const Signature **signatures;
    VerifyType current, object, throwable;
    Premises *premises;   // NULL unless they are kept.
    PointerMap recorded;  // The pairs of types that those have.
} TypeSystem;

void type_system_initialize(TypeSystem *types, Thread *thread, Class *class);
void type_system_destroy(TypeSystem *types);

VerifyType type_named(TypeSystem *types, const char *name);
VerifyType type_of_class_constant(TypeSystem *types, int index);
const Signature *signature_of(TypeSystem *types, int descriptor_index);

static inline const char *type_name(const TypeSystem *types, VerifyType named) {
    return types->names.items[type_payload(named)].name;
}

static inline bool type_is_array(const TypeSystem *types, VerifyType type) {
    return type_kind(type) == VERIFY_NAMED && *type_name(types, type) == '[';
}

static inline int type_dimensions(const TypeSystem *types, VerifyType named) {
    return (int)strspn(type_name(types, named), "[");
}
static inline BasicType array_element_type(const TypeSystem *types, VerifyType array) {
    return basic_type_of(type_name(types, array)[1]);
}

VerifyType array_component(TypeSystem *types, VerifyType array_of_references);
VerifyType array_of(TypeSystem *types, VerifyType named);

// May load classes. If that fails the answer is false, and the exception is pending.
bool is_assignable_slowly(TypeSystem *types, VerifyType from, VerifyType to);
static inline bool is_assignable(TypeSystem *types, VerifyType from, VerifyType to) {
    if (from == to || to == VERIFY_TOP) return true;
    return to == VERIFY_ANY_REFERENCE ? type_is_reference(from) : is_assignable_slowly(types, from, to);
}

void type_print(Text *text, const TypeSystem *types, VerifyType type);
