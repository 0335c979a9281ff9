#include "cache/code/fingerprint.h"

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

// Each part of a hidden class's file that compiled code can depend on.
static uint64_t hash_hidden_file(const Class *class) {
    const ClassFile *file = class->file;
    int numbered_name = constant_first_index(file, file->this_class);
    uint64_t hash = MIX(hash_bytes(class_file_at(file, file->tags), file->constant_count), file->major_version,
                        file->flags, file->this_class);
    for (int index = 1; index < file->constant_count; index++) {
        ConstantTag tag = constant_tag(file, index);
        if (tag == CONSTANT_NONE) continue;
        hash =
            hash_combine(hash, index == numbered_name ? hash_without_number(constant_utf8(file, index))
                               : tag == CONSTANT_UTF8 ? hash_string(constant_utf8(file, index))
                               : tag == CONSTANT_LONG || tag == CONSTANT_DOUBLE ? (uint64_t)constant_long(file, index)
                                                                                : file->constants[index]);
    }
    for (const Field *field = class->fields; field != class->fields + class->field_count; field++) {
        const FieldInfo *info = field_info(field);
        hash = MIX(hash, info->access_flags, info->flags, info->name_index, info->descriptor_index,
                   info->constant_value_index);
    }
    for (const Method *method = class->methods; method != class->methods + class->method_count; method++) {
        const MethodInfo *info = method->info;
        hash = MIX(hash, info->access_flags, info->flags, info->name_index, info->descriptor_index, info->max_stack,
                   info->max_locals);
        if (info->code_length)
            hash = MIX(hash, hash_bytes(method_info_code(file, info), info->code_length),
                       hash_bytes(method_info_handlers(file, info), info->handler_count * sizeof(ExceptionHandler)));
    }
    return hash;
}

static uint64_t hash_layout(const Class *class) {
    // Code that tests for a class outside the display holds the hash of its name, number and all.
    uint64_t hash =
        MIX(0, class->kind, class->element_type, class->instance_size, class->is_hidden, class->is_unchecked,
            class->has_finalizer, class->depth == NOT_IN_DISPLAY ? class->name_hash : 0);
    for (int index = 0; index < class->field_count; index++) hash = hash_integer(hash + class->fields[index].offset);
    // Code that clones an instance, or takes it apart, knows its inherited fields without mentioning their classes.
    for (const Class *super = class->super; super; super = super->super)
        for (const Field *field = super->fields; field != super->fields + super->field_count; field++)
            if (!field_is_static(field))
                hash = hash_combine(hash, (uint64_t)field->offset << 16 | field->type << 1 | field_is_volatile(field));
    for (int index = 0; index < class->method_count; index++)
        hash = hash_integer(hash + (uint32_t) class->methods[index].vtable_index);
    return hash;
}

uint64_t hash_class_content(const Class *class) {
    uint64_t file = !class->file ? 0 : class->is_hidden ? hash_hidden_file(class) : class->file->content_hash;
    return hash_combine(hash_layout(class), file);
}

uint64_t hash_class_shape(const Class *class) {
    uint64_t hash = hash_combine(hash_layout(class), class->is_record);
    for (const Field *field = class->fields; field != class->fields + class->field_count; field++)
        hash = hash_combine(hash, (uint64_t)field->access_flags << 8 | field->type);
    for (const Method *method = class->methods; method != class->methods + class->method_count; method++)
        hash = hash_combine(hash, (uint64_t)method->access_flags << 32 | method->hash);
    return hash;
}
