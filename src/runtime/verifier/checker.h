// checker.h: what the parts of the type checker share (JVMS 4.10.1). Private to this folder.
//
// A check returns false after recording a Rejection, or with an exception from class loading pending. A rejection is
// not thrown at once, because a class of version 50 gets a second chance.
#pragma once

#include "classfile/bytecode.h"
#include "runtime/exceptions.h"
#include "runtime/verifier/types.h"

typedef struct {
    ExceptionKind kind;
    Text message;
} Rejection;

// The types of the locals and the operand stack before one instruction.
typedef struct {
    VerifyType *locals;
    VerifyType *stack;
    int local_count;  // The locals from here on are VERIFY_TOP.
    int depth;
    bool is_this_uninitialized;
} TypeState;

typedef struct {
    bool starts_instruction;
    uint16_t frame;  // One more than the index of the stack map frame here, or 0.
} CodePosition;

// The check of one method.
typedef struct {
    TypeSystem *types;
    Rejection *rejection;
    Arena *arena;
    const ClassFile *file;
    const MethodInfo *method;
    const uint8_t *code;
    CodePosition *positions;  // By bci, the end of the code included.
    TypeState *frames;        // Those of the stack map. They share their arrays, and never change.
    int bci;                  // Of the instruction being checked, or -1 before the first.
    TypeState state;          // Has room for max_locals and max_stack types.
    // Changes whenever the locals may have, so that a handler is checked once per change and not once per instruction.
    uint32_t locals_version;
    uint32_t *handler_versions;  // By entry of the exception table: the version that was last checked against it.
} Checker;

// ---- type_checker.c ----

// `premises` may be NULL.
bool type_check_class(Thread *thread, Class *class, Premises *premises, Rejection *rejection);

// Checks the current state against the frame at a branch's target.
bool check_branch(Checker *checker, int target);
// Checks the current locals against the frames of the handlers that cover the current instruction.
bool check_handlers(Checker *checker);

// ---- stack_map.c ----

// Fills in `frames`, given the state on entry.
bool read_stack_map(Checker *checker);

// ---- instructions.c and members.c ----

// Each takes the state from before the current instruction to after it.
bool check_instruction(Checker *checker);
bool check_field_access(Checker *checker, Opcode opcode);
bool check_invocation(Checker *checker, Opcode opcode);

// ---- rejection.c ----

// These return false. The first two make a VerifyError, and the last a ClassFormatError.
COLD PRINTF_LIKE(2) bool reject(Checker *checker, const char *format, ...);
COLD bool reject_type(Checker *checker, const char *summary, VerifyType found, VerifyType expected);
COLD PRINTF_LIKE(2) bool reject_format(Checker *checker, const char *format, ...);

// ---- Operations on the state ----

static inline bool is_instruction_start(const Checker *checker, int bci) {
    return (unsigned)bci < checker->method->code_length && checker->positions[bci].starts_instruction;
}

static inline VerifyType local_type(const TypeState *state, int local) {
    return local < state->local_count ? state->locals[local] : VERIFY_TOP;
}

static inline bool expect_type(Checker *checker, VerifyType found, VerifyType expected, const char *summary) {
    return LIKELY(is_assignable(checker->types, found, expected)) || reject_type(checker, summary, found, expected);
}

static inline bool expect_constant(Checker *checker, int index, ConstantTag tag) {
    return LIKELY(constant_tag(checker->file, index) == tag) ||
           reject(checker, "Illegal type at constant pool entry %d", index);
}

// Pushes nothing for VERIFY_VOID.
static inline bool push_operand(Checker *checker, VerifyType type) {
    TypeState *state = &checker->state;
    if (type == VERIFY_VOID) return true;
    if (state->depth + type_is_wide(type) >= checker->method->max_stack)
        return reject(checker, "Operand stack overflow");
    state->stack[state->depth++] = type;
    if (type_is_wide(type)) state->stack[state->depth++] = VERIFY_HALF;
    return true;
}

static inline bool pop_operand(Checker *checker, VerifyType expected) {
    TypeState *state = &checker->state;
    int depth = state->depth - 1 - type_is_wide(expected);
    if (depth < 0) return reject(checker, "Operand stack underflow");
    if (!expect_type(checker, state->stack[depth], expected, "Bad type on operand stack")) return false;
    state->depth = depth;
    return true;
}

// The type that pop_operand has just removed.
static inline VerifyType last_popped(const Checker *checker) { return checker->state.stack[checker->state.depth]; }

// Replaces a type throughout the locals and the operand stack.
void substitute_type(Checker *checker, VerifyType from, VerifyType to);
