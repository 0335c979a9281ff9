// subroutines.c: rewrites a method that uses jsr and ret into one that does not.
//
// Each instruction is copied once per chain of subroutine calls in which it can run. A jsr becomes aconst_null, which
// stands for the return address, and a jump to the callee's copy; a ret becomes a jump back. Control may also leave a
// subroutine by a branch or an exception, so a call leaves the chain as soon as its return address is dead. That keeps
// the chains finite, and lets the copies rejoin.
//
// The code is not verified yet, so nothing in it is relied on. What is verified later is the original, and the
// rewriting keeps the meaning of any original that passes. It gives up on a subroutine that does not begin by storing
// or popping its return address, which no compiler writes, and on a result too large for a method.
#include "base/vector.h"
#include "classfile/parser.h"

enum { NO_LOCAL = -1, JUMP_LENGTH = 5, COPY_LIMIT = UINT16_MAX, RETURN_LOCAL_LIMIT = 64 };

// A subroutine call, and through `caller` the chain that ends with it. NULL is the empty chain.
typedef struct Call {
    const struct Call *caller;
    int number;  // From 1, in the order of discovery.
    int entry_bci;
    int return_bci;
    int local;  // Holds the return address.
} Call;

typedef struct Copy {
    const Call *chain;
    const Call *callee;        // For a jsr, the chain that its target runs in.
    struct Copy *next_of_bci;  // The next copy of the same instruction.
    int bci;
    int start;  // In the new code.
    int end;    // Excludes the jump that follows if the instruction's successor is not the next copy.
} Copy;

typedef struct {
    bool starts_instruction;
    Copy *first_copy;
    uint64_t live_addresses;  // By position in return_locals: those that a ret may yet read.
} Position;

typedef struct {
    Arena *arena;
    const uint8_t *code;
    int code_length;
    const ExceptionHandler *handlers;
    int handler_count;
    Position *positions;  // By bci.
    int return_locals[RETURN_LOCAL_LIMIT];
    int return_local_count;
    int call_count;
    VECTOR(Copy *) copies;  // In the order of discovery, and later in that of the new code.
    uint8_t *new_code;
    int new_length;
    VECTOR(ExceptionHandler) new_handlers;
} Inliner;

static bool is_jsr(Opcode opcode) { return opcode == OP_JSR || opcode == OP_JSR_W; }
static bool covers(const ExceptionHandler *handler, int bci) {
    return bci >= handler->start_bci && bci < handler->end_bci;
}
static int next_bci(const Inliner *inliner, int bci) { return bci + bytecode_length(inliner->code, bci); }

static bool is_instruction(const Inliner *inliner, int bci) {
    return bci >= 0 && bci < inliner->code_length && inliner->positions[bci].starts_instruction;
}

// Code that cannot be decoded is left to the verifier to reject.
static bool uses_subroutines(const uint8_t *code, int code_length) {
    bool found = false;
    for (int bci = 0, length; bci < code_length; bci += length) {
        length = bytecode_checked_length(code, code_length, bci);
        if (!length) return false;
        found |= is_jsr(code[bci]) || bytecode_opcode(code, bci) == OP_RET;
    }
    return found;
}

// ---- Which return addresses are live ----

static uint64_t address_bit(const Inliner *inliner, int local) {
    for (int index = 0; index < inliner->return_local_count; index++)
        if (inliner->return_locals[index] == local) return (uint64_t)1 << index;
    return 0;
}

static bool find_instructions(Inliner *inliner) {
    for (int bci = 0; bci < inliner->code_length; bci = next_bci(inliner, bci)) {
        inliner->positions[bci].starts_instruction = true;
        if (bytecode_opcode(inliner->code, bci) != OP_RET) continue;
        int local = bytecode_local(inliner->code, bci);
        if (address_bit(inliner, local)) continue;
        if (inliner->return_local_count == RETURN_LOCAL_LIMIT) return false;
        inliner->return_locals[inliner->return_local_count++] = local;
    }
    return true;
}

