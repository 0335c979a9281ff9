// class_file_fuzzer.c: a libFuzzer target that takes its input as far as the VM would before running it.
//
// Whatever parses must be readable through every accessor; whatever the subroutine inliner writes must be well-formed
// code; whatever type-checks must be safe for the analyses that the collector and the compiler rely on.
#include "base/memory.h"
#include "classfile/bytecode.h"
#include "classfile/flow.h"
#include "mock_loader.h"
#include "runtime/null_message.h"
#include "runtime/verifier/checker.h"

#define REQUIRE(condition) ((condition) ? (void)0 : FATAL("%s", #condition))

// The questions whose cost grows with the method are asked at about this many of its instructions.
enum { SAMPLES = 8 };

static volatile size_t sink;

static void read_text(const char *text) {
    if (text) sink = strlen(text);
}

// ---- The parser's promises ----

static void read_constants(const ClassFile *file) {
    for (int index = 1; index < file->constant_count; index++) {
        ConstantTag tag = constant_tag(file, index);
        sink = constant_loadable_type(file, index);
        bool is_member = tag >= CONSTANT_FIELDREF && tag <= CONSTANT_INTERFACE_METHODREF;
        bool is_dynamic = tag == CONSTANT_DYNAMIC || tag == CONSTANT_INVOKE_DYNAMIC;
        if (tag == CONSTANT_CLASS || tag == CONSTANT_STRING || tag == CONSTANT_METHOD_TYPE)
            REQUIRE(constant_tag(file, constant_first_index(file, index)) == CONSTANT_UTF8);
        if (tag == CONSTANT_METHOD_HANDLE)
            read_text(constant_member_class_name(file, constant_method_handle_member(file, index)));
        if (is_member) read_text(constant_member_class_name(file, index));
        if (is_member || is_dynamic) {
            read_text(constant_member_name(file, index));
            read_text(constant_member_descriptor(file, index));
        }
        if (!is_dynamic) continue;
        BootstrapMethod bootstrap = constant_bootstrap_method(file, index);
        REQUIRE(constant_tag(file, bootstrap.method_handle_index) == CONSTANT_METHOD_HANDLE);
        for (int position = 0; position < bootstrap.arguments.count; position++)
            REQUIRE(constant_loadable_type(file, bootstrap.arguments.items[position]) != TYPE_NONE);
    }
}

static void read_attributes(const ClassFile *file, AttributeList list) {
    if (!list) return;
    for (AttributeKind kind = ATTRIBUTE_SIGNATURE; kind <= ATTRIBUTE_BOOTSTRAP_METHODS; kind++) {
        Attribute attribute = attribute_find(file, list, kind);
        if (!attribute.data) continue;
        REQUIRE((const char *)attribute.data + attribute.length <= (const char *)file + file->size);
        if (kind == ATTRIBUTE_SIGNATURE || kind == ATTRIBUTE_SOURCE_FILE) read_text(attribute_text(file, list, kind));
        if (kind != ATTRIBUTE_EXCEPTIONS && (kind < ATTRIBUTE_NEST_HOST || kind > ATTRIBUTE_PERMITTED_SUBCLASSES))
            continue;
        IndexList classes = attribute_indices(file, list, kind);
        for (int position = 0; position < classes.count; position++)
            REQUIRE(constant_tag(file, classes.items[position]) == CONSTANT_CLASS);
    }
}

static void read_class(const ClassFile *file) {
    read_constants(file);
    read_attributes(file, file->attributes);
    read_text(class_file_name(file));
    read_text(class_file_super_name(file));
    for (int position = 0; position < file->interface_count; position++)
        read_text(class_file_interface_name(file, position));
    Attribute record = attribute_find(file, file->attributes, ATTRIBUTE_RECORD);
    for (int position = 0; position < ATTRIBUTE_COUNT(record, RecordComponent); position++)
        read_attributes(file, ((const RecordComponent *)record.data)[position].attributes);
    for (int position = 0; position < file->field_count; position++) {
        const FieldInfo *field = &class_file_fields(file)[position];
        REQUIRE(field->hash == member_hash(field_info_name(file, field), field_info_descriptor(file, field)));
        read_attributes(file, field->attributes);
    }
    for (int position = 0; position < file->method_count; position++) {
        const MethodInfo *method = &class_file_methods(file)[position];
        REQUIRE(method->hash == member_hash(method_info_name(file, method), method_info_descriptor(file, method)));
        read_attributes(file, method->attributes);
        sink = method_info_line_number(file, method, method->code_length / 2);
        read_text(method_info_local_name(file, method, 1, method->code_length / 2));
    }
}

