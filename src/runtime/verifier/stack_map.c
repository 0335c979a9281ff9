// stack_map.c: expands a StackMapTable attribute into type states (JVMS 4.7.4).
#include "runtime/verifier/checker.h"

// Where each range of frame types begins.
enum {
    SAME_FRAME = 0,
    ONE_ITEM_FRAME = 64,
    RESERVED_FRAME = 128,
    ONE_ITEM_FRAME_EXTENDED = 247,
    CHOP_FRAME = 248,
    SAME_FRAME_EXTENDED = 251,
    APPEND_FRAME = 252,
    FULL_FRAME = 255,
};

typedef struct {
    Checker *checker;
    const uint8_t *next;
    const uint8_t *end;
} MapReader;

static bool malformed(MapReader *reader, const char *reason) {
    return reject_format(reader->checker, "StackMapTable format error: %s", reason);
}

static bool read_number(MapReader *reader, int length, int *number) {
    *number = 0;
    if (reader->end - reader->next < length) return malformed(reader, "access beyond the end of attribute");
    *number = length == 1 ? *reader->next : read_u2(reader->next);
    reader->next += length;
    return true;
}

static bool read_type(MapReader *reader, VerifyType *type) {
    Checker *checker = reader->checker;
    int tag, operand;
    if (!read_number(reader, 1, &tag)) return false;
    *type = tag;
    if (tag < VERIFY_NAMED) return true;
    if (tag > VERIFY_UNINITIALIZED) return malformed(reader, "bad verification type");
    if (!read_number(reader, 2, &operand)) return false;
    if (tag == VERIFY_NAMED) {
        if (constant_tag(checker->file, operand) != CONSTANT_CLASS) return malformed(reader, "bad class index");
        *type = type_of_class_constant(checker->types, operand);
    } else {
        if (!is_instruction_start(checker, operand) || checker->code[operand] != OP_NEW)
            return malformed(reader, "bad offset for Uninitialized");
        *type = uninitialized_type(operand);
    }
    return true;
}

// Replaces the array of `*slots` types by a longer one, of at most `limit`, that ends with the next `count` types.
static bool append_types(MapReader *reader, int count, VerifyType **types, int *slots, int limit) {
    if (count == 0) return true;
    VerifyType *longer = ARENA_ARRAY(reader->checker->arena, VerifyType, MINIMUM(*slots + 2 * count, limit));
    if (*slots) memcpy(longer, *types, *slots * sizeof *longer);
    *types = longer;
    for (int index = 0; index < count; index++) {
        VerifyType type;
        if (!read_type(reader, &type)) return false;
        if (*slots + type_is_wide(type) >= limit) return malformed(reader, "bad type array size");
        longer[(*slots)++] = type;
        if (type_is_wide(type)) longer[(*slots)++] = VERIFY_HALF;
    }
    return true;
}

static bool append_locals(MapReader *reader, int count, TypeState *frame) {
    return append_types(reader, count, &frame->locals, &frame->local_count, reader->checker->method->max_locals);
}

static bool append_operands(MapReader *reader, int count, TypeState *frame) {
    return append_types(reader, count, &frame->stack, &frame->depth, reader->checker->method->max_stack);
}

static bool chop_locals(MapReader *reader, int count, TypeState *frame) {
    for (int index = 0; index < count; index++) {
        if (frame->local_count == 0) return malformed(reader, "bad chop");
        frame->local_count -= frame->locals[frame->local_count - 1] == VERIFY_HALF ? 2 : 1;
    }
    return true;
}

// `frame` starts with the locals of the one before it, and an empty operand stack.
static bool read_frame(MapReader *reader, TypeState *frame, int *offset_delta) {
    int type, count;
    if (!read_number(reader, 1, &type)) return false;
    *offset_delta = type % ONE_ITEM_FRAME;
    if (type < ONE_ITEM_FRAME) return true;
    if (type < RESERVED_FRAME) return append_operands(reader, 1, frame);
    if (type < ONE_ITEM_FRAME_EXTENDED) return malformed(reader, "reserved frame type");

    if (!read_number(reader, 2, offset_delta)) return false;
    if (type < CHOP_FRAME) return append_operands(reader, 1, frame);
    if (type < APPEND_FRAME) return chop_locals(reader, SAME_FRAME_EXTENDED - type, frame);
    if (type < FULL_FRAME) return append_locals(reader, type - SAME_FRAME_EXTENDED, frame);
    frame->local_count = 0;
    return read_number(reader, 2, &count) && append_locals(reader, count, frame) && read_number(reader, 2, &count) &&
           append_operands(reader, count, frame);
}

static bool has_uninitialized_this(const TypeState *frame) {
    for (int local = 0; local < frame->local_count; local++)
        if (frame->locals[local] == VERIFY_UNINITIALIZED_THIS) return true;
    return false;
}

bool read_stack_map(Checker *checker) {
    Attribute table = attribute_find(checker->file, checker->method->attributes, ATTRIBUTE_STACK_MAP_TABLE);
    if (table.length == 0) return true;
    MapReader reader = {checker, table.data, (const uint8_t *)table.data + table.length};
    int frame_count;
    if (!read_number(&reader, 2, &frame_count)) return false;
    checker->frames = ARENA_ARRAY(checker->arena, TypeState, frame_count);

    TypeState previous = checker->state;
    previous.locals = arena_copy(checker->arena, previous.locals, previous.local_count * sizeof *previous.locals);
    for (int index = 0, bci = -1; index < frame_count; index++) {
        TypeState frame = {.locals = previous.locals, .local_count = previous.local_count};
        int offset_delta;
        if (!read_frame(&reader, &frame, &offset_delta)) return false;
        bci += offset_delta + 1;
        if (!is_instruction_start(checker, bci)) return reject(checker, "StackMapTable error: bad offset");
        frame.is_this_uninitialized = has_uninitialized_this(&frame);
        previous = checker->frames[index] = frame;
        checker->positions[bci].frame = (uint16_t)(index + 1);
    }
    return reader.next == reader.end || malformed(&reader, "wrong attribute size");
}
