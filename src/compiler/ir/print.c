#include "compiler/ir/print.h"

#include "model/method.h"

#include <inttypes.h>

static const char *const relation_names[] = {
    "==", "!=", "<", ">=", ">", "<=", "<u", ">=u", ">u", "<=u", "no_bits", "any_bits"};
static const char *const memory_type_names[] = {"byte",  "unsigned_byte", "short",     "char",        "int", "long",
                                                "float", "double",        "reference", "low_address", "root"};
static const char *const alias_names[] = {"immutable", "field", "element", "vm", "any", "raw"};
_Static_assert(COUNT_OF(relation_names) == IF_ANY_BITS + 1 && COUNT_OF(memory_type_names) == MEMORY_ROOT + 1 &&
                   COUNT_OF(alias_names) == ALIAS_RAW + 1,
               "each has a name");

static void print_method(Text *text, const Method *method) {
    text_printf(text, "%s.%s", method->holder->name, method_name(method));
}

static void print_constant(Text *text, const Instruction *constant) {
    Value value = {.j = constant->bits};
    switch (constant->type) {
    case IR_REFERENCE: text_append(text, "null"); break;
    case IR_FLOAT: text_printf(text, "%gf", value.f); break;
    case IR_DOUBLE: text_printf(text, "%gd", value.d); break;
    default: text_printf(text, "%" PRId64 "%s", value.j, constant->type == IR_LONG ? "L" : "");
    }
}

static void print_symbol(Text *text, const Instruction *symbol) {
    switch (symbol->symbol.kind) {
    case TARGET_CLASS: text_append(text, ((const Class *)symbol->symbol.target)->name); break;
    case TARGET_METHOD: print_method(text, symbol->symbol.target); break;
    case TARGET_PROFILE: text_append(text, "profile"); break;
    case TARGET_MIRROR: text_append(text, "mirror"); break;
    case TARGET_LINKS: text_append(text, "links"); break;
    case TARGET_POOL: text_append(text, "pool"); break;
    default: text_printf(text, "%p", symbol->symbol.target);
    }
}

// A value's name is a letter for its type and its id.
static void print_value(Text *text, const Instruction *value) {
    text_append_char(text, ' ');
    if (!value) {
        text_append_char(text, '_');
    } else if (is_constant(value)) {
        print_constant(text, value);
    } else if (value->operation == IR_SYMBOL) {
        print_symbol(text, value);
    } else if (value->operation == IR_OBJECT) {
        text_printf(text, "{%s}", value->class->name);
    } else if (value->operation == IR_VIRTUAL_OBJECT) {
        text_printf(text, "virtual{%s}", value->shape->class->name);
    } else {
        text_printf(text, "%c%u", "vilfdr"[value->type], value -> id);
    }
}

static void print_state(Text *text, const FrameState *state) {
    for (; state; state = state->caller) {
        text_printf(text, "  [%s@%u", method_name(state->method), state->bci);
        for (uint32_t index = 0; index < state_value_count(state); index++) {
            if (index == state->local_count || index == state->local_count + state->stack_count)
                text_append(text, " |");
            print_value(text, state->values[index]);
        }
        text_append_char(text, ']');
    }
}

void print_instruction(Text *text, const Instruction *instruction) {
    if (instruction->type != IR_VOID) {
        print_value(text, instruction);
        text_append(text, " =");
    }
    text_printf(text, " %s", operation_table[instruction->operation].name);
    for (uint32_t index = 0; index < instruction->input_count; index++) {
        if (index == 1 && has_property(instruction, IS_COMPARISON))
            text_printf(text, " %s%s", relation_names[instruction->condition],
                        instruction->flags & HOLDS_IF_UNORDERED ? "?" : "");
        print_value(text, instruction->inputs[index]);
    }
    if (has_property(instruction, IS_ACCESS)) {
        Access access = instruction->access;
        text_printf(text, " (*%d%+d %s %s)", 1 << access.scale, access.offset, memory_type_names[access.type],
                    alias_names[access.alias]);
    }
    if (instruction->operation == IR_GUARD || instruction->operation == IR_DEOPTIMIZE)
        text_printf(text, " (%s)", trap_reason_text(instruction->trap));
    print_state(text, instruction->state);
}

void print_graph(Text *text, const Graph *graph) {
    FOR_EACH_BLOCK(graph, block) {
        text_printf(text, "B%u: frequency %.3g", block->id, block->frequency);
        if (block->loop) text_printf(text, ", in loop B%u", block->loop->header->id);
        for (uint32_t index = 0; index < block->predecessor_count; index++)
            text_printf(text, "%s B%u", index ? "" : ", from", block->predecessors[index]->id);
        FOR_EACH_INSTRUCTION(block, instruction) {
            text_append(text, "\n   ");
            print_instruction(text, instruction);
        }
        for (uint32_t index = 0; index < block->successor_count; index++)
            text_printf(text, "%s B%u", index ? "" : " ->", block->successors[index]->id);
        text_append_char(text, '\n');
    }
}
