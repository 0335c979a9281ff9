#include "classfile/comparison.h"

#include "classfile/bytecode.h"

typedef struct {
    const ClassFile *left, *right;
} Pair;

// ---- Constants ----

// A dynamic constant may be among its own arguments.
enum { MAX_CONSTANT_DEPTH = 16 };

static bool is_same_constant_within(Pair files, int left, int right, int depth);

static bool is_same_bootstrap_method(Pair files, int left_index, int right_index, int depth) {
    BootstrapMethod left = constant_bootstrap_method(files.left, left_index),
                    right = constant_bootstrap_method(files.right, right_index);
    bool is_same = left.arguments.count == right.arguments.count &&
                   is_same_constant_within(files, left.method_handle_index, right.method_handle_index, depth);
    for (int index = 0; is_same && index < left.arguments.count; index++)
        is_same = is_same_constant_within(files, left.arguments.items[index], right.arguments.items[index], depth);
    return is_same;
}

static bool is_same_constant_within(Pair files, int left, int right, int depth) {
    ConstantTag tag = constant_tag(files.left, left);
    if (tag != constant_tag(files.right, right) || depth-- == 0) return false;
    int left_first = constant_first_index(files.left, left), right_first = constant_first_index(files.right, right);
    bool is_same_first;
    switch (tag) {
    case CONSTANT_NONE: return true;
    case CONSTANT_UTF8: return !strcmp(constant_utf8(files.left, left), constant_utf8(files.right, right));
    case CONSTANT_INTEGER:
    case CONSTANT_FLOAT: return constant_integer(files.left, left) == constant_integer(files.right, right);
    case CONSTANT_LONG:
    case CONSTANT_DOUBLE: return constant_long(files.left, left) == constant_long(files.right, right);
    case CONSTANT_CLASS:
    case CONSTANT_STRING:
    case CONSTANT_METHOD_TYPE: return is_same_constant_within(files, left_first, right_first, depth);
    case CONSTANT_METHOD_HANDLE: is_same_first = left_first == right_first; break;
    case CONSTANT_DYNAMIC:
    case CONSTANT_INVOKE_DYNAMIC: is_same_first = is_same_bootstrap_method(files, left, right, depth); break;
    default: is_same_first = is_same_constant_within(files, left_first, right_first, depth);
    }
    return is_same_first && is_same_constant_within(files, constant_second_index(files.left, left),
                                                    constant_second_index(files.right, right), depth);
}

static bool is_same_constant(Pair files, int left, int right) {
    return is_same_constant_within(files, left, right, MAX_CONSTANT_DEPTH);
}

// ---- Code ----

// How many of the bytes after the opcode are an index into the constant pool.
static int index_length(Opcode opcode) { return opcode == OP_LDC ? 1 : opcode_has_constant(opcode) ? 2 : 0; }

static bool is_same_instruction(Pair files, const uint8_t *left, const uint8_t *right, int bci, int length) {
    int rest = 1 + index_length(left[bci]);
    return left[bci] == right[bci] && !memcmp(left + bci + rest, right + bci + rest, (size_t)(length - rest)) &&
           (rest == 1 ||
            is_same_constant(files, bytecode_constant_index(left, bci), bytecode_constant_index(right, bci)));
}

bool is_same_code(const ClassFile *left_file, const MethodInfo *left, const ClassFile *right_file,
                  const MethodInfo *right) {
    Pair files = {left_file, right_file};
    if (left->code_length != right->code_length || left->handler_count != right->handler_count ||
        left->max_locals != right->max_locals)
        return false;
    const ExceptionHandler *left_handler = method_info_handlers(left_file, left),
                           *right_handler = method_info_handlers(right_file, right);
    for (int rest = left->handler_count; rest > 0; rest--, left_handler++, right_handler++)
        if (memcmp(left_handler, right_handler, offsetof(ExceptionHandler, catch_type)) != 0 ||
            !is_same_constant(files, left_handler->catch_type, right_handler->catch_type))
            return false;
    const uint8_t *left_code = method_info_code(left_file, left), *right_code = method_info_code(right_file, right);
    for (int bci = 0, length; bci < left->code_length; bci += length)
        if (!is_same_instruction(files, left_code, right_code, bci, length = bytecode_length(left_code, bci)))
            return false;
    return true;
}

// ---- Shape ----

static bool has_same_supertypes(Pair files) {
    bool is_same = files.left->interface_count == files.right->interface_count &&
                   is_same_constant(files, files.left->super_class, files.right->super_class);
    for (int index = 0; is_same && index < files.left->interface_count; index++)
        is_same = is_same_constant(files, class_file_interface_index(files.left, index),
                                   class_file_interface_index(files.right, index));
    return is_same;
}