static uint64_t live_at(const Inliner *inliner, int bci) {
    return is_instruction(inliner, bci) ? inliner->positions[bci].live_addresses : 0;
}

// A jsr leads both into its subroutine and past it, so a ret needs no successors.
static uint64_t live_before(const Inliner *inliner, int bci) {
    const uint8_t *code = inliner->code;
    Opcode opcode = bytecode_opcode(code, bci);
    uint64_t live = opcode_has(opcode, OPCODE_ENDS) ? 0 : live_at(inliner, next_bci(inliner, bci));
    for (int index = bytecode_target_count(code, bci) - 1; index >= 0; index--)
        live |= live_at(inliner, bytecode_target(code, bci, index));
    if (opcode_has(opcode, OPCODE_STORES)) live &= ~address_bit(inliner, bytecode_local(code, bci));
    if (opcode == OP_RET) live |= address_bit(inliner, bytecode_local(code, bci));
    for (int index = 0; index < inliner->handler_count; index++)
        if (covers(&inliner->handlers[index], bci)) live |= live_at(inliner, inliner->handlers[index].handler_bci);
    return live;
}

static void find_live_addresses(Inliner *inliner) {
    for (bool changed = true; changed;) {
        changed = false;
        for (int bci = inliner->code_length - 1; bci >= 0; bci--) {
            if (!is_instruction(inliner, bci)) continue;
            uint64_t live = live_before(inliner, bci);
            changed |= live != inliner->positions[bci].live_addresses;
            inliner->positions[bci].live_addresses = live;
        }
    }
}

// ---- Which copies are needed ----

// Finds or adds a copy. Returns NULL if there is no such instruction, or no room.
static Copy *copy_in(Inliner *inliner, const Call *chain, int bci) {
    if (!is_instruction(inliner, bci)) return NULL;
    Position *position = &inliner->positions[bci];
    for (Copy *copy = position->first_copy; copy; copy = copy->next_of_bci)
        if (copy->chain == chain) return copy;
    if (inliner->copies.count == COPY_LIMIT) return NULL;
    Copy *copy = ARENA_NEW(inliner->arena, Copy);
    *copy = (Copy){.chain = chain, .bci = bci, .next_of_bci = position->first_copy};
    VECTOR_PUSH(&inliner->copies, copy);
    return position->first_copy = copy;
}

// The copy that control reaches when it goes to bci from within `chain`.
static Copy *destination(Inliner *inliner, const Call *chain, int bci) {
    while (chain && !(live_at(inliner, bci) & address_bit(inliner, chain->local))) chain = chain->caller;
    return copy_in(inliner, chain, bci);
}

static bool begin_call(Inliner *inliner, Copy *jsr) {
    int entry = bytecode_branch_target(inliner->code, jsr->bci);
    if (!is_instruction(inliner, entry)) return false;
    for (const Call *call = jsr->chain; call; call = call->caller)
        if (call->entry_bci == entry) return false;

    Opcode first = bytecode_opcode(inliner->code, entry);
    bool stores_address = opcode_has(first, OPCODE_STORES) && opcode_table[first].type == TYPE_REFERENCE;
    if (!stores_address && first != OP_POP) return false;
    int local = stores_address ? bytecode_local(inliner->code, entry) : NO_LOCAL;
    Call call = {jsr->chain, ++inliner->call_count, entry, next_bci(inliner, jsr->bci), local};
    jsr->callee = arena_copy(inliner->arena, &call, sizeof call);
    return true;
}

// Where the jump that replaces a jsr or a ret goes.
static Copy *subroutine_destination(Inliner *inliner, const Copy *copy) {
    if (copy->callee) return copy_in(inliner, copy->callee, copy->callee->entry_bci);
    int local = bytecode_local(inliner->code, copy->bci);
    for (const Call *call = copy->chain; call; call = call->caller)
        if (call->local == local) return destination(inliner, call->caller, call->return_bci);
    return NULL;
}

