// rejection.c: says why a method failed type checking, in the layout that HotSpot's users know.
#include "runtime/verifier/checker.h"

static void print_types(Text *text, const Checker *checker, const char *label, const VerifyType *types, int count) {
    text_printf(text, "    %s: {", label);
    for (int index = 0; index < count; index++) {
        text_append(text, index ? ", " : " ");
        type_print(text, checker->types, types[index]);
    }
    text_append(text, " }\n");
}

static void print_method(Text *text, const Checker *checker) {
    text_printf(text, "%s.%s%s", checker->types->class->name, method_info_name(checker->file, checker->method),
                method_info_descriptor(checker->file, checker->method));
}

static void print_location(Text *text, const Checker *checker) {
    text_append(text, "\nException Details:\n  Location:\n    ");
    print_method(text, checker);
    if (checker->bci >= 0) text_printf(text, " @%d: %s", checker->bci, opcode_name(checker->code[checker->bci]));
    text_append_char(text, '\n');
}

static void print_state(Text *text, const Checker *checker) {
    if (checker->bci < 0) return;
    const TypeState *state = &checker->state;
    text_printf(text, "  Current Frame:\n    bci: @%d\n    flags: {%s }\n", checker->bci,
                state->is_this_uninitialized ? " flagThisUninit" : "");
    print_types(text, checker, "locals", state->locals, state->local_count);
    print_types(text, checker, "stack", state->stack, state->depth);
}

static Text *begin_rejection(Checker *checker, ExceptionKind kind) {
    checker->rejection->kind = kind;
    return &checker->rejection->message;
}

bool reject(Checker *checker, const char *format, ...) {
    Text *text = begin_rejection(checker, VERIFY_ERROR);
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(text, format, arguments);
    va_end(arguments);
    print_location(text, checker);
    print_state(text, checker);
    return false;
}

bool reject_type(Checker *checker, const char *summary, VerifyType found, VerifyType expected) {
    Text *text = begin_rejection(checker, VERIFY_ERROR);
    text_append(text, summary);
    print_location(text, checker);
    text_append(text, "  Reason:\n    Type ");
    type_print(text, checker->types, found);
    text_append(text, " is not assignable to ");
    type_print(text, checker->types, expected);
    text_append_char(text, '\n');
    print_state(text, checker);
    return false;
}

bool reject_format(Checker *checker, const char *format, ...) {
    Text *text = begin_rejection(checker, CLASS_FORMAT_ERROR);
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(text, format, arguments);
    va_end(arguments);
    text_append(text, " in method ");
    print_method(text, checker);
    return false;
}
