// class_file.h: the checked, immutable description of one class (JVMS 4).
//
// Invariants:
//  - A ClassFile is one block of `size` bytes, aligned to 8, that holds offsets and no pointers. memcpy moves one that
//    the parser made, but not one in metaspace, whose texts may lie in other classes (model/shared_texts.h).
//  - Constant-pool indices are those of the original file, and every index stored here has the tag that it should.
//  - Text is NUL-terminated modified UTF-8.
//  - Bytecode is not verified here. Once it is, it holds no jsr or ret: the parser has inlined all subroutines.
#pragma once

#include "classfile/descriptor.h"

enum {
    ACC_PUBLIC = 0x0001,
    ACC_PRIVATE = 0x0002,
    ACC_PROTECTED = 0x0004,
    ACC_STATIC = 0x0008,
    ACC_FINAL = 0x0010,
    ACC_SUPER = 0x0020,
    ACC_SYNCHRONIZED = 0x0020,
    ACC_VOLATILE = 0x0040,
    ACC_BRIDGE = 0x0040,
    ACC_TRANSIENT = 0x0080,
    ACC_VARARGS = 0x0080,
    ACC_NATIVE = 0x0100,
    ACC_INTERFACE = 0x0200,
    ACC_ABSTRACT = 0x0400,
    ACC_STRICT = 0x0800,
    ACC_SYNTHETIC = 0x1000,
    ACC_ANNOTATION = 0x2000,
    ACC_ENUM = 0x4000,
    ACC_MODULE = 0x8000,
};

#define CLASS_FILE_MAGIC UINT32_C(0xcafebabe)

// The major versions at which the format changed.
enum {
    JAVA_1_VERSION = 45,
    JAVA_4_VERSION = 48,
    JAVA_5_VERSION = 49,
    JAVA_6_VERSION = 50,
    JAVA_7_VERSION = 51,
    JAVA_8_VERSION = 52,
    JAVA_9_VERSION = 53,
    JAVA_11_VERSION = 55,
    JAVA_12_VERSION = 56,
    JAVA_16_VERSION = 60,
    JAVA_17_VERSION = 61,
    LATEST_MAJOR_VERSION = JAVA_17_VERSION,
    PREVIEW_MINOR_VERSION = 0xffff,
};

// The `flags` of a class, field or method.
enum {
    // Annotations that speak to the VM; set only when ParseOptions.privileged is.
    ANNOTATED_CALLER_SENSITIVE = 1 << 0,
    ANNOTATED_HIDDEN = 1 << 1,
    ANNOTATED_LAMBDA_FORM = 1 << 2,  // @LambdaForm.Compiled
    ANNOTATED_SCOPED = 1 << 3,
    ANNOTATED_FORCE_INLINE = 1 << 4,
    ANNOTATED_DONT_INLINE = 1 << 5,
    ANNOTATED_STABLE = 1 << 6,
    ANNOTATED_CONTENDED = 1 << 7,
    ANNOTATED_RESERVED_STACK_ACCESS = 1 << 8,

    CLASS_HAS_FINAL_METHODS = 1 << 13,
    METHOD_SUBROUTINES_INLINED = 1 << 14,  // The code was rewritten; class_file_original_code has what was read.
    METHOD_BAD_SUBROUTINES = 1 << 15,      // The code cannot be rewritten, and its class must fail verification.
};

typedef enum {
    CONSTANT_NONE = 0,  // Index 0, and the index after a long or a double.
    CONSTANT_UTF8 = 1,
    CONSTANT_INTEGER = 3,
    CONSTANT_FLOAT,
    CONSTANT_LONG,
    CONSTANT_DOUBLE,
    CONSTANT_CLASS,
    CONSTANT_STRING,
    CONSTANT_FIELDREF,
    CONSTANT_METHODREF,
    CONSTANT_INTERFACE_METHODREF,
    CONSTANT_NAME_AND_TYPE,
    CONSTANT_METHOD_HANDLE = 15,
    CONSTANT_METHOD_TYPE,
    CONSTANT_DYNAMIC,
    CONSTANT_INVOKE_DYNAMIC,
    CONSTANT_MODULE,
    CONSTANT_PACKAGE,
} ConstantTag;

typedef enum {
    REF_GET_FIELD = 1,
    REF_GET_STATIC,
    REF_PUT_FIELD,
    REF_PUT_STATIC,
    REF_INVOKE_VIRTUAL,
    REF_INVOKE_STATIC,
    REF_INVOKE_SPECIAL,
    REF_NEW_INVOKE_SPECIAL,
    REF_INVOKE_INTERFACE,
} ReferenceKind;

typedef uint32_t FileOffset;     // From the start of the ClassFile.
typedef uint32_t AttributeList;  // The offset of an owner's attributes, or 0 if it has none.