// ---- The subroutine inliner's ----

static void check_inlined_code(const ClassFile *file, const MethodInfo *method) {
    const uint8_t *code = method_info_code(file, method);
    AUTO_FREE bool *starts = checked_calloc(method->code_length + 1, sizeof *starts);
    starts[method->code_length] = true;
    for (int bci = 0, length; bci < method->code_length; bci += length) {
        length = bytecode_checked_length(code, method->code_length, bci);
        REQUIRE(length > 0);
        Opcode opcode = bytecode_opcode(code, bci);
        REQUIRE(opcode != OP_JSR && opcode != OP_JSR_W && opcode != OP_RET);
        starts[bci] = true;
    }
    for (int bci = 0; bci < method->code_length; bci += bytecode_length(code, bci))
        for (int index = bytecode_target_count(code, bci) - 1; index >= 0; index--) {
            int target = bytecode_target(code, bci, index);
            REQUIRE(target >= 0 && target < method->code_length && starts[target]);
        }
    for (int index = 0; index < method->handler_count; index++) {
        ExceptionHandler handler = method_info_handlers(file, method)[index];
        REQUIRE(handler.start_bci < handler.end_bci && handler.handler_bci < method->code_length);
        REQUIRE(starts[handler.start_bci] && starts[handler.end_bci] && starts[handler.handler_bci]);
    }
    MethodInfo original = class_file_original_code(file, method);
    REQUIRE(original.code + original.code_length <= file->size);
}

// ---- The verifier's ----

static void analyze(const ClassFile *file, const MethodInfo *method) {
    Flow *flow = flow_analyze(file, method);
    const uint8_t *code = method_info_code(file, method);
    AUTO_FREE uint64_t *slots = checked_calloc(slot_set_words(method->max_locals + method->max_stack), sizeof *slots);
    int next_sample = 0;
    for (const FlowBlock *block = flow->blocks; block != flow->blocks + flow->block_count; block++) {
        if (block->order < 0) continue;
        int depth = block->stack_depth;
        for (int bci = block->start_bci; bci < block->end_bci; bci += bytecode_length(code, bci)) {
            if (bci >= next_sample) {
                next_sample = bci + method->code_length / SAMPLES;
                REQUIRE(flow_reference_map(flow, bci, slots) == depth);
                TEXT_SCOPE(message);
                describe_null_pointer(&message, file, method, bci);
            }
            StackEffect effect = bytecode_stack_effect(file, code, bci);
            REQUIRE(effect.pops <= depth);
            depth += effect.pushes - effect.pops;
            REQUIRE(depth <= method->max_stack);
        }
        for (int edge = 0; edge < block->successor_count; edge++)
            REQUIRE(flow->blocks[block->successors[edge]].stack_depth == depth);
    }
    flow_free(flow);
}

static bool passes_type_checking(const ClassFile *file) {
    Rejection rejection = {0};
    bool passes = type_check_class(NULL, mock_define(file), NULL, &rejection);
    free(text_take(&rejection.message));
    return passes;
}

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    ParseError error;
    // With verification off, or on the boot class path, the same bytes get fewer checks.
    free(class_file_parse(bytes, length, &(ParseOptions){.trusted = true, .privileged = true}, &error));

    AUTO_FREE ClassFile *file = class_file_parse(bytes, length, &(ParseOptions){.enable_preview = true}, &error);
    if (!file) {
        REQUIRE(error.kind && strlen(error.message) > 0);
        return 0;
    }
    read_class(file);
    const MethodInfo *methods = class_file_methods(file), *end = methods + file->method_count;
    for (const MethodInfo *method = methods; method != end; method++)
        if (method->flags & METHOD_SUBROUTINES_INLINED) check_inlined_code(file, method);
    if (!passes_type_checking(file)) return 0;
    for (const MethodInfo *method = methods; method != end; method++)
        if (method->code_length) analyze(file, method);
    return 0;
}
