#include "trace/listing.h"

#include <stdio.h>

enum { INSTRUCTION_WIDTH = 44 };

static json_int_t number_in(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}
static const char *text_in(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static PRINTF_LIKE(2) const json_t *entity(const Listing *listing, const char *format, ...) {
    char key[64];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(key, sizeof key, format, arguments);
    va_end(arguments);
    return json_object_get(listing->entities, key);
}

static const json_t *instruction_at(const json_t *method, json_int_t pc) {
    const json_t *code = json_object_get(method, "code");
    size_t index = 0;
    while (index < json_array_size(code) && number_in(json_array_get(code, index), "pc") != pc) index++;
    return json_array_get(code, index);
}

static void print_slots(const json_t *frame) {
    size_t index;
    const json_t *value;
    int slot = 0;
    fputs("  locals [", stdout);
    json_array_foreach(json_object_get(frame, "locals"), index, value) {
        const char *name = text_in(value, "name"), *type = text_in(value, "type"), *text = text_in(value, "text");
        printf("%s%d %s%s%s", index ? ", " : "", slot, name ? name : "", name ? "=" : "", *text ? text : "-");
        slot += !strcmp(type, "long") || !strcmp(type, "double") ? 2 : 1;
    }
    fputs("]  stack [", stdout);
    json_array_foreach(json_object_get(frame, "stack"), index, value)
        printf("%s%s", index ? ", " : "", text_in(value, "text"));
    puts("]");
}

static void print_place(Listing *listing, const json_t *class, json_int_t line) {
    if (line == listing->line || line < 1) return;
    listing->line = line;
    const char *text =
        json_string_value(json_array_get(source_lines(listing->sources, text_in(class, "source")), (size_t)line - 1));
    printf("  line %lld%s%s\n", line, text ? ": " : "", text ? text + strspn(text, " ") : "");
}

static void print_instruction(Listing *listing, json_int_t thread_number) {
    const json_t *thread = entity(listing, "thread%lld", thread_number);
    json_int_t depth = number_in(thread, "depth");
    const json_t *frame = entity(listing, "frame%lld.%lld", thread_number, depth - 1);
    const json_t *class = entity(listing, "class%lld", number_in(frame, "class"));
    const json_t *method = json_array_get(json_object_get(class, "methods"), (size_t)number_in(frame, "method"));
    const json_t *instruction = instruction_at(method, number_in(frame, "pc"));
    if (!instruction) return;
    if (thread_number != listing->thread || depth != listing->depth) {
        printf("%s  [thread \"%s\", frame %lld]\n", text_in(frame, "title"), text_in(thread, "name"), depth);
        *listing = (Listing){listing->sources, listing->entities, thread_number, depth, 0};
    }
    print_place(listing, class, number_in(instruction, "line"));
    AUTO_FREE char *text = checked_format("%s %s", text_in(instruction, "text"), text_in(instruction, "meaning"));
    printf("%8lld  %-*s", number_in(frame, "pc"), INSTRUCTION_WIDTH, text);
    print_slots(frame);
}

void listing_print(Listing *listing, const json_t *step) {
    json_object_update(listing->entities, json_object_get(step, "set"));
    const char *kind = text_in(step, "kind");
    if (!strcmp(kind, "instruction"))
        print_instruction(listing, number_in(step, "thread"));
    else
        printf("-- %s\n", text_in(step, "note"));
    if (!strcmp(kind, "return")) listing->depth = 0;
    fflush(stdout);
}
