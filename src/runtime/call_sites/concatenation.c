// concatenation.c: StringConcatFactory's sites, as straight calls of the helpers that its method handles would call.
// They measure the result, allocate its bytes once, and fill them from the end.
#include "runtime/call_sites/site.h"

#include "runtime/calls.h"
#include "runtime/loading.h"
#include "runtime/strings.h"

#define HELPER "java/lang/StringConcatHelper"
#define OBJECT "Ljava/lang/Object;"
#define STRING "Ljava/lang/String;"

enum { ARGUMENT_TAG = '\1', CONSTANT_TAG = '\2', MOST_ARGUMENT_SLOTS = 200 };

typedef struct Piece {
    const char *prefix;  // The constant text before the argument, which may be empty.
    BasicType type;
    int local;
} Piece;

typedef struct Concatenation {
    DynamicSite *site;
    ClassWriter *out;
    Class *helper;
    Piece *pieces;  // One for each argument, and a last one that has only a prefix.
    int count;      // Of arguments.
    bool lacks_helper;
} Concatenation;

// Returns false if the recipe does not match the arguments and the constants.
static bool read_recipe(Concatenation *concatenation) {
    DynamicSite *site = concatenation->site;
    const ClassFile *file = site->file;
    uint16_t recipe = site_argument(site, 0, CONSTANT_STRING);
    if (!recipe) return false;
    TEXT_SCOPE(text);
    int arguments = 0, constants = 1, local = 0;
    for (const char *next = constant_string(file, recipe);; next++) {
        if (*next == CONSTANT_TAG) {
            uint16_t constant = site_argument(site, constants++, CONSTANT_STRING);
            if (!constant) return false;
            text_append(&text, constant_string(file, constant));
        } else if (*next && *next != ARGUMENT_TAG) {
            text_append_char(&text, *next);
        } else {
            Piece *piece = &concatenation->pieces[arguments];
            *piece = (Piece){.prefix = arena_strdup(site->arena, text_string(&text)), .local = local};
            if (!*next || arguments == concatenation->count)
                return !*next && arguments == concatenation->count && constants == site->arguments.count;
            piece->type = class_basic_type(site->type.parameters[arguments++]);
            local += basic_type_slots(piece->type);
            text_truncate(&text, 0);
        }
    }
}

static void call_helper(Concatenation *concatenation, const char *name, const char *descriptor) {
    const Method *method = class_declared_method(concatenation->helper, name, descriptor);
    concatenation->lacks_helper |= !method || !method_is_static(method) || method_is_private(method);
    write_call(concatenation->out, OP_INVOKESTATIC, HELPER, name, descriptor);
}

// How the helpers take a value of this type, once it is turned into a string if they do not.
static const char *helper_parameter(BasicType type) {
    switch (type) {
    case TYPE_BOOLEAN: return "Z";
    case TYPE_CHAR: return "C";
    case TYPE_BYTE:
    case TYPE_SHORT:
    case TYPE_INT: return "I";
    case TYPE_LONG: return "J";
    default: return STRING;
    }
}

static void load_piece(const Concatenation *concatenation, const Piece *piece) {
    write_load(concatenation->out, piece->type, piece->local);
}

static void load_text(const Concatenation *concatenation, const char *text) {
    write_with_constant(concatenation->out, OP_LDC_W, pool_string(concatenation->out, text));
}

static void call_value_of(const Concatenation *concatenation, BasicType type) {
    char letter = basic_type_letter(type == TYPE_BYTE || type == TYPE_SHORT ? TYPE_INT : type);
    write_call(concatenation->out, OP_INVOKESTATIC, library.string->name, "valueOf",
               arena_format(concatenation->site->arena, "(%c)" STRING, letter));
}

// One argument alone, or two references or texts. Returns false for any other shape.
static bool write_simple_shape(Concatenation *concatenation) {
    const Piece *pieces = concatenation->pieces;
    int count = concatenation->count, operands = count;
    bool has_primitive = false;
    for (int index = 0; index <= count; index++) {
        operands += *pieces[index].prefix != '\0';
        has_primitive |= basic_type_is_primitive(pieces[index].type);
    }
    if (operands != 1 && (operands != 2 || has_primitive)) return false;
    for (int index = 0; index <= count; index++) {
        if (*pieces[index].prefix) load_text(concatenation, pieces[index].prefix);
        if (index < count) load_piece(concatenation, &pieces[index]);
    }
    if (operands == 2)
        call_helper(concatenation, "simpleConcat", "(" OBJECT OBJECT ")" STRING);
    else if (has_primitive)
        call_value_of(concatenation, pieces[0].type);
    else
        call_helper(concatenation, "newStringOf", "(" OBJECT ")" STRING);
    return true;
}

