// null_message.c: finds the instruction that pushed a null, and prints the expression that it belongs to.
#include "runtime/null_message.h"

#include "base/arena.h"
#include "classfile/bytecode.h"
#include "classfile/flow.h"
#include "model/method.h"

enum { NO_SOURCE = -1, DETAIL_LIMIT = 5, NESTING_LIMIT = 64, TRACKED_LOCALS = 64 };

// ---- Where operands come from ----

typedef struct {
    int *sources;  // By operand-stack slot, the bci of the instruction that pushed it. NULL until the block is reached.
    int depth;
    uint64_t written_locals;  // A parameter's local may hold something else once it is written.
} Origins;

typedef struct {
    const ClassFile *file;
    const MethodInfo *method;
    const uint8_t *code;
    const Flow *flow;
    Origins *on_entry;  // By block.
    Origins current;
    Text *message;
    int nesting;
} Analysis;

static void step(Analysis *analysis, int bci) {
    Origins *origins = &analysis->current;
    Opcode opcode = bytecode_opcode(analysis->code, bci);
    if (opcode == OP_CHECKCAST) return;
    StackEffect effect = bytecode_stack_effect(analysis->file, analysis->code, bci);
    if (opcode_has(opcode, OPCODE_STORES)) {
        int first = bytecode_local(analysis->code, bci);
        for (int local = first; local < first + effect.pops && local < TRACKED_LOCALS; local++)
            origins->written_locals |= (uint64_t)1 << local;
    }
    int *slots = origins->sources + origins->depth - effect.pops;
    int popped[4];
    bool shuffles = opcode_has(opcode, OPCODE_SHUFFLES);
    if (shuffles) memcpy(popped, slots, effect.pops * sizeof *slots);
    for (int index = 0; index < effect.pushes; index++)
        slots[index] = shuffles ? popped[bytecode_shuffle_source(opcode, index)] : bci;
    origins->depth += effect.pushes - effect.pops;
}

// Sets `current` to the state at end_bci.
static void replay(Analysis *analysis, int block_index, int end_bci) {
    const Origins *entry = &analysis->on_entry[block_index];
    analysis->current.depth = entry->depth;
    analysis->current.written_locals = entry->written_locals;
    memcpy(analysis->current.sources, entry->sources, entry->depth * sizeof *entry->sources);
    for (int bci = analysis->flow->blocks[block_index].start_bci; bci < end_bci;
         bci += bytecode_length(analysis->code, bci))
        step(analysis, bci);
}

static void merge(Origins *into, const Origins *from, Arena *arena) {
    if (!into->sources)
        *into = (Origins){arena_copy(arena, from->sources, from->depth * sizeof *from->sources), from->depth, 0};
    into->written_locals |= from->written_locals;
    for (int slot = 0; slot < from->depth; slot++)
        if (into->sources[slot] != from->sources[slot]) into->sources[slot] = NO_SOURCE;
}

// One pass, in which a handler starts afresh and a loop's later iterations do not count, as in HotSpot.
static void find_origins(Analysis *analysis, Arena *arena) {
    const Flow *flow = analysis->flow;
    for (int position = 0; position < flow->reachable_count; position++) {
        int index = flow->reverse_postorder[position];
        const FlowBlock *block = &flow->blocks[index];
        if (position == 0 || block->is_handler)
            merge(&analysis->on_entry[index], &(Origins){(int[]){NO_SOURCE}, block->stack_depth, 0}, arena);
        replay(analysis, index, block->end_bci);
        for (int edge = 0; edge < block->successor_count; edge++) {
            int successor = block->successors[edge];
            if (flow->blocks[successor].order > position)
                merge(&analysis->on_entry[successor], &analysis->current, arena);
        }
    }
}

// The source of an operand of the instruction at bci; slot 0 is the top of the stack.
static int source_of(Analysis *analysis, int bci, int slot) {
    replay(analysis, flow_block_index_at(analysis->flow, bci), bci);
    return analysis->current.sources[analysis->current.depth - 1 - slot];
}

