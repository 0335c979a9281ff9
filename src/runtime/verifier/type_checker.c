// type_checker.c: verification by type checking (JVMS 4.10.1): one pass over each method, against its stack map.
#include "runtime/verifier/checker.h"

// ---- States and frames ----

static const TypeState *frame_at(const Checker *checker, int bci) {
    if ((unsigned)bci >= checker->method->code_length || !checker->positions[bci].frame) return NULL;
    return &checker->frames[checker->positions[bci].frame - 1];
}

static bool check_against_frame(Checker *checker, const TypeState *state, const TypeState *frame, const char *summary) {
    if (state->depth != frame->depth) return reject(checker, "%s: the operand stacks differ in size", summary);
    for (int local = 0; local < frame->local_count; local++)
        if (!expect_type(checker, local_type(state, local), frame->locals[local], summary)) return false;
    for (int slot = 0; slot < frame->depth; slot++)
        if (!expect_type(checker, state->stack[slot], frame->stack[slot], summary)) return false;
    return !state->is_this_uninitialized || frame->is_this_uninitialized ||
           reject(checker, "%s: 'this' is not initialized yet", summary);
}

static void adopt_frame(Checker *checker, const TypeState *frame) {
    TypeState *state = &checker->state;
    state->local_count = frame->local_count;
    state->depth = frame->depth;
    state->is_this_uninitialized = frame->is_this_uninitialized;
    for (int local = 0; local < frame->local_count; local++) state->locals[local] = frame->locals[local];
    for (int slot = 0; slot < frame->depth; slot++) state->stack[slot] = frame->stack[slot];
    checker->locals_version++;
}

void substitute_type(Checker *checker, VerifyType from, VerifyType to) {
    TypeState *state = &checker->state;
    for (int slot = 0; slot < state->depth; slot++)
        if (state->stack[slot] == from) state->stack[slot] = to;
    for (int local = 0; local < state->local_count; local++) {
        if (state->locals[local] != from) continue;
        state->locals[local] = to;
        checker->locals_version++;
    }
}

bool check_branch(Checker *checker, int target) {
    const TypeState *frame = frame_at(checker, target);
    if (!frame) return reject(checker, "Expecting a stackmap frame at branch target %d", target);
    return check_against_frame(checker, &checker->state, frame, "Inconsistent stackmap frames at branch target");
}

static VerifyType caught_type(Checker *checker, const ExceptionHandler *handler) {
    return handler->catch_type ? type_of_class_constant(checker->types, handler->catch_type)
                               : checker->types->throwable;
}

bool check_handlers(Checker *checker) {
    const ExceptionHandler *handlers = method_info_handlers(checker->file, checker->method);
    for (int index = 0; index < checker->method->handler_count; index++) {
        const ExceptionHandler *handler = &handlers[index];
        if (checker->bci < handler->start_bci || checker->bci >= handler->end_bci) continue;
        if (checker->handler_versions[index] == checker->locals_version) continue;
        checker->handler_versions[index] = checker->locals_version;

        const TypeState *frame = frame_at(checker, handler->handler_bci);
        if (!frame) return reject(checker, "Expecting a stackmap frame at branch target %d", handler->handler_bci);
        VerifyType exception = caught_type(checker, handler);
        TypeState thrown = checker->state;
        thrown.stack = &exception;
        thrown.depth = 1;
        if (!check_against_frame(checker, &thrown, frame, "Stack map does not match the one at exception handler"))
            return false;
    }
    return true;
}

// ---- A method's tables ----

static bool find_instructions(Checker *checker) {
    int code_length = checker->method->code_length;
    for (int bci = 0, length; bci < code_length; bci += length) {
        length = bytecode_checked_length(checker->code, code_length, bci);
        if (!length) return reject(checker, "Bad instruction at %d", bci);
        checker->positions[bci].starts_instruction = true;
    }
    checker->positions[code_length].starts_instruction = true;
    return true;
}

// The parser has made sure that the range lies within the code.
static bool is_instruction_range(const Checker *checker, int start_bci, int end_bci) {
    return checker->positions[start_bci].starts_instruction && checker->positions[end_bci].starts_instruction;
}

