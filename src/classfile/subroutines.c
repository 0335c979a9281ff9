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
#include <stdlib.h>

#include "classfile/parser.h"

enum { NONE = -1, JUMP_LENGTH = 5, COPY_LIMIT = UINT16_MAX, RETURN_LOCAL_LIMIT = 64 };

// A subroutine call, and through `caller` the chain that ends with it. NONE is the empty chain.
typedef struct {
    int caller;
    int entry_bci;
    int return_bci;
    int local;  // Holds the return address.
} Call;

typedef struct {
    int chain;
    int bci;
    int next_of_bci;  // The next copy of the same instruction.
    int callee;       // For a jsr, the chain that its target runs in.
    int start;        // In the new code.
    int end;          // Excludes the jump that follows if the instruction's successor is not the next copy.
} Copy;

typedef struct {
    bool starts_instruction;
    int first_copy;
    uint64_t live_addresses;  // By position in return_locals: those that a ret may yet read.
} Position;

typedef struct {
    const uint8_t *code;
    int code_length;
    const ExceptionHandler *handlers;
    int handler_count;
    int return_locals[RETURN_LOCAL_LIMIT];
    int return_local_count;
    int call_count;
    int copy_count;
    int new_length;
    // The limits are generous, but only what is used of these is ever touched.
    Position positions[UINT16_MAX + 1];
    Call calls[COPY_LIMIT];
    Copy copies[COPY_LIMIT];
    Copy *layout[COPY_LIMIT];
    uint8_t new_code[UINT16_MAX];
    ExceptionHandler new_handlers[UINT16_MAX];
    int new_handler_count;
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
        inliner->positions[bci] = (Position){.starts_instruction = true, .first_copy = NONE};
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
static Copy *copy_in(Inliner *inliner, int chain, int bci) {
    if (!is_instruction(inliner, bci)) return NULL;
    int *first = &inliner->positions[bci].first_copy;
    for (int index = *first; index != NONE; index = inliner->copies[index].next_of_bci)
        if (inliner->copies[index].chain == chain) return &inliner->copies[index];
    if (inliner->copy_count == COPY_LIMIT) return NULL;
    inliner->copies[inliner->copy_count] = (Copy){.chain = chain, .bci = bci, .next_of_bci = *first};
    *first = inliner->copy_count++;
    return &inliner->copies[*first];
}

// The copy that control reaches when it goes to bci from within `chain`.
static Copy *destination(Inliner *inliner, int chain, int bci) {
    while (chain != NONE && !(live_at(inliner, bci) & address_bit(inliner, inliner->calls[chain].local)))
        chain = inliner->calls[chain].caller;
    return copy_in(inliner, chain, bci);
}

static bool begin_call(Inliner *inliner, Copy *jsr) {
    int entry = bytecode_branch_target(inliner->code, jsr->bci);
    if (!is_instruction(inliner, entry)) return false;
    for (int chain = jsr->chain; chain != NONE; chain = inliner->calls[chain].caller)
        if (inliner->calls[chain].entry_bci == entry) return false;

    Opcode first = bytecode_opcode(inliner->code, entry);
    bool stores_address = opcode_has(first, OPCODE_STORES) && opcode_table[first].type == TYPE_REFERENCE;
    if (!stores_address && first != OP_POP) return false;
    int local = stores_address ? bytecode_local(inliner->code, entry) : NONE;
    inliner->calls[inliner->call_count] = (Call){jsr->chain, entry, next_bci(inliner, jsr->bci), local};
    jsr->callee = inliner->call_count++;
    return true;
}

// Where the jump that replaces a jsr or a ret goes.
static Copy *subroutine_destination(Inliner *inliner, const Copy *copy) {
    if (is_jsr(inliner->code[copy->bci])) return copy_in(inliner, copy->callee, inliner->calls[copy->callee].entry_bci);
    int local = bytecode_local(inliner->code, copy->bci);
    for (int chain = copy->chain; chain != NONE; chain = inliner->calls[chain].caller) {
        const Call *call = &inliner->calls[chain];
        if (call->local == local) return destination(inliner, call->caller, call->return_bci);
    }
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
    copy_in(inliner, NONE, 0);
    for (int index = 0; index < inliner->copy_count; index++)
        if (!add_successors(inliner, &inliner->copies[index])) return false;
    return true;
}

// ---- The new code ----

static int compare_copies(const void *left_element, const void *right_element) {
    const Copy *left = *(Copy *const *)left_element;
    const Copy *right = *(Copy *const *)right_element;
    return left->chain != right->chain ? left->chain - right->chain : left->bci - right->bci;
}

// The successor of the copy at `position` in the layout, if it takes a jump to get there.
static Copy *distant_successor(Inliner *inliner, int position) {
    const Copy *copy = inliner->layout[position];
    Opcode opcode = bytecode_opcode(inliner->code, copy->bci);
    if (is_jsr(opcode) || opcode == OP_RET) return subroutine_destination(inliner, copy);
    if (opcode_has(opcode, OPCODE_ENDS)) return NULL;
    Copy *successor = destination(inliner, copy->chain, next_bci(inliner, copy->bci));
    return position + 1 < inliner->copy_count && inliner->layout[position + 1] == successor ? NULL : successor;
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
    for (int index = 0; index < inliner->copy_count; index++) inliner->layout[index] = &inliner->copies[index];
    qsort(inliner->layout, inliner->copy_count, sizeof(Copy *), compare_copies);
    for (int position = 0; position < inliner->copy_count; position++) {
        Copy *copy = inliner->layout[position];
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
    for (int position = 0; position < inliner->copy_count; position++) {
        const Copy *copy = inliner->layout[position];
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
    for (int position = 0; position < inliner->copy_count; position++) {
        const Copy *copy = inliner->layout[position];
        if (!covers(handler, copy->bci) || copy->start == copy->end) continue;
        int target = destination(inliner, copy->chain, handler->handler_bci)->start;
        if (!run || run->end_bci != copy->start || run->handler_bci != target) {
            if (inliner->new_handler_count == UINT16_MAX) return false;
            run = &inliner->new_handlers[inliner->new_handler_count++];
            *run =
                (ExceptionHandler){.start_bci = copy->start, .handler_bci = target, .catch_type = handler->catch_type};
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
    for (int position = 0; position < inliner->copy_count; position++) {
        const Copy *copy = inliner->layout[position];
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
    size_t handlers_size = inliner->new_handler_count * sizeof(ExceptionHandler);
    size_t lines_bound = (size_t)inliner->copy_count * LINE_NUMBER_LENGTH_BOUND;
    size_t bound =
        handlers_size + inliner->new_length + lines_bound + sizeof original + (size_t)4 * ATTRIBUTE_OVERHEAD_BOUND;
    for (size_t row = 0; row < COUNT_OF(kept_attributes); row++)
        bound +=
            ATTRIBUTE_OVERHEAD_BOUND + attribute_find(writer->file, original.attributes, kept_attributes[row]).length;
    if (!writer_reserve(writer, bound)) return false;

    MethodInfo *method = method_at(writer, position);
    FileOffset list = writer_align(writer, 2);
    OpenAttribute code = attribute_open(writer, ATTRIBUTE_CODE, handlers_size + inliner->new_length);
    write_bytes(writer, inliner->new_handlers, handlers_size);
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
    method->handler_count = (uint16_t)inliner->new_handler_count;
    method->flags |= METHOD_SUBROUTINES_INLINED;
    return true;
}

bool inline_subroutines(Writer *writer) {
    bool has_memory = true;
    for (int position = 0; has_memory && position < writer->file->method_count; position++) {
        MethodInfo *method = method_at(writer, position);
        if (!uses_subroutines(method_info_code(writer->file, method), method->code_length)) continue;
        Inliner *inliner = calloc(1, sizeof *inliner);
        if (!inliner) return false;
        inliner->code = method_info_code(writer->file, method);
        inliner->code_length = method->code_length;
        inliner->handlers = method_info_handlers(writer->file, method);
        inliner->handler_count = method->handler_count;
        if (rewrite(inliner))
            has_memory = install(writer, inliner, position);
        else
            method->flags |= METHOD_BAD_SUBROUTINES;
        free(inliner);
    }
    return has_memory;
}