static bool add_successors(Inliner *inliner, Copy *copy) {
    const uint8_t *code = inliner->code;
    for (int index = 0; index < inliner->handler_count; index++) {
        const ExceptionHandler *handler = &inliner->handlers[index];
        if (covers(handler, copy->bci) && !destination(inliner, copy->chain, handler->handler_bci)) return false;
    }
    Opcode opcode = bytecode_opcode(code, copy->bci);
    if (is_jsr(opcode)) return begin_call(inliner, copy) && subroutine_destination(inliner, copy);
    if (opcode == OP_RET) return subroutine_destination(inliner, copy);
    for (int index = bytecode_target_count(code, copy->bci) - 1; index >= 0; index--)
        if (!destination(inliner, copy->chain, bytecode_target(code, copy->bci, index))) return false;
    return opcode_has(opcode, OPCODE_ENDS) || destination(inliner, copy->chain, next_bci(inliner, copy->bci));
}

static bool find_copies(Inliner *inliner) {
    copy_in(inliner, NULL, 0);
    for (uint32_t index = 0; index < inliner->copies.count; index++)
        if (!add_successors(inliner, inliner->copies.items[index])) return false;
    return true;
}

// ---- The new code ----

static int chain_number(const Copy *copy) { return copy->chain ? copy->chain->number : 0; }

static int compare_copies(const void *left_element, const void *right_element) {
    const Copy *left = *(Copy *const *)left_element;
    const Copy *right = *(Copy *const *)right_element;
    return left->chain != right->chain ? chain_number(left) - chain_number(right) : left->bci - right->bci;
}

// The successor of the copy at `position` in the layout, if it takes a jump to get there.
static Copy *distant_successor(Inliner *inliner, uint32_t position) {
    const Copy *copy = inliner->copies.items[position];
    Opcode opcode = bytecode_opcode(inliner->code, copy->bci);
    if (is_jsr(opcode) || opcode == OP_RET) return subroutine_destination(inliner, copy);
    if (opcode_has(opcode, OPCODE_ENDS)) return NULL;
    Copy *successor = destination(inliner, copy->chain, next_bci(inliner, copy->bci));
    return position + 1 < inliner->copies.count && inliner->copies.items[position + 1] == successor ? NULL : successor;
}

static int switch_padding(int bci) { return 3 - bci % 4; }

static int copy_length(const Inliner *inliner, const Copy *copy) {
    Opcode opcode = bytecode_opcode(inliner->code, copy->bci);
    if (is_jsr(opcode)) return 1;
    if (opcode == OP_RET) return 0;
    int length = bytecode_length(inliner->code, copy->bci);
    return opcode_has(opcode, OPCODE_SWITCHES) ? length - switch_padding(copy->bci) + switch_padding(copy->start)
                                               : length;
}

static bool lay_out(Inliner *inliner) {
    qsort(inliner->copies.items, inliner->copies.count, sizeof(Copy *), compare_copies);
    for (uint32_t position = 0; position < inliner->copies.count; position++) {
        Copy *copy = inliner->copies.items[position];
        copy->start = inliner->new_length;
        copy->end = copy->start + copy_length(inliner, copy);
        inliner->new_length = copy->end + (distant_successor(inliner, position) ? JUMP_LENGTH : 0);
        if (inliner->new_length > UINT16_MAX) return false;
    }
    return true;
}

static void put_big_endian(uint8_t *bytes, int length, int value) {
    for (int index = 0; index < length; index++) bytes[index] = (uint8_t)((uint32_t)value >> 8 * (length - 1 - index));
}

static int offset_to(Inliner *inliner, const Copy *copy, int target) {
    return destination(inliner, copy->chain, target)->start - copy->start;
}