static bool check_exception_table(Checker *checker) {
    const ExceptionHandler *handlers = method_info_handlers(checker->file, checker->method);
    for (int index = 0; index < checker->method->handler_count; index++) {
        const ExceptionHandler *handler = &handlers[index];
        if (!is_instruction_range(checker, handler->start_bci, handler->end_bci))
            return reject_format(checker, "Illegal exception table range");
        if (!is_instruction_start(checker, handler->handler_bci))
            return reject_format(checker, "Illegal exception table handler");
        if (!expect_type(checker, caught_type(checker, handler), checker->types->throwable,
                         "Catch type is not a subclass of Throwable"))
            return false;
    }
    return true;
}

static bool check_local_variable_table(Checker *checker) {
    Attribute table = attribute_find(checker->file, checker->method->attributes, ATTRIBUTE_LOCAL_VARIABLES);
    for (int index = 0; index < ATTRIBUTE_COUNT(table, LocalVariable); index++) {
        const LocalVariable *variable = (const LocalVariable *)table.data + index;
        if (!is_instruction_range(checker, variable->start_bci, variable->start_bci + variable->length))
            return reject_format(checker, "Illegal local variable table range");
    }
    return true;
}

// ---- A method's code ----

static void set_entry_state(Checker *checker) {
    const MethodInfo *method = checker->method;
    TypeState *state = &checker->state;
    if (!(method->access_flags & ACC_STATIC)) {
        bool is_constructor = *method_info_name(checker->file, method) == '<';
        state->is_this_uninitialized = is_constructor && checker->file->super_class;
        state->locals[state->local_count++] =
            state->is_this_uninitialized ? VERIFY_UNINITIALIZED_THIS : checker->types->current;
    }
    const Signature *signature = signature_of(checker->types, method->descriptor_index);
    for (int index = 0; index < signature->parameter_count; index++) {
        state->locals[state->local_count++] = signature->parameters[index];
        if (type_is_wide(signature->parameters[index])) state->locals[state->local_count++] = VERIFY_HALF;
    }
}

static bool check_code(Checker *checker) {
    bool falls_through = true;
    for (int bci = 0; bci < checker->method->code_length; bci += bytecode_length(checker->code, bci)) {
        checker->bci = bci;
        const TypeState *frame = frame_at(checker, bci);
        if (frame) {
            if (falls_through &&
                !check_against_frame(checker, &checker->state, frame, "Instruction type does not match stack map"))
                return false;
            adopt_frame(checker, frame);
        } else if (!falls_through) {
            return reject(checker, "Expecting a stack map frame");
        }
        if ((checker->method->handler_count && !check_handlers(checker)) || !check_instruction(checker)) return false;
        falls_through = !opcode_has(checker->code[bci], OPCODE_ENDS);
    }
    return !falls_through || reject(checker, "Control flow falls through code end");
}

static bool check_method(TypeSystem *types, const MethodInfo *method, Arena *arena, Rejection *rejection) {
    const ClassFile *file = types->class->file;
    Checker checker = {
        .types = types,
        .rejection = rejection,
        .arena = arena,
        .file = file,
        .method = method,
        .code = method_info_code(file, method),
        .positions = ARENA_ARRAY(arena, CodePosition, method->code_length + 1),
        .bci = -1,
        .state.locals = ARENA_ARRAY(arena, VerifyType, method->max_locals),
        .state.stack = ARENA_ARRAY(arena, VerifyType, method->max_stack),
        .locals_version = 1,
        .handler_versions = ARENA_ARRAY(arena, uint32_t, method->handler_count),
    };
    set_entry_state(&checker);
    return find_instructions(&checker) && check_exception_table(&checker) && check_local_variable_table(&checker) &&
           read_stack_map(&checker) && check_code(&checker);
}

bool type_check_class(Thread *thread, Class *class, Premises *premises, Rejection *rejection) {
    TypeSystem types;
    type_system_initialize(&types, thread, class);
    types.premises = premises;
    bool passed = true;
    for (int index = 0; passed && index < class->file->method_count; index++) {
        const MethodInfo *method = class_file_methods(class->file) + index;
        ARENA_SCOPE(arena);
        passed = !method->code || check_method(&types, method, &arena, rejection);
    }
    type_system_destroy(&types);
    return passed;
}