typedef struct ClassFile {
    uint64_t content_hash;  // Of the bytes that were parsed.
    uint32_t size;
    uint16_t major_version;
    uint16_t minor_version;
    uint16_t access_flags;
    uint16_t flags;
    uint16_t this_class;
    uint16_t super_class;  // 0 for java/lang/Object.
    uint16_t constant_count;
    uint16_t interface_count;
    uint16_t field_count;
    uint16_t method_count;
    FileOffset tags;
    FileOffset interfaces;
    FileOffset fields;
    FileOffset methods;
    AttributeList attributes;
    // The long texts come last but for inlined subroutines, each padded with zeros to 8 bytes. A LongText for each
    // follows them. These mean nothing in metaspace.
    FileOffset long_texts, long_text_list;
    uint32_t long_text_count;
    // One word per entry: the signed offset of a text, the bits of a number, or up to two indices with the first one
    // low.
    uint32_t constants[];
} ClassFile;

typedef struct {
    uint16_t index;
    uint16_t word_count;
    uint16_t hash;
} LongText;

typedef struct {
    uint32_t hash;  // member_hash(name, descriptor)
    uint16_t access_flags;
    uint16_t flags;
    uint16_t name_index;
    uint16_t descriptor_index;
    uint16_t constant_value_index;  // 0 unless the field is static and has a ConstantValue.
    BasicType type;
    AttributeList attributes;
} FieldInfo;

typedef struct {
    uint32_t hash;  // member_hash(name, descriptor)
    uint16_t access_flags;
    uint16_t flags;
    uint16_t name_index;
    uint16_t descriptor_index;
    uint8_t argument_slots;  // Receiver included.
    BasicType result_type;
    uint16_t max_stack;  // These four are 0 for an abstract or native method.
    uint16_t max_locals;
    uint16_t code_length;
    uint16_t handler_count;
    FileOffset code;  // The exception table ends where the code starts.
    AttributeList attributes;
} MethodInfo;

typedef struct {
    uint16_t start_bci;
    uint16_t end_bci;  // Exclusive.
    uint16_t handler_bci;
    uint16_t catch_type;  // A CONSTANT_CLASS, or 0 for any.
} ExceptionHandler;

static inline bool handler_covers(const ExceptionHandler *handler, int bci) {
    return handler->start_bci <= bci && bci < handler->end_bci;
}

uint32_t member_hash(const char *name, const char *descriptor);

// ---- Parsing ----

typedef struct {
    const char *expected_name;  // Any other name is a NoClassDefFoundError; NULL accepts all.
    bool trusted;               // The class will not be verified: skips the costly checks, and drops stack maps.
    bool privileged;            // Honours the annotations that speak to the VM.
    bool enable_preview;
    bool for_agents;  // Keeps what only agents ask for: stack maps, and the generic types of local variables.
} ParseOptions;

typedef enum {
    PARSE_CLASS_FORMAT_ERROR = 1,
    PARSE_UNSUPPORTED_CLASS_VERSION_ERROR,
    PARSE_NO_CLASS_DEF_FOUND_ERROR,
    PARSE_OUT_OF_MEMORY,
} ParseErrorKind;

typedef struct {
    ParseErrorKind kind;
    char message[512];
} ParseError;

// Makes the format checks of JVMS 4.8, and keeps no pointer to `bytes`. Returns a file that the caller frees, or NULL
// after filling in `error`.
ClassFile *class_file_parse(const uint8_t *bytes, size_t length, const ParseOptions *options, ParseError *error);

// ---- The constant pool ----

static inline const void *class_file_at(const ClassFile *file, FileOffset offset) {
    return (const char *)file + offset;
}

// Safe for any index: one outside the pool is CONSTANT_NONE.
static inline ConstantTag constant_tag(const ClassFile *file, int index) {
    return (unsigned)index < file->constant_count ? ((const uint8_t *)class_file_at(file, file->tags))[index] : 0;
}

static inline int constant_first_index(const ClassFile *file, int index) { return file->constants[index] & 0xffff; }
static inline int constant_second_index(const ClassFile *file, int index) {
    return (int)(file->constants[index] >> 16);
}

static inline const char *constant_utf8(const ClassFile *file, int index) {
    return (const char *)file + (int32_t)file->constants[index];
}

static inline const char *constant_utf8_or_null(const ClassFile *file, int index) {
    return index ? constant_utf8(file, index) : NULL;
}

static inline int32_t constant_integer(const ClassFile *file, int index) { return (int32_t)file->constants[index]; }

static inline float constant_float(const ClassFile *file, int index) {
    float value;
    memcpy(&value, &file->constants[index], sizeof value);
    return value;
}

static inline int64_t constant_long(const ClassFile *file, int index) {
    int64_t value;
    memcpy(&value, &file->constants[index], sizeof value);
    return value;
}

