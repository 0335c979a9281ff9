// parser.h: what the parts of the class-file parser share. Private to this folder.
//
// Invariants:
//  - The first error is the one reported. After it, and past the end of the input, every read yields zero, so a caller
//    need not check each read: it goes on as it would with an input that held those zeros.
//  - The output is reserved once, for the most that the input can expand to, so pointers into it stay valid. Whoever
//    writes something per element first makes sure that the input has room for that many.
#pragma once

#include "classfile/bytecode.h"
#include "classfile/encoding.h"

typedef enum {
    TEXT_CLASS_NAME = 1 << 0,
    TEXT_FIELD_NAME = 1 << 1,
    TEXT_METHOD_NAME = 1 << 2,
    TEXT_FIELD_DESCRIPTOR = 1 << 3,
    TEXT_METHOD_DESCRIPTOR = 1 << 4,
} TextRole;

// What has been learned about a CONSTANT_UTF8, so that no use of it has to scan it again.
typedef struct {
    uint8_t valid_roles;
    uint8_t attribute_rule;    // One more than the row that it names in the table of attributes; 0 until looked up.
    uint8_t code_attribute;    // Likewise among the attributes of Code.
    uint16_t parameter_slots;  // These two are set if it is a valid method descriptor.
    BasicType result_type;
    uint16_t length;
} TextNotes;

typedef struct {
    const uint8_t *next;
    const uint8_t *end;
    const ParseOptions *options;
    ParseError *error;
    const char *class_name;  // For messages.
    Writer writer;
    ClassFile *file;   // The writer's.
    TextNotes *notes;  // By constant-pool index.
    FileOffset texts_end;
    int module_constant_tag;     // Of the first constant that only a module may have.
    int bootstrap_methods_used;  // One more than the highest that a constant names.
} Parser;

// These return false. The first adds the class's name to the message of a ClassFormatError.
COLD PRINTF_LIKE(2) bool parser_fail(Parser *parser, const char *format, ...);
COLD PRINTF_LIKE(3) bool parser_fail_as(Parser *parser, ParseErrorKind kind, const char *format, ...);
COLD bool parser_fail_truncated(Parser *parser);
COLD bool parser_fail_out_of_memory(Parser *parser);

static inline bool parser_is_sound(const Parser *parser) { return !parser->error->kind; }

static inline bool parser_has(Parser *parser, size_t length) {
    return LIKELY(length <= (size_t)(parser->end - parser->next)) || parser_fail_truncated(parser);
}

// Returns NULL if the input is too short.
static inline const uint8_t *take_bytes(Parser *parser, size_t length) {
    if (!parser_has(parser, length)) return NULL;
    parser->next += length;
    return parser->next - length;
}

static inline uint8_t take_u1(Parser *parser) { return parser_has(parser, 1) ? *parser->next++ : 0; }
static inline uint16_t take_u2(Parser *parser) { return parser_has(parser, 2) ? read_u2(take_bytes(parser, 2)) : 0; }
static inline uint32_t take_u4(Parser *parser) { return parser_has(parser, 4) ? read_u4(take_bytes(parser, 4)) : 0; }

// ---- parse_constants.c ----

bool parse_constant_pool(Parser *parser);
// Until this moves them to the end of the file, the texts lie beyond the writer's capacity.
void append_texts(Parser *parser);

// `use` says in the message what the index is for.
static inline bool check_index(Parser *parser, int index, ConstantTag tag, const char *use) {
    return LIKELY(constant_tag(parser->file, index) == tag) ||
           parser_fail(parser, "Invalid constant pool index %d for %s", index, use);
}

static inline bool check_optional_index(Parser *parser, int index, ConstantTag tag, const char *use) {
    return index == 0 || check_index(parser, index, tag, use);
}

// Each takes the indices of CONSTANT_UTF8 entries. The second fills in the descriptor's notes, even for trusted input.
bool check_field_texts(Parser *parser, int name_index, int descriptor_index);
bool check_method_texts(Parser *parser, int name_index, int descriptor_index);

// ---- parse_attributes.c ----

bool parse_field_attributes(Parser *parser, FieldInfo *field);
bool parse_method_attributes(Parser *parser, MethodInfo *method);
bool parse_class_attributes(Parser *parser);

typedef struct {
    int name_index;
    const uint8_t *bytes;
    uint32_t length;
} RawAttribute;

// Steps over one attribute.
bool take_attribute(Parser *parser, RawAttribute *attribute);

// ---- parse_code.c ----

// Parses the content of a Code attribute, and appends it and its own attributes to the method's list.
bool parse_code(Parser *parser, MethodInfo *method);

// ---- annotations.c ----

// The ANNOTATED_ flags for the content of a RuntimeVisibleAnnotations attribute, which need not be well-formed.
uint16_t find_vm_annotations(const ClassFile *file, const uint8_t *bytes, size_t length);

// ---- modifiers.c ----

// Other bits of the access flags are ignored.
enum {
    CLASS_MODIFIERS =
        ACC_PUBLIC | ACC_FINAL | ACC_SUPER | ACC_INTERFACE | ACC_ABSTRACT | ACC_SYNTHETIC | ACC_ANNOTATION | ACC_ENUM,
    MEMBER_MODIFIERS = ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED | ACC_STATIC | ACC_FINAL | ACC_SYNTHETIC,
    FIELD_MODIFIERS = MEMBER_MODIFIERS | ACC_VOLATILE | ACC_TRANSIENT | ACC_ENUM,
    METHOD_MODIFIERS =
        MEMBER_MODIFIERS | ACC_SYNCHRONIZED | ACC_BRIDGE | ACC_VARARGS | ACC_NATIVE | ACC_ABSTRACT | ACC_STRICT,
};

bool are_legal_class_modifiers(unsigned flags, int major_version);
bool are_legal_field_modifiers(unsigned flags, const ClassFile *file);
bool are_legal_method_modifiers(unsigned flags, bool is_constructor, const ClassFile *file);

// ---- subroutines.c ----

// Rewrites the methods that use jsr or ret, which moves the file. Returns false if memory runs out.
bool inline_subroutines(Writer *writer);
