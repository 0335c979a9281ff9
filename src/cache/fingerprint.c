#include "cache/fingerprint.h"

#include "base/hash.h"
#include "model/field.h"
#include "model/method.h"

#include <ctype.h>

#define MIX(hash, ...) mix_words(hash, (const uint64_t[]){__VA_ARGS__}, sizeof((const uint64_t[]){__VA_ARGS__}))

static uint64_t mix_words(uint64_t hash, const uint64_t *words, size_t size) {
    return hash_combine(hash, hash_bytes(words, size));
}

// "Main$$Lambda$14" counts as "Main$$Lambda$".
static uint64_t hash_without_number(const char *name) {
    size_t length = strlen(name);
    while (length && isdigit((unsigned char)name[length - 1])) length--;
    return hash_bytes(name, length);
}

static uint64_t mix_constants(uint64_t hash, const Class *class) {
    const ClassFile *file = class->file;
    int numbered_name = class->is_hidden ? constant_first_index(file, file->this_class) : 0;
    hash = hash_combine(hash, hash_bytes(class_file_at(file, file->tags), file->constant_count));
    for (int index = 1; index < file->constant_count; index++) {
        ConstantTag tag = constant_tag(file, index);
        if (tag == CONSTANT_NONE) continue;
        hash =
            hash_combine(hash, index == numbered_name ? hash_without_number(constant_utf8(file, index))
                               : tag == CONSTANT_UTF8 ? hash_string(constant_utf8(file, index))
                               : tag == CONSTANT_LONG || tag == CONSTANT_DOUBLE ? (uint64_t)constant_long(file, index)
                                                                                : file->constants[index]);
    }
    return hash;
}

static uint64_t mix_field(uint64_t hash, const Field *field) {
    const FieldInfo *info = field_info(field);
    return MIX(hash, info->access_flags, info->flags, info->name_index, info->descriptor_index,
               info->constant_value_index, field->offset);
}

static uint64_t mix_method(uint64_t hash, const Method *method) {
    const ClassFile *file = method->holder->file;
    const MethodInfo *info = method->info;
    hash = MIX(hash, info->access_flags, info->flags, info->name_index, info->descriptor_index, info->max_stack,
               info->max_locals, method->hash, (uint32_t)method->vtable_index, method->intrinsic);
    if (!info->code_length) return hash;
    return MIX(hash, hash_bytes(method_info_code(file, info), info->code_length),
               hash_bytes(method_info_handlers(file, info), info->handler_count * sizeof(ExceptionHandler)));
}

uint64_t hash_class_content(const Class *class) {
    // Code that tests for a class outside the display holds the hash of its name, number and all.
    uint64_t hash = MIX(0, class->kind, class->access_flags, class->element_type, class->instance_size,
                        class->vtable_length, class->is_hidden, class->is_record, class->is_unchecked,
                        class->depth == NOT_IN_DISPLAY ? class->name_hash : 0);
    const ClassFile *file = class->file;
    if (!file) return hash;

    hash = mix_constants(MIX(hash, file->major_version, file->flags, file->this_class), class);
    // The modifiers that reflection reports for a nested class are there.
    Attribute inner_classes = attribute_find(file, file->attributes, ATTRIBUTE_INNER_CLASSES);
    hash = hash_combine(hash, hash_bytes(inner_classes.data, inner_classes.length));
    for (int index = 0; index < class->field_count; index++) hash = mix_field(hash, &class->fields[index]);
    for (int index = 0; index < class->method_count; index++) hash = mix_method(hash, &class->methods[index]);
    return hash;
}
