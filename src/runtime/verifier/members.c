// members.c: the type rules of the instructions that name a field or a method, with the protected check
// (JVMS 4.10.1.8).
#include "runtime/access_control.h"
#include "runtime/lookup.h"
#include "runtime/verifier/checker.h"

#include <stdio.h>

// The current instruction's constant.
typedef struct {
    ConstantTag tag;
    VerifyType class;  // VERIFY_TOP for a call site.
    const char *name;
    const char *descriptor;
    const Signature *signature;
} Member;

static Member member_at(Checker *checker, int index) {
    const ClassFile *file = checker->file;
    ConstantTag tag = constant_tag(file, index);
    return (Member){
        .tag = tag,
        .class = tag == CONSTANT_INVOKE_DYNAMIC
                     ? VERIFY_TOP
                     : type_of_class_constant(checker->types, constant_member_class_index(file, index)),
        .name = constant_member_name(file, index),
        .descriptor = constant_member_descriptor(file, index),
        .signature = signature_of(checker->types, constant_member_descriptor_index(file, index)),
    };
}

static bool is_direct_superclass(Checker *checker, VerifyType type) {
    return checker->file->super_class && type == type_of_class_constant(checker->types, checker->file->super_class);
}

// ---- Protected members ----

static const Class *superclass_named(const Class *class, const char *name) {
    const Class *super = class->super;
    while (super && strcmp(super->name, name) != 0) super = super->super;
    return super;
}

// Whether the member is named through a superclass, is protected, and belongs to another run-time package.
static bool is_foreign_protected(Checker *checker, const Member *member) {
    const Class *current = checker->types->class;
    const Class *super = superclass_named(current, type_name(checker->types, member->class));
    if (!super) return false;
    if (member->tag == CONSTANT_FIELDREF) {
        const Field *field = lookup_field(super, member->name, member->descriptor);
        return field && field->access_flags & ACC_PROTECTED && !in_same_package(current, field_holder(field));
    }
    const Method *method = lookup_method(super, member->name, member->descriptor);
    return method && method->access_flags & ACC_PROTECTED && !in_same_package(current, method->holder);
}

// Such a member may be used only on instances of the current class.
static bool check_protected(Checker *checker, const Member *member, VerifyType receiver) {
    TypeSystem *types = checker->types;
    if (receiver == types->current || !is_foreign_protected(checker, member)) return true;
    // Arrays make Object's clone public.
    if (type_is_array(types, receiver) && member->class == types->object && strcmp(member->name, "clone") == 0)
        return true;
    char summary[64];
    (void)snprintf(summary, sizeof summary, "Bad access to protected data in %s",
                   opcode_name(checker->code[checker->bci]));
    // Anything is assignable to an interface, which would let one call Object's protected methods on anything.
    if (receiver == types->object) return reject_type(checker, summary, receiver, types->current);
    return expect_type(checker, receiver, types->current, summary);
}

static bool pop_receiver(Checker *checker, const Member *member) {
    return pop_operand(checker, member->class) && check_protected(checker, member, last_popped(checker));
}

// ---- Fields ----

// A constructor may set its own class's fields before it calls another constructor.
static bool is_early_assignment(const Checker *checker, const Member *field) {
    const TypeState *state = &checker->state;
    return state->depth > 0 && state->stack[state->depth - 1] == VERIFY_UNINITIALIZED_THIS &&
           field->class == checker->types->current &&
           class_declared_field(checker->types->class, field->name, field->descriptor);
}

bool check_field_access(Checker *checker, Opcode opcode) {
    int index = bytecode_constant_index(checker->code, checker->bci);
    if (!expect_constant(checker, index, CONSTANT_FIELDREF)) return false;
    Member field = member_at(checker, index);
    if (type_is_array(checker->types, field.class))
        return reject(checker, "Expecting reference to class at constant pool index %d", index);
    VerifyType type = field.signature->result;
    switch (opcode) {
    case OP_GETSTATIC: return push_operand(checker, type);
    case OP_PUTSTATIC: return pop_operand(checker, type);
    case OP_GETFIELD: return pop_receiver(checker, &field) && push_operand(checker, type);
    default:
        if (!pop_operand(checker, type)) return false;
        return is_early_assignment(checker, &field) ? pop_operand(checker, VERIFY_UNINITIALIZED_THIS)
                                                    : pop_receiver(checker, &field);
    }
}

// ---- Methods ----