static bool lists_all_of(Pair files, IndexList left, IndexList right) {
    for (int index = 0; index < left.count; index++) {
        int tried = 0;
        while (tried < right.count &&
               !is_same_constant(files, left.items[index], right.items[(index + tried) % right.count]))
            tried++;
        if (tried == right.count) return false;
    }
    return true;
}

// In any order.
static bool lists_same_classes(Pair files, AttributeKind kind) {
    IndexList left = attribute_indices(files.left, files.left->attributes, kind);
    IndexList right = attribute_indices(files.right, files.right->attributes, kind);
    return !left.items == !right.items && left.count == right.count && lists_all_of(files, left, right) &&
           lists_all_of((Pair){files.right, files.left}, right, left);
}

static bool has_same_signature(Pair files, AttributeList left_list, AttributeList right_list) {
    const char *left = attribute_text(files.left, left_list, ATTRIBUTE_SIGNATURE);
    const char *right = attribute_text(files.right, right_list, ATTRIBUTE_SIGNATURE);
    return left && right ? !strcmp(left, right) : left == right;
}

static bool has_same_components(Pair files) {
    Attribute left = attribute_find(files.left, files.left->attributes, ATTRIBUTE_RECORD);
    Attribute right = attribute_find(files.right, files.right->attributes, ATTRIBUTE_RECORD);
    bool is_same = !left.data == !right.data && left.length == right.length;
    const RecordComponent *left_component = left.data, *right_component = right.data;
    for (int rest = ATTRIBUTE_COUNT(left, RecordComponent); is_same && rest > 0;
         rest--, left_component++, right_component++)
        is_same = is_same_constant(files, left_component->name_index, right_component->name_index) &&
                  is_same_constant(files, left_component->descriptor_index, right_component->descriptor_index) &&
                  has_same_signature(files, left_component->attributes, right_component->attributes);
    return is_same;
}

static bool has_same_fields(Pair files) {
    bool is_same = files.left->field_count == files.right->field_count;
    const FieldInfo *left = class_file_fields(files.left), *right = class_file_fields(files.right);
    for (int rest = files.left->field_count; is_same && rest > 0; rest--, left++, right++)
        is_same = left->access_flags == right->access_flags &&
                  is_same_constant(files, left->name_index, right->name_index) &&
                  is_same_constant(files, left->descriptor_index, right->descriptor_index);
    return is_same;
}

static bool is_same_method(Pair files, const MethodInfo *left, const MethodInfo *right) {
    return left->hash == right->hash && is_same_constant(files, left->name_index, right->name_index) &&
           is_same_constant(files, left->descriptor_index, right->descriptor_index);
}

// Tools mostly keep the order, and then each method is found at once.
static ShapeDifference match_methods(const ClassFile *old, ClassFile *file) {
    MethodInfo *methods = (MethodInfo *)class_file_methods(file);
    if (file->method_count > old->method_count) return DIFFERS_BY_ADDED_METHOD;
    for (int index = 0; index < old->method_count; index++) {
        const MethodInfo *wanted = &class_file_methods(old)[index];
        int found = index;
        while (found < file->method_count && !is_same_method((Pair){old, file}, wanted, &methods[found])) found++;
        if (found >= file->method_count)
            return file->method_count < old->method_count ? DIFFERS_BY_REMOVED_METHOD : DIFFERS_BY_ADDED_METHOD;
        MethodInfo matched = methods[found];
        if (matched.access_flags != wanted->access_flags) return DIFFERS_IN_METHOD_MODIFIERS;
        methods[found] = methods[index];
        methods[index] = matched;
    }
    return SAME_SHAPE;
}

ShapeDifference match_class_shape(const ClassFile *old, ClassFile *file) {
    Pair files = {old, file};
    if (!is_same_constant(files, old->this_class, file->this_class)) return DIFFERS_IN_NAME;
    if (!has_same_supertypes(files)) return DIFFERS_IN_SUPERTYPES;
    if (old->access_flags != file->access_flags) return DIFFERS_IN_MODIFIERS;
    if (!lists_same_classes(files, ATTRIBUTE_NEST_HOST) || !lists_same_classes(files, ATTRIBUTE_NEST_MEMBERS) ||
        !lists_same_classes(files, ATTRIBUTE_PERMITTED_SUBCLASSES) || !has_same_components(files))
        return DIFFERS_IN_RELATIONS;
    return has_same_fields(files) ? match_methods(old, file) : DIFFERS_IN_FIELDS;
}