// The length and the coder of the constant text, in the helpers' own encoding.
static bool measure_texts(const Concatenation *concatenation, Value *measure) {
    Thread *thread = concatenation->site->thread;
    Method *start = class_declared_method(concatenation->helper, "initialCoder", "()J");
    Method *mix = class_declared_method(concatenation->helper, "mix", "(J" STRING ")J");
    if (!start || !mix || !call_method(thread, start, NULL, measure)) return false;
    for (int index = 0; index <= concatenation->count; index++) {
        if (!*concatenation->pieces[index].prefix) continue;
        Object *text = intern_utf8(thread, concatenation->pieces[index].prefix);
        if (!text || !call_method(thread, mix, ARGUMENTS(*measure, reference_value(text)), measure)) return false;
    }
    return true;
}

// Replaces each argument that the helpers do not take by its string, from left to right.
static void write_stringifiers(Concatenation *concatenation) {
    for (Piece *piece = concatenation->pieces; piece != concatenation->pieces + concatenation->count; piece++) {
        if (piece->type != TYPE_REFERENCE && !basic_type_is_floating(piece->type)) continue;
        load_piece(concatenation, piece);
        if (piece->type == TYPE_REFERENCE)
            call_helper(concatenation, "stringOf", "(" OBJECT ")" STRING);
        else
            call_value_of(concatenation, piece->type);
        write_store(concatenation->out, piece->type = TYPE_REFERENCE, piece->local);
    }
}

static void call_prepend(Concatenation *concatenation, BasicType type, const char *prefix) {
    if (*prefix)
        load_text(concatenation, prefix);
    else
        write_opcode(concatenation->out, OP_ACONST_NULL);
    call_helper(concatenation, "prepend",
                arena_format(concatenation->site->arena, "(J[B%s" STRING ")J", helper_parameter(type)));
}

static bool write_general_shape(Concatenation *concatenation) {
    ClassWriter *out = concatenation->out;
    const Piece *first = concatenation->pieces, *suffix = first + concatenation->count;
    int bytes = suffix->local, position = bytes + 1;
    Value measure;
    if (!measure_texts(concatenation, &measure)) return false;
    write_stringifiers(concatenation);

    write_with_constant(out, OP_LDC2_W, pool_long(out, measure.j));
    for (const Piece *piece = first; piece != suffix; piece++) {
        load_piece(concatenation, piece);
        call_helper(concatenation, "mix",
                    arena_format(concatenation->site->arena, "(J%s)J", helper_parameter(piece->type)));
    }
    write_opcode(out, OP_DUP2);
    call_helper(concatenation, "newArray", "(J)[B");
    write_store(out, TYPE_REFERENCE, bytes);

    if (*suffix->prefix) {
        write_load(out, TYPE_REFERENCE, bytes);
        load_text(concatenation, suffix->prefix);
        call_prepend(concatenation, TYPE_REFERENCE, "");
    }
    for (const Piece *piece = suffix; piece-- != first;) {
        write_load(out, TYPE_REFERENCE, bytes);
        load_piece(concatenation, piece);
        call_prepend(concatenation, piece->type, piece->prefix);
    }
    write_store(out, TYPE_LONG, position);
    write_load(out, TYPE_REFERENCE, bytes);
    write_load(out, TYPE_LONG, position);
    call_helper(concatenation, "newString", "([BJ)" STRING);
    return true;
}

// The boot loader cannot name the host's classes.
static const char *erased_descriptor(DynamicSite *site) {
    TEXT_SCOPE(text);
    for (int index = 0; index < site->type.count; index++) {
        BasicType type = class_basic_type(site->type.parameters[index]);
        text_append(&text, type == TYPE_REFERENCE ? OBJECT : (char[]){basic_type_letter(type), '\0'});
    }
    return arena_format(site->arena, "(%s)" STRING, text_string(&text));
}

bool link_concatenation(DynamicSite *site) {
    if (site->type.result != library.string || descriptor_parameter_slots(site->type.descriptor) > MOST_ARGUMENT_SLOTS)
        return false;
    CLASS_WRITER_SCOPE(out);
    Concatenation concatenation = {.site = site,
                                   .out = &out,
                                   .pieces = ARENA_ARRAY(site->arena, Piece, site->type.count + 1),
                                   .count = site->type.count};
    if (!read_recipe(&concatenation) || !(concatenation.helper = require_boot_class(site->thread, HELPER)))
        return false;

    class_writer_begin(&out, ACC_SUPER | ACC_FINAL | ACC_SYNTHETIC, "java/lang/String$$Concatenation");
    if (!write_simple_shape(&concatenation) && !write_general_shape(&concatenation)) return false;
    write_return(&out, TYPE_REFERENCE);
    declare_method(&out, ACC_STATIC, "concatenate", erased_descriptor(site));
    return !concatenation.lacks_helper && site_calls_last_method(site, define_library_helper(site, &out));
}
