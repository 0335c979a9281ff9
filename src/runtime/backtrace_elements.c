// backtrace_elements.c: frames as people see them, in StackTraceElements and thread dumps.
#include "runtime/backtrace.h"

#include "heap/access.h"
#include "model/loader.h"
#include "model/module.h"
#include "runtime/allocation.h"
#include "runtime/linking.h"
#include "runtime/strings.h"
#include "thread/frame_iterator.h"

enum { NATIVE_LINE_NUMBER = -2 };

static int line_number(const Method *method, int32_t bci) {
    if (method_is_native(method)) return NATIVE_LINE_NUMBER;
    return method_info_line_number(method->holder->file, method->info, bci);
}

Object *class_name_string(Thread *thread, Class *class) {
    Object *name = load_reference(class_mirror(class), OFFSET_OF(class, name));
    if (name) return name;
    AUTO_FREE char *text = class_external_name(class);
    name = intern_utf8(thread, text);
    if (name) store_reference(class_mirror(class), OFFSET_OF(class, name), name);
    return name;
}

MAY_THROW static bool store_text(Thread *thread, Handle element, uint32_t offset, const char *text) {
    Object *string = NULL;
    if (text && !(string = intern_utf8(thread, text))) return false;
    store_reference(handle_get(element), offset, string);
    return true;
}

bool describe_frame(Thread *thread, Handle element, TraceFrame frame) {
    const Method *method = low_pointer(frame.method);
    Class *class = method->holder;
    const Module *module = class->package->module;

    // The mirror goes in first: from then on the element keeps the class alive.
    Object *object = handle_get(element);
    store_reference(object, OFFSET_OF(stack_trace_element, declaring_class_object), class_mirror(class));
    PRIMITIVE_FIELD(int32_t, object, OFFSET_OF(stack_trace_element, line_number)) = line_number(method, frame.bci);
    Object *loader = loader_object(class->loader);
    store_reference(object, OFFSET_OF(stack_trace_element, class_loader_name),
                    loader ? load_reference(loader, OFFSET_OF(class_loader, name)) : NULL);

    Object *class_name = class_name_string(thread, class);
    if (!class_name) return false;
    store_reference(handle_get(element), OFFSET_OF(stack_trace_element, declaring_class), class_name);

    return store_text(thread, element, OFFSET_OF(stack_trace_element, method_name), method_name(method)) &&
           store_text(thread, element, OFFSET_OF(stack_trace_element, file_name),
                      class_file_source_file(class->file)) &&
           store_text(thread, element, OFFSET_OF(stack_trace_element, module_name), module->name) &&
           store_text(thread, element, OFFSET_OF(stack_trace_element, module_version), module->version);
}

MAY_THROW static Object *new_element(Thread *thread, TraceFrame frame) {
    if (!initialize_class(thread, library.stack_trace_element)) return NULL;
    HANDLE_SCOPE(thread);
    Handle element = handle_new(thread, new_object(thread, library.stack_trace_element));
    if (!handle_get(element) || !describe_frame(thread, element, frame)) return NULL;
    return handle_get(element);
}

StackTrace stack_trace_capture(Thread *self, Thread *target) {
    StackTrace trace = {0};
    for (JavaFrame frame = java_frame_top(target); frame.method; java_frame_next(&frame)) {
        VECTOR_PUSH(&trace, (TraceFrame){low_address(frame.method), frame.bci});
        const Loader *loader = frame.method->holder->loader;
        if (!loader->permanent) handle_new(self, *loader->holder);
    }
    return trace;
}

Object *stack_trace_to_elements(Thread *thread, const StackTrace *trace) {
    HANDLE_SCOPE(thread);
    Handle elements = handle_new(thread, new_object_array(thread, library.stack_trace_element, (int32_t)trace->count));
    if (!handle_get(elements)) return NULL;

    for (uint32_t index = 0; index < trace->count; index++) {
        Object *element = new_element(thread, trace->items[index]);
        if (!element) return NULL;
        array_store_reference(handle_get(elements), (int32_t)index, element);
    }
    return handle_get(elements);
}

void frame_print(Text *text, const Method *method, int32_t bci) {
    const Class *class = method->holder;
    text_printf(text, "%s.%s(", external_name(class).text, method_name(method));

    const Module *module = class->package->module;
    if (module->name && module->version)
        text_printf(text, "%s@%s/", module->name, module->version);
    else if (module->name)
        text_printf(text, "%s/", module->name);

    const char *source = class_file_source_file(class->file);
    int line = line_number(method, bci);
    text_append(text, line == NATIVE_LINE_NUMBER ? "Native Method" : source ? source : "Unknown Source");
    if (source && line >= 0) text_printf(text, ":%d", line);
    text_append_char(text, ')');
}