static void emit_switch(Inliner *inliner, const Copy *copy) {
    const uint8_t *old_operands = inliner->code + copy->bci + 1 + switch_padding(copy->bci);
    int operands_start = copy->start + 1 + switch_padding(copy->start);
    uint8_t *operands = memcpy(inliner->new_code + operands_start, old_operands, copy->end - operands_start);
    Switch decoded = bytecode_switch(inliner->code, copy->bci);
    put_big_endian(operands, 4, offset_to(inliner, copy, decoded.default_target));
    // In both kinds of switch, the first case's offset is the fourth word.
    for (int index = 0; index < decoded.case_count; index++)
        put_big_endian(operands + 12 + (size_t)index * (decoded.is_table ? 4 : 8), 4,
                       offset_to(inliner, copy, switch_target(&decoded, index)));
}

static bool emit_copy(Inliner *inliner, const Copy *copy) {
    Opcode opcode = inliner->code[copy->bci];
    uint8_t *bytes = inliner->new_code + copy->start;
    if (is_jsr(opcode)) {
        *bytes = OP_ACONST_NULL;
    } else if (opcode_has(opcode, OPCODE_SWITCHES)) {
        *bytes = opcode;
        emit_switch(inliner, copy);
    } else if (opcode_has(opcode, OPCODE_BRANCHES)) {
        int offset = offset_to(inliner, copy, bytecode_branch_target(inliner->code, copy->bci));
        if (opcode != OP_GOTO_W && offset != (int16_t)offset) return false;
        *bytes = opcode;
        put_big_endian(bytes + 1, opcode_table[opcode].length - 1, offset);
    } else {
        memcpy(bytes, inliner->code + copy->bci, copy->end - copy->start);
    }
    return true;
}

static bool emit_code(Inliner *inliner) {
    inliner->new_code = arena_allocate(inliner->arena, inliner->new_length);
    for (uint32_t position = 0; position < inliner->copies.count; position++) {
        const Copy *copy = inliner->copies.items[position];
        if (!emit_copy(inliner, copy)) return false;
        const Copy *successor = distant_successor(inliner, position);
        if (!successor) continue;
        inliner->new_code[copy->end] = OP_GOTO_W;
        put_big_endian(inliner->new_code + copy->end + 1, 4, successor->start - copy->end);
    }
    return true;
}

// The added jumps stay uncovered: after a store, the locals may no longer be what the handler expects.
static bool emit_handler(Inliner *inliner, const ExceptionHandler *handler) {
    ExceptionHandler *run = NULL;
    for (uint32_t position = 0; position < inliner->copies.count; position++) {
        const Copy *copy = inliner->copies.items[position];
        if (!covers(handler, copy->bci) || copy->start == copy->end) continue;
        int target = destination(inliner, copy->chain, handler->handler_bci)->start;
        if (!run || run->end_bci != copy->start || run->handler_bci != target) {
            if (inliner->new_handlers.count == UINT16_MAX) return false;
            VECTOR_PUSH(&inliner->new_handlers,
                        (ExceptionHandler){copy->start, copy->end, target, handler->catch_type});
            run = &VECTOR_LAST(&inliner->new_handlers);
        }
        run->end_bci = copy->end;
    }
    return true;
}

static bool rewrite(Inliner *inliner) {
    if (!find_instructions(inliner)) return false;
    find_live_addresses(inliner);
    if (!find_copies(inliner) || !lay_out(inliner) || !emit_code(inliner)) return false;
    for (int index = 0; index < inliner->handler_count; index++)
        if (!emit_handler(inliner, &inliner->handlers[index])) return false;
    return true;
}

// ---- The new attribute list ----

// Those that do not mention the code.
static const AttributeKind kept_attributes[] = {
    ATTRIBUTE_SIGNATURE,          ATTRIBUTE_ANNOTATIONS, ATTRIBUTE_TYPE_ANNOTATIONS,  ATTRIBUTE_PARAMETER_ANNOTATIONS,
    ATTRIBUTE_ANNOTATION_DEFAULT, ATTRIBUTE_EXCEPTIONS,  ATTRIBUTE_METHOD_PARAMETERS,
};

