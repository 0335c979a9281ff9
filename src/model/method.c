#include "model/method.h"

#include "base/options.h"
#include "base/text.h"

const void *method_initial_entry;
int32_t method_initial_hotness = INT32_MAX;

const char *linker_name(Linker linker) {
    static const char *const names[] = {
        [LINKER_INVOKE_BASIC] = "invokeBasic",     [LINKER_TO_STATIC] = "linkToStatic",
        [LINKER_TO_SPECIAL] = "linkToSpecial",     [LINKER_TO_VIRTUAL] = "linkToVirtual",
        [LINKER_TO_INTERFACE] = "linkToInterface",
    };
    return names[linker];
}

const char *method_name(const Method *method) {
    return method->linker ? linker_name(method->linker) : method_info_name(method->holder->file, method->info);
}

const char *method_descriptor(const Method *method) {
    return method->linker ? method->linker_descriptor : method_info_descriptor(method->holder->file, method->info);
}

bool method_is_constructor(const Method *method) { return !strcmp(method_name(method), "<init>"); }

bool method_is_hidden(const Method *method) {
    if (method->linker) return true;
    return !options.show_hidden_frames &&
           (method->holder->is_hidden || (method->info->flags & (ANNOTATED_HIDDEN | ANNOTATED_LAMBDA_FORM)));
}

bool method_is_caller_sensitive(const Method *method) {
    return !method->linker && (method->info->flags & ANNOTATED_CALLER_SENSITIVE);
}

// Appends the type at the start of a descriptor as source code has it, but with slashes.
static void append_type(Text *text, const char *descriptor) {
    size_t dimensions = strspn(descriptor, "[");
    const char *element = descriptor + dimensions;
    if (*element == 'L')
        text_append_bytes(text, element + 1, strcspn(element + 1, ";"));
    else
        text_append(text, basic_type_name(basic_type_of(*element)));
    while (dimensions--) text_append(text, "[]");
}

ExternalName type_external_name(const char *descriptor) {
    TEXT_SCOPE(text);
    append_type(&text, descriptor);
    return external_name_of(text_string(&text));
}

ExternalName signature_external_name(const Class *holder, const char *name, const char *descriptor) {
    TEXT_SCOPE(text);
    append_type(&text, descriptor_result(descriptor));
    text_printf(&text, " %s%s%s(", holder ? holder->name : "", holder ? "." : "", name);
    DescriptorIterator parameters = descriptor_iterate(descriptor);
    for (const char *separator = ""; descriptor_next(&parameters); separator = ", ") {
        text_append(&text, separator);
        append_type(&text, parameters.start);
    }
    text_append_char(&text, ')');
    return external_name_of(text_string(&text));
}

ExternalName method_external_name(const Method *method) {
    return signature_external_name(method->holder, method_name(method), method_descriptor(method));
}