// ---- Printing ----

// Object and String lose their package; among parameters, so does any class whose name starts like theirs.
static void print_shortened(Text *message, const char *name, bool is_parameter) {
    size_t compared = strlen("java.lang.Object") + !is_parameter;
    bool shortens =
        strncmp(name, "java.lang.Object", compared) == 0 || strncmp(name, "java.lang.String", compared) == 0;
    text_append(message, shortens ? name + strlen("java.lang.") : name);
}

static const char *member_name(const Analysis *analysis, int bci) {
    return constant_member_name(analysis->file, bytecode_constant_index(analysis->code, bci));
}

static void print_qualified_member(const Analysis *analysis, int bci) {
    const char *class_name = constant_member_class_name(analysis->file, bytecode_constant_index(analysis->code, bci));
    print_shortened(analysis->message, external_name_of(class_name).text, false);
    text_printf(analysis->message, ".%s", member_name(analysis, bci));
}

static void print_method(const Analysis *analysis, int bci) {
    print_qualified_member(analysis, bci);
    text_append_char(analysis->message, '(');
    DescriptorIterator iterator =
        descriptor_iterate(constant_member_descriptor(analysis->file, bytecode_constant_index(analysis->code, bci)));
    for (int count = 0; descriptor_next(&iterator); count++) {
        if (count) text_append(analysis->message, ", ");
        print_shortened(analysis->message, type_external_name(iterator.start).text, true);
    }
    text_append_char(analysis->message, ')');
}

// Counted from 1, with 0 for the receiver; the local holds an argument.
static int parameter_number(const Analysis *analysis, int local) {
    DescriptorIterator iterator = descriptor_iterate(method_info_descriptor(analysis->file, analysis->method));
    int number = 0;
    for (int next = !(analysis->method->access_flags & ACC_STATIC); next <= local && descriptor_next(&iterator);
         number++)
        next += basic_type_slots(iterator.type);
    return number;
}

static void print_local(const Analysis *analysis, int bci) {
    int local = bytecode_local(analysis->code, bci);
    const char *name = method_info_local_name(analysis->file, analysis->method, local, bci);
    bool holds_argument = local < analysis->method->argument_slots && local < TRACKED_LOCALS &&
                          !(analysis->current.written_locals >> local & 1);
    if (name)
        text_append(analysis->message, name);
    else if (!holds_argument)
        text_printf(analysis->message, "<local%d>", local);
    else if (parameter_number(analysis, local) == 0)
        text_append(analysis->message, "this");
    else
        text_printf(analysis->message, "<parameter%d>", parameter_number(analysis, local));
}

static bool print_operand(Analysis *analysis, int bci, int slot, int detail);

// Prints the expression whose value the instruction at bci pushes, or else nothing.
static bool print_expression(Analysis *analysis, int bci, int detail) {
    Text *message = analysis->message;
    Opcode opcode = bytecode_opcode(analysis->code, bci);
    switch (opcode) {
    case OP_ACONST_NULL: text_append(message, "null"); break;
    case OP_ICONST_M1 ... OP_ICONST_5: text_printf(message, "%d", (int)opcode - OP_ICONST_0); break;
    case OP_BIPUSH: text_printf(message, "%d", (int8_t)analysis->code[bci + 1]); break;
    case OP_SIPUSH: text_printf(message, "%d", read_s2(analysis->code + bci + 1)); break;
    case OP_ILOAD:
    case OP_ILOAD_0 ... OP_ILOAD_3:
    case OP_ALOAD:
    case OP_ALOAD_0 ... OP_ALOAD_3: print_local(analysis, bci); break;
    case OP_IALOAD:
    case OP_AALOAD:
        if (!print_operand(analysis, bci, 1, detail - 1)) text_append(message, "<array>");
        text_append_char(message, '[');
        if (!print_operand(analysis, bci, 0, detail)) text_append(message, "...");
        text_append_char(message, ']');
        break;
    case OP_GETSTATIC: print_qualified_member(analysis, bci); break;
    case OP_GETFIELD:
        if (print_operand(analysis, bci, 0, detail - 1)) text_append_char(message, '.');
        text_append(message, member_name(analysis, bci));
        break;
    case OP_INVOKEVIRTUAL ... OP_INVOKEINTERFACE: print_method(analysis, bci); break;
    default: return false;
    }
    return true;
}

