#include "service/views/class_view.h"

#include "base/json.h"
#include "base/memory.h"
#include "classfile/bytecode.h"
#include "classfile/disassembly.h"
#include "model/field.h"
#include "model/loader.h"
#include "runtime/resolve.h"

void append_method_title(Text *text, const Method *method) {
    append_short_class(text, method->holder->name);
    text_printf(text, ".%s", method_name(method));
    append_signature(text, method_descriptor(method));
}

// Adds the text, and empties it for the next.
static void add_and_clear(Text *json, const char *key, Text *text) {
    json_add_string(json, key, text_string(text));
    text_truncate(text, 0);
}

static void add_modifiers(Text *json, uint16_t flags, bool is_method) {
    TEXT_SCOPE(text);
    text_append(&text, flags & ACC_PUBLIC      ? "public "
                       : flags & ACC_PROTECTED ? "protected "
                       : flags & ACC_PRIVATE   ? "private "
                                               : "");
    if (flags & ACC_STATIC) text_append(&text, "static ");
    if (flags & ACC_FINAL) text_append(&text, "final ");
    if (is_method && (flags & ACC_SYNCHRONIZED)) text_append(&text, "synchronized ");
    if (is_method) text_append(&text, flags & ACC_NATIVE ? "native " : flags & ACC_ABSTRACT ? "abstract " : "");
    if (!is_method && (flags & ACC_VOLATILE)) text_append(&text, "volatile ");
    text_truncate(&text, text.length - (text.length > 0));
    json_add_string(json, "modifiers", text_string(&text));
}

static void add_constants(Text *json, const ClassFile *file) {
    TEXT_SCOPE(text);
    json_begin(json, "constants", '[');
    for (int index = 1; index < file->constant_count; index++) {
        ConstantTag tag = constant_tag(file, index);
        if (tag == CONSTANT_NONE || tag == CONSTANT_UTF8 || tag == CONSTANT_NAME_AND_TYPE) continue;
        json_begin(json, NULL, '{');
        json_add_integer(json, "index", index);
        json_add_string(json, "kind", constant_kind_name(tag));
        append_constant(&text, file, index);
        add_and_clear(json, "text", &text);
        json_end(json, '}');
    }
    json_end(json, ']');
}

static void add_fields(Text *json, const Class *class) {
    TEXT_SCOPE(text);
    json_begin(json, "fields", '[');
    for (int index = 0; index < class->field_count; index++) {
        const Field *field = &class->fields[index];
        json_begin(json, NULL, '{');
        json_add_string(json, "name", field_name(field));
        append_short_type(&text, field_descriptor(field));
        add_and_clear(json, "type", &text);
        add_modifiers(json, field->access_flags, false);
        json_add_integer(json, "offset", field->offset);
        json_end(json, '}');
    }
    json_end(json, ']');
}

static void add_code(Text *json, const ClassFile *file, const MethodInfo *info) {
    TEXT_SCOPE(text);
    const uint8_t *code = method_info_code(file, info);
    json_begin(json, "code", '[');
    for (int bci = 0; bci < info->code_length; bci += bytecode_length(code, bci)) {
        json_begin(json, NULL, '{');
        json_add_integer(json, "pc", bci);
        json_add_integer(json, "line", method_info_line_number(file, info, bci));
        int constant = append_instruction(&text, code, bci);
        add_and_clear(json, "text", &text);
        json_add_integer(json, "constant", constant);
        append_constant(&text, file, constant);
        add_and_clear(json, "meaning", &text);
        json_end(json, '}');
    }
    json_end(json, ']');
}

static void add_handlers(Text *json, const ClassFile *file, const MethodInfo *info) {
    TEXT_SCOPE(text);
    json_begin(json, "handlers", '[');
    for (int index = 0; index < info->handler_count; index++) {
        const ExceptionHandler *handler = method_info_handlers(file, info) + index;
        json_begin(json, NULL, '{');
        json_add_integer(json, "start", handler->start_bci);
        json_add_integer(json, "end", handler->end_bci);
        json_add_integer(json, "target", handler->handler_bci);
        append_short_class(&text, handler->catch_type ? constant_class_name(file, handler->catch_type) : "any");
        add_and_clear(json, "type", &text);
        json_end(json, '}');
    }
    json_end(json, ']');
}

static void add_method(Text *json, const Method *method) {
    TEXT_SCOPE(text);
    json_begin(json, NULL, '{');
    append_method_title(&text, method);
    add_and_clear(json, "title", &text);
    add_modifiers(json, method_declared_flags(method), true);
    json_add_integer(json, "maxStack", method->info->max_stack);
    json_add_integer(json, "maxLocals", method->info->max_locals);
    add_code(json, method->holder->file, method->info);
    add_handlers(json, method->holder->file, method->info);
    json_end(json, '}');
}

void add_class_view(Text *json, const char *key, const Class *class) {
    const Object *loader = loader_object(class->loader);
    const char *source = class_file_source_file(class->file), *slash = strrchr(class->name, '/');
    json_begin(json, key, '{');
    json_add_string(json, "name", external_name(class).text);
    json_add_string(json, "superclass", class->super ? external_name(class->super).text : NULL);
    json_add_string(json, "loader", loader ? external_name(class_of(loader)).text : "the boot loader");
    if (source)
        json_add_format(json, "source", "%.*s%s", slash ? (int)(slash + 1 - class->name) : 0, class->name, source);
    json_add_integer(json, "instanceSize", class->instance_size);
    add_constants(json, class->file);
    add_fields(json, class);
    json_begin(json, "methods", '[');
    for (int index = 0; index < class->method_count; index++) add_method(json, &class->methods[index]);
    json_end(json, ']');
    json_end(json, '}');
}

// Each invokedynamic instruction is linked by itself, and leaves its constant as it was.
static void mark_linked_constants(const Method *method, bool *is_linked) {
    const uint8_t *code = method_info_code(method->holder->file, method->info);
    for (int bci = 0; bci < method->info->code_length; bci += bytecode_length(code, bci))
        if (code[bci] == OP_INVOKEDYNAMIC && peek_dynamic_call(method, (uint32_t)bci, &(LinkedCall){0}))
            is_linked[bytecode_constant_index(code, bci)] = true;
}

void add_class_progress(Text *json, const Class *class) {
    static const char *const states[] = {[CLASS_LOADED] = "loaded",
                                         [CLASS_LINKED] = "linked",
                                         [CLASS_INITIALIZING] = "initializing",
                                         [CLASS_ERRONEOUS] = "erroneous",
                                         [CLASS_INITIALIZED] = "initialized"};
    json_add_string(json, "state", states[class->state]);
    AUTO_FREE bool *is_linked = checked_calloc(class->file->constant_count, sizeof *is_linked);
    for (int index = 0; class_is_linked(class) && index < class->method_count; index++)
        mark_linked_constants(&class->methods[index], is_linked);
    json_begin(json, "resolved", '[');
    for (uint16_t index = 1; index < class->file->constant_count; index++)
        if (resolved_entry(class, index) || is_linked[index]) json_add_integer(json, NULL, index);
    json_end(json, ']');
}