static bool check_constructor_call(Checker *checker, const Member *constructor) {
    TypeSystem *types = checker->types;
    if (!pop_operand(checker, VERIFY_ANY_REFERENCE)) return false;
    VerifyType receiver = last_popped(checker);
    if (receiver == VERIFY_UNINITIALIZED_THIS) {
        if (constructor->class != types->current && !is_direct_superclass(checker, constructor->class))
            return reject(checker, "Bad <init> method call");
        substitute_type(checker, receiver, types->current);
    } else if (type_kind(receiver) == VERIFY_UNINITIALIZED) {
        // The `new` may come later in the code, and so be unchecked as yet.
        int index = bytecode_constant_index(checker->code, type_payload(receiver));
        if (!expect_constant(checker, index, CONSTANT_CLASS)) return false;
        if (type_of_class_constant(types, index) != constructor->class)
            return reject(checker, "Call to wrong <init> method");
        if (!check_protected(checker, constructor, constructor->class)) return false;
        substitute_type(checker, receiver, constructor->class);
    } else {
        return reject(checker, "Bad operand type when invoking <init>");
    }
    // A constructor may throw at any point. Handlers that accept the states both before and after it cannot use the
    // object.
    if (!check_handlers(checker)) return false;
    if (receiver == VERIFY_UNINITIALIZED_THIS) checker->state.is_this_uninitialized = false;
    return true;
}

static bool is_direct_superinterface(Checker *checker, VerifyType type) {
    for (int position = 0; position < checker->file->interface_count; position++)
        if (type == type_of_class_constant(checker->types, class_file_interface_index(checker->file, position)))
            return true;
    return false;
}

static bool check_special_class(Checker *checker, const Member *method) {
    VerifyType current = checker->types->current;
    if (method->class == current || is_direct_superclass(checker, method->class) ||
        is_direct_superinterface(checker, method->class))
        return true;
    if (!expect_type(checker, current, method->class,
                     "Bad invokespecial instruction: current class isn't assignable to reference class."))
        return false;
    return method->tag != CONSTANT_INTERFACE_METHODREF ||
           reject(checker,
                  "Bad invokespecial instruction: interface method reference is in an indirect superinterface.");
}

static ConstantTag expected_tag(const Checker *checker, Opcode opcode, ConstantTag found) {
    if (opcode == OP_INVOKEDYNAMIC) return CONSTANT_INVOKE_DYNAMIC;
    bool may_be_either = opcode != OP_INVOKEVIRTUAL && checker->file->major_version >= JAVA_8_VERSION;
    bool is_interface = opcode == OP_INVOKEINTERFACE || (may_be_either && found == CONSTANT_INTERFACE_METHODREF);
    return is_interface ? CONSTANT_INTERFACE_METHODREF : CONSTANT_METHODREF;
}

static bool check_extra_operands(Checker *checker, Opcode opcode, const Member *method) {
    const uint8_t *operands = checker->code + checker->bci + 3;
    if (opcode == OP_INVOKEDYNAMIC)
        return read_u2(operands) == 0 ||
               reject(checker, "Third and fourth operand bytes of invokedynamic must be zero");
    if (opcode != OP_INVOKEINTERFACE) return true;
    if (operands[0] != method->signature->parameter_slots + 1)
        return reject(checker, "Inconsistent args count operand in invokeinterface");
    return operands[1] == 0 || reject(checker, "Fourth operand byte of invokeinterface must be zero");
}

bool check_invocation(Checker *checker, Opcode opcode) {
    int index = bytecode_constant_index(checker->code, checker->bci);
    if (!expect_constant(checker, index, expected_tag(checker, opcode, constant_tag(checker->file, index))))
        return false;
    Member method = member_at(checker, index);
    if (!check_extra_operands(checker, opcode, &method)) return false;
    bool is_constructor = *method.name == '<';
    if (is_constructor && (opcode != OP_INVOKESPECIAL || strcmp(method.name, "<init>") != 0))
        return reject(checker, "Illegal call to internal method");

    for (int parameter = method.signature->parameter_count - 1; parameter >= 0; parameter--)
        if (!pop_operand(checker, method.signature->parameters[parameter])) return false;
    if (is_constructor) return check_constructor_call(checker, &method);
    if (opcode == OP_INVOKEVIRTUAL && !pop_receiver(checker, &method)) return false;
    if (opcode == OP_INVOKEINTERFACE && !pop_operand(checker, method.class)) return false;
    if (opcode == OP_INVOKESPECIAL &&
        !(check_special_class(checker, &method) && pop_operand(checker, checker->types->current)))
        return false;
    return push_operand(checker, method.signature->result);
}