// An index gets as much detail as its array, so `detail` alone does not bound the recursion.
static bool print_operand(Analysis *analysis, int bci, int slot, int detail) {
    if (detail == 0 || analysis->nesting == NESTING_LIMIT) return false;
    int source = source_of(analysis, bci, slot);
    analysis->nesting++;
    bool printed = source != NO_SOURCE && print_expression(analysis, source, detail);
    analysis->nesting--;
    return printed;
}

static void print_cause(Analysis *analysis, int bci) {
    // What is dereferenced is always the deepest operand.
    int source = source_of(analysis, bci, bytecode_stack_effect(analysis->file, analysis->code, bci).pops - 1);
    if (source == NO_SOURCE) return;
    size_t length = analysis->message->length;
    text_printf(analysis->message, " because %s\"",
                opcode_has(analysis->code[source], OPCODE_INVOKES) ? "the return value of " : "");
    if (print_expression(analysis, source, DETAIL_LIMIT))
        text_append(analysis->message, "\" is null");
    else
        text_truncate(analysis->message, length);
}

static const char *element_name(Opcode opcode) {
    BasicType type = opcode_table[opcode].type;
    return type == TYPE_REFERENCE ? "object" : type == TYPE_BYTE ? "byte/boolean" : basic_type_name(type);
}

static bool print_action(const Analysis *analysis, int bci) {
    Text *message = analysis->message;
    Opcode opcode = analysis->code[bci];
    switch (opcode) {
    case OP_IALOAD ... OP_SALOAD: text_printf(message, "Cannot load from %s array", element_name(opcode)); break;
    case OP_IASTORE ... OP_SASTORE: text_printf(message, "Cannot store to %s array", element_name(opcode)); break;
    case OP_ARRAYLENGTH: text_append(message, "Cannot read the array length"); break;
    case OP_ATHROW: text_append(message, "Cannot throw exception"); break;
    case OP_MONITORENTER: text_append(message, "Cannot enter synchronized block"); break;
    case OP_MONITOREXIT: text_append(message, "Cannot exit synchronized block"); break;
    case OP_GETFIELD: text_printf(message, "Cannot read field \"%s\"", member_name(analysis, bci)); break;
    case OP_PUTFIELD: text_printf(message, "Cannot assign field \"%s\"", member_name(analysis, bci)); break;
    case OP_INVOKEVIRTUAL:
    case OP_INVOKESPECIAL:
    case OP_INVOKEINTERFACE:
        if (*member_name(analysis, bci) == '<') return false;
        text_append(message, "Cannot invoke \"");
        print_method(analysis, bci);
        text_append_char(message, '"');
        break;
    default: return false;
    }
    return true;
}

bool describe_null_pointer(Text *message, const ClassFile *file, const MethodInfo *method, int bci) {
    Analysis analysis = {.file = file, .method = method, .code = method_info_code(file, method), .message = message};
    if (bci < 0 || bci >= method->code_length || !print_action(&analysis, bci)) return false;

    ARENA_SCOPE(arena);
    Flow *flow = flow_analyze(file, method);
    analysis.flow = flow;
    analysis.on_entry = ARENA_ARRAY(&arena, Origins, flow->block_count);
    analysis.current.sources = ARENA_ARRAY(&arena, int, method->max_stack);
    find_origins(&analysis, &arena);
    print_cause(&analysis, bci);
    flow_free(flow);
    return true;
}