static inline double constant_double(const ClassFile *file, int index) {
    double value;
    memcpy(&value, &file->constants[index], sizeof value);
    return value;
}

// A binary name with slashes, or an array's descriptor.
static inline const char *constant_class_name(const ClassFile *file, int index) {
    return constant_utf8(file, constant_first_index(file, index));
}

static inline const char *constant_string(const ClassFile *file, int index) {
    return constant_utf8(file, constant_first_index(file, index));
}

static inline const char *constant_method_type(const ClassFile *file, int index) {
    return constant_utf8(file, constant_first_index(file, index));
}

// Of a field, method or interface method reference.
static inline int constant_member_class_index(const ClassFile *file, int index) {
    return constant_first_index(file, index);
}

static inline const char *constant_member_class_name(const ClassFile *file, int index) {
    return constant_class_name(file, constant_member_class_index(file, index));
}

// These three also apply to CONSTANT_DYNAMIC and CONSTANT_INVOKE_DYNAMIC.
static inline const char *constant_member_name(const ClassFile *file, int index) {
    return constant_utf8(file, constant_first_index(file, constant_second_index(file, index)));
}

static inline int constant_member_descriptor_index(const ClassFile *file, int index) {
    return constant_second_index(file, constant_second_index(file, index));
}

static inline const char *constant_member_descriptor(const ClassFile *file, int index) {
    return constant_utf8(file, constant_member_descriptor_index(file, index));
}

static inline ReferenceKind constant_method_handle_kind(const ClassFile *file, int index) {
    return constant_first_index(file, index);
}

static inline int constant_method_handle_member(const ClassFile *file, int index) {
    return constant_second_index(file, index);
}

// The type that ldc pushes for the entry, or TYPE_NONE if it is not loadable. Safe for any index.
BasicType constant_loadable_type(const ClassFile *file, int index);

typedef struct {
    const uint16_t *items;  // NULL if the attribute that would hold the list is absent.
    int count;
} IndexList;

typedef struct {
    int method_handle_index;
    IndexList arguments;
} BootstrapMethod;

// Of a CONSTANT_DYNAMIC or CONSTANT_INVOKE_DYNAMIC.
BootstrapMethod constant_bootstrap_method(const ClassFile *file, int index);

// ---- The class and its members ----

static inline const char *class_file_name(const ClassFile *file) { return constant_class_name(file, file->this_class); }

static inline const char *class_file_super_name(const ClassFile *file) {
    return file->super_class ? constant_class_name(file, file->super_class) : NULL;
}

static inline int class_file_interface_index(const ClassFile *file, int position) {
    return ((const uint16_t *)class_file_at(file, file->interfaces))[position];
}

static inline const char *class_file_interface_name(const ClassFile *file, int position) {
    return constant_class_name(file, class_file_interface_index(file, position));
}

// Both arrays are in the order of declaration.
static inline const FieldInfo *class_file_fields(const ClassFile *file) { return class_file_at(file, file->fields); }
static inline const MethodInfo *class_file_methods(const ClassFile *file) { return class_file_at(file, file->methods); }

static inline const char *field_info_name(const ClassFile *file, const FieldInfo *field) {
    return constant_utf8(file, field->name_index);
}

static inline const char *field_info_descriptor(const ClassFile *file, const FieldInfo *field) {
    return constant_utf8(file, field->descriptor_index);
}

static inline const char *method_info_name(const ClassFile *file, const MethodInfo *method) {
    return constant_utf8(file, method->name_index);
}

static inline const char *method_info_descriptor(const ClassFile *file, const MethodInfo *method) {
    return constant_utf8(file, method->descriptor_index);
}

static inline const uint8_t *method_info_code(const ClassFile *file, const MethodInfo *method) {
    return class_file_at(file, method->code);
}

static inline const ExceptionHandler *method_info_handlers(const ClassFile *file, const MethodInfo *method) {
    return (const ExceptionHandler *)class_file_at(file, method->code) - method->handler_count;
}

int method_info_line_number(const ClassFile *file, const MethodInfo *method, int bci);  // -1 if unknown.
const char *method_info_local_name(const ClassFile *file, const MethodInfo *method, int local, int bci);  // Or NULL.

const MethodInfo *class_file_method_flagged(const ClassFile *file, unsigned any_of_flags);  // The first, or NULL.

// The method as it was read: a copy of `method`, but for the code and exception table if subroutines were inlined.
MethodInfo class_file_original_code(const ClassFile *file, const MethodInfo *method);

// ---- Attributes: what is optional, and read rarely ----