static MethodInfo *method_at(const Writer *writer, int position) {
    return (MethodInfo *)writer_at(writer, writer->file->methods) + position;
}

static void write_line_numbers(Writer *writer, const Inliner *inliner, const MethodInfo *original,
                               size_t length_bound) {
    OpenAttribute attribute = attribute_open(writer, ATTRIBUTE_LINE_NUMBERS, length_bound);
    LineNumber previous = {0};
    for (uint32_t position = 0; position < inliner->copies.count; position++) {
        const Copy *copy = inliner->copies.items[position];
        int line = method_info_line_number(writer->file, original, copy->bci);
        if (line < 0 || line == previous.line) continue;
        LineNumber entry = {copy->start, line};
        write_line_number(writer, previous, entry);
        previous = entry;
    }
    attribute_close(writer, attribute);
}

static bool install(Writer *writer, const Inliner *inliner, int position) {
    MethodInfo original = *method_at(writer, position);
    size_t handlers_size = inliner->new_handlers.count * sizeof(ExceptionHandler);
    size_t lines_bound = (size_t)inliner->copies.count * LINE_NUMBER_LENGTH_BOUND;
    size_t bound =
        handlers_size + inliner->new_length + lines_bound + sizeof original + (size_t)4 * ATTRIBUTE_OVERHEAD_BOUND;
    for (size_t row = 0; row < COUNT_OF(kept_attributes); row++)
        bound +=
            ATTRIBUTE_OVERHEAD_BOUND + attribute_find(writer->file, original.attributes, kept_attributes[row]).length;
    if (!writer_reserve(writer, bound)) return false;

    MethodInfo *method = method_at(writer, position);
    FileOffset list = writer_align(writer, 2);
    OpenAttribute code = attribute_open(writer, ATTRIBUTE_CODE, handlers_size + inliner->new_length);
    if (handlers_size) write_bytes(writer, inliner->new_handlers.items, handlers_size);
    method->code = writer->file->size;
    write_bytes(writer, inliner->new_code, inliner->new_length);
    attribute_close(writer, code);
    write_line_numbers(writer, inliner, &original, lines_bound);
    write_attribute(writer, ATTRIBUTE_ORIGINAL_CODE, &original, sizeof original);
    for (size_t row = 0; row < COUNT_OF(kept_attributes); row++) {
        Attribute kept = attribute_find(writer->file, original.attributes, kept_attributes[row]);
        if (kept.data) write_attribute(writer, kept_attributes[row], kept.data, kept.length);
    }
    method->attributes = attribute_list_close(writer, list);
    method->code_length = (uint16_t)inliner->new_length;
    method->handler_count = (uint16_t)inliner->new_handlers.count;
    method->flags |= METHOD_SUBROUTINES_INLINED;
    return true;
}

bool inline_subroutines(Writer *writer) {
    for (int position = 0; position < writer->file->method_count; position++) {
        MethodInfo *method = method_at(writer, position);
        const uint8_t *code = method_info_code(writer->file, method);
        if (!uses_subroutines(code, method->code_length)) continue;
        ARENA_SCOPE(arena);
        Inliner inliner = {
            .arena = &arena,
            .code = code,
            .code_length = method->code_length,
            .handlers = method_info_handlers(writer->file, method),
            .handler_count = method->handler_count,
            .positions = ARENA_ARRAY(&arena, Position, method->code_length),
            .copies.arena = &arena,
            .new_handlers.arena = &arena,
        };
        if (!rewrite(&inliner))
            method->flags |= METHOD_BAD_SUBROUTINES;
        else if (!install(writer, &inliner, position))
            return false;
    }
    return true;
}
