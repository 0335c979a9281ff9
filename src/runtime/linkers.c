// linkers.c: signature-polymorphic methods (JVMS 2.9.3), and the Methods that stand for invokeBasic and linkTo*.
//
// An engine needs to know only the shape of a linker's arguments, so descriptors are erased to the five computational
// types and all call sites of one shape share a Method. Linkers belong to the boot loader and are never freed.
#include "runtime/method_handles.h"

#include "base/string_map.h"
#include "base/text.h"
#include "model/library.h"
#include "model/loader.h"
#include "runtime/loading.h"

static Mutex linkers_lock;
static StringMap linkers[LINKER_TO_INTERFACE + 1];  // By erased descriptor.

static bool is_handle_class(const Class *class) {
    return class == library.method_handle || is_boot_class(class, "java/lang/invoke/VarHandle");
}

bool is_signature_polymorphic(const Class *class, const char *name) {
    if (!is_handle_class(class)) return false;
    const uint16_t required = ACC_NATIVE | ACC_VARARGS;
    for (uint16_t index = 0; index < class->method_count; index++) {
        const Method *method = &class->methods[index];
        if ((method->access_flags & required) == required && strcmp(method_name(method), name) == 0) return true;
    }
    return false;
}

static void append_erased(Text *text, BasicType type) {
    if (type == TYPE_REFERENCE)
        text_append(text, "Ljava/lang/Object;");
    else
        text_append_char(text, basic_type_letter(basic_type_computational(type)));
}

static void erase_descriptor(Text *erased, const char *descriptor) {
    DescriptorIterator iterator = descriptor_iterate(descriptor);
    text_append_char(erased, '(');
    while (descriptor_next(&iterator)) append_erased(erased, iterator.type);
    text_append_char(erased, ')');
    append_erased(erased, iterator.type);
}

static Method *new_linker(Linker linker, const char *descriptor) {
    bool has_receiver = linker == LINKER_INVOKE_BASIC;
    Method *method = loader_allocate(boot_loader, sizeof *method);
    *method = (Method){
        .entry = method_initial_entry,
        .holder = library.method_handle,
        .linker_descriptor = loader_copy_string(boot_loader, descriptor),
        .hotness = method_initial_hotness,
        .vtable_index = DISPATCH_DIRECT,
        .hash = member_hash(linker_name(linker), descriptor),
        .access_flags = ACC_NATIVE | ACC_SYNTHETIC | ACC_FINAL | (has_receiver ? 0 : ACC_STATIC),
        .argument_slots = (uint8_t)(descriptor_parameter_slots(descriptor) + has_receiver),
        .return_type = descriptor_result_type(descriptor),
        .linker = linker,
    };
    return method;
}

static Linker linker_named(const char *name) {
    for (Linker linker = LINKER_INVOKE_BASIC; linker <= LINKER_TO_INTERFACE; linker++)
        if (strcmp(name, linker_name(linker)) == 0) return linker;
    return LINKER_NONE;
}

Method *find_linker(const char *name, const char *descriptor) {
    Linker linker = linker_named(name);
    if (linker == LINKER_NONE) return NULL;
    TEXT_SCOPE(erased);
    erase_descriptor(&erased, descriptor);

    MUTEX_SCOPE(&linkers_lock);
    Method *method = string_map_get(&linkers[linker], text_string(&erased));
    if (!method) {
        method = new_linker(linker, text_string(&erased));
        string_map_put(&linkers[linker], method->linker_descriptor, method);
    }
    return method;
}