// The comments give each attribute's content.
typedef enum {
    ATTRIBUTE_END,
    ATTRIBUTE_SIGNATURE,               // Text.
    ATTRIBUTE_ANNOTATIONS,             // The bytes of RuntimeVisibleAnnotations.
    ATTRIBUTE_TYPE_ANNOTATIONS,        // The bytes of RuntimeVisibleTypeAnnotations.
    ATTRIBUTE_PARAMETER_ANNOTATIONS,   // The bytes of RuntimeVisibleParameterAnnotations.
    ATTRIBUTE_ANNOTATION_DEFAULT,      // Its bytes.
    ATTRIBUTE_EXCEPTIONS,              // Indices of classes.
    ATTRIBUTE_METHOD_PARAMETERS,       // MethodParameter[]; as in HotSpot, name_index is not checked.
    ATTRIBUTE_CONSTANT_VALUE,          // Not stored: see FieldInfo.
    ATTRIBUTE_CODE,                    // Read it with method_info_code and method_info_handlers.
    ATTRIBUTE_LINE_NUMBERS,            // LineNumber[], packed: read it with a LineNumberIterator.
    ATTRIBUTE_LOCAL_VARIABLES,         // LocalVariable[]
    ATTRIBUTE_STACK_MAP_TABLE,         // Its bytes.
    ATTRIBUTE_ORIGINAL_CODE,           // A MethodInfo.
    ATTRIBUTE_SOURCE_FILE,             // Text.
    ATTRIBUTE_SOURCE_DEBUG_EXTENSION,  // Its bytes.
    ATTRIBUTE_INNER_CLASSES,           // InnerClass[]
    ATTRIBUTE_ENCLOSING_METHOD,        // An EnclosingMethod.
    ATTRIBUTE_NEST_HOST,               // The index of a class.
    ATTRIBUTE_NEST_MEMBERS,            // Indices of classes.
    ATTRIBUTE_PERMITTED_SUBCLASSES,    // Indices of classes.
    ATTRIBUTE_RECORD,                  // RecordComponent[]
    ATTRIBUTE_BOOTSTRAP_METHODS,       // Read it with constant_bootstrap_method.
    ATTRIBUTE_LOCAL_VARIABLE_TYPES,    // LocalVariable[], with signatures for descriptors.
} AttributeKind;

typedef struct {
    const void *data;  // NULL if the attribute is absent; an empty one is not absent.
    uint32_t length;   // In bytes.
} Attribute;

// `list` is the `attributes` of the class or of one of its fields, methods or record components.
Attribute attribute_find(const ClassFile *file, AttributeList list, AttributeKind kind);
const char *attribute_text(const ClassFile *file, AttributeList list, AttributeKind kind);  // NULL if absent.
IndexList attribute_indices(const ClassFile *file, AttributeList list, AttributeKind kind);
// The value of a @Contended annotation, whether or not the class is privileged; NULL if there is none.
const char *attribute_contention_group(const ClassFile *file, AttributeList list);

// The number of elements of an attribute that is an array of `Type`.
#define ATTRIBUTE_COUNT(attribute, Type) ((int)((attribute).length / sizeof(Type)))

typedef struct {
    uint16_t name_index;
    uint16_t access_flags;
} MethodParameter;

typedef struct {
    uint16_t start_bci;
    uint16_t length;
    uint16_t name_index;
    uint16_t descriptor_index;
    uint16_t local;
} LocalVariable;

typedef struct {
    uint16_t inner_class_index;
    uint16_t outer_class_index;  // 0 unless the class is a member.
    uint16_t name_index;         // 0 if the class is anonymous.
    uint16_t access_flags;
} InnerClass;

typedef struct {
    uint16_t class_index;
    uint16_t name_and_type_index;  // 0 in an initializer.
} EnclosingMethod;

typedef struct __attribute__((packed, aligned(2))) {
    uint16_t name_index;
    uint16_t descriptor_index;
    AttributeList attributes;
} RecordComponent;

typedef struct {
    uint16_t start_bci;
    uint16_t line;
} LineNumber;

typedef struct {
    LineNumber entry;
    const uint8_t *next;
    const uint8_t *end;
} LineNumberIterator;

LineNumberIterator line_numbers_iterate(const ClassFile *file, const MethodInfo *method);
bool line_numbers_next(LineNumberIterator *iterator);  // Entries come in the file's order, which is any.

static inline const char *class_file_source_file(const ClassFile *file) {
    return attribute_text(file, file->attributes, ATTRIBUTE_SOURCE_FILE);
}

// The index of the class that the NestHost attribute names, or 0.
static inline int class_file_nest_host_index(const ClassFile *file) {
    IndexList host = attribute_indices(file, file->attributes, ATTRIBUTE_NEST_HOST);
    return host.count ? host.items[0] : 0;
}

// The entry of the InnerClasses attribute that describes the class itself; NULL for a top-level class.
const InnerClass *class_file_own_inner_class(const ClassFile *file);
