#include "runtime/method_types.h"

#include "base/memory.h"
#include "heap/access.h"
#include "runtime/access_control.h"
#include "runtime/allocation.h"
#include "runtime/loading.h"
#include "runtime/package_access.h"
#include "runtime/strings.h"

Class *load_type(Thread *thread, const Class *user, const char *descriptor) {
    Class *class = load_descriptor_class(thread, user->loader->named, descriptor);
    return class && check_package_access(thread, user, class) ? class : NULL;
}

Class *resolve_type(Thread *thread, const Class *user, const char *descriptor) {
    Class *class = load_type(thread, user, descriptor);
    return class && check_class_access(thread, user, class) ? class : NULL;
}

Object *load_parameter_types(Thread *thread, const Class *user, const char *method_descriptor) {
    HANDLE_SCOPE(thread);
    Handle types =
        handle_new(thread, new_object_array(thread, library.class, descriptor_parameter_count(method_descriptor)));
    if (!handle_get(types)) return NULL;

    DescriptorIterator parameter = descriptor_iterate(method_descriptor);
    for (int32_t index = 0; descriptor_next(&parameter); index++) {
        Class *type = load_type(thread, user, parameter.start);
        if (!type) return NULL;
        array_store_reference(handle_get(types), index, class_mirror(type));
    }
    return handle_get(types);
}

void append_class_descriptor(Text *text, const Class *class) {
    if (class_is_primitive(class)) {
        text_append_char(text, basic_type_letter(class_basic_type(class)));
    } else if (class_is_array(class)) {
        text_append(text, class->name);
    } else {
        text_append_char(text, 'L');
        text_append(text, class->name);
        text_append_char(text, ';');
    }
}

void append_type_descriptor(Text *text, const Object *type) {
    if (class_of(type) == library.class) {
        append_class_descriptor(text, mirror_class(type));
    } else if (class_of(type) == library.method_type) {
        const Object *parameters = load_reference(type, OFFSET_OF(method_type, ptypes));
        text_append_char(text, '(');
        for (int32_t index = 0; index < array_length(parameters); index++)
            append_class_descriptor(text, mirror_class(array_load_reference(parameters, index)));
        text_append_char(text, ')');
        append_class_descriptor(text, mirror_class(load_reference(type, OFFSET_OF(method_type, rtype))));
    } else {
        CHECK(class_of(type) == library.string);
        AUTO_FREE char *descriptor = string_to_utf8(type);
        text_append(text, descriptor);
    }
}
